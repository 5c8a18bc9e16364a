package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/object"
)

var effectsByStrength = []Effect{NoMachines, NewMachines, RunningMachines, ReplacesMachines}

// inPlaceFields are those that Cluster API passes on to the Machines that a set already has.
var inPlaceFields = []string{
	"spec.template.metadata", "spec.template.spec.taints", "spec.template.spec.deletion",
	"spec.template.spec.minReadySeconds", "spec.template.spec.readinessGates",
}

func isInPlace(field string) bool {
	return slices.ContainsFunc(inPlaceFields, func(prefix string) bool { return strings.HasPrefix(field, prefix) })
}

func (d sizedDomain) effectOf(updated map[string]any, field string) Effect {
	switch {
	case d.id.GroupKind == object.MachineDeployment && startsRollout(d.live.Object, updated, field):
		return ReplacesMachines
	case !reachesMachines(field):
		return NoMachines
	case d.id.IsClusterAPI() && isInPlace(field):
		return RunningMachines
	}
	return NewMachines
}

var effectPhrases = map[Effect]string{
	NoMachines:       "changes only the set",
	NewMachines:      "changes new machines only",
	RunningMachines:  "changes running machines in place",
	ReplacesMachines: "replaces its machines",
}

// describeUpdate says why a set is updated, and what that does to machines.
func (d sizedDomain) describeUpdate(set *unstructured.Unstructured, fields []string) Write {
	w := Write{Action: Update, Object: set, Fields: fields, Reason: ReasonScaled, Effect: NoMachines, Machines: d.size.Next.Replicas - d.now.Replicas}
	if isRecord(fields[0]) {
		w.Reason, w.Message = ReasonRecorded, recordedMessage
		return w
	}
	var phrases []string
	if w.Machines != 0 {
		phrases = append(phrases, fmt.Sprintf("scales from %d to %d", d.now.Replicas, d.size.Next.Replicas))
		if w.Effect = NewMachines; w.Machines < 0 {
			w.Effect = RunningMachines
		}
	}
	for strength, effect := range effectsByStrength {
		if !slices.ContainsFunc(fields, func(field string) bool {
			return field != "spec.replicas" && d.effectOf(set.Object, field) == effect
		}) {
			continue
		}
		w.Reason = ReasonChanged
		if effect != NoMachines || len(phrases) == 0 && !slices.ContainsFunc(fields, reachesMachines) {
			phrases = append(phrases, effectPhrases[effect])
		}
		if strength > slices.Index(effectsByStrength, w.Effect) {
			w.Effect = effect
		}
	}
	w.Message = strings.Join(phrases, ", ")
	if d.size.Retired > 0 {
		w.Reason, w.Effect = ReasonRollingOut, ReplacesMachines
		w.Message += ", to remove " + counted(int64(d.size.Retired), "outdated machine")
	} else if d.size.Surges {
		w.Reason, w.Effect = ReasonRollingOut, ReplacesMachines
		w.Message += ", to replace outdated machines"
	}
	if d.id.IsClusterAPI() && slices.Contains(fields, "spec.template.spec.infrastructureRef.name") {
		w.Message += "; the template differs in " + strings.Join(d.spec.changed, ", ")
	}
	return w
}

func reachesMachines(field string) bool { return strings.HasPrefix(field, "spec.template") }
