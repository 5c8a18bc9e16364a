package machinesettest

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
)

// ErrBelowFloor means that a write would have left fewer ready machines than [Cluster.SetFloor] allows.
var ErrBelowFloor = errors.New("the write loses ready machines")

type floor struct {
	ready int64
	pools []string
}

// SetFloor makes [Cluster.Apply] fail with [ErrBelowFloor], and change nothing, if a
// write removes a ready machine and leaves fewer than so many. It counts the named
// pools together or, with no names, every set.
func (c *Cluster) SetFloor(ready int32, pools ...string) {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.floor = floor{int64(ready), slices.Clone(pools)}
}

// check compares the objects before a write with those after it.
func (f floor) check(before, after []*unstructured.Unstructured) error {
	if f.ready <= 0 {
		return nil
	}
	if was, is := f.count(before), f.count(after); is < min(was, f.ready) {
		return fmt.Errorf("%w: %d of %d would be left, and the floor is %d", ErrBelowFloor, is, was, f.ready)
	}
	return nil
}

// count returns the ready machines that the sets will keep.
func (f floor) count(objects []*unstructured.Unstructured) (ready int64) {
	for _, set := range objects {
		if !isSet(set) || set.GetDeletionTimestamp() != nil || len(f.pools) > 0 && !slices.Contains(f.pools, set.GetLabels()[machineset.PoolLabel]) {
			continue
		}
		if staying, leaving := machinesOf(objects, set); len(staying)+len(leaving) > 0 {
			ready += countReady(staying)
		} else {
			reported, _, _ := unstructured.NestedInt64(set.Object, "status", "readyReplicas")
			ready += min(reported, replicasOf(set))
		}
	}
	return ready
}
