package machineset

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
)

// Pool is the part of a pool's spec that is the same on every cloud. It can be
// embedded in a custom resource.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!has(self.replicas) || !has(self.autoscaling)",message="set replicas or autoscaling, not both"
type Pool struct {
	// Name is part of each set's name, and identifies the pool in its cluster.
	// Build requires it; it is optional here so that an operator can fill it in
	// from its resource's name.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`

	// Role is the value of the machines' role and type labels. The default is the
	// installer's: the pool's name on AWS, and worker elsewhere.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Role string `json:"role,omitempty"`

	// Replicas is the number of machines over all failure domains. With neither
	// Replicas nor Autoscaling a pool has 3, and an AWS edge pool one per zone.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`

	// Autoscaling leaves the number of machines to the cluster autoscaler.
	// +optional
	Autoscaling *Autoscaling `json:"autoscaling,omitempty"`

	// Management is the API that runs the machines. The default is MachineAPI,
	// whatever the cluster's feature gates, so that a running pool never flips.
	// +optional
	Management Management `json:"management,omitempty"`

	// Architecture is the machines' processor. The default is amd64.
	// +optional
	Architecture Architecture `json:"architecture,omitempty"`

	// OSStream, such as rhel-10, labels the sets and machines with the operating
	// system that they boot. Leave it empty before OpenShift 5.0.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	OSStream string `json:"osStream,omitempty"`

	// OperatingSystem Windows gives the machines the labels, user data and short
	// names that the Windows Machine Config Operator needs. They need an image of
	// your own. The default is Linux.
	// +optional
	OperatingSystem OperatingSystem `json:"operatingSystem,omitempty"`

	// UserDataSecret names the Secret that machines boot from, in place of the cluster's.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	UserDataSecret string `json:"userDataSecret,omitempty"`

	// NodeLabels go on the Nodes.
	// +optional
	NodeLabels map[string]string `json:"nodeLabels,omitempty"`

	// MachineLabels go on the Machines. They cannot replace a label that Build sets.
	// +optional
	MachineLabels map[string]string `json:"machineLabels,omitempty"`

	// Taints go on the Nodes. A taint is known by its key and effect.
	// +optional
	// +listType=atomic
	Taints []corev1.Taint `json:"taints,omitempty"`

	// HealthCheck replaces machines whose Nodes stay unhealthy, even when it is empty.
	// +optional
	HealthCheck *HealthCheck `json:"healthCheck,omitempty"`

	// Deletion says which machines go first, and how long they may take.
	// +optional
	Deletion Deletion `json:"deletion,omitzero"`

	// KubernetesVersion, such as v1.34.2, is the version of the machines' kubelet.
	// It needs management ClusterAPI.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`

	// BootstrapConfigRef names the template from which a bootstrap provider makes each
	// machine's user data, in place of a Secret. It needs management ClusterAPI.
	// +optional
	BootstrapConfigRef *BootstrapConfigRef `json:"bootstrapConfigRef,omitempty"`

	// SetNames keeps the names of sets that were made before the pool. Each cloud's
	// Learn fills it in where Build would choose other names.
	// +optional
	SetNames *SetNames `json:"setNames,omitempty"`
}

// OperatingSystem is what a pool's machines run.
//
// +kubebuilder:validation:Enum=Linux;Windows
type OperatingSystem string

// The operating systems.
const (
	Linux   OperatingSystem = "Linux"
	Windows OperatingSystem = "Windows"
)

// Autoscaling bounds a number of machines. A new pool starts at Min.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="self.min <= self.max",message="min must not exceed max"
type Autoscaling struct {
	// Min is the fewest machines, and may be zero.
	// +kubebuilder:validation:Minimum=0
	Min int32 `json:"min"`

	// Max is the most machines.
	// +kubebuilder:validation:Minimum=0
	Max int32 `json:"max"`
}

// Management names the API that runs a pool's machines.
//
// +kubebuilder:validation:Enum=MachineAPI;ClusterAPI
type Management string

// The APIs that can run a pool.
const (
	MachineAPI Management = "MachineAPI"
	ClusterAPI Management = "ClusterAPI"
)

// DefaultManagement is the installer's choice for a new compute pool that makes
// none: ClusterAPI on AWS when ClusterAPIMachineManagementAWS is among the
// enabled gates, otherwise MachineAPI. Store the answer in the pool, because it
// changes when the gate does.
func DefaultManagement(platform configv1.PlatformType, enabled []configv1.FeatureGateName) Management {
	if platform == configv1.AWSPlatformType && slices.Contains(enabled, "ClusterAPIMachineManagementAWS") {
		return ClusterAPI
	}
	return MachineAPI
}
