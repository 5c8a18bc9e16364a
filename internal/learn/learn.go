// Package learn is the half of learning a pool from live MachineSets that is the
// same on every cloud.
package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
)

var specPath = field.NewPath("spec", "template", "spec", "providerSpec", "value")

// Domain is where a live set is, as its cloud tells from the provider spec.
type Domain struct {
	// Key is equal for two sets that one pool could not both have.
	Key string
	// NameSuffix is how the installer would end the set's name, apart from an index.
	NameSuffix string
}

// Set is a live MachineSet with its provider spec decoded. It shares no memory with the caller's.
type Set[Spec any] struct {
	Object   *machinev1beta1.MachineSet
	Spec     *Spec
	Domain   Domain
	Replicas int32

	raw  []byte
	pool string
}

// Cluster is a cluster's live sets, sorted by how they relate to the first.
type Cluster[Spec any] struct {
	InfraID string
	Pool    machineset.Pool
	// Model is the first set. Members are its pool's sets, one per domain, and Others the rest.
	Model           Set[Spec]
	Members, Others []Set[Spec]

	kind     string
	domainOf func(*Spec) Domain
}

// Read decodes the sets, whose provider specs must all be of the given kind.
func Read[Spec any](sets []machinev1beta1.MachineSet, kind string, domainOf func(*Spec) Domain) (Cluster[Spec], error) {
	live := Cluster[Spec]{kind: kind, domainOf: domainOf}
	if len(sets) == 0 {
		return live, errors.New("there are no MachineSets to learn from; pass at least one")
	}
	live.InfraID = infraID(&sets[0])
	var replicas int64
	for i := range sets {
		set, err := live.read(sets[i].DeepCopy())
		if err != nil {
			return live, fmt.Errorf("MachineSet %q: %w", sets[i].Name, err)
		}
		if i == 0 {
			live.Model = set
		}
		if set.pool != live.Model.pool || slices.ContainsFunc(live.Members, func(member Set[Spec]) bool { return member.Domain.Key == set.Domain.Key }) {
			live.Others = append(live.Others, set)
			continue
		}
		if live.Members = append(live.Members, set); len(live.Members) > machineset.MaxFailureDomains {
			return live, fmt.Errorf("pool %q has more than %d failure domains; pass fewer of its sets", set.pool, machineset.MaxFailureDomains)
		}
		replicas += int64(set.Replicas)
	}
	architecture, err := live.architecture()
	live.Pool = poolOf(live.Model.Object.DeepCopy())
	live.Pool.Name, live.Pool.Architecture, live.Pool.Replicas = live.Model.pool, architecture, new(Int32(replicas))
	return live, err
}

func (c Cluster[Spec]) read(object *machinev1beta1.MachineSet) (Set[Spec], error) {
	if id := infraID(object); id == "" {
		return Set[Spec]{}, fmt.Errorf("it lacks the label %s, which names its cluster", names.ClusterLabel)
	} else if id != c.InfraID {
		return Set[Spec]{}, fmt.Errorf("it belongs to cluster %q, not %q; pass one cluster's sets", id, c.InfraID)
	}
	raw, missing := providerspec.Raw(object.Spec.Template.Spec.ProviderSpec.Value, specPath)
	if missing != nil {
		return Set[Spec]{}, machineset.FieldErrors{missing}
	}
	set := Set[Spec]{Object: object, Spec: new(Spec), Replicas: ptr.Deref(object.Spec.Replicas, 1), raw: raw}
	if _, errs := providerspec.Decode(raw, c.kind, set.Spec, specPath); len(errs) > 0 {
		return set, machineset.FieldErrors(errs)
	}
	set.Domain = c.domainOf(set.Spec)
	set.pool = cmp.Or(poolInLabels(object), poolInName(object.Name, c.InfraID, set.Domain.NameSuffix))
	return set, nil
}

func infraID(set *machinev1beta1.MachineSet) string {
	return cmp.Or(set.Spec.Selector.MatchLabels[names.ClusterLabel], set.Labels[names.ClusterLabel], set.Spec.Template.Labels[names.ClusterLabel])
}

// architecture weighs the evidence of all the pool's sets. With none, they are amd64.
func (c Cluster[Spec]) architecture() (machineset.Architecture, error) {
	var found machineset.Architecture
	for _, member := range c.Members {
		shown, err := cloud.OfKind(c.kind).Architecture(cloud.Evidence{Annotations: member.Object.Annotations, Spec: specOf(member.Object)})
		if err != nil {
			return "", fmt.Errorf("MachineSet %q cannot be used: %w", member.Object.Name, err)
		}
		if found = cmp.Or(found, shown); shown != "" && shown != found {
			return "", fmt.Errorf("MachineSet %q is %s, but the rest of pool %q is %s; leave it out", member.Object.Name, shown, member.pool, found)
		}
	}
	return cmp.Or(found, machineset.AMD64), nil
}

var userDataSecret = jsonpath.Keys("userDataSecret", "name").AnyCase()

func poolOf(set *machinev1beta1.MachineSet) machineset.Pool {
	template := set.Spec.Template
	pool := machineset.Pool{
		Role:       template.Labels[names.RoleLabel],
		OSStream:   cmp.Or(template.Labels[names.OSStreamLabel], set.Labels[names.OSStreamLabel]),
		NodeLabels: template.Spec.Labels,
		Deletion:   machineset.Deletion{Order: machineset.DeletionOrder(set.Spec.DeletePolicy)},
	}
	for _, taint := range template.Spec.Taints {
		if !slices.ContainsFunc(pool.Taints, func(earlier corev1.Taint) bool { return earlier.MatchTaint(&taint) }) {
			pool.Taints = append(pool.Taints, taint)
		}
	}
	for key, value := range template.Labels {
		if key == names.OSLabel && value == string(machineset.Windows) {
			pool.OperatingSystem = machineset.Windows
		} else if !names.IsGeneratedLabel(key) {
			pool.MachineLabels = With(pool.MachineLabels, key, value)
		}
	}
	if secret := userDataSecret.Text(specOf(set)); pool.OperatingSystem == machineset.Windows && secret != names.WindowsUserData {
		pool.UserDataSecret = secret // a Windows pool does not take the cluster's
	}
	return pool
}

// Windows says that the pool's machines run Windows.
func (c Cluster[Spec]) Windows() bool { return c.Pool.OperatingSystem == machineset.Windows }

// With sets a key in a map that may be nil.
func With(m map[string]string, key, value string) map[string]string {
	if m == nil {
		m = map[string]string{}
	}
	m[key] = value
	return m
}

// Int32 clamps instead of wrapping. A value that changes shows up as dropped.
func Int32(value int64) int32 {
	return int32(max(min(value, math.MaxInt32), math.MinInt32))
}
