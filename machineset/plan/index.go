package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

type objectID struct {
	schema.GroupKind
	namespace, name string
}

func (id objectID) isSet() bool {
	return id.GroupKind == machineAPISet || id.GroupKind == clusterAPISet || id.GroupKind == machineDeployment
}

func (id objectID) isTemplate() bool {
	return id.Group == object.InfrastructureGroup && strings.HasSuffix(id.Kind, templateKindSuffix)
}

func (id objectID) isClusterAPI() bool {
	return id.Group == object.ClusterAPIGroup || id.Group == object.InfrastructureGroup
}

func (id objectID) named(name string) objectID {
	id.name = name
	return id
}

// twin returns the set that OpenShift would mirror this one to, or the zero ID.
func (id objectID) twin() objectID {
	switch {
	case id.GroupKind == machineAPISet && id.namespace == names.MachineAPINamespace:
		return objectID{clusterAPISet, names.ClusterAPINamespace, id.name}
	case id.GroupKind == clusterAPISet && id.namespace == names.ClusterAPINamespace:
		return objectID{machineAPISet, names.MachineAPINamespace, id.name}
	}
	return objectID{}
}

func (id objectID) clusterPath() path {
	if id.isClusterAPI() {
		return labelPath(names.ClusterAPIClusterLabel)
	}
	return labelPath(names.ClusterLabel)
}

// An item is a live or a wanted object. Its content holds only JSON's types, and is never the caller's.
type item struct {
	*unstructured.Unstructured
	id objectID
}

func newItem(obj *unstructured.Unstructured) *item {
	return &item{obj, objectID{obj.GroupVersionKind().GroupKind(), obj.GetNamespace(), obj.GetName()}}
}

func (it *item) String() string { return object.Describe(it.Unstructured) }

func (it *item) pool() poolKey {
	return poolKey{it.id.clusterPath().text(it.Object), poolPath.text(it.Object)}
}

func (it *item) domain() string { return domainPath.text(it.Object) }

func (it *item) terminating() bool {
	return path{"metadata", "deletionTimestamp"}.get(it.Object) != nil
}

// replicas applies the server's default.
func (it *item) replicas() (count int32, ok bool) {
	if replicasPath.get(it.Object) == nil {
		return 1, true
	}
	return replicasPath.count(it.Object)
}

// templateID returns the template that a Cluster API set refers to.
func (it *item) templateID() objectID {
	ref := templateRefPath.object(it.Object)
	kind, _ := ref["kind"].(string)
	name, _ := ref["name"].(string)
	return objectID{schema.GroupKind{Group: object.InfrastructureGroup, Kind: kind}, it.id.namespace, name}
}

// inDeployment says that a MachineDeployment made the set. It copies its annotations, our marks too.
func (it *item) inDeployment() bool {
	return it.id.GroupKind == clusterAPISet && slices.ContainsFunc(it.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.Kind == machineDeploymentKind
	})
}

func oldestFirst(a, b *item) int {
	created := path{"metadata", "creationTimestamp"}
	// RFC 3339 in UTC sorts as text. An object with no time is not stored yet, so it is the newest.
	return cmp.Or(
		cmp.Compare(cmp.Or(created.text(a.Object), "never"), cmp.Or(created.text(b.Object), "never")),
		cmp.Compare(a.id.name, b.id.name), cmp.Compare(a.id.Kind, b.id.Kind), cmp.Compare(a.id.namespace, b.id.namespace),
	)
}

type poolKey struct{ cluster, name string }

// An index finds live objects in constant time, which keeps a plan's cost linear.
type index struct {
	owner       string
	byID        map[objectID]*item
	byPool      map[poolKey][]*item  // only ours
	autoscalers map[objectID][]*item // by the set that they scale
	users       map[objectID][]*item // the sets that refer to a template
}

func newIndex(owner string) *index {
	return &index{owner, map[objectID]*item{}, map[poolKey][]*item{}, map[objectID][]*item{}, map[objectID][]*item{}}
}

func (x *index) add(position int, obj runtime.Object) error {
	kind, err := object.KindOf(obj)
	if err != nil {
		return fmt.Errorf("%w: number %d: %w", ErrInvalidObject, position+1, err)
	}
	if id := (objectID{GroupKind: kind.GroupKind()}); !id.isSet() && !id.isTemplate() && id.GroupKind != machineAutoscaler {
		return checkIgnorable(position, kind.Kind)
	}
	content, err := object.Copy(obj)
	if err != nil {
		return fmt.Errorf("%w: number %d: %w", ErrInvalidObject, position+1, err)
	}
	it := newItem(content)
	if it.id.name == "" || it.id.namespace == "" {
		return fmt.Errorf("%w: number %d, %s, needs a name and a namespace", ErrInvalidObject, position+1, it)
	}
	if earlier := x.byID[it.id]; earlier != nil {
		if reflect.DeepEqual(earlier.Object, it.Object) {
			return nil
		}
		return fmt.Errorf("%w: %s is given twice, with different content; list each kind once", ErrInvalidObject, it)
	}
	x.byID[it.id] = it
	if x.isOurs(it) {
		x.byPool[it.pool()] = append(x.byPool[it.pool()], it)
	}
	switch {
	case it.id.GroupKind == machineAutoscaler:
		target := objectID{machineAPISet, it.id.namespace, scaleTargetPath.text(it.Object)}
		x.autoscalers[target] = append(x.autoscalers[target], it)
	case it.id.isSet() && it.id.isClusterAPI():
		x.users[it.templateID()] = append(x.users[it.templateID()], it)
	}
	return nil
}

var kindSyntax = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

// checkIgnorable refuses what may stand for a set. Ignoring that would make its pool look absent, and a deletion done.
func checkIgnorable(position int, kind string) error {
	miscased := func(known string) bool { return kind != known && strings.EqualFold(kind, known) }
	switch {
	case strings.HasSuffix(kind, "List"):
		return fmt.Errorf("%w: number %d is a %s; pass its items", ErrInvalidObject, position+1, kind)
	case !kindSyntax.MatchString(kind) || slices.ContainsFunc([]string{machineSetKind, machineDeploymentKind, autoscalerKind}, miscased):
		return fmt.Errorf("%w: number %d has the kind %q; spell it as the API does, as in MachineSet", ErrInvalidObject, position+1, kind)
	}
	return nil
}

// isOurs asks for all four marks, so that removing any one lets go of an object.
func (x *index) isOurs(it *item) bool {
	key := it.pool()
	return ownerPath.text(it.Object) == x.owner && key.cluster != "" && key.name != "" &&
		domainPath.get(it.Object) != nil && !it.inDeployment()
}

// isMirror says that a set only follows its twin in the other API, or is being handed over to it.
func (x *index) isMirror(set *item) bool {
	authorityIs := func(machineSet *item, api string) bool {
		spec := cmp.Or(path{"spec", "authoritativeAPI"}.text(machineSet.Object), "MachineAPI")
		return spec == api && cmp.Or(path{"status", "authoritativeAPI"}.text(machineSet.Object), spec) == api
	}
	if set.id.GroupKind == machineAPISet {
		return !authorityIs(set, "MachineAPI")
	}
	if twin := x.byID[set.id.twin()]; twin != nil {
		return !authorityIs(twin, "ClusterAPI")
	}
	// OpenShift pauses a mirror, which gives it away when its twin is gone or not listed.
	return set.id.twin() != objectID{} && annotationPath("cluster.x-k8s.io/paused").get(set.Object) != nil
}
