package platform

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/livesets"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
)

// LearnCluster gives a cluster's facts with no cloud credentials. The
// Infrastructure object gives the cloud, the infrastructure name and what else it
// holds. The Machine API MachineSets among live give the zones, and the names that
// this cluster really has for its networks, security groups, identities and Secrets.
//
// The names come from the installer's worker sets or, once those are gone, from the
// oldest set. Other kinds, other clusters' sets, Windows sets and sets that cannot
// be read are passed over, and the order of live does not matter. With no set, the
// names are the installer's. Only a cloud's client knows instance types, and zones
// that have no set.
func LearnCluster[T runtime.Object](infrastructure *configv1.Infrastructure, live []T) (Cluster, error) {
	if infrastructure == nil || infrastructure.Status.InfrastructureName == "" {
		return Cluster{}, errors.New("the Infrastructure object has no status.infrastructureName; pass the one named cluster, with its status")
	}
	infrastructure = infrastructure.DeepCopy()
	status := &infrastructure.Status
	if status.PlatformStatus == nil {
		status.PlatformStatus = &configv1.PlatformStatus{}
	}
	//nolint:staticcheck // Clusters that were installed as 4.1 have only this field.
	cloud, err := cloudOf(cmp.Or(status.PlatformStatus.Type, status.Platform))
	if err != nil {
		return Cluster{}, err
	}
	return cloud.learnCluster(infrastructure, livesets.ModelFirst(status.InfrastructureName, live))
}

// liveSets are the sets whose provider specs can be read, the model first.
type liveSets[Spec any] struct {
	sets  []machinev1beta1.MachineSet
	specs []*Spec
	// peers has the model's spec and, if a pool writes the model, those of all pools.
	// What they do not share is a pool's own choice, and no fact.
	peers []*Spec
}

func readSets[Spec any](sets []machinev1beta1.MachineSet, kind string) liveSets[Spec] {
	var live liveSets[Spec]
	for _, set := range sets {
		raw, missing := providerspec.Raw(set.Spec.Template.Spec.ProviderSpec.Value, nil)
		if missing != nil {
			continue
		}
		spec := new(Spec)
		if _, errs := providerspec.Decode(raw, kind, spec, nil); len(errs) > 0 {
			continue
		}
		if len(live.sets) == 0 || livesets.IsBuilt(&live.sets[0]) && livesets.IsBuilt(&set) {
			live.peers = append(live.peers, spec)
		}
		// A wrong architecture in this annotation stops a pool from being learned, but is no matter for the facts.
		set.Annotations = maps.Clone(set.Annotations)
		delete(set.Annotations, names.CapacityLabels)
		live.sets, live.specs = append(live.sets, set), append(live.specs, spec)
	}
	return live
}

// sharedItems returns the items of the model's list that all its peers have, or the whole list if they share none.
func sharedItems[Spec, Item any](peers []*Spec, list func(*Spec) []Item) []Item {
	shared := slices.Clone(list(peers[0]))
	for _, peer := range peers[1:] {
		shared = slices.DeleteFunc(shared, func(item Item) bool { return !has(list(peer), item) })
	}
	if len(shared) == 0 {
		return list(peers[0])
	}
	return shared
}

// usualName returns the installer's name if a peer has it, and otherwise the model's.
func usualName[Spec any](peers []*Spec, installers string, name func(*Spec) string) string {
	if slices.ContainsFunc(peers, func(peer *Spec) bool { return name(peer) == installers }) {
		return installers
	}
	return name(peers[0])
}

// beyond returns a pool's additional IDs without those that the facts already list.
// Facts that were learned from the pool's own sets would otherwise grow at each reconcile.
func beyond[Item any](facts []Item, ids []string, item func(id string) Item) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return has(facts, item(id)) })
}

func has[Item any](list []Item, item Item) bool {
	return slices.ContainsFunc(list, func(other Item) bool { return reflect.DeepEqual(other, item) })
}
