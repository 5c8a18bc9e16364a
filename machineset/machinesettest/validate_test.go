package machinesettest_test

import (
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

type fields = map[string]any

// set replaces the value at a dotted path, or with nil removes it.
func set(t *testing.T, obj *unstructured.Unstructured, path string, value any) *unstructured.Unstructured {
	t.Helper()
	if keys := strings.Split(path, "."); value == nil {
		unstructured.RemoveNestedField(obj.Object, keys...)
	} else {
		require.NoError(t, unstructured.SetNestedField(obj.Object, value, keys...))
	}
	return obj
}

func TestValidateFindsEachPlantedFault(t *testing.T) {
	const machine = "spec.template.spec."
	taint := func(key, effect string) fields { return fields{"key": key, "effect": effect} }
	for name, fault := range map[string]struct {
		in    int
		path  string
		value any
		want  string
	}{
		"no name":                 {autoscaler, "metadata.name", nil, "metadata.name: Required"},
		"a bad name":              {autoscaler, "metadata.name", "Worker", `metadata.name: Invalid value: "Worker"`},
		"no namespace":            {secondMachineAPISet, "metadata.namespace", nil, "metadata.namespace: Required"},
		"a long label":            {template, "metadata.labels.team", strings.Repeat("a", 64), "metadata.labels: Invalid"},
		"a number for a label":    {template, "metadata.labels.team", int64(1), "metadata.labels: Invalid value: a JSON number"},
		"negative replicas":       {machineAPISet, "spec.replicas", int64(-1), "spec.replicas: Invalid value: -1"},
		"replicas beyond int32":   {machineAPISet, "spec.replicas", int64(1 << 32), "spec.replicas: Invalid value: a JSON number 4294967296"},
		"text for replicas":       {clusterAPISet, "spec.replicas", "2", "spec.replicas: Invalid value: a JSON string"},
		"no selector":             {machineAPISet, "spec.selector", nil, "spec.selector: Invalid value: must not be empty"},
		"a bad selector":          {machineAPISet, "spec.selector.matchExpressions", []any{fields{"key": "a", "operator": "Near"}}, `"Near" is not a valid`},
		"a selector of nothing":   {clusterAPISet, "spec.selector.matchLabels.team", "web", "does not match spec.template.metadata.labels"},
		"a selector of too much":  {machineAPISet, "spec.selector.matchLabels", fields{"machine.openshift.io/cluster-api-cluster": machinesettest.InfraID}, `also matches the machines of MachineSet "test-x7k2p-worker-us-east-1b"`},
		"a bad machine label":     {clusterAPISet, "spec.template.metadata.labels.team", "a b", "spec.template.metadata.labels: Invalid"},
		"a bad node label":        {machineAPISet, machine + "metadata", fields{"labels": fields{"a b": ""}}, machine + "metadata.labels: Invalid"},
		"a bad taint key":         {machineAPISet, machine + "taints", []any{taint("a b", "NoSchedule")}, machine + "taints[0]: Invalid"},
		"a bad taint effect":      {clusterAPISet, machine + "taints", []any{taint("a", "Never")}, machine + "taints[0].effect: Unsupported"},
		"a taint twice":           {machineAPISet, machine + "taints", []any{taint("a", "NoSchedule"), taint("a", "NoExecute"), taint("a", "NoSchedule")}, machine + "taints[2]: Duplicate"},
		"no provider spec":        {machineAPISet, machine + "providerSpec", nil, machine + "providerSpec.value: Required"},
		"a mistyped cloud field":  {machineAPISet, machine + "providerSpec.value.subnet", "subnet-0a", machine + "providerSpec.value.subnet: Invalid"},
		"a mistyped Azure field":  {machineAPISet, machine + "providerSpec.value", fields{"kind": "AzureMachineProviderSpec", "osDisk": true}, "value.osDisk: Invalid"},
		"a mistyped Nova field":   {machineAPISet, machine + "providerSpec.value", fields{"kind": "OpenstackProviderSpec", "networks": true}, "value.networks: Invalid"},
		"a missing template":      {clusterAPISet, machine + "infrastructureRef.name", "gone", `infrastructureRef.name: Not found: "gone"`},
		"another kind's template": {clusterAPISet, machine + "infrastructureRef.kind", "AzureMachineTemplate", "infrastructureRef.name: Not found"},
		"an empty template":       {template, "spec.template.spec", nil, "spec.template.spec: Required"},
		"a lone bound":            {clusterAPISet, "metadata.annotations", fields{names.ClusterAPIMinSize: "1"}, "max-size]: Invalid"},
		"crossed bounds":          {clusterAPISet, "metadata.annotations", fields{names.ClusterAPIMinSize: "3", names.ClusterAPIMaxSize: "2"}, "at least 3"},
		"a negative minimum":      {autoscaler, "spec.minReplicas", int64(-1), "spec.minReplicas: Invalid"},
		"a low maximum":           {autoscaler, "spec.maxReplicas", int64(1), "spec.maxReplicas: Invalid value: 1"},
		"text for a maximum":      {autoscaler, "spec.maxReplicas", "3", "spec.maxReplicas: Invalid value: a JSON string"},
		"a missing target":        {autoscaler, "spec.scaleTargetRef.name", "gone", `spec.scaleTargetRef.name: Not found: "gone"`},
	} {
		t.Run(name, func(t *testing.T) {
			objects := built(t)
			spoiled := set(t, objects[fault.in], fault.path, fault.value)
			err := machinesettest.Validate(objects)
			require.ErrorContains(t, err, fault.want)
			assert.True(t, strings.HasPrefix(err.Error(), spoiled.GetKind()+` "`+spoiled.GetName()+`": `), "names the object: %v", err)
			assert.NotContains(t, err.Error(), "\n", "one fault gives one line")
			assert.ErrorAs(t, err, new(*field.Error))
		})
	}
}

func TestValidateAllowsWhatItDoesNotKnow(t *testing.T) {
	objects := built(t)
	set(t, objects[machineAPISet], "spec.template.spec.providerSpec.value.ofANewerAPI", true)
	set(t, objects[secondMachineAPISet], "spec.template.spec.providerSpec.value", fields{"kind": "FourthCloud", "subnet": "a"})
	assert.NoError(t, machinesettest.Validate(objects))
}

func TestValidateGivesEveryFaultAtOnce(t *testing.T) {
	objects := built(t)
	set(t, objects[machineAPISet], "spec.replicas", int64(-1))
	set(t, objects[autoscaler], "spec", fields{"scaleTargetRef": fields{"kind": "MachineSet", "name": objects[machineAPISet].GetName()}})
	err := machinesettest.Validate(append(objects, objects[template], nil))
	for _, want := range []string{"object 7: the object is nil", "spec.replicas", "spec.maxReplicas: Invalid value: 0", "metadata.name: Duplicate"} {
		assert.ErrorContains(t, err, want)
	}
}

func TestValidateWantsAPIVersionAndKind(t *testing.T) {
	good := build(t, machinesettest.Pool(), machinesettest.AWS()).MachineSets()[0]
	noKind, noVersion := good.DeepCopy(), good.DeepCopy()
	noKind.Kind, noVersion.APIVersion = "", ""
	for _, obj := range []runtime.Object{noKind, noVersion, &machinev1beta1.MachineSet{}, &unstructured.Unstructured{}} {
		assert.ErrorContains(t, machinesettest.Validate([]runtime.Object{obj}), "object 1: the object lacks apiVersion or kind")
	}
}

func TestValidateKnowsWhatAWebhookWouldRefuse(t *testing.T) {
	provider := machinesettest.AWS()
	provider.Image = machineset.Image{Name: "copied"}
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
	require.NoError(t, err)
	assert.ErrorContains(t, machinesettest.Validate(result.Objects()), "spec.template.spec.providerSpec.value.ami.id: Required")
}
