package plan_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/poolwright/poolwright/machineset/plan"
)

// A modelCluster is an API server with the machine controllers of both APIs. Each
// controller takes one small step at a time, so that a plan meets every state between.
// It shares no code with the planner.
type modelCluster struct {
	random   *rand.Rand
	revision int
	// objects are replaced and never changed, so a list stays as it was.
	objects  []*object
	machines []*modelMachine
	synced   map[types.UID]int64 // the generation that a set's controller has acted on
	// dead has the zones and instance types in which new machines stall or fail.
	dead map[string]machineState
	// lenient says that a set's controller takes a NotReady Node before a ready one.
	lenient func(set *object) bool
}

type machineState int

const (
	booting machineState = iota
	failed
	ready
	notReady
)

type modelMachine struct {
	object, infrastructure *object
	set                    types.UID
	zone, instanceType     string
	state                  machineState
	// draining says that it is being deleted, and noticed that its conditions show that.
	draining, noticed bool
}

func onClusterAPIGroup(obj *object) bool {
	return strings.HasPrefix(obj.GetAPIVersion(), "cluster.x-k8s.io/")
}

func (m *modelMachine) mark() (value string, marked bool) {
	value, marked = get(m.object, annotation+m.object.GroupVersionKind().Group+"/delete-machine").(string)
	return value, marked
}

// isOutOfReach picks about half of the Cluster API machines: when not ready, their readiness is unknown.
func (m *modelMachine) isOutOfReach() bool { return len(m.object.GetName())%2 == 1 }

func put(obj *object, path string, value any) {
	if err := unstructured.SetNestedField(obj.Object, value, strings.Fields(path)...); err != nil {
		panic(err)
	}
}

func replicasOf(set *object) int {
	if set.GetDeletionTimestamp() != nil {
		return 0
	}
	return int(get(set, replicas).(int64))
}

func (c *modelCluster) now() metav1.Time { return metav1.Unix(int64(c.revision), 0).Rfc3339Copy() }

func (c *modelCluster) stamped(obj *object) *object {
	c.revision++
	obj.SetResourceVersion(strconv.Itoa(c.revision))
	if obj.GetUID() == "" {
		obj.SetUID(types.UID(fmt.Sprint("uid", c.revision)))
		put(obj, "metadata creationTimestamp", c.now().UTC().Format(time.RFC3339))
	}
	return obj
}

func sameObject(a, b *object) bool {
	return a.GetName() == b.GetName() && a.GetKind() == b.GetKind() && a.GetAPIVersion() == b.GetAPIVersion()
}

// place returns where an object is kept, or nil.
func (c *modelCluster) place(obj *object) **object {
	for i := range c.objects {
		if sameObject(c.objects[i], obj) {
			return &c.objects[i]
		}
	}
	for _, m := range c.machines {
		if sameObject(m.object, obj) {
			return &m.object
		}
	}
	return nil
}

func (c *modelCluster) edit(obj *object, change func(*object)) {
	place := c.place(obj)
	old, edited := *place, (*place).DeepCopy()
	if change(edited); reflect.DeepEqual(old, edited) {
		return
	}
	if !reflect.DeepEqual(old.Object["spec"], edited.Object["spec"]) {
		edited.SetGeneration(old.GetGeneration() + 1)
	}
	*place = c.stamped(edited)
}

var errConflict = errors.New("the object is not as it was listed")

func (c *modelCluster) apply(write plan.Write) error {
	obj := write.Object.(*object).DeepCopy()
	place := c.place(obj)
	switch {
	case write.Action == plan.Create && place == nil:
		obj.SetGeneration(1)
		c.objects = append(c.objects, c.stamped(obj))
	case write.Action == plan.Create || place == nil:
		return errConflict
	case write.Action == plan.Update && obj.GetResourceVersion() == (*place).GetResourceVersion():
		c.edit(obj, func(stored *object) { stored.Object = obj.Object })
	case write.Action == plan.Update || *write.DeleteOptions().Preconditions.ResourceVersion != (*place).GetResourceVersion():
		return errConflict
	case isSet(obj):
		c.edit(obj, func(stored *object) {
			stored.SetFinalizers([]string{metav1.FinalizerDeleteDependents})
			stored.SetDeletionTimestamp(new(c.now()))
		})
	default:
		c.remove(obj)
	}
	return nil
}

