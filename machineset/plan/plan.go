package plan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// A Plan is what to write, what is left alone, and how the pools stand.
type Plan struct {
	// Writes must be made in order, stopping at the first failure.
	Writes []Write `json:"writes"`
	// Notes tell what the plan does not do, and why.
	Notes []Note `json:"notes,omitempty"`
	// Pools has the live status of each wanted pool, and then of each deleted one.
	Pools []PoolStatus `json:"pools"`

	// Added, Removed and Replaced count the machines that Writes affect.
	Added    int32 `json:"added"`
	Removed  int32 `json:"removed"`
	Replaced int32 `json:"replaced"`
	// Growth describes the added machines, for a quota check: a copy of each growing
	// set whose replicas are only the increase, with no maximum or surge, and its
	// template. A MachineDeployment that starts to roll grows by its surge or, if its
	// instance type changes, by all its machines. Never write these.
	Growth []machineset.Object `json:"growth,omitempty"`
	// Asked has what [Options.Admit] was given in each of its calls, whatever it answered.
	Asked [][]machineset.Object `json:"-"`
}

// Done says that nothing is left to write, wait for or resolve. A finalizer can go once it holds.
func (p Plan) Done() bool {
	return len(p.Writes) == 0 && !slices.ContainsFunc(p.Notes, func(note Note) bool { return note.Outcome != Kept })
}

// A Write is one call to the API server.
type Write struct {
	Action Action `json:"action"`
	// Object is an *unstructured.Unstructured. For an update it is the whole live
	// object, changed, with its resourceVersion, so a concurrent edit is a conflict.
	Object machineset.Object `json:"object"`
	// Pool is the pool that Object belongs to.
	Pool PoolID `json:"pool"`

	Reason  Reason `json:"reason"`
	Message string `json:"message"`
	// Fields are the sorted paths that an update changes.
	Fields []string `json:"fields,omitempty"`
	// Effect is the strongest effect that the write has on machines.
	Effect Effect `json:"effect"`
	// Machines is how many machines the write adds or, if negative, removes.
	Machines int32 `json:"machines,omitempty"`
}

// Preconditions keeps a delete from reaching an object that has changed since it was listed.
func (w Write) Preconditions() (preconditions metav1.Preconditions) {
	if object.IsNil(w.Object) {
		return preconditions
	}
	if uid := w.Object.GetUID(); uid != "" {
		preconditions.UID = &uid
	}
	if version := w.Object.GetResourceVersion(); version != "" {
		preconditions.ResourceVersion = &version
	}
	return preconditions
}

// DeleteOptions returns the options for a [Delete]: its preconditions, and deletion
// in the foreground, so that a set stays until its Machines are drained and gone.
func (w Write) DeleteOptions() metav1.DeleteOptions {
	return metav1.DeleteOptions{Preconditions: new(w.Preconditions()), PropagationPolicy: new(metav1.DeletePropagationForeground)}
}

// Action is the verb of a write.
type Action string

// The actions.
const (
	Create Action = "Create"
	Update Action = "Update"
	Delete Action = "Delete"
)

// Effect says which machines a write reaches.
type Effect string

// The effects, weakest first.
const (
	// NoMachines means that no machine, present or future, is any different.
	NoMachines Effect = "NoMachines"
	// NewMachines means that running machines stay as they are.
	NewMachines Effect = "NewMachines"
	// RunningMachines means that running machines are changed in place, or removed.
	RunningMachines Effect = "RunningMachines"
	// ReplacesMachines means that the write can start a MachineDeployment's rollout, is a
	// step of ours, or removes the machines of a pool that another replaces.
	ReplacesMachines Effect = "ReplacesMachines"
)

// A Note is about an object that the plan does not bring into line.
type Note struct {
	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`
	// Message gives the cause, and the cure if there is one.
	Message string `json:"message"`

	Pool      PoolID `json:"pool"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	// Fields are the paths concerned, if the note is about some.
	Fields []string `json:"fields,omitempty"`
}

// Outcome says what follows from a note.
type Outcome string

// The outcomes.
const (
	// Held is work that a later plan will do.
	Held Outcome = "Held"
	// Refused is work that no plan will do until someone acts.
	Refused Outcome = "Refused"
	// Kept is a difference that stays on purpose.
	Kept Outcome = "Kept"
)

// Reason is the cause of a write or a note. It fits a status condition.
type Reason string

