// Package clusterapi builds a pool as Cluster API objects, on AWS, Azure, GCP
// and OpenStack.
//
// [Build] takes the same Pool and Provider as machineset.Build, and builds the
// pool for whichever API its Management field names. Placement, names and
// replicas are the same for both: a Cluster API pool is the Machine API
// rendering, converted by package machineapi.
//
// Each failure domain gets a cluster.x-k8s.io/v1beta2 MachineSet, or on request
// a MachineDeployment, and its provider's machine template, such as an
// AWSMachineTemplate. Templates are immutable, so each one's name ends in
// a hash of its machine spec.
package clusterapi
