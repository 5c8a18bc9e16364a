package openstack

import (
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"

	"github.com/poolwright/poolwright/servergroup"
)

// Pool is the OpenStack half of a pool's spec, with install-config's field names.
// Only the flavor is required. It can be embedded in a custom resource.
//
// +kubebuilder:object:generate=true
type Pool struct {
	// InstanceType is the flavor's name. Build requires it.
	// +optional
	InstanceType string `json:"type,omitempty"`

	// Zones are compute availability zones, paired by position with the root
	// volume's zones and types. Without any, Nova chooses.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Zones []string `json:"zones,omitempty"`

	// RootVolume boots machines from block storage, in place of the flavor's disk.
	// +optional
	RootVolume *RootVolume `json:"rootVolume,omitempty"`

	// Networks take the place of the cluster's port or networks.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Networks []machinev1alpha1.NetworkParam `json:"networks,omitempty"`

	// PrimarySubnet is the ID of the subnet, among Networks, that holds a Node's address.
	// +optional
	PrimarySubnet string `json:"primarySubnet,omitempty"`

	// SecurityGroups take the place of the cluster's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	SecurityGroups []machinev1alpha1.SecurityGroupParam `json:"securityGroups,omitempty"`

	// AdditionalNetworkIDs each get a port, with no allowed address pairs.
	// +optional
	// +listType=atomic
	AdditionalNetworkIDs []string `json:"additionalNetworkIDs,omitempty"`

	// AdditionalPorts come after the networks, for SR-IOV and the like.
	// +optional
	// +listType=atomic
	AdditionalPorts []machinev1alpha1.PortOpts `json:"additionalPorts,omitempty"`

	// AdditionalSecurityGroupIDs are joined as well as the cluster's groups.
	// +optional
	// +listType=set
	AdditionalSecurityGroupIDs []string `json:"additionalSecurityGroupIDs,omitempty"`

	// ServerGroup puts all the pool's machines in one group. The default is a group
	// per zone, named infraID-pool-zone; a control plane has one, infraID-master.
	// An empty filter means no group.
	// +optional
	ServerGroup *servergroup.Filter `json:"serverGroup,omitempty"`

	// ServerGroupPolicy defaults to soft-anti-affinity. It reaches no MachineSet,
	// so create the groups that [ServerGroups] lists before the machines.
	// +optional
	ServerGroupPolicy servergroup.Policy `json:"serverGroupPolicy,omitempty"`

	// MaxServersPerHost loosens the anti-affinity policy.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxServersPerHost int32 `json:"maxServersPerHost,omitempty"`

	// Tags go on the servers, after the cluster's own tag. There is room for 47.
	// +optional
	// +listType=set
	Tags []string `json:"tags,omitempty"`

	// ServerMetadata goes on the servers, beside Name and openshiftClusterID.
	// +optional
	ServerMetadata map[string]string `json:"serverMetadata,omitempty"`
}

// RootVolume is a Cinder boot volume. A list of one applies to every failure domain.
//
// +kubebuilder:object:generate=true
type RootVolume struct {
	// SizeGiB is at least 25.
	SizeGiB int32 `json:"size"`

	// Types are volume types: one, or one per zone.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Types []string `json:"types"`

	// Zones are block storage zones: one, or one per compute zone. A pool with
	// compute zones needs them, since those names may not exist in block storage.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Zones []string `json:"zones,omitempty"`

	// AllowDefaults lets Types and Zones be left out, or have empty items. Such a
	// volume has Cinder's default type, and lies in the zone of its machine's name.
	// +optional
	AllowDefaults bool `json:"allowDefaults,omitempty"`
}
