// Package machineapi converts between OpenShift's Machine API and Cluster API,
// on AWS, Azure, GCP and OpenStack.
//
// [ToClusterAPI] turns a Machine API MachineSet into a Cluster API MachineSet
// and its machine template, and [ToMachineAPI] goes the other way.
// [ToMachineSpec] and [ToProviderSpec] map the provider's part alone.
//
// What the other API cannot say is reported as a [Loss] and saved in an
// annotation, so that converting back returns the original, with any edits made
// in between. A loss that changes how machines behave refuses the conversion
// unless [Options.AllowLoss] is set.
//
// Converted sets are paused, and carry no uid, resourceVersion, owner
// references or status. No function changes its arguments or shares memory with
// them, and all are safe for concurrent use.
//
// The field tables are in docs/machine-api-conversion.md, and on each cloud's page.
package machineapi
