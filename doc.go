// Package poolwright is a library of platform machine builders, for operators
// that manage machines on OpenShift and Cluster API. This package holds no code.
//
// Facts go in and values come out. What a cloud or a cluster knows arrives as
// plain data, and what should happen leaves as plain data, with its reason. Only
// the packages under client do I/O.
//
// # From a pool to writes
//
//   - [github.com/poolwright/poolwright/machineset] builds a pool's MachineSets, with
//     a provider from a cloud's package under it, such as aws.
//   - [github.com/poolwright/poolwright/machineset/platform] has one type for a pool on any cloud.
//   - [github.com/poolwright/poolwright/machineset/installconfig] reads pools from an install-config.
//   - [github.com/poolwright/poolwright/machineset/clusterapi] builds the same pool for Cluster API.
//   - [github.com/poolwright/poolwright/machineset/plan] compares built pools with live objects.
//   - [github.com/poolwright/poolwright/client/kubeclient] reads a cluster and applies a plan to it.
//
// # Around a pool
//
//   - [github.com/poolwright/poolwright/bootimage] chooses boot images and decides their updates.
//   - [github.com/poolwright/poolwright/quota] tells whether machines fit.
//   - [github.com/poolwright/poolwright/servergroup] resolves and manages OpenStack server groups.
//   - [github.com/poolwright/poolwright/updates] recommends cluster updates.
//   - [github.com/poolwright/poolwright/conversion] converts between API versions without
//     loss, and its machineapi package between Machine API and Cluster API.
package poolwright

// The generator is named with its version so that it stays out of go.mod, where
// its requirements would become every importer's.
//go:generate -command controller-gen go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.21.0
//go:generate controller-gen object paths=./...
//go:generate controller-gen crd paths=./examples/operator/... output:crd:dir=examples/operator/config
