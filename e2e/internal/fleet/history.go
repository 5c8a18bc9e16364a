package fleet

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/e2e/internal/cloud"
	"github.com/poolwright/poolwright/e2e/internal/cluster"
)

// A history holds every change to Machines and Nodes, so that no moment goes unseen.
// One etcd numbers the changes to all kinds, which puts three watches in one order.
type history struct {
	mutex  sync.Mutex
	events []event
}

type event struct {
	revision int64
	object   client.Object
	gone     bool
	// zone is a Machine's.
	zone string
}

func record(t *testing.T, server cluster.Cluster, in Namespaces) *history {
	c, err := client.NewWithWatch(server.Config, client.Options{Scheme: server.Client.Scheme(), Mapper: server.Client.RESTMapper()})
	require.NoError(t, err)
	nodes, err := labels.Parse(fmt.Sprintf("%s in (%s, %s)", cloud.NamespaceLabel, in.MachineAPI, in.ClusterAPI))
	require.NoError(t, err)
	workers, err := labels.Parse("!" + clusterv1.MachineControlPlaneLabel)
	require.NoError(t, err)

	// The watches outlast the test's context, for the checks at its end.
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	t.Cleanup(stop)
	h := &history{}
	for list, options := range map[client.ObjectList]client.ListOptions{
		&corev1.NodeList{}:            {LabelSelector: nodes},
		&machinev1beta1.MachineList{}: {Namespace: in.MachineAPI},
		&clusterv1.MachineList{}:      {Namespace: in.ClusterAPI, LabelSelector: workers},
	} {
		require.NoError(t, c.List(ctx, list, &options))
		watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{
			WatchFuncWithContext: func(ctx context.Context, from metav1.ListOptions) (watch.Interface, error) {
				return c.Watch(ctx, list, &options, &client.ListOptions{Raw: &from})
			},
		})
		require.NoError(t, err)
		go func() {
			for change := range watcher.ResultChan() {
				if err := h.add(change); err != nil && ctx.Err() == nil {
					t.Errorf("following %T: %v", list, err)
				}
			}
		}()
	}
	return h
}

func (h *history) add(change watch.Event) error {
	obj, ok := change.Object.(client.Object)
	if !ok {
		return fmt.Errorf("%v", change.Object)
	}
	revision, err := strconv.ParseInt(obj.GetResourceVersion(), 10, 64)
	if err != nil {
		return err
	}
	e := event{revision: revision, object: obj, gone: change.Type == watch.Deleted}
	switch m := obj.(type) {
	case *clusterv1.Machine:
		e.zone = m.Spec.FailureDomain
	case *machinev1beta1.Machine:
		instance, err := cloud.MachineAPIInstance(m)
		if err != nil {
			return err
		}
		e.zone = instance.Zone
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	i, _ := slices.BinarySearchFunc(h.events, revision, func(e event, revision int64) int { return cmp.Compare(e.revision, revision) })
	h.events = slices.Insert(h.events, i, e)
	return nil
}

// A moment is the objects as they were at a revision.
type moment struct {
	revision int64
	machines map[types.UID]event
	nodes    map[string]event
}

// moments gives the moment after each change. Each is valid until the next.
func (h *history) moments() iter.Seq[moment] {
	h.mutex.Lock()
	events := slices.Clone(h.events)
	h.mutex.Unlock()
	return func(yield func(moment) bool) {
		now := moment{machines: map[types.UID]event{}, nodes: map[string]event{}}
		for _, e := range events {
			now.revision = e.revision
			if _, isNode := e.object.(*corev1.Node); isNode {
				now.nodes[e.object.GetName()] = e
			} else {
				now.machines[e.object.GetUID()] = e
			}
			if !yield(now) {
				return
			}
		}
	}
}

func (h *history) now() (last moment) {
	for last = range h.moments() {
		continue
	}
	return last
}

func (h *history) latest() Machines { return h.now().list() }

func (at moment) list() (machines Machines) {
	for uid, e := range at.machines {
		if e.gone {
			continue
		}
		m := Machine{Object: e.object, Zone: e.zone}
		if joined, ok := at.nodes[cloud.NodeName(uid)]; ok && !joined.gone {
			node := joined.object.(*corev1.Node)
			m.Node, m.Type = node.Name, node.Labels[corev1.LabelInstanceTypeStable]
			m.Ready = m.GetDeletionTimestamp() == nil && slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
				return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
			})
		}
		machines = append(machines, m)
	}
	slices.SortFunc(machines, func(a, b Machine) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return machines
}

// String has a line for each change in the numbers.
func (h *history) String() string {
	var text strings.Builder
	var last string
	for at := range h.moments() {
		machines := at.list()
		line := fmt.Sprintf("ready %v, existing %v, leaving %v", machines.Ready().ByZone(), machines.ByZone(), machines.Leaving().ByZone())
		if line != last {
			fmt.Fprintf(&text, "revision %d: %s\n", at.revision, strings.ReplaceAll(line, "map", ""))
		}
		last = line
	}
	return text.String()
}
