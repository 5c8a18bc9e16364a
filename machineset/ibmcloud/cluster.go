package ibmcloud

import "github.com/poolwright/poolwright/machineset"

// Cluster holds the facts that all of a cluster's pools share. InfraID and Region
// are required, and Zones unless every pool names its own. Everything is known by
// name, and an empty name means what the installer makes.
type Cluster struct {
	// InfraID is the Infrastructure object's status.infrastructureName.
	InfraID string
	Region  string
	// Zones are the region's. A pool that names none uses all, in this order.
	Zones []string

	// ResourceGroup holds the image, the security groups and the hosts. The default is the infra ID.
	ResourceGroup string
	// VPC is one of your own, and needs Subnets. The default is infraID-vpc.
	VPC string
	// NetworkResourceGroup holds the VPC and its subnets, if ResourceGroup does not.
	NetworkResourceGroup string
	// Hosts are the dedicated hosts that exist. If any are given, a pool can use no others.
	Hosts []Host
	// InstanceTypes describe profiles. Without an entry, a profile's size is read from its name.
	InstanceTypes []machineset.InstanceType
	// Observed is what live sets use.
	Observed Observed

	// Compute and ControlPlane name what machines of each kind refer to.
	Compute, ControlPlane Resources
	// CredentialsSecret defaults to ibmcloud-credentials.
	CredentialsSecret string
}

// Resources names infrastructure that differs between compute and control plane machines.
type Resources struct {
	// Subnets has one for each zone. The defaults are infraID-subnet-compute-zone
	// and infraID-subnet-control-plane-zone.
	Subnets []Subnet
	// SecurityGroups defaults to infraID-sg-cluster-wide and infraID-sg-openshift-net,
	// and for the control plane also infraID-sg-control-plane and infraID-sg-cp-internal.
	SecurityGroups []string
	// UserDataSecret defaults to worker-user-data or master-user-data.
	UserDataSecret string
}

// Subnet is a subnet of the VPC.
type Subnet struct {
	Name, Zone string
}

// Host is a dedicated host that exists.
type Host struct {
	Name, Zone string
}

// Observed serves the new sets of a pool that leaves these open. It is never written to a running set.
type Observed struct {
	// Image is the name of the boot image.
	Image string
}
