package machineset_test

import (
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/installconfig"
	"github.com/poolwright/poolwright/machineset/openstack"
)

func TestZeroValues(t *testing.T) {
	_, err := machineset.Split(0, 0)
	require.ErrorIs(t, err, machineset.ErrNoZones)
	_, err = machineset.ParseArchitecture("")
	require.Error(t, err)

	assert.Empty(t, machineset.Architecture("").RPM())
	assert.Equal(t, machineset.MachineAPI, machineset.DefaultManagement("", nil))
	assert.Equal(t, "name", machineset.Pool{}.Validate(nil)[0].Field)
	assert.True(t, machineset.Image{}.IsZero())
	assert.True(t, machineset.InstanceType{}.BootsGeneration2())
	assert.Equal(t, ": ", machineset.Warning{}.String())
	assert.Empty(t, machineset.ControlPlane{}.Objects())
	for _, errs := range []machineset.FieldErrors{nil, {nil}} {
		assert.Empty(t, errs.Error())
		assert.Empty(t, errs.Unwrap())
	}
	for _, result := range []machineset.Result{{}, {Sets: []machineset.Set{{}}}} {
		assert.Empty(t, result.Objects())
		assert.Empty(t, result.MachineSets())
		assert.False(t, result.Excludes(machineset.FailureDomain{}))
	}
	assert.Nil(t, (*machineset.Pool)(nil).DeepCopy())
	assert.False(t, aws.Zone{}.IsEdge())
	assert.Empty(t, openstack.ServerGroups())
	assert.Empty(t, openstack.ServerGroups(nil))
}

func TestZeroProviders(t *testing.T) {
	for _, provider := range []interface {
		machineset.ControlPlaneProvider
		ImageQuery(machineset.Pool) machineset.ImageQuery
	}{aws.Provider{}, azure.Provider{}, openstack.Provider{}} {
		assert.Equal(t, machineset.AMD64, provider.ImageQuery(machineset.Pool{}).Architecture)
		_, errs := provider.Place(machineset.Request{})
		assert.Equal(t, "cluster.infraID", errs[0].Field)
		_, errs = provider.PlaceControlPlane(machineset.Request{})
		assert.Equal(t, "cluster.infraID", errs[0].Field)

		_, err := machineset.Build(machineset.Pool{}, provider, machineset.Options{})
		require.ErrorAs(t, err, &machineset.FieldErrors{})
		_, err = machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
		require.ErrorAs(t, err, &machineset.FieldErrors{})

		for _, live := range [][]machinev1beta1.MachineSet{nil, {{}}} {
			_, _, _, err = learn(provider, live)
			require.Error(t, err)
		}
	}
}

func TestNilProviders(t *testing.T) {
	for _, provider := range []machineset.ControlPlaneProvider{nil, (*aws.Provider)(nil), (*azure.Provider)(nil), (*openstack.Provider)(nil)} {
		_, err := machineset.Build(machineset.Pool{}, provider, machineset.Options{})
		require.ErrorIs(t, err, machineset.ErrNoProvider)
		_, err = machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
		require.ErrorIs(t, err, machineset.ErrNoProvider)
	}
}

func TestZeroInstallConfigs(t *testing.T) {
	_, err := installconfig.Parse(nil, installconfig.Options{})
	require.ErrorContains(t, err, "empty")

	emptied, err := installconfig.Parse([]byte("platform: {aws: {}}"), installconfig.Options{})
	require.NoError(t, err)
	emptied.AWS = nil
	pools := append(emptied.Compute(), emptied.ControlPlane(), installconfig.Pool{})
	for _, config := range []*installconfig.Config{nil, {}, {AWS: &aws.Cluster{}}} {
		assert.Empty(t, config.Compute())
		pools = append(pools, config.ControlPlane())
	}
	for _, pool := range pools {
		assert.Zero(t, pool.ImageQuery())
		_, err = machineset.Build(pool.Spec, pool.Provider(machineset.Image{}), pool.Options)
		require.ErrorIs(t, err, machineset.ErrNoProvider)
	}
}
