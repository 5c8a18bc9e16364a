package providerspec_test

import (
	"encoding/json"
	"fmt"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/providerspec"
)

var value = field.NewPath("value")

func TestOldManifestsAreOrdinaryInput(t *testing.T) {
	var spec machinev1beta1.AWSMachineProviderConfig
	unknown, errs := providerspec.Decode([]byte(`{
		"apiVersion": "awsproviderconfig.openshift.io/v1beta1", "metadata": {"creationTimestamp": null},
		"spotMarketOptions": {"maxPrice": 0.03}, "subnet": {"ID": "s-1", "label": "x"},
		"instanceType": "right", "InstanceType": "wrong"
	}`), providerspec.AWSKind, &spec, value)

	require.Empty(t, errs)
	assert.Equal(t, "[value.InstanceType value.subnet.label]", fmt.Sprint(unknown))
	assert.Equal(t, "0.03", *spec.SpotMarketOptions.MaxPrice)
	assert.Equal(t, "s-1", *spec.Subnet.ID)
	assert.Equal(t, "right", spec.InstanceType)
}

func TestEveryWrongTypeIsNamed(t *testing.T) {
	var spec machinev1beta1.AzureMachineProviderSpec
	_, errs := providerspec.Decode([]byte(`{
		"vmSize": "D4", "tags": [], "publicIP": "no", "spotVMOptions": {"maxPrice": "cheap"},
		"dataDisks": [{"lun": 1.5}, {"lun": 4294967299}], "zone": {}
	}`), providerspec.AzureKind, &spec, value)

	var paths []string
	for _, err := range errs {
		paths = append(paths, err.Field)
	}
	assert.Equal(t, []string{"value.dataDisks[0].lun", "value.dataDisks[1].lun", "value.publicIP", "value.spotVMOptions.maxPrice", "value.tags", "value.zone"}, paths)
	assert.Zero(t, spec)
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"spotVMOptions":{"maxPrice":"1.5"},"tags":[{"name":"a"}],"networks":[{"UUID":1}],"metadata":{"creationTimestamp":null}}`))
	f.Add([]byte(`{"spotVMOptions":{"maxPrice":0.5},"osDisk":{"diskSizeGB":128},"rootVolume":{"diskSize":25}}`))
	f.Add([]byte(`{"disks":[{"boot":true,"sizeGb":128,"labels":{"a":1}},null],"network":{"devices":[{"networkName":1}]},"memorySize":"16Gi","systemDiskSize":1e3}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		for kind, spec := range map[string]any{
			providerspec.AWSKind:       &machinev1beta1.AWSMachineProviderConfig{},
			providerspec.AzureKind:     &machinev1beta1.AzureMachineProviderSpec{},
			providerspec.OpenStackKind: &machinev1alpha1.OpenstackProviderSpec{},
			providerspec.GCPKind:       &machinev1beta1.GCPMachineProviderSpec{},
			providerspec.VSphereKind:   &machinev1beta1.VSphereMachineProviderSpec{},
			providerspec.NutanixKind:   &machinev1.NutanixMachineProviderConfig{},
		} {
			if _, errs := providerspec.Decode(raw, kind, spec, value); len(errs) > 0 {
				continue
			}
			again, err := json.Marshal(spec)
			require.NoError(t, err)
			unknown, errs := providerspec.Decode(again, kind, spec, value)
			require.Empty(t, errs)
			require.Empty(t, unknown)
		}
	})
}
