package servergroup_test

import (
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/servergroup"
)

func capo(t *testing.T, kind, fields string) runtime.Object {
	obj := &unstructured.Unstructured{}
	text := "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: " + kind + ", metadata: {name: m}, " + fields + "}"
	require.NoError(t, yaml.Unmarshal([]byte(text), &obj.Object))
	return obj
}

func machineSpec(raw string) machinev1beta1.MachineSpec {
	return machinev1beta1.MachineSpec{ProviderSpec: machinev1beta1.ProviderSpec{Value: &runtime.RawExtension{Raw: []byte(raw)}}}
}

func TestInUse(t *testing.T) {
	set := &machinev1beta1.MachineSet{}
	set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{Object: &machinev1alpha1.OpenstackProviderSpec{ServerGroupName: "worker"}}
	controlPlane := &machinev1.ControlPlaneMachineSet{}
	controlPlane.Spec.Template.OpenShiftMachineV1Beta1Machine = &machinev1.OpenShiftMachineV1Beta1MachineTemplate{Spec: machineSpec(`{"serverGroupName": "master"}`)}

	filters, err := servergroup.InUse([]runtime.Object{
		set, set, controlPlane,
		&machinev1beta1.Machine{Spec: machineSpec(`{"serverGroupId": "1", "serverGroupName": "both"}`)},
		&machinev1beta1.Machine{Spec: machineSpec(`{"kind": "AWSMachineProviderConfig"}`)},
		&machinev1beta1.Machine{},
		capo(t, "OpenStackMachineTemplate", "spec: {template: {spec: {serverGroup: {id: '2'}}}}"),
		capo(t, "OpenStackMachine", "spec: {serverGroupID: '3', serverGroup: null}"),
		capo(t, "OpenStackServer", "spec: {serverGroup: {filter: {name: gpu}}}, status: {resolved: {serverGroupID: '4'}}"),
		capo(t, "OpenStackCluster", "spec: {serverGroupID: '5'}"),
	})
	require.NoError(t, err)
	assert.Equal(t, []servergroup.Filter{
		{Name: "gpu"}, {Name: "master"}, {Name: "worker"}, {ID: "1", Name: "both"}, {ID: "2"}, {ID: "3"}, {ID: "4"},
	}, filters)

	filters, err = servergroup.InUse[runtime.Object](nil)
	require.NoError(t, err)
	assert.Empty(t, filters)
}

func TestInUseRefusesWhatItCannotRead(t *testing.T) {
	for want, obj := range map[string]runtime.Object{
		"nil":                      (*machinev1beta1.Machine)(nil),
		"lacks apiVersion or kind": &unstructured.Unstructured{},
		"pass its items":           &machinev1beta1.MachineSetList{},
		"reading a Machine":        &machinev1beta1.Machine{Spec: machineSpec(`{"serverGroupID": `)},
		`"m": spec.serverGroupID:`: capo(t, "OpenStackMachine", "spec: {serverGroupID: [7]}"),
		"spec.serverGroup:":        capo(t, "OpenStackMachine", "spec: {serverGroup: gpu}"),
	} {
		_, err := servergroup.InUse([]runtime.Object{obj})
		assert.ErrorContains(t, err, want)
	}
}

func FuzzInUse(f *testing.F) {
	for _, raw := range []string{`{"serverGroupName": "a"}`, `{"serverGroup": {"filter": []}}`, `null`, `"`, ``} {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		filters, _ := servergroup.InUse([]runtime.Object{&machinev1beta1.Machine{Spec: machineSpec(raw)}})
		assert.NotContains(t, filters, servergroup.Filter{})
	})
}
