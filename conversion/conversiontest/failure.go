package conversiontest

import (
	"cmp"
	"fmt"
	"strings"
)

// A Failure is an object that did not survive a round trip. Objects and values
// are JSON.
type Failure struct {
	// From and Via name the Go types: the trip went From -> Via -> From.
	From, Via string
	// Path is the first field that came back changed. Want and Got are its values
	// before and after, or "" where it had none. All three are empty if Err is set.
	Path, Want, Got string
	// Err is set if a conversion failed, panicked or changed its input.
	Err error
	// Input is a small object that shows the fault, and Intermediate is its
	// conversion, if that succeeded.
	Input, Intermediate string
	// Seed replays the fault as the first run of a check.
	Seed int64
}

// Error describes the failure on several lines. The wording may change.
func (f *Failure) Error() string {
	if f == nil {
		return "<nil>"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s -> %s -> %[1]s", f.From, f.Via)
	line := func(label, value string) { fmt.Fprintf(&b, "\n  %-7s %s", label+":", cmp.Or(value, "(absent)")) }
	if f.Err != nil {
		fmt.Fprintf(&b, " failed: %v", f.Err)
	} else {
		fmt.Fprintf(&b, " changed %s", f.Path)
		line("want", f.Want)
		line("got", f.Got)
	}
	line("input", f.Input)
	line("via", f.Intermediate)
	line("replay", fmt.Sprintf("conversiontest.Options{Seed: %d, Runs: 1}", f.Seed))
	return b.String()
}

// Unwrap returns Err.
func (f *Failure) Unwrap() error {
	if f == nil {
		return nil
	}
	return f.Err
}
