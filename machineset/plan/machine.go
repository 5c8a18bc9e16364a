package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// A machine is one Machine of a pool's set.
type machine struct {
	*item
	// up says that a Cluster API Machine is ready, or that a Machine API one has a
	// Node. Only its set tells how many of those are ready.
	up bool
	// ailing says that it has a Node and is not up, as during a reboot. In doubt, it is not known
	// to be unready either: its cluster may be out of reach, or its Node may have outlived a failure.
	ailing, inDoubt bool
	failure         *Failure
	// deleteMark is the value of the annotation that makes it the first to go.
	deleteMark *string
	// leaving says that it is being deleted, or will be once its controller sees its set's replicas.
	leaving bool
	difference
	// replaceable says that it is outdated, and that a rollout may remove it.
	replaceable bool
}

// ourDeleteMark tells a rollout's marks from the autoscaler's and from people's.
const ourDeleteMark = names.Prefix + "rollout"

var (
	ownersPath       = jsonpath.Parse("metadata.ownerReferences")
	createdPath      = jsonpath.Parse("metadata.creationTimestamp")
	phasePath        = jsonpath.Parse("status.phase")
	nodePath         = jsonpath.Parse("status.nodeRef.name")
	conditionsPath   = jsonpath.Parse("status.conditions")
	errorReasonPaths = jsonpath.AnyOf("status.errorReason", "status.deprecated.v1beta1.failureReason")
	errorPaths       = jsonpath.AnyOf("status.errorMessage", "status.deprecated.v1beta1.failureMessage")

	machineAPIDeleteMarkPath = jsonpath.Annotation("machine.openshift.io/delete-machine")
	clusterAPIDeleteMarkPath = jsonpath.Annotation("cluster.x-k8s.io/delete-machine")
)

func deleteMarkPathOf(id object.ID) jsonpath.Path {
	if id.IsClusterAPI() {
		return clusterAPIDeleteMarkPath
	}
	return machineAPIDeleteMarkPath
}

func readMachine(it *item) machine {
	m := machine{item: it, leaving: it.terminating()}
	if mark, ok := deleteMarkPathOf(it.id).Get(it.Object).(string); ok && (mark != "" || it.id.IsClusterAPI()) {
		m.deleteMark = &mark
	}
	if m.failure = it.reportedFailure(); it.id.IsClusterAPI() {
		ready := it.condition("Ready")["status"]
		m.up = ready == string(metav1.ConditionTrue)
		m.ailing = !m.up && m.failure == nil && m.hasNode()
		m.inDoubt = m.ailing && ready != string(metav1.ConditionFalse)
	} else {
		m.up = m.failure == nil && (m.hasNode() || phasePath.Text(it.Object) == "Running")
	}
	return m
}

func (m machine) stays() bool        { return !m.leaving }
func (m machine) staysUp() bool      { return m.up && m.stays() }
func (m machine) staysInDoubt() bool { return m.inDoubt && m.stays() }
func (m machine) hasNode() bool      { return nodePath.Text(m.Object) != "" }

func (m machine) markedByUs() bool { return m.deleteMark != nil && *m.deleteMark == ourDeleteMark }

// created is in RFC 3339 and UTC, which sorts as text.
func (m machine) created() string { return createdPath.Text(m.Object) }

func (it *item) condition(conditionType string) map[string]any {
	for _, entry := range conditionsPath.List(it.Object) {
		if condition, _ := entry.(map[string]any); condition["type"] == conditionType {
			return condition
		}
	}
	return nil
}

// Cluster API's providers use one condition for a machine that is on its way and for one that has failed.
var (
	progressReason  = regexp.MustCompile(`^Wait|Started$|^(Creat|Updat|Delet|Provision|Pend)ing$|^(Instance|Object)?(NotReady|NotFound|DoesNotExist)$`)
	progressMessage = regexp.MustCompile(`(?i)^$|^waiting|\.(ready|provisioned) is false$|does not exist$|\b(pending|provisioning|starting|building)\.?$|^\d+ of \d+ completed$`)
	failureReason   = regexp.MustCompile(`Fail|Error|Invalid`)
)

