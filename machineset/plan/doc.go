// Package plan compares built pools with a cluster's live objects and returns the
// writes that an operator should make, in order and with their reasons. It does no I/O.
//
// List the [Kinds], call [Diff], and make the [Plan]'s writes one after another.
// Stop at the first that fails and plan again. What a plan leaves undone is in its notes.
//
// # Algorithm
//
// A plan is made in six stages. Each sees all the pools, returns a value, and
// changes nothing that an earlier stage returned.
//
//  1. Read checks the pools, and indexes the live objects without copying them.
//  2. Match gives each failure domain its live set or a free name, adopts the sets
//     that it was asked to, and finds the domain's hold: none, its size, or everything.
//  3. Spec merges each built machine spec into the live one, and chooses the
//     template that holds the result.
//  4. Size counts each set's ready and outdated machines, and turns those numbers and
//     the pool's bounds into each set's replicas and bounds. A pool and the one that
//     it replaces are sized as one. If [Options.Admit] refuses a pool's growth, this
//     stage and the next run again with that growth held.
//  5. Render makes the writes and notes. The templates that no set will refer to
//     are deleted.
//  6. Order sorts the writes into phases. A pool that adopts keeps only its marks,
//     and its other writes become notes.
//
// # Invariants
//
//   - Only the pools that were given, or named to be deleted or replaced, are touched.
//   - A set is known by its owner, cluster, pool and failure domain, and keeps its
//     name and selector. An object that is not ours is never written.
//   - A stage can tighten a domain's hold, and never loosens it.
//   - Facts and defaults can move without moving machines.
//   - A pool's ready machines never fall below the smaller of those that are ready
//     now and the size that it wants, unless an option says so. Doubt counts against the write.
//   - A Machine is written only on request, and never deleted.
//   - Meanings are compared, not encodings. Other people's fields stay.
//   - A plan can be abandoned after any write. Once it has been applied the next
//     one is empty, unless it adopted sets or the cluster has changed.
//   - The marks and the record that a plan stores on objects stay readable by later
//     releases; docs/adoption.md has their format.
package plan
