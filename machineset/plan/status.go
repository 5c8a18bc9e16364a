package plan

import (
	"cmp"
	"slices"

	"github.com/poolwright/poolwright/machineset"
)

// PoolStatus tells how a pool's live sets and machines stood before the plan. It can be embedded in a CRD.
//
// +kubebuilder:object:generate=true
type PoolStatus struct {
	Pool PoolID `json:"pool"`
	// Wanted is how many machines the pool should have. An autoscaler decides that within its bounds.
	Wanted int32 `json:"wanted"`
	// Replicas is how many exist.
	Replicas int32 `json:"replicas"`
	// Ready is how many of those are ready.
	Ready int32 `json:"ready"`
	// UpToDate is how many are as the pool would make them now. It is absent if that is not known.
	// +optional
	UpToDate *int32 `json:"upToDate,omitempty"`
	// Rollout says what is being done about the others.
	// +optional
	Rollout RolloutStatus `json:"rollout,omitzero"`
	// Failures has the five commonest causes for which machines do not work.
	// +optional
	// +listType=atomic
	Failures []Failure `json:"failures,omitempty"`
	// Zones is sorted by name.
	// +optional
	// +listType=atomic
	Zones []ZoneStatus `json:"zones,omitempty"`
	// Sets has the live sets, sorted by name.
	// +optional
	// +listType=atomic
	Sets []SetStatus `json:"sets,omitempty"`
}

// RolloutStatus holds the reason and message of [PoolStatus.UpToDateCondition].
type RolloutStatus struct {
	Reason  Reason `json:"reason"`
	Message string `json:"message"`
}

// ZoneStatus is a pool's status in one zone. The name is empty in a region without zones.
type ZoneStatus struct {
	// +optional
	Zone     string `json:"zone,omitempty"`
	Wanted   int32  `json:"wanted"`
	Replicas int32  `json:"replicas"`
	Ready    int32  `json:"ready"`
}

// SetStatus is the status of one MachineSet or MachineDeployment. Its counts mean what the pool's do.
//
// +kubebuilder:object:generate=true
type SetStatus struct {
	Name string `json:"name"`
	// +optional
	Zone     string `json:"zone,omitempty"`
	Wanted   int32  `json:"wanted"`
	Replicas int32  `json:"replicas"`
	Ready    int32  `json:"ready"`
	// +optional
	UpToDate *int32 `json:"upToDate,omitempty"`
	// Autoscaling has the set's live bounds, if it has any.
	// +optional
	Autoscaling *machineset.Autoscaling `json:"autoscaling,omitempty"`
}

func (p sizedPool) status() PoolStatus {
	status := PoolStatus{Pool: p.id(), UpToDate: new(int32), Rollout: p.progress, Failures: failuresOf(p.domains)}
	for _, d := range p.domains {
		set := d.status()
		if p.refused {
			set.Wanted = d.now.Replicas
		}
		if d.live != nil {
			status.Sets = append(status.Sets, set)
		}
		i, found := slices.BinarySearchFunc(status.Zones, d.Zone, func(zone ZoneStatus, name string) int { return cmp.Compare(zone.Zone, name) })
		if !found {
			status.Zones = slices.Insert(status.Zones, i, ZoneStatus{Zone: d.Zone})
		}
		zone := &status.Zones[i]
		zone.Wanted, zone.Replicas, zone.Ready = sum(zone.Wanted, set.Wanted), sum(zone.Replicas, set.Replicas), sum(zone.Ready, set.Ready)
		status.Wanted, status.Replicas, status.Ready = sum(status.Wanted, set.Wanted), sum(status.Replicas, set.Replicas), sum(status.Ready, set.Ready)
		if set.UpToDate == nil {
			status.UpToDate = nil
		} else if status.UpToDate != nil {
			*status.UpToDate = sum(*status.UpToDate, *set.UpToDate)
		}
	}
	status.Wanted = sum(status.Wanted, p.unplaced)
	slices.SortFunc(status.Sets, func(a, b SetStatus) int { return cmp.Compare(a.Name, b.Name) })
	return status
}

func (d sizedDomain) status() SetStatus {
	status := SetStatus{
		Name: d.id.Name, Zone: d.Zone, Wanted: d.size.Target.Replicas, Ready: d.report.ready, Autoscaling: d.now.Bounds.DeepCopy(),
	}
	if d.live != nil {
		status.Replicas, _ = statusReplicasPath.Count(d.live.Object)
	}
	if upToDate, _, known := d.tally(); known {
		status.UpToDate = &upToDate
	}
	return status
}
