package machineapi_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

func TestZeroValuesAndNilAreErrors(t *testing.T) {
	clusters := []machineapi.Cluster{{}, {Infrastructure: &configv1.Infrastructure{}}}
	for _, f := range fixtures {
		clusters = append(clusters, f.cluster, clusterOn(configv1.PlatformStatus{Type: configv1.PlatformType(f.name)}))
	}
	objects := []runtime.Object{
		nil, (*unstructured.Unstructured)(nil), &unstructured.Unstructured{}, &unstructured.UnstructuredList{}, &runtime.Unknown{}, &corev1.Secret{},
		(*machinev1beta1.MachineSet)(nil), &machinev1beta1.MachineSet{}, (*clusterv1.MachineSet)(nil), &clusterv1.MachineSet{},
		(*capa.AWSMachineTemplate)(nil), &capa.AWSMachineTemplate{}, &capz.AzureMachineTemplate{}, &capo.OpenStackMachineTemplate{},
	}
	providerSpecs := []*runtime.RawExtension{
		nil, {}, {Raw: []byte("null")}, {Raw: []byte("{}")}, {Object: (*machinev1beta1.AWSMachineProviderConfig)(nil)},
	}
	machineSpecs := []machineapi.MachineSpec{
		{}, {AWS: &capa.AWSMachineSpec{}}, {Azure: &capz.AzureMachineSpec{}}, {OpenStack: &capo.OpenStackMachineSpec{}},
	}

	for _, cluster := range clusters {
		for _, set := range objects {
			converted, _, err := machineapi.ToClusterAPI(set, cluster, machineapi.Options{})
			assert.Error(t, err)
			assert.Zero(t, converted)
			for _, template := range objects {
				converted, _, err := machineapi.ToMachineAPI(set, template, cluster, machineapi.Options{})
				assert.Error(t, err)
				assert.Nil(t, converted)
			}
		}
		for _, value := range providerSpecs {
			converted, _, err := machineapi.ToMachineSpec(machinev1beta1.ProviderSpec{Value: value}, cluster, machineapi.Options{})
			assert.Error(t, err)
			assert.Zero(t, converted)
		}
		for _, spec := range machineSpecs {
			converted, _, err := machineapi.ToProviderSpec(spec, cluster, machineapi.Options{})
			assert.Error(t, err)
			assert.Zero(t, converted)
		}
	}
	assert.Equal(t, ": : ", machineapi.Loss{}.String())
}
