package plan

import (
	"cmp"
	"encoding/json"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// rolloutStateAnnotation is on a set only during a rollout. It is apart from the record,
// which people are told to remove if it is damaged, because an autoscaled set's size is in it.
const rolloutStateAnnotation = names.Prefix + "rollout"

var rolloutStatePath = jsonpath.Annotation(rolloutStateAnnotation)

// A rolloutState is stored in users' clusters; docs/rollouts.md has its format.
type rolloutState struct {
	// Surge is how far the set's replicas are above or below its own size, which is Base.
	Base  int32 `json:"base,omitempty"`
	Surge int32 `json:"surge,omitempty"`
	// Goal is a digest of the machine that the set makes, and has made after the time Since.
	Goal  string `json:"goal,omitempty"`
	Since string `json:"since,omitempty"`
}

// readRolloutState gives the zero state for nil, and for a set that has none that makes sense.
func readRolloutState(set *item) (state rolloutState) {
	text := rolloutStatePath.Text(set.view().Content)
	if text == "" || set.terminating() || json.Unmarshal([]byte(text), &state) != nil || state.Base < 0 || sum(state.Base, state.Surge) < 0 {
		return rolloutState{}
	}
	return state
}

func (s rolloutState) store(set map[string]any) {
	if s == (rolloutState{}) {
		rolloutStatePath.Set(set, nil)
		return
	}
	text, _ := json.Marshal(s) // strings and numbers cannot fail
	rolloutStatePath.Set(set, string(text))
}

// nextRolloutState returns what the next plan must know of the set's rollout.
func (d sizedDomain) nextRolloutState() rolloutState {
	next := rolloutState{Base: d.size.Memory.Base, Surge: d.size.Memory.Surge}
	resized, complete := d.size.Next.Replicas != d.now.Replicas, d.counts.Missing == 0 && int(d.report.replicas) <= len(d.machines)
	// The rollout is not over until its last new machine has been seen.
	over := min(d.counts.Outdated-d.size.Retired, d.size.Next.Replicas) == 0 && d.futile == nil && next.Surge == 0 &&
		d.size.Next.Replicas <= d.count(machine.stays)
	switch {
	case d.blind && sum(next.Base, d.size.Next.Replicas) > 0, d.rolls && !over && d.stored.Goal == d.goal.digest():
		next.Goal, next.Since = d.stored.Goal, d.stored.Since
	case !d.rolls || over:
	case resized && complete && d.makesGoal() && cmp.Or(d.counts.Outdated, d.stored.Surge) != 0:
		if next.Goal = d.goal.digest(); len(d.machines) > 0 {
			next.Since = d.machines[len(d.machines)-1].created()
		}
	}
	return next
}

// makesGoal says that the live set already does, so that no older kind of machine is still to appear.
func (d sizedDomain) makesGoal() bool {
	return len(d.spec.changed) == 0 && object.EqualJSON(machinePath.Object(d.live.Object), d.goal.machine)
}
