package plan

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
)

var (
	rolloutPath      = jsonpath.Parse("spec.rollout")
	rolloutAfterPath = jsonpath.Parse("spec.rollout.after")
	pausedPath       = jsonpath.Parse("spec.paused")
)

func rollsByItself(deployment map[string]any) bool {
	return strategyPath.Object(deployment)["type"] != "OnDelete"
}

// startsRollout says that a change to one field can make a MachineDeployment replace its machines.
func startsRollout(live, updated map[string]any, field string) bool {
	switch {
	case !rollsByItself(updated):
		return false
	case strings.HasPrefix(field, rolloutPath.String()):
		after := rolloutAfterPath.Text(updated)
		return !rollsByItself(live) || after != "" && after != rolloutAfterPath.Text(live)
	case field == pausedPath.String():
		return pausedPath.Get(live) == true
	}
	return reachesMachines(field) && !isInPlace(field)
}

// surgeOf returns how many machines a MachineDeployment adds while it rolls so many.
func surgeOf(deployment map[string]any, replicas int32) int32 {
	budget := intstr.Parse(maxSurgePath.Text(deployment))
	surge, err := intstr.GetScaledValueFromIntOrPercent(&budget, int(replicas), true)
	if err != nil {
		surge = 1 // the webhook's default
	}
	return int32(min(max(surge, 0), int(replicas)))
}

// rolloutFieldsOf returns the fields in which the pool would change a MachineDeployment so that it rolls.
func (p *pool) rolloutFieldsOf(d specifiedDomain) []string {
	if d.want == nil || d.hold == holdEverything {
		return nil
	}
	updated, _ := p.mergeSet(d)
	return slices.DeleteFunc(merge.Kubernetes.Paths(d.live.Object, updated), func(field string) bool {
		return !startsRollout(d.live.Object, updated, field)
	})
}

// holdDeployment keeps a MachineDeployment from rolling, if it must and has machines to replace.
func (p *sizedPool) holdDeployment(d *sizedDomain) {
	fields, replaced := d.rolloutFields, min(d.now.Replicas, d.size.Next.Replicas)
	if len(fields) == 0 || replaced == 0 {
		return
	}
	grows := d.spec.nextType != d.spec.liveType || surgeOf(d.want.set.Object, replaced) > 0
	switch {
	case p.options.HoldReplacements:
		p.notes.add(Held, ReasonReplacementsHeld, d.id, "this change would replace its machines, and replacements are held", fields...)
	case p.growthHold != "" && grows:
		p.notes.add(Held, ReasonGrowthHeld, d.id, "this change would add machines to replace its own, and growth "+p.growthHold, fields...)
	case d.restriction() != "":
		p.notes.add(Held, ReasonRestricted, d.id, "this change would replace machines that cannot be made again: "+d.restriction(), fields...)
	default:
		return
	}
	if d.template == nil {
		p.notes.add(Held, ReasonTemplateLost, d.live.templateID(),
			"the template is gone and the pool has changed since, so the set can make no machine until that change goes ahead or is undone")
	}
	d.held, d.specifiedDomain = true, d.withLiveSpec()
}

// keepRolloutFields puts back into a held MachineDeployment whatever could make it roll.
// Its record keeps those fields too, so that a later plan still finds the change.
func (d sizedDomain) keepRolloutFields(updated map[string]any, next *record) {
	kept := []jsonpath.Path{rolloutPath, pausedPath}
	for _, spec := range []map[string]any{templateSpecPath.Object(d.live.Object), templateSpecPath.Object(updated)} {
		for key := range spec {
			if field := templateSpecPath.Child(key); !isInPlace(field.String()) {
				kept = append(kept, field)
			}
		}
	}
	for _, field := range kept {
		field.Set(updated, runtime.DeepCopyJSONValue(field.Get(d.live.Object)))
		graft(next.Fields, d.record.Fields, field)
	}
}

// graft makes one branch of a tree of fields the same as in another tree.
func graft(tree, source merge.Fields, branch jsonpath.Path) {
	key := branch[0].Key
	switch sub, found := source[key]; {
	case len(branch) > 1 && tree[key] != nil:
		graft(tree[key], sub, branch[1:])
	case len(branch) > 1:
	case found:
		tree[key] = sub
	default:
		delete(tree, key)
	}
}
