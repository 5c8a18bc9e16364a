package machineset

import (
	"encoding/json"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A Provider holds a cloud's half of a pool. Implement it to add a cloud.
type Provider interface {
	// Place says where the pool's machines go and what they are, or gives every
	// reason why it cannot. It must be pure, and must cope with an invalid pool.
	Place(Request) (Layout, field.ErrorList)
}

// A ControlPlaneProvider can also place a control plane.
type ControlPlaneProvider interface {
	Provider
	// PlaceControlPlane is Place for control plane machines.
	PlaceControlPlane(Request) (ControlPlaneLayout, field.ErrorList)
}

// Request is what a Provider is asked to place.
type Request struct {
	// Pool has its architecture filled in, and for a control plane its name and replicas.
	Pool Pool
	// Path is the root of the pool's field errors.
	Path *field.Path
	// Running and Lenient are those of [Options].
	Running, Lenient bool
}

// Layout is a Provider's answer. Only Cluster.InfraID and Placements are required.
type Layout struct {
	Cluster Cluster
	// Placements has one entry per failure domain. Earlier ones get the spare machines.
	Placements []Placement
	// ProviderPath is the root of errors in the cloud's half of the pool, such as spec.aws.
	ProviderPath string
	// Description lets plans and quota checks read the provider specs of a cloud that
	// this library does not know. It has no effect on a kind that the library knows.
	Description *SpecDescription
	// Scope says how much of Placements the pool itself asked for.
	Scope Scope

	// DefaultRole serves a pool with no role. Empty means worker.
	DefaultRole string
	// DefaultReplicas serves a pool with neither replicas nor autoscaling. Zero means 3.
	DefaultReplicas int32
	// LabelSetsWithRole puts the role labels on each set as well as on its machines.
	LabelSetsWithRole bool
	// MaxNameLength, if it is above zero, is the longest that a set's name may be, as
	// for Windows on Azure. Names then leave out the infra ID.
	MaxNameLength int
	// ImageArchitecture is what the boot image runs on, if that is known.
	ImageArchitecture Architecture
	// OwnImage says that the pool itself names the boot image.
	OwnImage bool

	// Secrets names the Secrets that the provider specs refer to.
	Secrets  []string
	Warnings []Warning
}

// ControlPlaneLayout is a Layout with what a ControlPlaneMachineSet needs.
type ControlPlaneLayout struct {
	Layout
	// FailureDomains is nil if the machines are not spread.
	FailureDomains *machinev1.FailureDomains
	// ProviderSpec is the machines' spec without what FailureDomains supplies.
	ProviderSpec json.RawMessage
	// MachinesOnly says that ControlPlaneMachineSets do not support the platform.
	// FailureDomains and ProviderSpec are then not read.
	MachinesOnly bool
}

// Placement is a pool's machines in one failure domain.
type Placement struct {
	FailureDomain FailureDomain
	// NameSuffix ends the set's name, after the infra ID and the pool's name.
	NameSuffix string
	// ProviderSpec is a JSON object.
	ProviderSpec json.RawMessage

	// The next four list paths in ProviderSpec, such as blockDevices[0].ebs.volumeSize. They
	// tell a plan how firmly to hold a live set to each value. One in none of them is always written.

	// Defaulted lists the values that the provider picked for the pool, and might pick
	// differently next time, such as one of a zone's subnets. A live set keeps its own, whoever wrote it.
	Defaulted []string
	// Unstated lists the fixed defaults, such as a disk's size, that fill in for what neither
	// the pool nor the facts gave. A plan never writes one over a value that someone else wrote.
	Unstated []string
	// FromFacts lists the values that the facts state and the pool does not, such as the
	// cluster's security groups. A plan writes them, and keeps the live value if the fact goes missing.
	// A path that ends in brackets is one entry among others, as tags[team] or tags[2] is.
	FromFacts []string
	// Cleared lists the paths that ProviderSpec leaves out because the pool says
	// "off" or "none". A plan removes them from a live set, whoever wrote them.
	Cleared []string

	// UnstatedInSet is Unstated for the rest of the set. With spec.replicas in it, an adopted set keeps its size.
	UnstatedInSet []string
	// SharesSite says that another of the cluster's failure domains differs from this one
	// only by its network. A plan then adopts only a set that is on this one's.
	SharesSite bool
	// Restriction says why the facts allow no new machines here. A pool that is not
	// running gets a field error instead, unless the zone is only unavailable for now.
	Restriction string

	// InstanceType is what is known about the machines' size.
	InstanceType InstanceType
	// DiskGiB is the size of the boot disk, and CloudLabels are what the cloud's
	// controllers put on a Node, such as its zone. Both let a set grow from zero.
	DiskGiB     int64
	CloudLabels map[string]string
	// ServerGroup is the group that the machines join. Build counts its members.
	ServerGroup *ServerGroup

	// NodeLabels and Taints are added to the pool's own.
	NodeLabels map[string]string
	Taints     []corev1.Taint
}

// FailureDomain is a place that fails as one. A zone alone does not identify it:
// Azure can have two in a zone, and OpenStack pairs zones with volume types.
type FailureDomain struct {
	// Key identifies the domain within its pool, whatever the order of the pool's
	// zones. It is stored on the set, so it must never change.
	Key string
	// Zone is the availability zone, or empty where there are none.
	Zone string
}

// Cluster is what a pool's consumers need to know about its cluster, beyond the provider specs.
type Cluster struct {
	// InfraID is the cluster's infrastructure name, which starts every set's name.
	InfraID string
	// Platform is as the cluster's Infrastructure object has it: the type, region, IP family, virtual IPs.
	Platform configv1.PlatformStatus
	// SubscriptionID is the Azure subscription, which that object lacks.
	SubscriptionID string
}
