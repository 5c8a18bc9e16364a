package plan

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
)

// An index finds live objects in constant time, which keeps a plan's cost linear.
type index struct {
	owner       string
	byID        map[objectID]*item
	byPool      map[poolKey][]*item  // only ours
	autoscalers map[objectID][]*item // by the set that they scale
	users       map[objectID][]*item // the sets that refer to a template
	// adopted has the objects that this plan marks as ours, as they will then be.
	adopted map[objectID]*item
}

func newIndex(owner string, count int) *index {
	return &index{
		owner: owner, byID: make(map[objectID]*item, count), byPool: map[poolKey][]*item{},
		autoscalers: map[objectID][]*item{}, users: map[objectID][]*item{},
	}
}

// get returns the live object that has an ID, or nil.
func (x *index) get(id objectID) *item { return cmp.Or(x.adopted[id], x.byID[id]) }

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