func (c *modelCluster) remove(obj *object) {
	c.objects = slices.DeleteFunc(c.objects, func(other *object) bool { return sameObject(obj, other) })
}

func (c *modelCluster) sets() []*object {
	return slices.DeleteFunc(slices.Clone(c.objects), func(obj *object) bool { return !isSet(obj) })
}

func (c *modelCluster) listMachines() (listed []*object) {
	for _, m := range c.machines {
		if listed = append(listed, m.object); m.infrastructure != nil {
			listed = append(listed, m.infrastructure)
		}
	}
	return listed
}

func (c *modelCluster) machinesOf(set *object) (active, draining []*modelMachine) {
	for _, m := range c.machines {
		if m.set == set.GetUID() && m.draining {
			draining = append(draining, m)
		} else if m.set == set.GetUID() {
			active = append(active, m)
		}
	}
	return active, draining
}

// victims returns the machines that a set's controller will delete. Among equals it takes the ready ones.
func (c *modelCluster) victims(set *object) []*modelMachine {
	active, _ := c.machinesOf(set)
	worth := func(m *modelMachine) int {
		_, marked := m.mark()
		switch {
		case marked && m.state == ready:
			return 0
		case marked || m.state == failed && !onClusterAPIGroup(set):
			return 1
		case m.state == ready:
			return 3
		case m.state == notReady && !onClusterAPIGroup(set) && !c.lenient(set):
			return 4
		}
		return 2
	}
	slices.SortStableFunc(active, func(a, b *modelMachine) int { return cmp.Compare(worth(a), worth(b)) })
	return active[:max(len(active)-replicasOf(set), 0)]
}

// ready counts the ready machines that will be left once the controllers have acted.
func (c *modelCluster) ready() (count int) {
	for _, set := range c.sets() {
		active, _ := c.machinesOf(set)
		victims := c.victims(set)
		for _, m := range active {
			if m.state == ready && !slices.Contains(victims, m) {
				count++
			}
		}
	}
	return count
}

// inUse counts the machines that exist or have been asked for, as a quota would.
func (c *modelCluster) inUse() (count int) {
	for _, set := range c.sets() {
		active, draining := c.machinesOf(set)
		count += max(len(active), replicasOf(set)) + len(draining)
	}
	return count
}

// sync is a set's controller creating and deleting Machines.
func (c *modelCluster) sync(set *object) {
	c.synced[set.GetUID()] = set.GetGeneration()
	for _, m := range c.victims(set) {
		c.drain(m)
	}
	active, draining := c.machinesOf(set)
	if set.GetDeletionTimestamp() != nil && len(draining) == 0 {
		c.remove(set)
		return
	}
	count := len(active)
	if onClusterAPIGroup(set) {
		count += len(draining)
	}
	for ; count < replicasOf(set); count++ {
		c.createMachine(set)
	}
}

// report is a set's controller writing its status.
func (c *modelCluster) report(set *object) {
	if c.synced[set.GetUID()] == 0 {
		return
	}
	counted, draining := c.machinesOf(set)
	if onClusterAPIGroup(set) {
		counted = append(counted, draining...)
	}
	status := map[string]any{"replicas": int64(len(counted)), "observedGeneration": c.synced[set.GetUID()]}
	if counted = slices.DeleteFunc(counted, func(m *modelMachine) bool { return m.state != ready || m.noticed }); len(counted) > 0 {
		status["readyReplicas"] = int64(len(counted))
	}
	c.edit(set, func(stored *object) { stored.Object["status"] = status })
}

// typeOf returns the instance type of a set's new machines.
func (c *modelCluster) typeOf(set *object) string {
	instanceType, _ := get(set, providerSpec+" instanceType").(string)
	for _, template := range c.objects {
		if isTemplate(template) && template.GetName() == get(set, templateName) {
			instanceType = get(template, "spec template spec instanceType").(string)
		}
	}
	return instanceType
}

