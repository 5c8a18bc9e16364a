package azure

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
)

// Cluster holds the facts that all of a cluster's pools share. InfraID and Region
// are required, and Zones or Zoneless unless every pool names its own zones.
// Package azureclient looks zones and sizes up, and [Learn] reads the facts from
// live MachineSets. An empty name means what the installer makes.
type Cluster struct {
	// InfraID is the Infrastructure object's status.infrastructureName.
	InfraID string
	Region  string
	// SubscriptionID is needed for Cluster API, and for a disk encryption set that names none.
	SubscriptionID string
	// CloudName defaults to AzurePublicCloud.
	CloudName configv1.AzureCloudEnvironment
	// StorageSuffix, such as core.windows.net, defaults to that of CloudName.
	StorageSuffix string

	// Zones are the region's availability zones, in any order.
	Zones []Zone
	// Zoneless says that the region has none, as opposed to their not being known.
	// Azure Stack Hub always is.
	Zoneless bool
	// InstanceTypes decides image generations and accelerated networking, lets
	// Build check a size, and lets a pool scale from zero.
	InstanceTypes []machineset.InstanceType
	// PlanPublishers maps an osImage's publisher to the spelling in its purchase plan, where they differ.
	PlanPublishers map[string]string

	// ResourceGroup defaults to infraID-rg, and NetworkResourceGroup to ResourceGroup.
	ResourceGroup, NetworkResourceGroup string
	// VirtualNetwork defaults to infraID-vnet.
	VirtualNetwork string
	// OutboundType defaults to Loadbalancer.
	OutboundType OutboundType
	// UserTags go on every machine.
	UserTags map[string]string

	// Compute and ControlPlane name what machines of each kind refer to.
	Compute, ControlPlane Resources
	// CredentialsSecret defaults to azure-cloud-credentials.
	CredentialsSecret string
}

// Resources names infrastructure that older and user-provisioned clusters call something else.
type Resources struct {
	// Subnets defaults to infraID-worker-subnet or infraID-master-subnet. Several
	// are sorted and given to the zones in turn; the control plane has one.
	Subnets []string
	// Identity is the managed identity of a pool that chooses none. The default is
	// infraID-identity, and none on Azure Stack Hub.
	Identity string
	// PublicLoadBalancer defaults to the infra ID, and to none with UserDefinedRouting.
	PublicLoadBalancer string
	// InternalLoadBalancer defaults to infraID-internal for the control plane.
	InternalLoadBalancer string
	// AvailabilitySet defaults to infraID_control-plane-as on Azure Stack Hub.
	AvailabilitySet string
	// SecurityGroup and ApplicationSecurityGroups go on the network interface. The default is none.
	SecurityGroup             string
	ApplicationSecurityGroups []string
	// UserDataSecret defaults to worker-user-data or master-user-data.
	UserDataSecret string
}

// Zone is an availability zone, such as "1".
type Zone struct {
	Name string
	// InstanceTypes lists the sizes that are on offer and not restricted. Nil
	// means not known, and allows any.
	InstanceTypes []string
	// ComputeSubnets ties subnets to this zone in place of sharing them out. A
	// compute pool gets a set in each.
	ComputeSubnets []string
}

// OutboundType is how machines reach the internet, in install-config's words.
type OutboundType string

// The outbound types. With NATGatewayMultiZone a compute pool has a set per subnet.
const (
	LoadBalancer         OutboundType = "Loadbalancer"
	NATGatewaySingleZone OutboundType = "NATGatewaySingleZone"
	NATGatewayMultiZone  OutboundType = "NATGatewayMultiZone"
	UserDefinedRouting   OutboundType = "UserDefinedRouting"
)
