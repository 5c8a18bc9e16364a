// Package conversion converts between the versions of a custom resource without
// loss.
//
// Write the two plain conversion functions, which may drop whatever the other
// version cannot say, and give them to [New]. The [Converter] finds out what
// they drop by converting back and comparing, keeps it in the annotation
// [AnnotationKey], and puts it back on the return trip. There is no list of
// fields to keep up to date.
//
// An edit made on the other version wins over saved data for that field, and
// only for that field. Fields that make sense only together, such as an ID and
// a name for the same thing, are declared as a [Unit]. A [ListKey] says
// which field identifies the items of a list.
//
// Package conversiontest checks round trips in unit tests. Package machineapi
// converts between Machine API and Cluster API by the same mechanism.
package conversion
