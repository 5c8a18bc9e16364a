// Package nutanix places pools on Nutanix. A [Provider] joins the facts about a
// [Cluster] and a [Pool], and is passed to machineset.Build. [Learn] makes one from
// live MachineSets.
//
// The package makes no calls, imports no SDK and has no place for a Prism login.
// Its pools run on Machine API only.
package nutanix
