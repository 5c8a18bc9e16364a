package aws_test

import (
	"bytes"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
)

// installed is a worker pool in zones a and b and an infra pool in c, without our marks.
func installed(t *testing.T) []machinev1beta1.MachineSet {
	t.Helper()
	sets := fieldtest.Live(
		build(t, worker, provider(aws.Pool{Zones: []string{zoneA, zoneB}})),
		build(t, machineset.Pool{Name: "infra"}, provider(aws.Pool{Zones: []string{zoneC}})),
	)
	for i := range sets {
		delete(sets[i].Labels, machineset.PoolLabel)
		sets[i].Annotations = nil
	}
	return sets
}

func TestLearnTakesThePoolOfTheFirstSet(t *testing.T) {
	learned, err := aws.Learn(installed(t))
	require.NoError(t, err)
	assert.Empty(t, learned.Dropped)
	assert.Equal(t, "worker", learned.Pool.Name)
	assert.Equal(t, []string{zoneA, zoneB}, learned.Provider.Pool.Zones)

	learned.Provider.Pool.Zones = []string{zoneC}
	assert.Len(t, build(t, learned.Pool, learned.Provider).Sets, 1, "another pool's subnet is known")

	learned.Provider.Pool.Zones = []string{"us-east-1d"}
	assert.Equal(t, []string{"pool.platform.aws.zones[0]"}, refused(t, learned.Provider), "no subnet is known there")
}

func TestLearnedImageIsForOneArchitecture(t *testing.T) {
	learned, err := aws.Learn(installed(t))
	require.NoError(t, err)
	learned.Pool.Architecture = machineset.ARM64
	_, err = machineset.Build(learned.Pool, learned.Provider, machineset.Options{})
	assert.Equal(t, []string{"pool.architecture"}, fieldtest.Fields(t, err))
}

func TestLearnedImageRefusesATypeOfAnotherArchitecture(t *testing.T) {
	learned, err := aws.Learn(installed(t))
	require.NoError(t, err)
	for _, graviton := range []string{"m7g.xlarge", "c6gn.2xlarge", "g5g.xlarge", "im4gn.xlarge", "a1.xlarge"} {
		learned.Provider.Pool.InstanceType = graviton
		assert.Equal(t, []string{"pool.platform.aws.type"}, refused(t, learned.Provider), graviton)
	}
	for _, other := range []string{"g5.2xlarge", "g4dn.xlarge", "m7i-flex.xlarge", "u-6tb1.56xlarge"} {
		learned.Provider.Pool.InstanceType = other
		assert.Len(t, build(t, learned.Pool, learned.Provider).Sets, 2, other)
	}
}

func TestLearnSeesArmInTheInstanceType(t *testing.T) {
	learned, err := aws.Learn(fieldtest.Live(build(t, machineset.Pool{Name: "arm", Architecture: machineset.ARM64}, provider(aws.Pool{}))))
	require.NoError(t, err)
	assert.Equal(t, machineset.ARM64, learned.Pool.Architecture)
	assert.Equal(t, machineset.ARM64, learned.Provider.Image.Architecture)
}

func TestLearnKeepsAPrivatePoolOutOfPublicSubnets(t *testing.T) {
	gateway := provider(aws.Pool{Zones: []string{zoneB}})
	gateway.Cluster.PublicOnly = true
	learned, err := aws.Learn(fieldtest.Live(build(t, worker, provider(aws.Pool{Zones: []string{zoneA}})), build(t, machineset.Pool{Name: "gateway"}, gateway)))
	require.NoError(t, err)
	learned.Provider.Pool.Zones = []string{zoneB}
	assert.Equal(t, []string{"pool.platform.aws.zones[0]"}, refused(t, learned.Provider))
}

func TestLearnReportsWhatItCannotCarry(t *testing.T) {
	sets := installed(t)
	raw := &sets[1].Spec.Template.Spec.ProviderSpec.Value.Raw
	*raw = bytes.Replace(*raw, []byte(`"apiVersion":"machine.openshift.io/v1beta1"`), []byte(`"apiVersion":"awsproviderconfig.openshift.io/v1beta1","keyName":"ops","future":1`), 1)
	sets[0].Spec.DeletePolicy = "Oldest"

	learned, err := aws.Learn(sets)
	require.NoError(t, err)
	assert.Equal(t, []string{"spec.deletePolicy", "spec.template.spec.providerSpec.value.future", "spec.template.spec.providerSpec.value.keyName"}, learned.Dropped)
}

func TestLearnRefuses(t *testing.T) {
	for want, spoil := range map[string]func(*machinev1beta1.MachineSet){
		"no provider spec": func(s *machinev1beta1.MachineSet) { s.Spec.Template.Spec.ProviderSpec.Value = nil },
		"value.kind": func(s *machinev1beta1.MachineSet) {
			s.Spec.Template.Spec.ProviderSpec.Value.Raw = []byte(`{"kind":"AzureMachineProviderSpec"}`)
		},
		"value.tags": func(s *machinev1beta1.MachineSet) {
			s.Spec.Template.Spec.ProviderSpec.Value.Raw = []byte(`{"tags":{}}`)
		},
		"one cluster's set": func(s *machinev1beta1.MachineSet) {
			s.Spec.Selector.MatchLabels["machine.openshift.io/cluster-api-cluster"] = "other"
		},
	} {
		sets := installed(t)
		spoil(&sets[1])
		_, err := aws.Learn(sets)
		require.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, sets[1].Name)
	}
	_, err := aws.Learn(nil)
	assert.ErrorContains(t, err, "at least one")
}
