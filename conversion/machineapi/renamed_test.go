package machineapi_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

// copied renames a set wherever a person would see its name. With nameless, its
// saved state is as the first release wrote it.
func copied(t *testing.T, set any, nameless bool) *unstructured.Unstructured {
	data, err := json.Marshal(set)
	require.NoError(t, err)
	text := strings.ReplaceAll(string(data), `"demo-a"`, `"copy"`)
	if nameless {
		const name = `\"name\":\"demo-a\"`
		require.Contains(t, text, name)
		text = strings.NewReplacer(","+name, "", name+",", "", name, "").Replace(text)
	}
	return as[*unstructured.Unstructured](t, json.RawMessage(text))
}

func assertNoTraceOfTheOriginal(t *testing.T, spec any, losses []machineapi.Loss) {
	data, err := json.Marshal(spec)
	require.NoError(t, err)
	assert.NotContains(t, string(data), `"demo-a"`)
	assert.Contains(t, summary(losses, ""), savedKey)
}

func TestARenamedCopyNeverGetsTheOriginalsName(t *testing.T) {
	const own = `machine.openshift.io/cluster-api-machineset: demo-a`
	for _, nameless := range []bool{false, true} {
		source := aws.set(t, `deviceIndex: 1`, `spec: {selector: {matchLabels: {`+own+`}}, template: {metadata: {labels: {`+own+`}}, spec: {metadata: {labels: {`+own+`}}}}}`)
		converted := aws.forward(t, source, lossy)
		back, losses, err := machineapi.ToMachineAPI(copied(t, converted.MachineSet, nameless), converted.Template, aws.cluster, lossy)
		require.NoError(t, err)
		assertNoTraceOfTheOriginal(t, back.Spec, losses)
		assert.EqualValues(t, 1, providerSpecOf(t, back)["deviceIndex"], "all else returns")

		set, template := aws.native(t, ``, ``)
		machineAPI, _, err := machineapi.ToMachineAPI(set, template, aws.cluster, lossy)
		require.NoError(t, err)
		returned, losses, err := machineapi.ToClusterAPI(copied(t, machineAPI, false), aws.cluster, lossy)
		require.NoError(t, err)
		assertNoTraceOfTheOriginal(t, returned.MachineSet.Spec, losses)
		assert.Equal(t, "copy", returned.MachineSet.Spec.Selector.MatchLabels["machine.openshift.io/cluster-api-machineset"])
	}
}

func TestALabelThatAlwaysNamedAnotherSetReturns(t *testing.T) {
	const own = `machine.openshift.io/cluster-api-machineset: demo-a`
	source := aws.set(t, ``, `spec: {selector: {matchLabels: {`+own+`}}, template: {metadata: {labels: {`+own+`}},
		spec: {metadata: {labels: {machine.openshift.io/cluster-api-machineset: older}}}}}`)
	assert.Equal(t, source.Spec.Template.Spec.Labels, aws.back(t, aws.forward(t, source, lossy), lossy).Spec.Template.Spec.Labels)
}

func TestADiskKeepsItsOwnSavedFields(t *testing.T) {
	converted := azure.forward(t, azure.set(t, `dataDisks: [{nameSuffix: a, diskSizeGB: 20, lun: 0, deletionPolicy: Delete},
		{nameSuffix: b, diskSizeGB: 10, lun: 1, deletionPolicy: Detach}]`, ``), lossy)
	template := as[*unstructured.Unstructured](t, converted.Template)
	disks := fields(t, `dataDisks: [{nameSuffix: b, diskSizeGB: 20, lun: 0, cachingType: None}]`)["dataDisks"]
	require.NoError(t, unstructured.SetNestedField(template.Object, disks, "spec", "template", "spec", "dataDisks"))
	converted.Template = template
	disk := providerSpecOf(t, azure.back(t, converted, lossy))["dataDisks"].([]any)[0]
	assert.Equal(t, "Detach", at(t, disk)["deletionPolicy"])
}
