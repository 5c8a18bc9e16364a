// +kubebuilder:object:generate=true

// Package v1alpha1 is the old version, which knows a server group only by its ID.
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this version.
var GroupVersion = schema.GroupVersion{Group: "compute.example.com", Version: "v1alpha1"}

// AddToScheme registers this version's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Machine{}, &Cluster{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// A Machine is one server.
// +kubebuilder:object:root=true
type Machine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   MachineSpec   `json:"spec"`
	Status MachineStatus `json:"status,omitzero"`
}

// A Cluster is the network around some machines.
// +kubebuilder:object:root=true
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ClusterSpec   `json:"spec"`
	Status ClusterStatus `json:"status,omitzero"`
}

// ClusterSpec is the wanted cluster.
type ClusterSpec struct {
	Network string       `json:"network,omitempty"`
	Bastion *MachineSpec `json:"bastion,omitempty"`
}

// ClusterStatus is the observed cluster.
type ClusterStatus struct {
	Ready   bool           `json:"ready,omitempty"`
	Bastion *MachineStatus `json:"bastion,omitempty"`
}

// MachineSpec is the wanted server.
type MachineSpec struct {
	Flavor        string   `json:"flavor,omitempty"`
	Tags          []string `json:"tags,omitempty"`
	ServerGroupID string   `json:"serverGroupID,omitempty"`
}

// MachineStatus is the observed server.
type MachineStatus struct {
	InstanceID string `json:"instanceID,omitempty"`
}
