// Package vsphere places pools on VMware vSphere. A [Provider] joins the facts about
// a [Cluster] and a [Pool], and is passed to machineset.Build. [LearnCluster] reads
// the facts from the Infrastructure object, and [Learn] a whole pool from live MachineSets.
//
// The package makes no calls, imports no SDK and has no place for a vCenter login.
// Its pools run on Machine API only.
package vsphere
