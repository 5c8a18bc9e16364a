package machinesettest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan"
)

// Apply makes one write. Like an API server it ignores status, keeps a deleted
// object while it has finalizers or Machines, and fails with errors that apierrors knows: for a
// name in use, a missing object, or a stale resourceVersion or UID.
//
// It also refuses what would do harm: a fault that [Validate] finds, unless the
// object had it already; a change to a set's selector or to a machine template's spec;
// the deletion of a template that a set refers to; and a write that breaks [Cluster.SetFloor].
func (c *Cluster) Apply(write plan.Write) error {
	if c == nil {
		return errNilCluster
	}
	if !slices.Contains([]plan.Action{plan.Create, plan.Update, plan.Delete}, write.Action) {
		return apierrors.NewBadRequest(fmt.Sprintf("the action %q is not Create, Update or Delete", write.Action))
	}
	obj, err := object.Copy(write.Object)
	if err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	delete(obj.Object, "status")

	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch i := c.find(obj); {
	case write.Action == plan.Create:
		return c.create(obj)
	case i < 0:
		return apierrors.NewNotFound(resourceOf(obj), obj.GetName())
	case obj.GetUID() != "" && obj.GetUID() != c.objects[i].GetUID():
		return apierrors.NewConflict(resourceOf(obj), obj.GetName(), errors.New("another object has taken its name"))
	case write.Action == plan.Update:
		return c.update(i, obj)
	case obj.GetResourceVersion() != "" && obj.GetResourceVersion() != c.objects[i].GetResourceVersion():
		return apierrors.NewConflict(resourceOf(obj), obj.GetName(), errors.New("its resourceVersion is not the latest"))
	default:
		return c.delete(i)
	}
}

func (c *Cluster) create(obj *unstructured.Unstructured) error {
	switch {
	case obj.GetResourceVersion() != "":
		return apierrors.NewBadRequest("an object to create must not have a resourceVersion")
	case c.find(obj) >= 0:
		return apierrors.NewAlreadyExists(resourceOf(obj), obj.GetName())
	}
	errs := validate(obj, c.objects)
	obj.SetUID("")
	obj.SetCreationTimestamp(metav1.Time{})
	obj.SetDeletionTimestamp(nil)
	return c.admit(obj, errs)
}

func (c *Cluster) update(i int, obj *unstructured.Unstructured) error {
	old, others := c.objects[i], without(c.objects, i)
	if obj.GetResourceVersion() != old.GetResourceVersion() {
		return apierrors.NewConflict(resourceOf(obj), obj.GetName(), errors.New("its resourceVersion is not the latest"))
	}
	before := validate(old, others)
	errs := slices.DeleteFunc(validate(obj, others), func(err *field.Error) bool {
		return slices.ContainsFunc(before, func(known *field.Error) bool {
			// A repeat moves up its list when an item before it goes.
			sameRepeat := err.Type == field.ErrorTypeDuplicate && known.Type == err.Type && reflect.DeepEqual(known.BadValue, err.BadValue)
			return sameRepeat || known.Error() == err.Error()
		})
	})
	immutable := []string{"spec", "selector"}
	if isTemplate(obj) {
		immutable = []string{"spec", "template", "spec"}
	}
	was, _, _ := unstructured.NestedFieldNoCopy(old.Object, immutable...)
	if is, _, _ := unstructured.NestedFieldNoCopy(obj.Object, immutable...); !reflect.DeepEqual(was, is) && (isSet(obj) || isTemplate(obj)) {
		errs = append(errs, field.Forbidden(field.NewPath(immutable[0], immutable[1:]...), "is immutable"))
	}
	// Machines go at once, but come only with MakeReady. Single Machines wait for RunMachines.
	if status, found, _ := unstructured.NestedMap(old.Object, "status"); found {
		staying, leaving := machinesOf(c.objects, old)
		for _, key := range machineCounts {
			if count, ok := status[key].(int64); ok && len(staying)+len(leaving) == 0 {
				status[key] = min(count, replicasOf(old), replicasOf(obj))
			}
		}
		obj.Object["status"] = status
	}
	obj.SetDeletionTimestamp(old.GetDeletionTimestamp())
	obj.SetUID(old.GetUID())
	if err := c.floor.check(c.objects, slices.Replace(slices.Clone(c.objects), i, i+1, obj)); err != nil {
		return err
	}
	return c.admit(obj, errs)
}

func (c *Cluster) delete(i int) error {
	obj := c.objects[i]
	for _, set := range c.objects {
		if isTemplate(obj) && isSet(set) && !awaitsMachines(set) && templateOf(set) == idOf(obj) {
			return apierrors.NewForbidden(resourceOf(obj), obj.GetName(), fmt.Errorf("%s still refers to it", object.Describe(set)))
		}
	}
	if err := c.floor.check(c.objects, without(c.objects, i)); err != nil {
		return err
	}
	if staying, leaving := machinesOf(c.objects, obj); len(obj.GetFinalizers()) == 0 && len(staying)+len(leaving) > 0 {
		obj.SetFinalizers([]string{metav1.FinalizerDeleteDependents})
	}
	if len(obj.GetFinalizers()) == 0 {
		c.objects = without(c.objects, i)
	} else if obj.GetDeletionTimestamp() == nil {
		obj.SetDeletionTimestamp(new(c.now()))
		c.store(obj)
	}
	return nil
}

func (c *Cluster) admit(obj *unstructured.Unstructured, errs field.ErrorList) error {
	if len(errs) > 0 {
		return apierrors.NewInvalid(idOf(obj).GroupKind, obj.GetName(), errs)
	}
	c.store(obj)
	return nil
}

func resourceOf(obj *unstructured.Unstructured) schema.GroupResource {
	return schema.GroupResource{Group: idOf(obj).Group, Resource: obj.GetKind()}
}
