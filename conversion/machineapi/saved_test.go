package machineapi_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

func TestEditsToTheTemplateWin(t *testing.T) {
	for _, c := range []struct {
		name                 string
		fixture              fixture
		original, edit, want string
	}{
		{"an unrelated edit keeps what was saved", aws, `typo: 1, deviceIndex: 1, spotMarketOptions: {maxPrice: 0.03}`,
			`instanceType: c7i.large`, `instanceType: c7i.large`},
		{"an edit inside a list item", aws, `blockDevices: [{ebs: {volumeSize: 9, volumeType: gp3, iops: 0, kmsKey: {arn: ""}}}]`,
			`rootVolume: {size: 20, type: gp3}`, `blockDevices: [{ebs: {volumeSize: 20, volumeType: gp3, iops: 0, kmsKey: {arn: ""}}}]`},
		{"an ID replaces the filter that it stands for", aws, `ami: {filters: [{name: f}]}`, `ami: {id: ami-2}`, `ami: {id: ami-2}`},
		{"a new identity", azure, `managedIdentity: short, securityGroup: g`,
			`userAssignedIdentities: [{providerID: "azure:///subscriptions/sub/other"}]`, `managedIdentity: /subscriptions/sub/other`},
		{"a flavor edit keeps the server group's name", openStack, `serverGroupID: $A, serverGroupName: g`, `flavor: small`, `flavor: small`},
		{"a new server group drops the old name", openStack, `serverGroupID: $A, serverGroupName: g`,
			`serverGroup: {id: $B}`, `serverGroupID: $B, serverGroupName: null`},
		{"a removed port stays removed", openStack, `ports: [{networkID: $A}]`,
			`ports: [{network: {filter: {name: nodes}}, ` + virtualIPs + `}]`, `ports: null`},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := c.fixture
			converted := f.forward(t, f.set(t, c.original, ""), lossy)
			converted.Template = &unstructured.Unstructured{Object: overlay(at(t, converted.Template), fields(t, `spec: {template: {spec: {`+c.edit+`}}}`))}
			want := fields(t, f.providerSpec, c.original, c.want)
			for key, value := range want {
				if value == nil {
					delete(want, key)
				}
			}
			requireSameJSON(t, want, providerSpecOf(t, f.back(t, converted, lossy)))
		})
	}
}

func TestEditsToTheSetWin(t *testing.T) {
	want := aws.set(t, "", markedSet)
	converted := aws.forward(t, want, lossy)
	machine, original := &converted.MachineSet.Spec.Template, &want.Spec.Template.Spec

	converted.MachineSet.Spec.Replicas, want.Spec.Replicas = new(int32(7)), new(int32(7))
	machine.Labels["disk"], original.Labels["disk"] = "premium", "premium"
	delete(machine.Labels, "node-role.kubernetes.io/gpu")
	delete(original.Labels, "node-role.kubernetes.io/gpu")
	machine.Annotations["team"], original.Annotations["team"] = "web", "web"
	machine.Spec.Taints, original.Taints = nil, nil
	requireSameJSON(t, want, aws.back(t, converted, lossy))
}

func TestWhatClusterAPIAddsToALiveSetIsNoEdit(t *testing.T) {
	original := aws.set(t, "", "")
	converted := aws.forward(t, original, machineapi.Options{})
	spec := &converted.MachineSet.Spec
	spec.Deletion.Order = clusterv1.RandomMachineSetDeletionOrder            // its webhook
	spec.Selector.MatchLabels[clusterv1.ClusterNameLabel] = spec.ClusterName // its controller
	requireSameJSON(t, original, aws.back(t, converted, machineapi.Options{OneWay: true}))
}

func TestEditsToAMachineAPITwinWin(t *testing.T) {
	set, template := aws.native(t, `capacityReservationPreference: Open`, "")
	twin, _, err := machineapi.ToMachineAPI(set, template, aws.cluster, lossy)
	require.NoError(t, err)
	value := twin.Spec.Template.Spec.ProviderSpec.Value
	value.Raw = []byte(strings.Replace(string(value.Raw), "m6i.xlarge", "c7i.large", 1))

	returned := aws.forward(t, twin, lossy)
	assert.Subset(t, machineSpecOf(t, returned.Template), fields(t, `instanceType: c7i.large, capacityReservationPreference: Open`))
	assert.Regexp(t, `^demo-a-v1[0-9a-f]{10}$`, returned.Template.GetName(), "the old template cannot be changed")
}

// The annotations are stored in users' clusters. A change to what "plain" holds
// makes the state that they already have look like an edit.
func TestSavedStateIsPinned(t *testing.T) {
	assert.JSONEq(t, savedFromMachineAPI, aws.forward(t, aws.set(t, "", ""), lossy).MachineSet.Annotations[savedKey])

	set, template := aws.native(t, "", "")
	twin, _, err := machineapi.ToMachineAPI(set, template, aws.cluster, lossy)
	require.NoError(t, err)
	assert.JSONEq(t, savedFromClusterAPI, twin.Annotations[savedKey])
}

var (
	//go:embed testdata/saved-from-machine-api.json
	savedFromMachineAPI string
	//go:embed testdata/saved-from-cluster-api.json
	savedFromClusterAPI string
)

func TestUnusableSavedState(t *testing.T) {
	const path = "metadata.annotations[" + savedKey + "]"
	back := func(annotation string, opts machineapi.Options) (runtime.Object, []machineapi.Loss, error) {
		converted := aws.forward(t, aws.set(t, "", ""), lossy)
		converted.MachineSet.Annotations[savedKey] = annotation
		return machineapi.ToMachineAPI(converted.MachineSet, converted.Template, aws.cluster, opts)
	}
	t.Run("damage is a loss", func(t *testing.T) {
		_, losses, err := back("{", machineapi.Options{})
		require.ErrorIs(t, err, machineapi.ErrLoss)
		assert.Equal(t, "!"+path, summary(losses, ""))
	})
	t.Run("a newer format is an error", func(t *testing.T) {
		_, _, err := back(`{"version":2}`, lossy)
		assert.Equal(t, path, errorPaths(t, err, ""))
	})
	t.Run("it cannot bring a uid or a wrong type", func(t *testing.T) {
		result, _, err := back(`{"version":1,"saved":{"machine.openshift.io/v1beta1":{"plain":{},
			"original":{"metadata":{"uid":"u","generateName":"kept"},"spec":{"minReadySeconds":"x"}}}}}`, lossy)
		require.NoError(t, err)
		assert.NotContains(t, at(t, result, "metadata"), "uid")
		assert.Equal(t, "kept", at(t, result, "metadata")["generateName"])
	})
	t.Run("too much to save is an error, unless one way", func(t *testing.T) {
		large := aws.set(t, "unknown: "+strings.Repeat("x", 256<<10), "")
		_, _, err := machineapi.ToClusterAPI(large, aws.cluster, lossy)
		assert.Equal(t, path, errorPaths(t, err, ""))
		aws.forward(t, large, machineapi.Options{AllowLoss: true, OneWay: true})
	})
}
