package machinesettest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

// ErrNotSettled is Reconcile's answer when the plan that follows an applied one still has writes.
var ErrNotSettled = errors.New("the plan was applied, and the next one is not empty")

// A Cluster holds objects in memory. The zero value is an empty one, and it is
// safe for concurrent use. It applies no defaults and runs no controllers.
type Cluster struct {
	mutex    sync.Mutex
	objects  []*unstructured.Unstructured
	revision int64
}

// Put stores a copy of an object, with its status, as another writer would. It
// replaces any of the same name, and checks nothing.
func (c *Cluster) Put(obj runtime.Object) error {
	stored, err := object.Copy(obj)
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.store(stored)
	return nil
}

// Objects returns copies of the objects, oldest first.
func (c *Cluster) Objects() []*unstructured.Unstructured {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	objects := make([]*unstructured.Unstructured, len(c.objects))
	for i, obj := range c.objects {
		objects[i] = obj.DeepCopy()
	}
	return objects
}

// MakeReady reports every set's replicas as existing and ready.
func (c *Cluster) MakeReady() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, obj := range c.objects {
		replicas, found, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas")
		if !found {
			replicas = 1
		}
		if status := (map[string]any{"replicas": replicas, "readyReplicas": replicas}); isSet(obj) && !reflect.DeepEqual(obj.Object["status"], status) {
			obj.Object["status"] = status
			c.store(obj)
		}
	}
}

// Reconcile plans, applies the plan and returns it. It fails with [ErrNotSettled] if
// planning again gives more writes, except for those that an adoption announced.
func (c *Cluster) Reconcile(want []machineset.Result, options plan.Options) (plan.Plan, error) {
	changes, err := plan.Diff(want, c.Objects(), options)
	if err != nil {
		return plan.Plan{}, err
	}
	for _, write := range changes.Writes {
		if err := c.Apply(write); err != nil {
			return changes, fmt.Errorf("%s: %w", write, err)
		}
	}
	next, err := plan.Diff(want, c.Objects(), options)
	announced := slices.ContainsFunc(changes.Notes, func(note plan.Note) bool { return note.Reason == plan.AfterAdoption })
	if err == nil && len(next.Writes) > 0 && !announced {
		err = fmt.Errorf("%w:\n%s", ErrNotSettled, next)
	}
	return changes, err
}

// Apply makes one write, and fails with the API server's errors where that would:
// for a name in use, a missing object, a stale resourceVersion or UID, or a change
// to a selector or a machine template's spec. It is stricter in also refusing what
// [Validate] would, and the deletion of a template that a set refers to.
func (c *Cluster) Apply(write plan.Write) error {
	obj, err := object.Copy(write.Object)
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	resource := schema.GroupResource{Group: idOf(obj).Group, Resource: obj.GetKind()}
	switch i := c.find(obj); {
	case write.Action == plan.Create && i >= 0:
		return apierrors.NewAlreadyExists(resource, obj.GetName())
	case write.Action == plan.Create:
		return c.admit(obj, validate(obj, c.objects))
	case i < 0:
		return apierrors.NewNotFound(resource, obj.GetName())
	case obj.GetUID() != c.objects[i].GetUID(), write.Action == plan.Update && obj.GetResourceVersion() != c.objects[i].GetResourceVersion():
		return apierrors.NewConflict(resource, obj.GetName(), errors.New("the object has changed"))
	case write.Action == plan.Update:
		return c.update(i, obj)
	case write.Action != plan.Delete:
		return apierrors.NewBadRequest(fmt.Sprintf("the action %q is not Create, Update or Delete", write.Action))
	case slices.ContainsFunc(c.objects, func(set *unstructured.Unstructured) bool { return refersTo(set, idOf(obj)) }):
		return apierrors.NewForbidden(resource, obj.GetName(), errors.New("a set still refers to it"))
	default:
		c.objects = slices.Delete(c.objects, i, i+1)
		return nil
	}
}

func refersTo(set *unstructured.Unstructured, template objectID) bool {
	if template.Group != object.InfrastructureGroup || !isSet(set) {
		return false
	}
	s, err := specOf(set)
	return err == nil && s.templateID(set.GetNamespace()) == template
}

func (c *Cluster) update(i int, obj *unstructured.Unstructured) error {
	old, others := c.objects[i], slices.Concat(c.objects[:i], c.objects[i+1:])
	// What was wrong before is not this write's fault.
	before := validate(old, others)
	errs := slices.DeleteFunc(validate(obj, others), func(err *field.Error) bool {
		return slices.ContainsFunc(before, func(known *field.Error) bool { return known.Error() == err.Error() })
	})
	immutable := []string{"spec", "selector"}
	if idOf(obj).Group == object.InfrastructureGroup {
		immutable = []string{"spec", "template", "spec"}
	}
	was, _, _ := unstructured.NestedFieldNoCopy(old.Object, immutable...)
	if is, _, _ := unstructured.NestedFieldNoCopy(obj.Object, immutable...); !reflect.DeepEqual(was, is) {
		errs = append(errs, field.Forbidden(field.NewPath(immutable[0], immutable[1:]...), "is immutable"))
	}
	// Machines go at once, but come only with MakeReady.
	replicas, sized, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas")
	delete(obj.Object, "status")
	if status, found, _ := unstructured.NestedMap(old.Object, "status"); found {
		for _, key := range []string{"replicas", "readyReplicas"} {
			if count, ok := status[key].(int64); ok && sized {
				status[key] = min(count, replicas)
			}
		}
		obj.Object["status"] = status
	}
	return c.admit(obj, errs)
}

func (c *Cluster) admit(obj *unstructured.Unstructured, errs field.ErrorList) error {
	if len(errs) > 0 {
		return apierrors.NewInvalid(idOf(obj).GroupKind, obj.GetName(), errs)
	}
	c.store(obj)
	return nil
}

func (c *Cluster) find(obj *unstructured.Unstructured) int {
	id := idOf(obj)
	return slices.IndexFunc(c.objects, func(stored *unstructured.Unstructured) bool { return stored.GetName() == id.name && idOf(stored) == id })
}

func (c *Cluster) store(obj *unstructured.Unstructured) {
	c.revision++
	revision := strconv.FormatInt(c.revision, 10)
	obj.SetResourceVersion(revision)
	if i := c.find(obj); i >= 0 {
		obj.SetUID(c.objects[i].GetUID())
		obj.SetCreationTimestamp(c.objects[i].GetCreationTimestamp())
		c.objects[i] = obj
		return
	}
	obj.SetUID(types.UID("uid-" + revision))
	obj.SetCreationTimestamp(metav1.NewTime(time.Unix(c.revision, 0)))
	c.objects = append(c.objects, obj)
}
