package machineapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

func v1beta1Set(t *testing.T, more string) (set, template *unstructured.Unstructured) {
	set, template = aws.native(t, ``, `apiVersion: cluster.x-k8s.io/v1beta1, `+more)
	reference := fields(t, `apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate, name: by-hand, namespace: openshift-cluster-api`)
	require.NoError(t, unstructured.SetNestedField(set.Object, reference, "spec", "template", "spec", "infrastructureRef"))
	return set, template
}

func TestAV1beta1SetConvertsLikeItsV1beta2Twin(t *testing.T) {
	old, template := v1beta1Set(t, `spec: {deletePolicy: Oldest, minReadySeconds: 5, machineNamingStrategy: {template: x},
		template: {spec: {nodeDrainTimeout: 1m30s, nodeDeletionTimeout: 10s, nodeVolumeDetachTimeout: 500ms}}}, status: {failureReason: x}`)
	current, _ := aws.native(t, ``, `spec: {deletion: {order: Oldest}, machineNaming: {template: x},
		template: {spec: {minReadySeconds: 5, deletion: {nodeDrainTimeoutSeconds: 90, nodeDeletionTimeoutSeconds: 10, nodeVolumeDetachTimeoutSeconds: 1}}}}`)
	given := old.DeepCopy()
	got, losses, err := machineapi.ToMachineAPI(old, template, aws.cluster, lossy)
	require.NoError(t, err)
	want, _, err := machineapi.ToMachineAPI(current, template, aws.cluster, lossy)
	require.NoError(t, err)
	requireSameJSON(t, want, got)
	assert.Equal(t, "machineNamingStrategy !template.spec.nodeDrainTimeout !template.spec.nodeVolumeDetachTimeout", summary(losses, "spec."))
	assert.Equal(t, given, old)
}

func TestBadV1beta1FieldsAreNamedAsWritten(t *testing.T) {
	for more, want := range map[string]string{
		`spec: {deletePolicy: oldest}`:                    "spec.deletePolicy:",
		`spec: {template: {spec: {nodeDrainTimeout: 5}}}`: "spec.template.spec.nodeDrainTimeout:",
		`spec: {minReadySeconds: soon}`:                   "spec.minReadySeconds:",
		`spec: {deletePolicy: Oldest, deletion: 3}`:       "spec.deletePolicy:",
	} {
		set, template := v1beta1Set(t, more)
		_, _, err := machineapi.ToMachineAPI(set, template, aws.cluster, lossy)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheTemplateInOpenShiftsManualConverts(t *testing.T) {
	set, _ := v1beta1Set(t, `spec: {replicas: 1}`)
	_, template := aws.native(t, `uncompressedUserData: true, ignition: {storageType: UnencryptedUserData, version: "3.2"}`, ``)
	_, losses, err := machineapi.ToMachineAPI(set, template, aws.cluster, machineapi.Options{})
	require.NoError(t, err)
	assert.Equal(t, "ignition.version uncompressedUserData", summary(losses, "AWSMachineTemplate.spec.template.spec."))
}
