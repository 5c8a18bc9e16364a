// Package learn is the half of learning a pool from live MachineSets that is the
// same on every cloud.
package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
)

const hivePoolLabel = "hive.openshift.io/machine-pool"

var specPath = field.NewPath("spec", "template", "spec", "providerSpec", "value")

// Domain is where a live set is, as its cloud tells from the provider spec.
type Domain struct {
	// Key is equal for two sets that one pool could not both have.
	Key string
	// NameSuffix is how the installer would end the set's name, apart from an index.
	NameSuffix string
	// Architecture is what the name of the set's instance type shows, if anything.
	Architecture machineset.Architecture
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
	live.Pool = poolOf(live.Model.Object.DeepCopy(), live.Model.Domain)
	live.Pool.Name, live.Pool.Replicas = live.Model.pool, new(Int32(replicas))
	return live, nil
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
	set.pool = cmp.Or(object.Labels[machineset.PoolLabel], object.Labels[hivePoolLabel], poolInName(object.Name, c.InfraID, set.Domain.NameSuffix))
	return set, nil
}

func infraID(set *machinev1beta1.MachineSet) string {
	return cmp.Or(set.Spec.Selector.MatchLabels[names.ClusterLabel], set.Labels[names.ClusterLabel], set.Spec.Template.Labels[names.ClusterLabel])
}

// poolInName undoes infraID-pool-suffix-index, where the last two parts are optional.
func poolInName(name, infraID, suffix string) string {
	name = strings.TrimPrefix(name, infraID+"-")
	// A suffix can be one letter, so it must be a whole word, and the last.
	if end := strings.LastIndex(name+"-", "-"+suffix+"-"); end >= 0 && suffix != "" {
		return name[:end]
	}
	if pool, found := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "-"); found && suffix == "" {
		return pool
	}
	return names.Fit(name, names.MaxLabelValue)
}

func poolOf(set *machinev1beta1.MachineSet, domain Domain) machineset.Pool {
	template := set.Spec.Template
	architecture, err := machineset.ParseArchitecture(names.CapacityArchitecture(set.Annotations))
	if err != nil {
		architecture = cmp.Or(domain.Architecture, machineset.AMD64)
	}
	pool := machineset.Pool{
		Role:         template.Labels[names.RoleLabel],
		Architecture: architecture,
		OSStream:     cmp.Or(template.Labels[names.OSStreamLabel], set.Labels[names.OSStreamLabel]),
		NodeLabels:   template.Spec.Labels,
		Taints:       template.Spec.Taints,
	}
	for key, value := range template.Labels {
		if !names.IsGeneratedLabel(key) {
			pool.MachineLabels = With(pool.MachineLabels, key, value)
		}
	}
	return pool
}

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
