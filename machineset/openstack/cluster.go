package openstack

import (
	configv1 "github.com/openshift/api/config/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/servergroup"
)

// Cluster holds the facts that all of a cluster's pools share. Only InfraID is
// required. Package openstackclient looks the rest up, and [Learn] reads it from
// live MachineSets. An empty name means what the installer makes.
type Cluster struct {
	// InfraID is the Infrastructure object's status.infrastructureName.
	InfraID string

	// Zones and VolumeZones are the compute and block storage zones.
	// If they are given, a pool can name no others. A pool never defaults to them.
	Zones, VolumeZones []string
	// UnavailableZones and UnavailableVolumeZones name those of them that are
	// disabled for now. A set in one has a warning and a Restriction.
	UnavailableZones, UnavailableVolumeZones []string
	// InstanceTypes are the flavors. They let Build check a flavor's size, and let a pool scale from zero.
	InstanceTypes []machineset.InstanceType

	// Port is the machines' first port on a network of the user's own. Without it
	// they join the subnet tagged openshiftClusterID=infraID.
	Port *Port
	// Networks and PrimarySubnet say the same in Machine API's terms, for layouts
	// that Port cannot describe. Set Port or Networks, not both.
	Networks      []machinev1alpha1.NetworkParam
	PrimarySubnet string
	// ConfigDrive is needed where the only machine network is IPv6.
	ConfigDrive bool
	// Trunk makes the machines' ports trunks, as older installers did wherever Neutron has them.
	Trunk bool

	// APIVIPs, IngressVIPs and LoadBalancerType matter to Cluster API only, whose
	// ports must list the addresses that OpenShift's own load balancer moves about.
	APIVIPs, IngressVIPs []string
	LoadBalancerType     configv1.PlatformLoadBalancerType

	// Compute and ControlPlane name what machines of each kind refer to.
	Compute, ControlPlane Resources
	// CredentialsSecret defaults to openstack-cloud-credentials, and CloudName,
	// the entry in its clouds.yaml, to openstack.
	CredentialsSecret, CloudName string
}

// Resources names infrastructure that older and user-provisioned clusters call something else.
type Resources struct {
	// SecurityGroups defaults to the one named infraID-worker or infraID-master.
	SecurityGroups []machinev1alpha1.SecurityGroupParam
	// UserDataSecret defaults to worker-user-data or master-user-data.
	UserDataSecret string
}

// Port is install-config's controlPlanePort, which every machine gets.
type Port struct {
	// Network is required with two subnets, so that both end up on one port.
	Network servergroup.Filter `json:"network,omitzero"`
	// FixedIPs has one entry, or two for dual stack.
	FixedIPs []FixedIP `json:"fixedIPs"`
}

// FixedIP gives a port an address in a subnet.
type FixedIP struct {
	Subnet servergroup.Filter `json:"subnet"`
}
