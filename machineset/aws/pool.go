package aws

import machinev1beta1 "github.com/openshift/api/machine/v1beta1"

// Pool is the AWS half of a pool's spec, with install-config's field names. The
// zero value is the installer's default pool. It can be embedded in a custom resource.
//
// +kubebuilder:object:generate=true
type Pool struct {
	// InstanceType defaults to the first of the installer's choices that all the
	// pool's zones offer: m6i.xlarge as a rule, and m6g.xlarge on arm64.
	// +optional
	InstanceType string `json:"type,omitempty"`

	// Zones get machines in this order. The default is every zone that has a
	// subnet and offers the instance type, sorted.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	Zones []string `json:"zones,omitempty"`

	// Edge makes this a pool for Local and Wavelength Zones, whose Nodes are
	// labelled and tainted as edge nodes. In install-config it is the pool named edge.
	// +optional
	Edge bool `json:"edge,omitempty"`

	// AMIID is the pool's own image. It wins over the Provider's.
	// +optional
	AMIID string `json:"amiID,omitempty"`

	// RootVolume is always encrypted.
	// +optional
	RootVolume RootVolume `json:"rootVolume,omitzero"`

	// DataVolumes are further EBS volumes, created and deleted with each machine.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=27
	DataVolumes []DataVolume `json:"dataVolumes,omitempty"`

	// KeyName is an existing EC2 key pair. The default is none.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	KeyName string `json:"keyName,omitempty"`

	// Subnets, one per zone, take the place of the cluster's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Subnets []PoolSubnet `json:"subnets,omitempty"`

	// SecurityGroups, each by ID or by filters, take the place of the cluster's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	SecurityGroups []machinev1beta1.AWSResourceReference `json:"securityGroups,omitempty"`

	// MetadataService says whether the instance metadata service demands a token (IMDSv2).
	// +optional
	MetadataService machinev1beta1.MetadataServiceOptions `json:"metadataService,omitzero"`

	// IAMProfile is an existing instance profile, in place of the cluster's.
	// +optional
	IAMProfile string `json:"iamProfile,omitempty"`

	// IAMRole is the role that the installer puts in the cluster's instance
	// profile. It changes no MachineSet, and excludes IAMProfile.
	// +optional
	IAMRole string `json:"iamRole,omitempty"`

	// AdditionalSecurityGroupIDs are joined as well as the cluster's groups. They
	// need a cluster whose subnets are listed.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=10
	AdditionalSecurityGroupIDs []string `json:"additionalSecurityGroupIDs,omitempty"`

	// CPUOptions turns confidential computing on or off.
	// +optional
	CPUOptions *machinev1beta1.CPUOptions `json:"cpuOptions,omitempty"`

	// HostPlacement puts machines on dedicated hosts.
	// +optional
	HostPlacement *HostPlacement `json:"hostPlacement,omitempty"`

	// SpotMarketOptions asks for spot instances, even when it is empty.
	// +optional
	SpotMarketOptions *machinev1beta1.SpotMarketOptions `json:"spotMarketOptions,omitempty"`

	// CapacityReservation launches machines into reserved capacity.
	// +optional
	CapacityReservation *CapacityReservation `json:"capacityReservation,omitempty"`

	// PlacementGroup launches machines into an existing placement group.
	// +optional
	PlacementGroup *PlacementGroup `json:"placementGroup,omitempty"`

	// UserTags are added to the cluster's, and win over them.
	// +optional
	UserTags map[string]string `json:"userTags,omitempty"`
}

// RootVolume is a machine's EBS boot volume.
//
// +kubebuilder:object:generate=true
type RootVolume struct {
	// Type defaults to gp3, and to gp2 in an edge pool. EC2 cannot boot from sc1 or st1.
	// +optional
	// +kubebuilder:validation:Enum=gp2;gp3;io1;io2;sc1;st1;standard
	Type string `json:"type,omitempty"`

	// SizeGiB defaults to 120.
	// +optional
	SizeGiB int32 `json:"size,omitempty"`

	// IOPS is for gp3, which has at least 3000, and for io1 and io2, which need it.
	// +optional
	IOPS int32 `json:"iops,omitempty"`

	// ThroughputMiB is for gp3: 125 to 2000 MiB/s, and at most a quarter of IOPS.
	// +optional
	ThroughputMiB int32 `json:"throughput,omitempty"`

	// KMSKeyARN defaults to the account's EBS key.
	// +optional
	KMSKeyARN string `json:"kmsKeyARN,omitempty"`

	// KMSKeyID names the key by its ID or alias instead.
	// +optional
	KMSKeyID string `json:"kmsKeyID,omitempty"`
}

// DataVolume is an EBS volume that a machine does not boot from. Its fields mean
// what they do in a [RootVolume].
//
// +kubebuilder:object:generate=true
type DataVolume struct {
	// DeviceName is where the volume is attached, such as /dev/sdb.
	DeviceName string `json:"deviceName"`
	SizeGiB    int32  `json:"size"`

	// Type defaults to gp3, and to gp2 in an edge pool.
	// +optional
	// +kubebuilder:validation:Enum=gp2;gp3;io1;io2;sc1;st1;standard
	Type string `json:"type,omitempty"`
	// +optional
	IOPS int32 `json:"iops,omitempty"`
	// +optional
	ThroughputMiB int32 `json:"throughput,omitempty"`

	// Encrypted defaults to true.
	// +optional
	Encrypted *bool `json:"encrypted,omitempty"`
	// +optional
	KMSKeyARN string `json:"kmsKeyARN,omitempty"`
	// +optional
	KMSKeyID string `json:"kmsKeyID,omitempty"`
}

// PoolSubnet is where a pool's machines go in one zone.
//
// +kubebuilder:object:generate=true
type PoolSubnet struct {
	Zone string `json:"zone"`

	// ID names the subnet. Without one, Filters find it.
	// +optional
	ID string `json:"id,omitempty"`
	// +optional
	// +listType=atomic
	Filters []machinev1beta1.Filter `json:"filters,omitempty"`

	// Public gives machines public addresses.
	// +optional
	Public bool `json:"public,omitempty"`
}

// HostPlacement ties machines to dedicated hosts.
//
// +kubebuilder:object:generate=true
type HostPlacement struct {
	// Affinity is DedicatedHost, or AnyAvailable, which ties machines to no host.
	Affinity machinev1beta1.HostAffinity `json:"affinity"`

	// DedicatedHosts has at most one host per zone. Machines in other zones run on shared hardware.
	// +optional
	// +listType=atomic
	DedicatedHosts []DedicatedHost `json:"dedicatedHost,omitempty"`
}

// DedicatedHost names a host.
//
// +kubebuilder:object:generate=true
type DedicatedHost struct {
	ID string `json:"id"`

	// Zone is where the host is. It is needed unless the cluster's facts say.
	// +optional
	Zone string `json:"zone,omitempty"`
}

// CapacityReservation names reserved capacity, which lies in one zone.
//
// +kubebuilder:object:generate=true
type CapacityReservation struct {
	// ID starts with cr-.
	ID string `json:"id"`

	// CapacityBlock says that the reservation is a Capacity Block for ML.
	// +optional
	CapacityBlock bool `json:"capacityBlock,omitempty"`
}

// PlacementGroup names an existing placement group.
//
// +kubebuilder:object:generate=true
type PlacementGroup struct {
	Name string `json:"name"`

	// Partition is 1 to 7, for a group with the partition strategy. The default leaves it to EC2.
	// +optional
	Partition int32 `json:"partition,omitempty"`
}
