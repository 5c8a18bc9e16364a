package machinesettest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// MakeReady reports every set's replicas as existing and ready, as the machine
// controllers would in time. Until then, machines that a plan adds are not, and
// a set that meets an [Outage] gains no ready ones.
func (c *Cluster) MakeReady() { c.eachSet(c.reportReplicas) }

// RunMachines is MakeReady with single Machines, as a rollout needs them. Each
// MachineSet loses those beyond its replicas, the marked and then the unready first,
// and gains those that it lacks. A MachineDeployment only reports its counts.
func (c *Cluster) RunMachines() {
	c.eachSet(func(set *unstructured.Unstructured) {
		if idOf(set).GroupKind == object.MachineDeployment {
			c.reportReplicas(set)
			return
		}
		staying, leaving := machinesOf(c.objects, set)
		c.removeMachines(leaving)
		for int64(len(staying)) < replicasOf(set) {
			staying = append(staying, c.createMachine(set))
		}
		for i, machine := range staying {
			staying[i] = c.boot(set, machine)
		}
		c.report(set, countReady(staying), "")
	})
}

func (c *Cluster) eachSet(run func(set *unstructured.Unstructured)) {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, obj := range slices.Clone(c.objects) {
		if awaitsMachines(obj) {
			c.removeMachines(slices.Concat(machinesOf(c.objects, obj)))
			c.objects = without(c.objects, c.find(obj))
		} else if isSet(obj) {
			run(obj)
		}
	}
}

// awaitsMachines says that a set has been deleted, and goes with its Machines when the controllers next run.
func awaitsMachines(set *unstructured.Unstructured) bool {
	return set.GetDeletionTimestamp() != nil && isSet(set) && slices.Equal(set.GetFinalizers(), []string{metav1.FinalizerDeleteDependents})
}

func (c *Cluster) reportReplicas(set *unstructured.Unstructured) {
	outage := c.outageOf(set, c.specHolder(set))
	if outage == nil {
		c.report(set, replicasOf(set), "")
		return
	}
	ready, _, _ := unstructured.NestedInt64(set.Object, "status", "readyReplicas")
	c.report(set, min(ready, replicasOf(set)), outage.Message)
}

// report writes a set's status.
func (c *Cluster) report(set *unstructured.Unstructured, ready int64, failure string) {
	updated, status := set.DeepCopy(), jsonpath.Keys("status")
	status.Child("replicas").Set(updated.Object, replicasOf(set))
	status.Child("readyReplicas").Set(updated.Object, ready)
	if _, tracked := status.Object(set.Object)["observedGeneration"]; tracked {
		status.Child("observedGeneration").Set(updated.Object, set.GetGeneration())
	}
	if failure != "" && ready < replicasOf(set) {
		failurePathOf(set).Set(updated.Object, failure)
	} else if ready == replicasOf(set) {
		failurePathOf(set).Set(updated.Object, nil)
	}
	if !reflect.DeepEqual(set, updated) {
		c.store(updated)
	}
}

func failurePathOf(obj *unstructured.Unstructured) jsonpath.Path {
	if idOf(obj).IsClusterAPI() {
		return jsonpath.Parse("status.deprecated.v1beta1.failureMessage")
	}
	return jsonpath.Parse("status.errorMessage")
}

var phasePath = jsonpath.Parse("status.phase")

const (
	phaseRunning = "Running"
	phaseFailed  = "Failed"
)

func isReady(machine *unstructured.Unstructured) bool {
	return phasePath.Text(machine.Object) == phaseRunning
}

func countReady(machines []*unstructured.Unstructured) (count int64) {
	for _, machine := range machines {
		if isReady(machine) {
			count++
		}
	}
	return count
}

// machinesOf splits a set's Machines into those that its replicas have room for, and the rest.
func machinesOf(objects []*unstructured.Unstructured, set *unstructured.Unstructured) (staying, leaving []*unstructured.Unstructured) {
	machines := slices.DeleteFunc(slices.Clone(objects), func(obj *unstructured.Unstructured) bool {
		return obj.GetKind() != object.MachineAPIMachine.Kind || !metav1.IsControlledBy(obj, set)
	})
	worth := func(machine *unstructured.Unstructured) int {
		if _, marked := machine.GetAnnotations()[idOf(machine).Group+"/delete-machine"]; marked {
			return 0
		} else if !isReady(machine) {
			return 1
		}
		return 2
	}
	slices.SortStableFunc(machines, func(a, b *unstructured.Unstructured) int { return cmp.Compare(worth(a), worth(b)) })
	excess := max(int64(len(machines))-max(replicasOf(set), 0), 0)
	return machines[excess:], machines[:excess:excess]
}

func (c *Cluster) removeMachines(machines []*unstructured.Unstructured) {
	for _, machine := range machines {
		for _, id := range []object.ID{idOf(machine), templateOf(machine)} {
			if i := indexOf(c.objects, id); i >= 0 && !id.IsTemplate() {
				c.objects = without(c.objects, i)
			}
		}
	}
}

// createMachine makes a Machine from a set's template and, on Cluster API, the provider's machine.
func (c *Cluster) createMachine(set *unstructured.Unstructured) *unstructured.Unstructured {
	name := names.Fit(fmt.Sprintf("%s-%05d", set.GetName(), c.revision), names.MaxLabelValue)
	fromTemplateOf := func(obj *unstructured.Unstructured, kind string) *unstructured.Unstructured {
		made := &unstructured.Unstructured{Object: map[string]any{}}
		if template := jsonpath.Parse("spec.template").Object(obj.Object); template != nil {
			made.Object = runtime.DeepCopyJSON(template)
		}
		made.SetGroupVersionKind(obj.GroupVersionKind().GroupVersion().WithKind(kind))
		made.SetNamespace(set.GetNamespace())
		made.SetName(name)
		return made
	}
	machine := fromTemplateOf(set, object.MachineAPIMachine.Kind)
	machine.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(set, set.GroupVersionKind())})
	if template := c.specHolder(set); template != set {
		infrastructure := fromTemplateOf(template, strings.TrimSuffix(template.GetKind(), "Template"))
		jsonpath.Annotation("cluster.x-k8s.io/cloned-from-name").Set(infrastructure.Object, template.GetName())
		c.store(infrastructure)
		reference := jsonpath.Parse("spec.infrastructureRef")
		reference.Child("kind").Set(machine.Object, infrastructure.GetKind())
		reference.Child("name").Set(machine.Object, name)
	}
	c.store(machine)
	return machine
}

// boot returns a Machine as far on as the outages let it get.
func (c *Cluster) boot(set, machine *unstructured.Unstructured) *unstructured.Unstructured {
	if phase := phasePath.Text(machine.Object); phase == phaseRunning || phase == phaseFailed {
		return machine
	}
	updated := machine.DeepCopy()
	switch outage := c.outageOf(set, c.specHolder(machine)); {
	case outage == nil:
		status := map[string]any{"phase": phaseRunning, "nodeRef": map[string]any{"name": machine.GetName()}}
		if updated.Object["status"] = status; idOf(machine).IsClusterAPI() {
			status["conditions"] = []any{map[string]any{"type": "Ready", "status": string(metav1.ConditionTrue)}}
		}
	case outage.Message != "":
		phasePath.Set(updated.Object, phaseFailed)
		failurePathOf(machine).Set(updated.Object, outage.Message)
	default:
		return machine
	}
	c.store(updated)
	return updated
}
