// Package servergroup resolves OpenStack server groups by name or ID, and
// decides which groups to create, keep and delete. It does no I/O: package
// openstackclient lists the groups and carries out the decisions.
//
// A [Filter] goes in the spec of your resource and names a group, or any other
// resource that has an ID and a name. [ReferencedResources] goes in its status
// and keeps the IDs that names resolved to, so that a later rename, or a second
// resource of the same name, never moves a machine.
//
// [Diff] compares the [Wanted] groups with those that exist and returns a
// [Plan]. Neither Cluster API nor Machine API does this for you: the first
// never creates a group, and the second creates it as soft-anti-affinity
// whatever the pool asked for.
package servergroup