func (c *modelCluster) createMachine(set *object) {
	name := fmt.Sprint(set.GetName(), "-", 1000+c.random.IntN(9000), c.revision)
	made := func(from *object, kind string) *object {
		obj := (&object{Object: maps.Clone(get(from, "spec template").(map[string]any))}).DeepCopy()
		obj.SetGroupVersionKind(from.GroupVersionKind().GroupVersion().WithKind(kind))
		obj.SetNamespace(set.GetNamespace())
		obj.SetName(name)
		return obj
	}
	m := &modelMachine{object: made(set, "Machine"), set: set.GetUID(), zone: onAWS.letterOf(set), instanceType: c.typeOf(set)}
	m.object.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(set, set.GroupVersionKind())})
	for _, template := range c.objects {
		if isTemplate(template) && template.GetName() == get(set, templateName) {
			m.infrastructure = c.stamped(made(template, "AWSMachine"))
			put(m.infrastructure, annotation+"cluster.x-k8s.io/cloned-from-name", template.GetName())
			put(m.infrastructure, "spec providerID", name)
			put(m.object, "spec infrastructureRef", map[string]any{"kind": "AWSMachine", "name": name})
		}
	}
	c.stamped(m.object)
	c.machines = append(c.machines, m)
}

// become changes a machine's state. No one could know of that before the set's status
// shows it, so the status follows at once.
func (c *modelCluster) become(m *modelMachine, state machineState) {
	m.state = state
	c.describe(m)
	for _, set := range c.sets() {
		if set.GetUID() == m.set {
			c.report(set)
		}
	}
}

func (c *modelCluster) describe(m *modelMachine) {
	status := map[string]any{"phase": "Running", "nodeRef": map[string]any{"name": m.object.GetName()}}
	switch {
	case m.state == booting:
		status = map[string]any{"phase": "Provisioning"}
	case m.state == failed && m.infrastructure == nil:
		status = map[string]any{"phase": "Failed", "errorReason": "InvalidConfiguration", "errorMessage": "no capacity"}
	case m.state == failed:
		status = map[string]any{"conditions": []any{
			map[string]any{"type": "InfrastructureReady", "status": "False", "reason": "InstanceProvisionFailed", "message": "no capacity"},
		}}
	case m.infrastructure != nil && m.state == ready && !m.noticed:
		status["conditions"] = []any{map[string]any{"type": "Ready", "status": "True"}}
	case m.infrastructure != nil && m.isOutOfReach():
		status["conditions"] = []any{map[string]any{"type": "Ready", "status": "Unknown"}}
	case m.infrastructure != nil:
		status["conditions"] = []any{map[string]any{"type": "Ready", "status": "False"}}
	}
	c.edit(m.object, func(stored *object) { stored.Object["status"] = status })
}

// boot takes a new machine as far as its zone and type let it get.
func (c *modelCluster) boot(m *modelMachine) {
	zoneFate, zoneIsDead := c.dead[m.zone]
	typeFate, typeIsDead := c.dead[m.instanceType]
	switch {
	case m.state != booting || m.draining:
	case zoneIsDead || typeIsDead:
		c.become(m, max(zoneFate, typeFate))
	default:
		c.become(m, ready)
	}
}

func (c *modelCluster) drain(m *modelMachine) {
	m.draining = true
	c.edit(m.object, func(stored *object) { stored.SetDeletionTimestamp(new(c.now())) })
}

// finishDrain takes two calls: the first shows the deletion in the Machine's conditions.
func (c *modelCluster) finishDrain(m *modelMachine) {
	switch {
	case !m.draining:
	case !m.noticed:
		m.noticed = true
		c.become(m, m.state)
	default:
		c.machines = slices.DeleteFunc(slices.Clone(c.machines), func(other *modelMachine) bool { return other == m })
	}
}

// String gives each set's replicas and its machines, for a failing story.
func (c *modelCluster) String() string {
	var text strings.Builder
	for _, set := range c.sets() {
		fmt.Fprintf(&text, "  %s=%d generation=%d %v:", set.GetName(), replicasOf(set), set.GetGeneration(), set.Object["status"])
		for _, m := range slices.Concat(c.machinesOf(set)) {
			fmt.Fprintf(&text, " %s/%s", [...]string{"booting", "failed", "ready", "notReady"}[m.state], m.instanceType)
			if mark, marked := m.mark(); marked {
				text.WriteString("/" + mark)
			}
			if m.draining {
				text.WriteString("/draining")
			}
		}
		stored, _ := get(set, record).(string)
		memory, _, _ := strings.Cut(stored, `"fields"`)
		fmt.Fprintln(&text, "", memory[strings.LastIndex(memory, `64"`)+1:], get(set, rolloutState))
	}
	return text.String()
}
