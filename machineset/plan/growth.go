package plan

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

type templateSet = map[object.ID]bool

// growthOf describes the machines that some writes add, as [Plan.Growth] does. It
// leaves out the templates that are described already, and notes the others.
func growthOf(steps []step, described templateSet) (growth []machineset.Object) {
	for _, s := range steps {
		set, isSet := s.Object.(*unstructured.Unstructured)
		if s.demand <= 0 || !isSet {
			continue
		}
		if s.template != nil && !described[s.template.id] {
			described[s.template.id] = true
			growth = append(growth, s.template.DeepCopy())
		}
		increase := set.DeepCopy()
		replicasPath.Set(increase.Object, int64(s.demand))
		// A quota check would count the whole maximum, and a rollout's surge once more.
		maxSizePath.Set(increase.Object, nil)
		jsonpath.Annotation(names.MachineAPIMaxSize).Set(increase.Object, nil)
		if increase.GetKind() == object.MachineDeployment.Kind {
			maxSurgePath.Set(increase.Object, int64(0))
		}
		growth = append(growth, increase)
	}
	return growth
}

// demandOf returns how many more machines of its next spec a set's update asks the cloud for.
func (d sizedDomain) demandOf(updated map[string]any) int32 {
	replicas, added := d.size.Next.Replicas, max(d.size.Next.Replicas-d.now.Replicas, 0)
	switch {
	case !d.startsRollout() || d.held || d.now.Replicas == 0:
		return added
	case d.spec.nextType != d.spec.liveType:
		return replicas // the old type may count against another quota
	}
	return sum(added, surgeOf(updated, replicas))
}

// owed counts only machines that change their type. The others leave behind the quota that they need.
func (d sizedDomain) owed() int32 {
	if !slices.ContainsFunc(d.machines, func(m machine) bool { return m.replaceable && m.retyped }) {
		return 0
	}
	return min(d.size.Retired, max(d.size.Target.Replicas-d.size.Next.Replicas, 0))
}

// askForGrowth asks for each pool's growth in turn, on top of what has been admitted, and returns
// what it asked and the pools that were refused.
func askForGrowth(pools []renderedPool, admit func([]machineset.Object) error) (asked [][]machineset.Object, refused map[*pool]error) {
	if admit == nil {
		return nil, nil
	}
	refused = map[*pool]error{}
	var admitted []machineset.Object
	templates := templateSet{}
	for _, p := range pools {
		var growing []step
		for _, s := range p.steps {
			if s.demand = sum(s.demand, s.owed); s.demand > 0 {
				growing = append(growing, s)
			}
		}
		if p.adopting() || len(growing) == 0 {
			continue
		}
		described := maps.Clone(templates)
		growth := slices.Concat(admitted, growthOf(growing, described))
		asked = append(asked, growth)
		if err := admit(slices.Clone(growth)); err != nil {
			refused[p.pool] = err
		} else {
			admitted, templates = growth, described
		}
	}
	return asked, refused
}
