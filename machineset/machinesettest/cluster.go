package machinesettest

import (
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/poolwright/poolwright/internal/object"
)

var errNilCluster = errors.New("the cluster is nil; use new(machinesettest.Cluster)")

// A Cluster holds objects in memory. The zero value is an empty one, and it is
// safe for concurrent use. It applies no defaults, and runs controllers only when told to.
type Cluster struct {
	mutex    sync.Mutex
	objects  []*unstructured.Unstructured
	revision int64
	outages  []Outage
	floor    floor
}

// Put stores a copy of an object, with its status, as another writer would. It
// replaces any of the same kind and name, and checks nothing. Taking the last
// finalizer off a deleted object removes it.
func (c *Cluster) Put(obj runtime.Object) error {
	if c == nil {
		return errNilCluster
	}
	stored, err := object.Copy(obj)
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.store(stored)
	return nil
}

// Objects returns copies of the objects, in the order in which they were first stored.
func (c *Cluster) Objects() []*unstructured.Unstructured { return c.clone().objects }

// machineCounts are the fields of a set's status that follow its replicas.
var machineCounts = []string{"replicas", "readyReplicas"}

func replicasOf(set *unstructured.Unstructured) int64 {
	if replicas, found, _ := unstructured.NestedInt64(set.Object, "spec", "replicas"); found {
		return replicas
	}
	return 1
}

func (c *Cluster) clone() *Cluster {
	if c == nil {
		return &Cluster{}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	clone := &Cluster{revision: c.revision, outages: c.outages, floor: c.floor}
	for _, obj := range c.objects {
		clone.objects = append(clone.objects, obj.DeepCopy())
	}
	return clone
}

func (c *Cluster) find(obj *unstructured.Unstructured) int {
	return indexOf(c.objects, idOf(obj))
}

func (c *Cluster) store(obj *unstructured.Unstructured) {
	c.revision++
	revision := strconv.FormatInt(c.revision, 10)
	obj.SetResourceVersion(revision)
	i := c.find(obj)
	if i < 0 {
		if obj.GetUID() == "" {
			obj.SetUID(types.UID("uid-" + revision))
		}
		if obj.GetCreationTimestamp().Time.IsZero() {
			obj.SetCreationTimestamp(c.now())
		}
		c.objects = append(c.objects, obj)
		return
	}
	old := c.objects[i]
	if old.GetDeletionTimestamp() != nil && len(old.GetFinalizers()) > 0 && len(obj.GetFinalizers()) == 0 {
		c.objects = slices.Delete(c.objects, i, i+1)
		return
	}
	obj.SetUID(old.GetUID())
	obj.SetCreationTimestamp(old.GetCreationTimestamp())
	c.objects[i] = obj
}

// now ticks a second with each write, so that tests repeat exactly.
func (c *Cluster) now() metav1.Time { return metav1.NewTime(time.Unix(c.revision, 0)) }
