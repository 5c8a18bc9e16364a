package plan

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
)

// A difference is how a Machine differs from one that its set would make now.
type difference struct {
	// outdatedIn has the fields that only a new machine can bring into line.
	outdatedIn []string
	// unknown says that the provider's machine, which has the machine spec, was not listed.
	unknown bool
	// retyped says that the instance type is among the differences.
	retyped bool
}

func (d difference) outdated() bool { return len(d.outdatedIn) > 0 }

var (
	nodeLabelsPath = jsonpath.Parse("spec.metadata.labels")
	taintsPath     = jsonpath.Parse("spec.taints")
	machinePath    = jsonpath.Parse("spec.template")
	clonedFromPath = jsonpath.Annotation("cluster.x-k8s.io/cloned-from-name")
	// bootFields are those of a Cluster API Machine that it does not take from its set once it runs.
	bootFields = jsonpath.AnyOf("spec.version", "spec.failureDomain")
	// A bootstrap provider fills in the Secret's name, so a set that names none says nothing about it.
	bootstrapSecretPath = jsonpath.Parse("spec.bootstrap.dataSecretName")
	// contractFields are written on every provider's machine by Cluster API's contract.
	contractFields = jsonpath.AnyOf("providerID", "failureDomain")
)

// A goal is the machine that a set makes once this plan is written.
type goal struct {
	meaning  *cloud.Spec
	spec     map[string]any
	template string
	// machine has the metadata and spec that the set gives its Machines.
	machine map[string]any

	rollout Rollout
	inPlace bool

	// Most machines of a set are alike, so the last comparison is remembered.
	lastSpec map[string]any
	lastDiff []string
}

func (p *pool) goalOf(d specifiedDomain) *goal {
	g := &goal{template: d.live.templateID().Name, machine: machinePath.Object(d.live.Object), inPlace: p.updateInPlace}
	if g.meaning, g.spec = specOf(d.live, d.template); d.spec.value != nil {
		merged, _ := p.mergeSet(d)
		g.meaning, _ = specOf(d.want.set, d.want.template)
		g.spec, g.template, g.machine = d.spec.value, d.spec.template, machinePath.Object(merged)
	}
	if p.rollout != nil {
		g.rollout = Rollout{NewImage: p.rollout.NewImage, CreatedBefore: p.rollout.CreatedBefore}
	}
	return g
}

// digest changes with whatever decides which machines are outdated.
func (g *goal) digest() string {
	text, _ := json.Marshal([]any{ // decoded JSON cannot fail
		g.meaning.Canonical.Form(g.spec), g.template, g.rollout, g.inPlace,
		nodeLabelsPath.Get(g.machine), taintsPath.Get(g.machine), bootstrapSecretPath.Get(g.machine), bootFields[0].Get(g.machine),
	})
	return fmt.Sprintf("%.5x", sha256.Sum256(text))
}

func (g *goal) compare(m machine, objects *index) (d difference) {
	if m.id.IsClusterAPI() {
		d = g.compareClusterAPI(m, objects.listed(m.templateID()))
	} else {
		d = g.compareMachineAPI(m)
	}
	if before := g.rollout.CreatedBefore; !before.IsZero() && m.created() != "" && m.created() < before.UTC().Format(time.RFC3339) {
		d.outdatedIn = append(d.outdatedIn, createdPath.String())
	}
	d.unknown = d.unknown && !d.outdated()
	return d
}

func (g *goal) compareMachineAPI(m machine) (d difference) {
	d = g.compareSpec(m.view().MachineSpec())
	// Machine API adds to a Node and changes a label's value. It removes nothing, and keeps a taint's value.
	has, wants := nodeLabelsPath.Object(m.Object), nodeLabelsPath.Object(g.machine)
	var surplus bool
	for key := range has {
		surplus = surplus || wants[key] == nil
	}
	if surplus || !g.inPlace && !maps.EqualFunc(has, wants, object.EqualJSON) {
		d.outdatedIn = append(d.outdatedIn, nodeLabelsPath.String())
	}
	if len(taintsBeyond(m.Object, g.machine)) > 0 || !g.inPlace && len(taintsBeyond(g.machine, m.Object)) > 0 {
		d.outdatedIn = append(d.outdatedIn, taintsPath.String())
	}
	return d
}

// taintsBeyond returns the taints that one machine has and another does not.
func taintsBeyond(machine, other map[string]any) []any {
	return slices.DeleteFunc(slices.Clone(taintsPath.List(machine)), func(taint any) bool {
		return slices.ContainsFunc(taintsPath.List(other), func(known any) bool { return sameIn(taint, known, "key", "effect", "value") })
	})
}

func sameIn(a, b any, keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return jsonpath.Keys(key).Text(a) != jsonpath.Keys(key).Text(b) })
}

func (g *goal) compareClusterAPI(m machine, infrastructure *item) (d difference) {
	switch {
	case infrastructure == nil:
		d.unknown = m.up // one that is not up may have none yet, or have lost it
	case clonedFromPath.Text(infrastructure.Object) != g.template:
		d = g.compareSpec(infrastructure.view().MachineSpec())
	}
	for _, field := range append(slices.Clone(bootFields), bootstrapSecretPath) {
		if want := field.Text(g.machine); want != "" && want != field.Text(m.Object) {
			d.outdatedIn = append(d.outdatedIn, field.String())
		}
	}
	return d
}

// compareSpec returns where a machine's spec means something else than the goal's.
func (g *goal) compareSpec(spec map[string]any) difference {
	if spec == nil || g.spec == nil {
		return difference{}
	}
	if g.lastSpec == nil || !object.EqualJSON(spec, g.lastSpec) {
		has, wants := runtime.DeepCopyJSON(spec), runtime.DeepCopyJSON(g.spec)
		for _, field := range slices.Concat(contractFields, g.meaning.Filled, g.meaning.Image) {
			if len(g.meaning.Canonical.Trim(map[string]any{"value": field.Get(wants)})) == 0 {
				field.Set(has, nil)
			}
		}
		if !g.rollout.NewImage {
			for _, field := range g.meaning.Image {
				field.Set(has, nil)
				field.Set(wants, nil)
			}
		}
		g.lastSpec, g.lastDiff = spec, g.meaning.Canonical.Diff(has, wants)
	}
	return difference{outdatedIn: slices.Clone(g.lastDiff), retyped: g.meaning.TypeOf(spec) != g.meaning.TypeOf(g.spec)}
}

// addToNode gives a Machine the goal's node labels, and those of its taints that it can take.
func (g *goal) addToNode(machine map[string]any) {
	for key, value := range nodeLabelsPath.Object(g.machine) {
		nodeLabelsPath.Child(key).Set(machine, runtime.DeepCopyJSONValue(value))
	}
	for _, taint := range taintsBeyond(g.machine, machine) {
		taints := taintsPath.List(machine)
		if !slices.ContainsFunc(taints, func(known any) bool { return sameIn(taint, known, "key", "effect") }) {
			taintsPath.Set(machine, append(taints, runtime.DeepCopyJSONValue(taint)))
		}
	}
}
