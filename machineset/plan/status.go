package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The types of this package's conditions.
const (
	// ConditionSynced is the type of [Plan.Condition].
	ConditionSynced = "Synced"
	// ConditionMachinesReady is the type of [PoolStatus.Condition].
	ConditionMachinesReady = "MachinesReady"
)

// The reasons that only conditions have.
const (
	ReasonSynced   Reason = "Synced"
	ReasonWriting  Reason = "Writing"
	ReasonReady    Reason = "Ready"
	ReasonNotReady Reason = "NotReady"
)

// PoolStatus adds up the status of a pool's live sets, as they were before the plan.
type PoolStatus struct {
	Pool PoolID `json:"pool"`
	// Wanted is how many machines the pool should have. An autoscaler decides that within its bounds.
	Wanted int32 `json:"wanted"`
	// Replicas is how many exist.
	Replicas int32 `json:"replicas"`
	// Ready is how many of those are ready.
	Ready int32 `json:"ready"`
	// Zones is sorted by name.
	Zones []ZoneStatus `json:"zones,omitempty"`
}

// ZoneStatus is a pool's status in one zone. The name is empty in a region without zones.
type ZoneStatus struct {
	Zone     string `json:"zone,omitempty"`
	Wanted   int32  `json:"wanted"`
	Replicas int32  `json:"replicas"`
	Ready    int32  `json:"ready"`
}

func (p sizedPool) status() PoolStatus {
	status := PoolStatus{Pool: p.id()}
	for _, d := range p.domains {
		wanted, replicas, ready := d.size.Target.Replicas, int32(0), int32(0)
		if p.refused {
			wanted = d.now.Replicas
		}
		if d.live != nil {
			replicas, _ = statusReplicasPath.Count(d.live.Object)
			ready, _ = readyReplicasPath.Count(d.live.Object)
		}
		i, found := slices.BinarySearchFunc(status.Zones, d.Zone, func(zone ZoneStatus, name string) int { return cmp.Compare(zone.Zone, name) })
		if !found {
			status.Zones = slices.Insert(status.Zones, i, ZoneStatus{Zone: d.Zone})
		}
		zone := &status.Zones[i]
		zone.Wanted, zone.Replicas, zone.Ready = sum(zone.Wanted, wanted), sum(zone.Replicas, replicas), sum(zone.Ready, ready)
		status.Wanted, status.Replicas, status.Ready = sum(status.Wanted, wanted), sum(status.Replicas, replicas), sum(status.Ready, ready)
	}
	return status
}

// Condition is true, with [ReasonReady], when every zone has as many ready machines
// as it should. Otherwise it has [ReasonNotReady].
func (s PoolStatus) Condition() metav1.Condition {
	condition := metav1.Condition{Type: ConditionMachinesReady, Status: metav1.ConditionTrue, Reason: string(ReasonReady)}
	var zones []string
	for _, zone := range s.Zones {
		if zone.Ready < zone.Wanted {
			condition.Status, condition.Reason = metav1.ConditionFalse, string(ReasonNotReady)
		}
		if zone.Zone != "" {
			zones = append(zones, fmt.Sprintf("%s %d/%d", zone.Zone, zone.Ready, zone.Wanted))
		}
	}
	condition.Message = fmt.Sprintf("%d ready of %d wanted, %d existing", s.Ready, s.Wanted, s.Replicas)
	if len(zones) > 0 {
		condition.Message += ": " + strings.Join(zones, ", ")
	}
	return condition
}

// maxNotesInCondition keeps a message readable, and far below the API's limit.
const maxNotesInCondition = 5

// Condition is true, with [ReasonSynced], when the plan is [Plan.Done]. Otherwise
// its reason is that of the first refused note, or else of the first held one, or
// else [ReasonWriting].
func (p Plan) Condition() metav1.Condition {
	condition := metav1.Condition{Type: ConditionSynced, Status: metav1.ConditionFalse}
	var lines []string
	for _, outcome := range []Outcome{Refused, Held} {
		for _, note := range p.Notes {
			if note.Outcome == outcome {
				condition.Reason = cmp.Or(condition.Reason, string(note.Reason))
				lines = append(lines, fmt.Sprintf("%s %s: %s", note.Kind, note.Name, note.Message))
			}
		}
	}
	switch {
	case len(lines) > maxNotesInCondition:
		lines = append(lines[:maxNotesInCondition], fmt.Sprintf("and %d more", len(lines)-maxNotesInCondition))
	case len(lines) > 0:
	case len(p.Writes) > 0:
		condition.Reason, lines = string(ReasonWriting), []string{p.summary()}
	default:
		condition.Status, condition.Reason, lines = metav1.ConditionTrue, string(ReasonSynced), []string{"the live objects agree with the pool"}
	}
	condition.Message = strings.Join(lines, "\n")
	return condition
}
