// Package platform has one type for a pool on any cloud and one for a cluster on
// any cloud, so that a program needs no switch over clouds.
//
// [Spec] embeds in a custom resource. [Cluster] holds the facts, which
// [LearnCluster] reads from the cluster itself. [Provider] joins the two, and is
// what machineset.Build takes.
package platform