// reportedFailure returns what a Machine or a set says has gone wrong, or nil.
func (it *item) reportedFailure() *Failure {
	failure := Failure{Reason: errorReasonPaths.Text(it.Object), Message: errorPaths.Text(it.Object)}
	failed := failure.Reason != "" || failure.Message != "" || phasePath.Text(it.Object) == "Failed"
	if infrastructure := it.condition("InfrastructureReady"); infrastructure["status"] == string(metav1.ConditionFalse) {
		reason, _ := infrastructure["reason"].(string)
		message, _ := infrastructure["message"].(string)
		// The reason NotReady is Cluster API's own, for a provider that gave none.
		progress := progressMessage.MatchString(message) || reason != "NotReady" && progressReason.MatchString(reason)
		if failed || failureReason.MatchString(reason) || !progress {
			failed, failure = true, Failure{Reason: cmp.Or(failure.Reason, reason), Message: cmp.Or(failure.Message, message)}
		}
	}
	if !failed {
		return nil
	}
	failure.Reason = cmp.Or(failure.Reason, "Failed")
	return &failure
}

// controllerOf returns an object's controller, which is taken to be of its own API,
// and that controller's UID. It does not allocate, since it is asked of everyone's Machines.
func controllerOf(id object.ID, obj runtime.Object) (controller object.ID, uid string) {
	controller = id
	controller.Kind, controller.Name = "", ""
	switch obj := obj.(type) {
	case runtime.Unstructured:
		for _, entry := range ownersPath.List(obj.UnstructuredContent()) {
			if owner, _ := entry.(map[string]any); owner["controller"] == true {
				controller.Kind, _ = owner["kind"].(string)
				controller.Name, _ = owner["name"].(string)
				uid, _ = owner["uid"].(string)
			}
		}
	case metav1.Object:
		if owner := metav1.GetControllerOfNoCopy(obj); owner != nil {
			controller.Kind, controller.Name, uid = owner.Kind, owner.Name, string(owner.UID)
		}
	}
	return controller, uid
}

// addControlled notes which set or MachineDeployment a Machine or a set belongs to.
func (l *listing) addControlled(id object.ID, obj runtime.Object) {
	if id.IsMachine() {
		l.listsMachines[id.Group] = true
	}
	if controller, _ := controllerOf(id, obj); controller.IsSet() && controller.GroupKind != id.GroupKind {
		l.controlled[controller] = append(l.controlled[controller], id)
	}
}

// orphanedBy returns a set of a deleted pool that is gone while its Machines are not, as
// after a delete in the background. Only the name still tells whose it was.
func (l *listing) orphanedBy(p *pool) (set object.ID, found bool) {
	for id, machines := range l.controlled {
		if l.given[id] == nil && strings.HasPrefix(id.Name+"-", p.key.cluster+"-"+p.key.name+"-") &&
			cmp.Or(p.namespace, id.Namespace) == id.Namespace && slices.ContainsFunc(machines, object.ID.IsMachine) &&
			(!found || id.Name+id.Namespace+id.Group < set.Name+set.Namespace+set.Group) {
			set, found = id, true
		}
	}
	return set, found
}

// machinesOf returns the Machines that a set controls, or that a MachineDeployment's sets do, oldest first.
func (l *listing) machinesOf(set *item) []machine {
	var machines []machine
	for _, id := range l.controlled[set.id] {
		it := l.listed(id)
		if it == nil {
			continue
		}
		switch _, uid := controllerOf(id, it.Unstructured); {
		case uid != "" && set.GetUID() != "" && uid != string(set.GetUID()): // of an earlier set of that name
		case id.IsMachine():
			machines = append(machines, readMachine(it))
		default:
			machines = append(machines, l.machinesOf(it)...)
		}
	}
	slices.SortFunc(machines, func(a, b machine) int {
		return cmp.Or(cmp.Compare(a.created(), b.created()), cmp.Compare(a.id.Name, b.id.Name))
	})
	return machines
}
