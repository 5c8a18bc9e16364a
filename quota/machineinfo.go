package quota

import configv1 "github.com/openshift/api/config/v1"

// MachineInfo is what quota depends on, for some identical machines in one zone.
// It is the same whichever API described them.
type MachineInfo struct {
	// Name is that of the object that asks for the machines.
	Name     string                `json:"name"`
	Platform configv1.PlatformType `json:"platform"`
	// InstanceType is the cloud's name for the machine's size. Where sizes have no
	// names, as on vSphere, it puts VCPUs and MemoryMiB in words.
	InstanceType string `json:"instanceType"`
	// VCPUs and MemoryMiB are set if the spec gives its size in numbers.
	VCPUs     int64 `json:"vCPUs,omitempty"`
	MemoryMiB int64 `json:"memoryMiB,omitempty"`

	Zone         string `json:"zone,omitempty"`
	ControlPlane bool   `json:"controlPlane,omitempty"`

	Replicas int32 `json:"replicas"`
	// MaxReplicas is the autoscaling maximum, and zero without autoscaling.
	MaxReplicas int32 `json:"maxReplicas,omitempty"`
	// Surge is how many extra machines a rollout runs at the greater of those two.
	Surge int32 `json:"surge,omitempty"`

	// Market defaults to OnDemand.
	Market Market `json:"market,omitempty"`
	// Disks are each machine's volumes, the root first. Local disks use no quota and are left out.
	Disks    []Disk `json:"disks,omitempty"`
	PublicIP bool   `json:"publicIP,omitempty"`
	// GPUs are those attached to each GCP machine, and not those that come with its type.
	GPUs []GPU `json:"gpus,omitempty"`

	// Ports is the number of Neutron ports of each OpenStack machine.
	Ports int32 `json:"ports,omitempty"`
	// ServerGroupID names a group that exists. Without it, ServerGroupName names
	// one that is made if it does not.
	ServerGroupID   string `json:"serverGroupID,omitempty"`
	ServerGroupName string `json:"serverGroupName,omitempty"`

	// ComputePlace and StoragePlace are a vSphere machine's resource pool and
	// datastore, or a Nutanix machine's Prism Element, as [Name.At] takes them.
	ComputePlace string `json:"computePlace,omitempty"`
	StoragePlace string `json:"storagePlace,omitempty"`
}

// Market is how a machine's capacity is bought, which decides the quota that it uses.
type Market string

// The markets. The last two are AWS's, and their quotas are not checked.
const (
	OnDemand      Market = "OnDemand"
	Spot          Market = "Spot"
	CapacityBlock Market = "CapacityBlock"
	DedicatedHost Market = "DedicatedHost"
)

// Disk is an EBS volume, an Azure managed disk, a GCP disk or a Cinder volume. A field
// that the spec leaves to the cloud is empty.
type Disk struct {
	// Type is the cloud's own word, such as gp3 or Premium_LRS.
	Type    string `json:"type,omitempty"`
	SizeGiB int64  `json:"sizeGiB,omitempty"`
}

// GPU is some GPUs of one type, such as nvidia-tesla-t4.
type GPU struct {
	Type  string `json:"type"`
	Count int64  `json:"count"`
}

// peak is the most machines that can run at once. With none, nothing rolls.
func (m MachineInfo) peak() int64 {
	most := int64(max(m.Replicas, m.MaxReplicas))
	if most <= 0 {
		return most
	}
	return most + int64(max(m.Surge, 0))
}
