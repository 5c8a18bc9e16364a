package machineset

import (
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/poolwright/poolwright/internal/names"
)

// The marks that tell which pool and failure domain a set belongs to. Neither is in its selector.
const (
	// PoolLabel holds the pool's name.
	PoolLabel = names.Prefix + "pool"
	// FailureDomainAnnotation holds the failure domain's key.
	FailureDomainAnnotation = names.Prefix + "failure-domain"
)

// Object is a Kubernetes object. It has the methods of controller-runtime's
// client.Object, so it can be passed to a client as it is.
type Object interface {
	metav1.Object
	runtime.Object
}

// Result is a built compute pool, of either API.
type Result struct {
	Cluster Cluster
	// Pool is the pool that was built, with its defaults filled in.
	Pool Pool
	// ProviderPath is the root of errors in the cloud's half of the pool, if its Provider says.
	ProviderPath string
	// Sets has one entry per failure domain, including those with no machines.
	Sets []Set
	// Scope says which failure domains the pool itself rules out.
	Scope Scope
	// OwnImage says that the pool itself names its boot image.
	OwnImage bool
	// HealthCheck is the MachineHealthCheck of a pool that asks for one, and otherwise nil.
	HealthCheck Object

	// Secrets must exist before machines can start.
	Secrets []types.NamespacedName
	// ServerGroups must exist first too, if their policy matters.
	ServerGroups []ServerGroup
	// Warnings tell of things that were built but may surprise.
	Warnings []Warning
}

// Set is a pool's objects in one failure domain.
type Set struct {
	FailureDomain FailureDomain

	// Object is the MachineSet, or for Cluster API a MachineSet or MachineDeployment.
	Object Object
	// Template is the Cluster API machine template, and nil for Machine API.
	Template Object
	// Autoscaler is the MachineAutoscaler of an autoscaled Machine API set whose
	// maximum is above zero, and otherwise nil.
	Autoscaler Object

	// Replicas is this set's share of the pool's replicas, or of its minimum.
	Replicas int32
	// Autoscaling is this set's share of the pool's bounds, or nil.
	Autoscaling *Autoscaling
	// InstanceType is what is known about the machines' size: at least its name.
	InstanceType InstanceType
	// Defaulted, Unstated, FromFacts and Cleared are for plans, and are explained at [Placement].
	// Their paths are in the provider spec, or in Template's machine spec. On Cluster API,
	// Unstated may also name the Machine's bootstrap.dataSecretName.
	Defaulted, Unstated, FromFacts, Cleared []string
	// UnstatedInSet is Unstated for the rest of Object, such as the labels of a role that the pool left open.
	UnstatedInSet []string
	// SharesSite is that of [Placement].
	SharesSite bool
	// Restriction says why the facts allow no new machines in this set. A plan
	// neither creates nor grows it. See [Options.Running].
	Restriction string
}

// Scope records how far the pool chose its own failure domains. It tells a domain
// that the user removed from one that has only dropped out of the facts.
type Scope struct {
	// Zones are those that the pool names. Without any, the facts chose them.
	Zones []string
	// Exact says that the pool spells out every domain, with no help from facts.
	Exact bool
}

// ServerGroup is an OpenStack server group that machines will join.
type ServerGroup struct {
	// Exactly one of ID and Name is set.
	ID, Name string
	// Policy and MaxServersPerHost are what the pool asks of the group.
	Policy            string
	MaxServersPerHost int32
	// Members is the most machines that the pool puts in the group.
	Members int32
}

// A Warning is about a field that is valid but may not do what its author expects.
// It can be embedded in a status.
//
// +kubebuilder:object:generate=true
type Warning struct {
	// Field is the field's path, as in a field error.
	Field string `json:"field"`
	// Message is for people, and may change between releases.
	Message string `json:"message"`
}

// String gives the field and the message on one line.
func (w Warning) String() string { return w.Field + ": " + w.Message }

// Objects returns everything to create, each object after those that it refers to.
func (r Result) Objects() []Object {
	objects := make([]Object, 0, len(r.Sets))
	for _, set := range r.Sets {
		for _, obj := range []Object{set.Template, set.Object, set.Autoscaler} {
			if obj != nil {
				objects = append(objects, obj)
			}
		}
	}
	if r.HealthCheck != nil {
		objects = append(objects, r.HealthCheck)
	}
	return objects
}

// MachineSets returns the Machine API MachineSets. A Cluster API pool has none.
func (r Result) MachineSets() []*machinev1beta1.MachineSet {
	sets := make([]*machinev1beta1.MachineSet, 0, len(r.Sets))
	for _, set := range r.Sets {
		if machineSet, ok := set.Object.(*machinev1beta1.MachineSet); ok {
			sets = append(sets, machineSet)
		}
	}
	return sets
}

// Excludes says that the pool's own spec rules a failure domain out. It is false
// for one that is in Sets, and for one that is missing only because of the facts.
func (r Result) Excludes(domain FailureDomain) bool {
	if len(r.Sets) == 0 || slices.ContainsFunc(r.Sets, func(set Set) bool { return set.FailureDomain.Key == domain.Key }) {
		return false
	}
	return r.Scope.Exact || len(r.Scope.Zones) > 0 && !slices.Contains(r.Scope.Zones, domain.Zone)
}
