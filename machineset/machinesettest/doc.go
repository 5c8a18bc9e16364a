// Package machinesettest helps to unit-test an operator with no server and no cloud.
//
// [Pool] and a function for each cloud, such as [AWS], are inputs that build as they
// are, for a test to change. [ProviderSpecs] makes go-cmp's reports readable, [Validate]
// checks built objects, and a [Cluster] applies plans in memory and checks that
// planning again gives nothing. It can run Machines, have an [Outage], and fail
// a write that loses ready machines.
// [Conformance] checks a Provider of your own.
// [Installed] is a whole cluster for a fake client, and [Limits] its quota.
//
// All IDs in the fixtures are made up. Their values stay the same between releases.
package machinesettest