// The reasons for writes.
const (
	// ReasonMissing: the pool needs an object that does not exist.
	ReasonMissing Reason = "Missing"
	// ReasonChanged: a field other than a set's replicas differs.
	ReasonChanged Reason = "Changed"
	// ReasonScaled: only a set's replicas differ.
	ReasonScaled Reason = "Scaled"
	// ReasonRecorded: only the record of what was written differs.
	ReasonRecorded Reason = "Recorded"
	// ReasonAdopted: the object is marked as ours, and nothing else.
	ReasonAdopted Reason = "Adopted"
	// ReasonZoneRemoved: the pool's own spec excludes the set's failure domain.
	ReasonZoneRemoved Reason = "ZoneRemoved"
	// ReasonPoolDeleted: the pool is in Options.Delete, or another replaces it.
	ReasonPoolDeleted Reason = "PoolDeleted"
	// ReasonUnused: the pool no longer needs the template, autoscaler or health check.
	ReasonUnused Reason = "Unused"
	// ReasonRollingOut: a step of a rollout. As a note, it holds the steps that are to come.
	ReasonRollingOut Reason = "RollingOut"
)

// The reasons for notes.
const (
	// ReasonAwaitingMachines holds a shrinking set until the machines that replace its own are ready.
	ReasonAwaitingMachines Reason = "AwaitingMachines"
	// ReasonGrowthHeld holds a growing set because of Options.HoldGrowth or Options.Admit.
	ReasonGrowthHeld Reason = "GrowthHeld"
	// ReasonReplacementsHeld holds a rollout, or a change that would start one.
	ReasonReplacementsHeld Reason = "ReplacementsHeld"
	// ReasonRolloutStuck holds a rollout whose new machines fail, and refuses one whose new machines are outdated too.
	ReasonRolloutStuck Reason = "RolloutStuck"
	// ReasonMachinesUnknown holds a rollout whose Machines are not listed.
	ReasonMachinesUnknown Reason = "MachinesUnknown"
	// ReasonRestricted keeps a set from growing where the facts object, and holds the growth that no other set can take.
	ReasonRestricted Reason = "Restricted"
	// ReasonAfterAdoption holds a write for the plan that follows an adoption.
	ReasonAfterAdoption Reason = "AfterAdoption"
	// ReasonTerminating holds an object that is being deleted.
	ReasonTerminating Reason = "Terminating"
	// ReasonTemplateInUse holds a template while a set on its way out refers to it, and keeps one that another set does.
	ReasonTemplateInUse Reason = "TemplateInUse"

	// ReasonNameTaken refuses a name that an object which is not ours has.
	ReasonNameTaken Reason = "NameTaken"
	// ReasonNotAdoptable refuses a set that adoption was asked for, or tells that there is none.
	ReasonNotAdoptable Reason = "NotAdoptable"
	// ReasonManagementChanged refuses a pool whose live sets are of another API or kind.
	ReasonManagementChanged Reason = "ManagementChanged"
	// ReasonNotAuthoritative refuses the twin of a mirrored pair that only follows the other.
	ReasonNotAuthoritative Reason = "NotAuthoritative"
	// ReasonForeignAutoscaler refuses to size a set that someone else autoscales.
	ReasonForeignAutoscaler Reason = "ForeignAutoscaler"
	// ReasonDuplicate refuses a set that has the same marks as an older one.
	ReasonDuplicate Reason = "Duplicate"
	// ReasonUnreadable refuses an object whose record, version or spec is not understood.
	ReasonUnreadable Reason = "Unreadable"

	// ReasonNotInFacts keeps a set whose failure domain the facts no longer have.
	ReasonNotInFacts Reason = "NotInFacts"
	// ReasonDefaultMoved keeps the live value of a field that the pool leaves to a default.
	ReasonDefaultMoved Reason = "DefaultMoved"
	// ReasonForeignFields keeps the fields that someone else added to a machine spec.
	ReasonForeignFields Reason = "ForeignFields"
	// ReasonImageKept keeps a live image, because of KeepImage, although the pool names another.
	// It also keeps the image of a Windows set whose pool names no operating system.
	ReasonImageKept Reason = "ImageKept"
	// ReasonUnlikeSiblings tells that a new set gets defaults where the pool's adopted sets have other values.
	ReasonUnlikeSiblings Reason = "UnlikeSiblings"
	// ReasonTemplateLost tells that a template comes back without the values that only it held,
	// or that it stays missing while an edit of the pool is held.
	ReasonTemplateLost Reason = "TemplateLost"
)
