// Package updates recommends OpenShift updates as the cluster-version operator does, plans paths over several
// updates, and carries update settings and status between a hosted cluster and its guest.
//
// It does no I/O. Graphs and answers to PromQL come from the caller; package
// [github.com/poolwright/poolwright/client/updateclient] fetches both. Results use the types of
// github.com/openshift/api/config/v1 and share no memory with their inputs.
//
// # Updates
//
// [Parse] reads a channel's graph once, for any number of clusters. [Recommend] gives one cluster's available and
// conditional updates. [Retrieval] does the same over time: it has the RetrievedUpdates condition, and keeps the last
// good lists through a day's outage; [FromRetrieval] puts both in a status. Whatever cannot be shown to be safe is not
// recommended: a failed query makes an update Unknown, and an update whose risks cannot be read is left out and
// reported as an [Omission].
//
// # Paths and node pools
//
// [FindPath] gives the hops to a target version, across channels. [Path.PoolMoves] says which node pools must update
// before which hop, and [CheckSkew] whether a pool suits its control plane now.
//
// # Hosted clusters
//
// [Spec] and [Status] go in your own resources. Settings travel down with [Spec.GuestSpec] and [Spec.OperatorArgs],
// and status comes up with [ToControlPlane] and [ToHostedCluster]. [CheckRelease] says whether a new release may go down.
package updates
