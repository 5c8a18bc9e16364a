package gcp

import (
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/machineset"
)

// Cluster holds the facts that all of a cluster's pools share. InfraID, ProjectID
// and Region are required, and Zones unless every pool names its own. Package
// gcpclient looks zones and machine types up, and [Learn] reads the facts from
// live MachineSets. An empty name means what the installer makes.
type Cluster struct {
	// InfraID is the Infrastructure object's status.infrastructureName.
	InfraID   string
	ProjectID string
	Region    string

	// Zones are the region's zones, in any order.
	Zones []Zone
	// UnavailableZones names those of Zones whose status is not UP. A pool does not
	// choose one unasked. A set in one has a warning and a Restriction.
	UnavailableZones []string
	// InstanceTypes lets Build check a machine type's size, and lets a pool scale
	// from zero. A custom type needs no entry, since its name gives its size.
	InstanceTypes []machineset.InstanceType

	// Network defaults to infraID-network. With a network of your own, name the subnets too.
	Network string
	// NetworkProjectID is the host project of a shared VPC. It needs Network.
	NetworkProjectID string

	// UserLabels go on every machine and its disks.
	UserLabels []Label
	// UserTags are Resource Manager tags, which must exist. They are bound to every machine.
	UserTags []machinev1beta1.ResourceManagerTag

	// Compute and ControlPlane name what machines of each kind refer to.
	Compute, ControlPlane Resources
	// CredentialsSecret defaults to gcp-cloud-credentials.
	CredentialsSecret string
}

// Resources names infrastructure that older and user-provisioned clusters call something else.
type Resources struct {
	// Subnet defaults to infraID-worker-subnet or infraID-master-subnet.
	Subnet string
	// ServiceAccount is the address of the account of a pool that names none. The
	// default is infraID-w, or infraID-m for a control plane, in the cluster's project.
	ServiceAccount string
	// Scopes are the service account's. The default is the cloud-platform scope.
	Scopes []string
	// Tags are the network tags that the cluster's firewall rules know the machines by.
	// The default is infraID-worker, or infraID-control-plane and infraID.
	Tags []string
	// TargetPools are the load balancers that the machines join. The default is none,
	// but the control plane of an older cluster is in infraID-api and must stay there.
	// A running set keeps its own while this is nil.
	TargetPools []string
	// UserDataSecret defaults to worker-user-data or master-user-data.
	UserDataSecret string
}

// Zone is a zone of the cluster's region, such as us-central1-a.
type Zone struct {
	Name string
	// InstanceTypes lists the predefined machine types that are on offer. Nil
	// means not known, and allows any.
	InstanceTypes []string
}
