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
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/openstack"
)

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
type Spec struct {
	machineset.Pool `json:",inline"`

	// Image is what the machines boot.
	Image machineset.Image `json:"image"`
	// Platform may name only the cluster's own cloud.
	// +optional
	Platform Platform `json:"platform,omitzero"`
	// Rollout makes a ClusterAPI pool of MachineDeployments.
	// +optional
	Rollout *clusterapi.Rollout `json:"rollout,omitempty"`
}

// Platform holds each cloud's half of a pool.
//
// +kubebuilder:object:generate=true
type Platform struct {
	// +optional
	AWS aws.Pool `json:"aws,omitzero"`
	// +optional
	Azure azure.Pool `json:"azure,omitzero"`
	// +optional
	OpenStack openstack.Pool `json:"openstack,omitzero"`
}

// Status adds up the pool's sets.
//
// +kubebuilder:object:generate=true
type Status struct {
	// +optional
	Replicas int32 `json:"replicas"`
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`
	// Warnings tell of fields that are valid but may not do what their author expects.
	// +optional
	// +listType=atomic
	Warnings []machineset.Warning `json:"warnings,omitempty"`
	// Conditions are Synced, WithinQuota and MachinesReady.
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
