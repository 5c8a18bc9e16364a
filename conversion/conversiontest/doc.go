// Package conversiontest checks, in a unit test, that converting between two
// API versions loses nothing.
//
//	func TestRoundTrip(t *testing.T) {
//		conversiontest.RoundTrip(t, converter.ToHub, converter.FromHub, conversiontest.Options{})
//	}
//
// It takes any two functions, so it also checks conversions that are written by
// hand. Run it on the plain functions behind a conversion.Converter too, with
// the fields that they are meant to drop in [Options.Ignore]: a field that they
// forget still comes back through the annotation, but the other version never
// shows it.
package conversiontest
