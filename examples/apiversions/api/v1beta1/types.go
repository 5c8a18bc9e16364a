// +kubebuilder:object:generate=true

// Package v1beta1 is the hub. It also knows a server group by name, and records
// the ID that the name resolved to.
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this version.
var GroupVersion = schema.GroupVersion{Group: "compute.example.com", Version: "v1beta1"}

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
	Flavor      string       `json:"flavor,omitempty"`
	Tags        []string     `json:"tags,omitempty"`
	ServerGroup *ServerGroup `json:"serverGroup,omitempty"`
}

// A ServerGroup is found by its ID, or else by its name.
type ServerGroup struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}

// MachineStatus is the observed server.
type MachineStatus struct {
	InstanceID          string              `json:"instanceID,omitempty"`
	ReferencedResources ReferencedResources `json:"referencedResources,omitzero"`
}

// ReferencedResources holds the IDs that the spec's references resolved to.
type ReferencedResources struct {
	ServerGroupID string `json:"serverGroupID,omitempty"`
}

// Hub marks this version as the one that others convert through.
func (*Machine) Hub() {}

// Hub marks this version as the one that others convert through.
func (*Cluster) Hub() {}
