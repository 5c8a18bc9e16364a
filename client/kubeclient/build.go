package kubeclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/livesets"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/platform"
)

// namedImageAnnotation marks the objects that hold an image which their pool names, so
// that the pool returns to the release's when it no longer does.
const namedImageAnnotation = names.Prefix + "named-image"

// Built is a pool as built for one cluster.
type Built struct {
	machineset.Result
	// KeepImage is for plan's option of that name, so that a new release replaces no
	// machine and no plan undoes a boot image update. It is false for a pool that
	// names its image and whose sets the Machine Config Operator leaves alone, and
	// for a pool that has just stopped naming one.
	KeepImage bool

	// managedSets are those whose image the Machine Config Operator updates, though the pool names one.
	managedSets []string
}

// Build builds a pool, for whichever API it names, with the cluster's [Snapshot.Facts].
// A pool that has live sets is built as running, so that it can still be scaled if the facts turn against it.
//
// A pool that names no image gets the release's. Where the release has only a disk
// to upload, or nothing, it gets the image of the cluster's worker sets, if that
// has its architecture and OS stream.
func (s Snapshot) Build(spec platform.Spec, options clusterapi.Options) (Built, error) {
	if spec.HealthCheck != nil && !s.options.HealthChecks {
		path := cmp.Or(options.Path, field.NewPath("pool")).Child("healthCheck")
		return Built{}, machineset.FieldErrors{field.Forbidden(path, "health checks are not listed; remove it, or set kubeclient.Options.HealthChecks")}
	}
	learned, err := s.learn()
	if err != nil {
		return Built{}, err
	}
	facts, err := overlay(learned.Cluster, s.options.Facts)
	if err != nil {
		return Built{}, err
	}
	provider := spec.Provider(facts)
	query := provider.ImageQuery(spec.Pool)
	pinned := !query.Own.IsZero()
	var noImage error
	if !pinned {
		provider.Image, noImage = s.defaultImage(query, learned)
	}
	own := s.objectsOf(spec.Name, cmp.Or(options.ClusterName, s.InfraID))
	options.Running = options.Running || len(own) > 0
	result, err := clusterapi.Build(spec.Pool, withLearnedDefaults{provider, learned.Cluster}, options)
	if err != nil {
		return Built{}, errors.Join(err, noImage)
	}
	if s.infrastructure != nil {
		stored, err := json.Marshal(learned)
		if err != nil {
			return Built{}, err
		}
		for _, set := range result.Sets {
			annotate(set.Object, factsAnnotation, string(stored))
		}
	}
	result.OwnImage = pinned
	built := Built{Result: result}
	if pinned {
		for _, set := range result.Sets {
			annotate(cmp.Or(set.Template, set.Object), namedImageAnnotation, "true")
		}
		built.managedSets = s.managedSets(result, own)
		built.KeepImage = len(built.managedSets) > 0
	} else {
		built.KeepImage = !bootsNamedImage(own)
	}
	return built, nil
}

// bootsNamedImage says that one of a pool's sets still has an image that the pool once named.
func bootsNamedImage(own []*unstructured.Unstructured) bool {
	marked := map[object.ID]bool{}
	var sets []object.View
	for _, obj := range own {
		if view, err := object.Open(obj); err == nil && !isOfDeployment(obj) {
			marked[view.ID] = view.Annotation(namedImageAnnotation) != ""
			if view.IsSet() {
				sets = append(sets, view)
			}
		}
	}
	return slices.ContainsFunc(sets, func(set object.View) bool { return marked[set.ID] || marked[set.Template()] })
}

func annotate(obj machineset.Object, key, value string) {
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{key: value}))
}

func (s Snapshot) defaultImage(query machineset.ImageQuery, facts clusterFacts) (machineset.Image, error) {
	streams, noStreams := s.streams()
	resolved, err := bootimage.Resolve(streams, query, bootimage.ResolveOptions{})
	// The name of an upload is a guess at what the installer called it. A pool with
	// a security type needs the upload all the same, as the workers' image may not suit it.
	guessed := (resolved.Image.URL != "" || resolved.Source == bootimage.SourceClusterUpload) && query.SecurityType == ""
	suits := !facts.Image.IsZero() && facts.Image.Architecture == cmp.Or(query.Architecture, machineset.AMD64) &&
		(query.OSStream == "" || query.OSStream == facts.OSStream)
	switch found := err == nil; {
	case suits && (!found || guessed):
		return facts.Image, nil
	case !found:
		return machineset.Image{}, cmp.Or(noStreams, err)
	}
	return resolved.Image, nil
}

// objectsOf returns a pool's live objects.
func (s Snapshot) objectsOf(pool, cluster string) []*unstructured.Unstructured {
	var own []*unstructured.Unstructured
	for _, obj := range s.Live {
		if obj == nil || pool == "" {
			continue
		}
		if object.Label(obj, machineset.PoolLabel) == pool &&
			(object.Label(obj, names.ClusterLabel) == s.InfraID || object.Label(obj, names.ClusterAPIClusterLabel) == cluster) {
			own = append(own, obj)
		}
	}
	return own
}

// managedSets goes by the pool's live sets, whose labels an administrator may have
// added to, and before there are any by the built ones.
func (s Snapshot) managedSets(result machineset.Result, own []*unstructured.Unstructured) []string {
	if s.machineConfiguration == nil { // a release from before boot image updates, or a hosted cluster
		return nil
	}
	sets := livesets.ModelFirst(s.InfraID, own)
	if len(sets) == 0 {
		sets = livesets.ModelFirst(s.InfraID, result.MachineSets())
	}
	azure := result.Cluster.Platform.Azure
	options := bootimage.Options{AzureStack: azure != nil && azure.CloudName == configv1.AzureStackCloud}
	var managed []string
	for _, set := range sets {
		// A selection that cannot be read may include the set.
		enrolled, err := bootimage.Enrolled(s.machineConfiguration, []machineset.Object{&set}, options)
		if len(set.OwnerReferences) == 0 && (err != nil || len(enrolled) > 0) {
			managed = append(managed, set.Name)
		}
	}
	slices.Sort(managed)
	return managed
}
