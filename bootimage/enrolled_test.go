package bootimage_test

import (
	"testing"

	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
)

func manager(resource, selection string) string {
	return "{apiGroup: machine.openshift.io, resource: " + resource + ", selection: " + selection + "}"
}

func configuration(spec, status string) *operatorv1.MachineConfiguration {
	return typed[operatorv1.MachineConfiguration](fromYAML(
		"{spec: {managedBootImages: {machineManagers: %s}}, status: {managedBootImagesStatus: {machineManagers: %s}}}", spec, status))
}

func TestEnrolled(t *testing.T) {
	clusterAPISet, _ := clusterAPI("MachineSet", "AWSMachineTemplate", "{}")
	objects := []*unstructured.Unstructured{
		with(with(oldSet(), "metadata name", "aws"), "metadata labels team", "a"),
		with(machineSet("{kind: VSphereMachineProviderSpec}"), "metadata name", "vsphere"),
		with(machineSet(openStack("x")), "metadata name", "openstack"),
		controlPlane(aws("ami-old")), clusterAPISet,
	}
	all, none := "["+manager("machinesets", "{mode: All}")+"]", "["+manager("machinesets", "{mode: None}")+"]"
	for name, test := range map[string]struct {
		config     *operatorv1.MachineConfiguration
		azureStack bool
		want       []string
	}{
		"no configuration gives the default": {want: []string{"aws", "vsphere"}},
		"and so does no opinion":             {config: configuration("null", "null"), want: []string{"aws", "vsphere"}},
		"except on Azure Stack Hub":          {azureStack: true},
		"an empty list turns it all off":     {config: configuration("[]", "null")},
		"All":                                {config: configuration(all, "null"), want: []string{"aws", "vsphere", "openstack"}},
		"the status wins":                    {config: configuration(all, none)},
		"the control plane":                  {config: configuration("null", "["+manager("controlplanemachinesets", "{mode: All}")+"]"), want: []string{"cluster"}},
		"Partial": {want: []string{"aws"},
			config: configuration("["+manager("machinesets", "{mode: Partial, partial: {machineResourceSelector: {matchLabels: {team: a}}}}")+"]", "null")},
		"another API group": {config: configuration("[{apiGroup: cluster.x-k8s.io, resource: machinesets, selection: {mode: All}}]", "null")},
	} {
		t.Run(name, func(t *testing.T) {
			enrolled, err := bootimage.Enrolled(test.config, objects, bootimage.Options{AzureStack: test.azureStack})
			require.NoError(t, err)
			var names []string
			for _, obj := range enrolled {
				names = append(names, obj.GetName())
			}
			assert.Equal(t, test.want, names)
		})
	}
}

func TestEnrolledRefusesBadSelections(t *testing.T) {
	for managers, want := range map[string]string{
		manager("machinesets", "{mode: Some}"):                                                                   "[0].selection.mode: Unsupported",
		manager("controlplanemachinesets", "{mode: Partial, partial: {machineResourceSelector: {}}}"):            "[0].selection.mode: Unsupported",
		manager("machinesets", "{mode: Partial}"):                                                                "machineResourceSelector: Required",
		manager("machinesets", "{mode: Partial, partial: {machineResourceSelector: {matchLabels: {'a b': c}}}}"): "machineResourceSelector: Invalid",
		manager("machinesets", "{mode: None}") + "," + manager("machinesets", "{mode: All}"):                     "[1].resource: Duplicate",
	} {
		enrolled, err := bootimage.Enrolled(configuration("["+managers+"]", "null"), []*unstructured.Unstructured{oldSet()}, bootimage.Options{})
		assert.ErrorAs(t, err, new(machineset.FieldErrors))
		assert.ErrorContains(t, err, want)
		assert.Empty(t, enrolled)
	}
}
