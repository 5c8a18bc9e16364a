package vsphere

import (
	"cmp"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/vcenter"
)

// Cluster holds the facts that all of a cluster's pools share. InfraID and
// FailureDomains are required. [LearnCluster] reads them from the cluster.
type Cluster struct {
	// InfraID is the Infrastructure object's status.infrastructureName.
	InfraID string
	// FailureDomains are where machines can run. A pool that names none uses all, in this order.
	FailureDomains []FailureDomain
	// Hosts are an install-config's static addresses. They make machines claim
	// addresses from the installer's pools; [Pool.NetworkDevices] names pools of your own.
	Hosts []Host

	// Compute and ControlPlane name what machines of each kind refer to.
	Compute, ControlPlane Resources
	// CredentialsSecret defaults to vsphere-cloud-credentials.
	CredentialsSecret string
}

// Resources names what older and user-provisioned clusters call something else.
type Resources struct {
	// UserDataSecret defaults to worker-user-data or master-user-data.
	UserDataSecret string
}

// FailureDomain is a place in a vCenter, with install-config's field names.
type FailureDomain struct {
	// Name identifies the domain: pools list it, and their sets are marked with it.
	Name string `json:"name"`
	// Region and Zone are the vCenter tags that become the Nodes' topology labels.
	Region string `json:"region,omitempty"`
	Zone   string `json:"zone,omitempty"`
	// RegionType and ZoneType are both empty, Datacenter with ComputeCluster, or
	// ComputeCluster with HostGroup.
	RegionType configv1.VSphereFailureDomainRegionType `json:"regionType,omitempty"`
	ZoneType   configv1.VSphereFailureDomainZoneType   `json:"zoneType,omitempty"`

	// Server is the vCenter's host name or address.
	Server   string   `json:"server"`
	Topology Topology `json:"topology"`
	// Observed is what live sets in this domain use.
	Observed Observed `json:"observed,omitzero"`
}

// Topology holds a failure domain's inventory paths.
type Topology struct {
	Datacenter string `json:"datacenter"`
	// ComputeCluster is a path such as /dc1/host/cluster1.
	ComputeCluster string `json:"computeCluster,omitempty"`
	// ResourcePool is under the cluster. The default is its root, Resources.
	ResourcePool string `json:"resourcePool,omitempty"`
	// Datastore is a path such as /dc1/datastore/ds1.
	Datastore string `json:"datastore,omitempty"`
	// Folder defaults to /datacenter/vm/infraID.
	Folder string `json:"folder,omitempty"`
	// Template is a name or a path. The default is infraID-rhcos-name.
	Template string `json:"template,omitempty"`
	// Networks are 1 to 10 port groups, by bare name. Each gets a network device.
	Networks []string `json:"networks,omitempty"`
	// TagIDs are the URNs of at most 10 tags for the machines.
	TagIDs []string `json:"tagIDs,omitempty"`

	// HostGroup goes with the zone type of that name. Machines then join VMGroup,
	// which defaults to infraID-name.
	HostGroup string `json:"hostGroup,omitempty"`
	VMGroup   string `json:"vmGroup,omitempty"`
}

// Observed serves new sets where Topology is silent. Unlike Topology it is never
// written to a running set, since it changes as the sets that showed it come and go.
type Observed struct {
	Template string   `json:"template,omitempty"`
	Folder   string   `json:"folder,omitempty"`
	Networks []string `json:"networks,omitempty"`
}

// Host is a machine with static addresses, as in install-config's hosts.
type Host struct {
	Role HostRole `json:"role"`
	// FailureDomain overrides the pool's zones for a control plane machine.
	FailureDomain string        `json:"failureDomain,omitempty"`
	NetworkDevice HostAddresses `json:"networkDevice"`
}

// HostRole says what kind of machine a Host is.
type HostRole string

// The roles of hosts.
const (
	BootstrapHost    HostRole = "bootstrap"
	ControlPlaneHost HostRole = "control-plane"
	ComputeHost      HostRole = "compute"
)

// HostAddresses configures a host's first network device.
type HostAddresses struct {
	// IPAddrs are addresses with their prefix length, such as 192.0.2.10/24.
	IPAddrs []string `json:"ipAddrs"`
	Gateway string   `json:"gateway,omitempty"`
	// Nameservers has at most 3 addresses.
	Nameservers []string `json:"nameservers,omitempty"`
}

func (d *FailureDomain) networks() []string {
	if len(d.Topology.Networks) > 0 {
		return d.Topology.Networks
	}
	return d.Observed.Networks
}

// workspace has all but the folder.
func (d *FailureDomain) workspace(infraID string) machinev1beta1.Workspace {
	topology := &d.Topology
	workspace := machinev1beta1.Workspace{
		Server:       d.Server,
		Datacenter:   topology.Datacenter,
		Datastore:    topology.Datastore,
		ResourcePool: vcenter.Clean(topology.ResourcePool),
		VMGroup:      topology.VMGroup,
	}
	if topology.ResourcePool == "" && topology.ComputeCluster != "" {
		workspace.ResourcePool = vcenter.Clean(topology.ComputeCluster + rootResourcePool)
	}
	if d.ZoneType == configv1.HostGroupFailureDomainZone {
		workspace.VMGroup = cmp.Or(topology.VMGroup, infraID+"-"+d.Name)
	}
	return workspace
}

const rootResourcePool = "/Resources"
