// Package nodepool is the example operator's custom resource and its controller.
//
// +groupName=example.poolwright.io
// +versionName=v1alpha1
package nodepool

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
	"github.com/poolwright/poolwright/quota"
)

// Finalizer keeps a NodePool until its machines are gone. An owner reference cannot
// do that job: the sets are in another namespace, so the garbage collector would
// find no owner there and delete them.
const Finalizer = "example.poolwright.io/machines"

// GroupVersion is the API of NodePool.
var GroupVersion = schema.GroupVersion{Group: "example.poolwright.io", Version: "v1alpha1"}

// AddToScheme registers NodePool.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &NodePool{}, &NodePoolList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// A NodePool is a pool of machines, which takes its name.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Replicas,type=integer,JSONPath=.status.replicas
// +kubebuilder:printcolumn:name=Ready,type=integer,JSONPath=.status.readyReplicas
// +kubebuilder:printcolumn:name=Synced,type=string,JSONPath=`.status.conditions[?(@.type=="Synced")].reason`
type NodePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec Spec `json:"spec"`
	// +optional
	Status Status `json:"status,omitzero"`
}

// Spec is made of the library's own types.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!has(self.name)",message="the pool is named by metadata.name"
// +kubebuilder:validation:XValidation:rule="!has(self.rollout) || has(self.management) && self.management == 'ClusterAPI'",message="rollout needs management: ClusterAPI"
// +kubebuilder:validation:XValidation:rule="!has(self.rollout) || !has(self.rollingUpdate)",message="set rollout or rollingUpdate, not both"
type Spec struct {
	platform.Spec `json:",inline"`

	// Rollout makes a ClusterAPI pool of MachineDeployments, which replace outdated machines by themselves.
	// +optional
	Rollout *clusterapi.Rollout `json:"rollout,omitempty"`
	// RollingUpdate replaces the outdated machines of MachineSets. Without it, a change reaches only new machines.
	// +optional
	RollingUpdate *plan.Rollout `json:"rollingUpdate,omitempty"`
	// HoldReplacements pauses either kind of rollout. Scaling goes on.
	// +optional
	HoldReplacements bool `json:"holdReplacements,omitempty"`
	// Adopt takes over the sets that have the names which this pool would give them, such as the installer's.
	// +optional
	Adopt bool `json:"adopt,omitempty"`
}

// Status tells how the pool's machines stand.
//
// +kubebuilder:object:generate=true
type Status struct {
	// +optional
	Replicas int32 `json:"replicas"`
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`
	// Machines has each set's size, how many machines are up to date, and why any have failed.
	// +optional
	Machines plan.PoolStatus `json:"machines,omitzero"`
	// Warnings tell of fields that are valid but may not do what their author expects.
	// +optional
	// +listType=atomic
	Warnings []machineset.Warning `json:"warnings,omitempty"`
	// Conditions are Synced, MachinesReady, MachinesUpToDate, WithinQuota and PrerequisitesMet.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// NodePoolList is a list of NodePools.
//
// +kubebuilder:object:root=true
type NodePoolList struct { //nolint:revive // Kubernetes derives this name from the kind.
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodePool `json:"items"`
}

// Facts is the schema of the operator's -facts file, all of which is optional.
type Facts struct {
	// Cluster adds to the facts that are read from the cluster. With an infraID, it replaces them.
	platform.Cluster `json:",inline"`

	// TaintPropagation says that Cluster API has that feature gate on.
	TaintPropagation bool `json:"taintPropagation"`
	// Limits are the cloud's quotas and their use. One that is not listed holds nothing back.
	Limits []quota.Limit `json:"limits"`
}
