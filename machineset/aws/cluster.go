package aws

import (
	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/machineset"
)

// Cluster holds the facts that all of a cluster's pools share. InfraID and Region
// are required, and Zones unless every pool names its own. Package awsclient
// looks the rest up, and [Learn] reads it from live MachineSets.
type Cluster struct {
	// InfraID is the Infrastructure object's status.infrastructureName.
	InfraID string
	Region  string

	// Zones are the region's zones, edge zones included, in any order.
	Zones []Zone
	// UnavailableZones names those of Zones that EC2 calls constrained or unavailable. A
	// pool does not choose one unasked. A set in one has a warning and a Restriction.
	UnavailableZones []string
	// Subnets limits machines to these. Without any, each zone is taken to have
	// the subnet that the installer makes.
	Subnets []Subnet
	// Hosts says where the dedicated hosts that pools name are.
	Hosts []Host
	// InstanceTypes lets Build check a type's size and architecture, and lets a pool scale from zero.
	InstanceTypes []machineset.InstanceType

	// UserTags go on every machine.
	UserTags map[string]string
	// PublicOnly puts machines in public subnets, with public addresses.
	PublicOnly bool
	// Internal says that the cluster's API has no external load balancer.
	Internal bool
	// IPFamily matters to Cluster API only. The default is IPv4.
	IPFamily configv1.IPFamilyType

	// LegacyNames says that the cluster was installed before OpenShift 4.16, whatever
	// it runs now. Its subnets are then infraID-private-zone and infraID-public-zone,
	// and its security groups infraID-worker-sg and infraID-master-sg.
	LegacyNames bool

	// Compute and ControlPlane name what machines of each kind refer to.
	Compute, ControlPlane Resources
	// CredentialsSecret defaults to aws-cloud-credentials.
	CredentialsSecret string
}

// Resources names infrastructure that older and user-provisioned clusters call
// something else. An empty field means what today's installer makes.
type Resources struct {
	// SecurityGroups defaults to those tagged infraID-node and infraID-lb, and
	// for the control plane also infraID-controlplane.
	SecurityGroups []machinev1beta1.AWSResourceReference
	// InstanceProfile defaults to infraID-worker-profile or infraID-master-profile.
	InstanceProfile string
	// UserDataSecret defaults to worker-user-data or master-user-data.
	UserDataSecret string
	// LoadBalancers defaults to none for compute machines, and for the control
	// plane to infraID-int and, unless the cluster is internal, infraID-ext.
	LoadBalancers []machinev1beta1.LoadBalancerReference
}

// Zone is an availability zone, a Local Zone or a Wavelength Zone.
type Zone struct {
	Name string
	// Type defaults to AvailabilityZone.
	Type ZoneType
	// Group and Parent are an edge zone's group name and parent zone name.
	Group, Parent string
	// InstanceTypes lists the types on offer. Nil means not known, and allows any.
	InstanceTypes []string
}

// ZoneType is EC2's name for a kind of zone.
type ZoneType string

// The kinds of zone. The last two are edge zones.
const (
	AvailabilityZone ZoneType = "availability-zone"
	LocalZone        ZoneType = "local-zone"
	WavelengthZone   ZoneType = "wavelength-zone"
)

// IsEdge says that only an edge pool can use the zone.
func (z Zone) IsEdge() bool { return z.Type == LocalZone || z.Type == WavelengthZone }

// Subnet is a subnet of the cluster's VPC. Of several that suit a zone, a
// new set gets the first, and a running set keeps its own.
type Subnet struct {
	// ID names the subnet. Without one, Filters find it.
	ID      string
	Filters []machinev1beta1.Filter

	Zone   string
	Public bool
	// Roles must be given for all of a cluster's subnets or for none. Without
	// roles, machines go in the private subnets.
	Roles []SubnetRole
}

// SubnetRole is what install-config says a subnet is for.
type SubnetRole string

// The roles that hold machines. Other roles, such as IngressControllerLB, hold none.
const (
	ClusterNode SubnetRole = "ClusterNode"
	EdgeNode    SubnetRole = "EdgeNode"
)

// Host is a dedicated host.
type Host struct {
	ID, Zone string
}
