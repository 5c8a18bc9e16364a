// Package plan compares built pools with a cluster's live objects and returns the
// writes that an operator should make, in order and with their reasons. It does no I/O.
//
// List the [Kinds], call [Diff], and make the [Plan]'s writes one after another.
// Stop at the first that fails and plan again: a plan is safe to abandon at any
// point, and once it has been applied the next one is empty.
//
// The rules lean one way: when in doubt, keep the machine.
//
//   - Only the pools that were given, or named in [Options.Delete], are touched.
//   - A set is known by its owner, cluster, pool and failure domain, and keeps its
//     name and selector. An object that is not ours is never written.
//   - Facts and defaults can move without moving machines.
//   - Machines that change zones are added first, and removed once the new ones are ready.
//   - Meanings are compared, not encodings. Other people's fields stay.
//
// What a plan leaves undone is in its notes. The marks and the record that it
// stores on objects stay readable by later releases; docs/plan.md has their format.
package plan
