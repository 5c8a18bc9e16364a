package kubeclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/livesets"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/platform"
)

// factsAnnotation holds clusterFacts as JSON, on each set that was built from
// them. Later releases must keep reading it.
const factsAnnotation = names.Prefix + "facts"

// clusterFacts is what the cluster's own objects tell.
type clusterFacts struct {
	Cluster platform.Cluster `json:"cluster"`
	// Infrastructure is what that object told alone, so that a later edit of it can be seen.
	Infrastructure platform.Cluster `json:"infrastructure,omitzero"`
	// Image is what the model set boots, and OSStream is that set's.
	Image    machineset.Image `json:"image,omitzero"`
	OSStream string           `json:"osStream,omitempty"`
}

// Facts returns a copy of the facts that [Snapshot.Build] uses.
//
// Unless [Options.Facts] are complete, they are what platform.LearnCluster reads
// from the installer's worker sets. Build also stores them on the sets that it
// builds, and those serve once the installer's sets are adopted or gone. So no
// pool's own choices become facts, and moving every pool to Cluster API loses none.
// Edits of the Infrastructure object are still followed.
func (s Snapshot) Facts() (platform.Cluster, error) {
	learned, err := s.learn()
	if err != nil {
		return platform.Cluster{}, err
	}
	return overlay(learned.Cluster, s.options.Facts)
}

func (s Snapshot) learn() (clusterFacts, error) {
	sets := livesets.ModelFirst(s.InfraID, s.Live)
	if s.infrastructure == nil {
		return withImage(clusterFacts{}, slices.DeleteFunc(sets, func(set machinev1beta1.MachineSet) bool { return livesets.IsBuilt(&set) })), nil
	}
	cluster, err := platform.LearnCluster(s.infrastructure, s.Live)
	fresh := clusterFacts{Cluster: cluster, Infrastructure: s.identity}
	hasInstallersModel := len(sets) > 0 && livesets.IsWorkers(s.InfraID, &sets[0]) && !livesets.IsBuilt(&sets[0])
	stored, isStored := s.storedFacts()
	switch {
	case err == nil && (hasInstallersModel || !isStored):
		return withImage(fresh, sets), nil
	case err == nil:
		return stored.following(fresh), nil
	case isStored: // One odd set must not stop every pool.
		return stored, nil
	}
	return clusterFacts{}, fmt.Errorf("reading the cluster's facts: %w", err)
}

// following takes from fresh each field that an edit of the Infrastructure object has changed, such as its failure domains.
func (f clusterFacts) following(fresh clusterFacts) clusterFacts {
	if f.Infrastructure.Type() == fresh.Cluster.Type() {
		before, now := ownCloud(f.Infrastructure), ownCloud(fresh.Infrastructure)
		for i := range now.NumField() {
			if now.Type().Field(i).IsExported() && !equality.Semantic.DeepEqual(before.Field(i).Interface(), now.Field(i).Interface()) {
				ownCloud(f.Cluster).Field(i).Set(ownCloud(fresh.Cluster).Field(i))
			}
		}
	}
	f.Infrastructure = fresh.Infrastructure
	return f
}

// ownCloud returns the struct of the one cloud that is set.
func ownCloud(cluster platform.Cluster) reflect.Value {
	return reflect.ValueOf(cluster).FieldByName(string(cluster.Type())).Elem()
}

func withImage(facts clusterFacts, modelFirst []machinev1beta1.MachineSet) clusterFacts {
	alone := modelFirst[:min(len(modelFirst), 1)]
	for _, pool := range platform.Pools(alone) {
		if model, err := platform.LearnPool(alone, pool.Name); err == nil {
			facts.Image, facts.OSStream = model.Provider.Image, model.Pool.OSStream
			facts.Image.Architecture = model.Pool.Architecture
		}
	}
	return facts
}

// storedFacts reads the oldest set that has them. A MachineDeployment's own sets have only stale copies.
func (s Snapshot) storedFacts() (clusterFacts, bool) {
	holders := slices.DeleteFunc(slices.Clone(s.Live), func(obj *unstructured.Unstructured) bool {
		return obj == nil || object.Annotation(obj, factsAnnotation) == "" || isOfDeployment(obj)
	})
	slices.SortFunc(holders, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
	})
	for _, holder := range holders {
		var stored clusterFacts
		if json.Unmarshal([]byte(object.Annotation(holder, factsAnnotation)), &stored) == nil &&
			stored.Cluster.InfraID() == s.InfraID && stored.Cluster.Type() == s.identity.Type() {
			return stored, true
		}
	}
	return clusterFacts{}, false
}

func isOfDeployment(obj metav1.Object) bool {
	controller := metav1.GetControllerOfNoCopy(obj)
	return controller != nil && controller.Kind == "MachineDeployment"
}

// overlay returns a copy of learned, in which each field that given sets is replaced.
func overlay(learned, given platform.Cluster) (platform.Cluster, error) {
	var facts, more platform.Cluster
	if err := errors.Join(copyJSON(learned, &facts), copyJSON(given, &more)); err != nil {
		return platform.Cluster{}, err
	}
	setFields(reflect.ValueOf(&facts).Elem(), reflect.ValueOf(more))
	if facts.Type() == "" && learned.Type() != "" {
		return platform.Cluster{}, fmt.Errorf("the cluster is on %s; remove the other clouds from the facts that were given", learned.Type())
	}
	return facts, facts.Validate()
}

func copyJSON(from platform.Cluster, into *platform.Cluster) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// setFields merges structs field by field. Lists and maps are taken whole.
func setFields(into, from reflect.Value) {
	switch {
	case from.IsZero() || !into.CanSet():
	case from.Kind() == reflect.Struct:
		for i := range from.NumField() {
			setFields(into.Field(i), from.Field(i))
		}
	case from.Kind() == reflect.Pointer && !into.IsNil() && from.Elem().Kind() == reflect.Struct:
		setFields(into.Elem(), from.Elem())
	default:
		into.Set(from)
	}
}
