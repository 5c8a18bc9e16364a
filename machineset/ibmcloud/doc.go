// Package ibmcloud places pools in an IBM Cloud VPC. A [Provider] joins the facts
// about a [Cluster] and a [Pool], and is passed to machineset.Build. [Learn] makes
// one from live MachineSets.
//
// The package makes no calls and imports no SDK. Its pools run on Machine API
// only, and its control plane has no ControlPlaneMachineSet.
package ibmcloud
