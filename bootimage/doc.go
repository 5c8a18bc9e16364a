// Package bootimage says which CoreOS image machines should boot.
//
// [Parse] reads a release's stream metadata once. The [Streams] that it returns
// answer any number of questions, from any number of goroutines:
//
//   - [Resolve]: which image does a new pool boot? The answer is a Provider's image.
//   - [Update], [UpdateWithTemplate] and [UpdateAll]: should an existing object get
//     a new image? The answer is a [Decision], with a reason and a patch.
//
// Around an update, [Enrolled] picks the objects that the administrator opted in,
// [StubTooOld] checks their user data, and [Decisions.Condition] sums up a pass.
//
// When in doubt, an object is left alone: the package never overwrites an image
// that it cannot show to be stock, never goes back to an older release that it
// can recognize, and never borrows from another region, architecture, Hyper-V
// generation or paid offer.
//
// The functions here are pure. They upload nothing and ask no cloud, never change
// their inputs, and return values that share no memory with them. Outcomes,
// reasons and image names stay the same between releases; messages may improve.
package bootimage
