// Package lossless makes a lossy conversion reversible. It works on decoded
// JSON: map[string]any, []any, string, bool, nil, int64, float64 and
// json.Number.
//
// Going out, convert the object, convert the result plainly back, and save
// what differs:
//
//	saved, err := lossless.Read(source.Annotations)
//	saved = saved.With("group/v1", lossless.Save(original, plainRoundTrip, units))
//	result.Annotations, err = saved.Write(result.Annotations)
//
// Coming back, convert plainly, restore, and drop the state that was used:
//
//	saved, err := lossless.Read(source.Annotations)
//	restored, doubts := saved["group/v1"].Restore(plain, shape)
//	result.Annotations, err = saved.Without("group/v1").Write(result.Annotations)
//
// Restoring is a three-way merge. Where the plain conversion still gives what
// it gave when the state was saved, nobody edited that field and the original
// comes back. Anywhere else the edit wins.
//
// All documents given to Save and Restore have the shape of the source
// version, and must not hold [AnnotationKey] themselves. No function changes
// its arguments, but results share memory with them.
package lossless
