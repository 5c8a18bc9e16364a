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
	*raw = bytes.Replace(*raw, []byte(`"apiVersion":"machine.openshift.io/v1beta1"`), []byte(`"apiVersion":"awsproviderconfig.openshift.io/v1beta1","networkInterfaceType":"EFA","future":1`), 1)
	sets[0].Spec.MinReadySeconds = 10

	learned, err := aws.Learn(sets)
	require.NoError(t, err)
	assert.Equal(t, []string{"spec.minReadySeconds", "spec.template.spec.providerSpec.value.future", "spec.template.spec.providerSpec.value.networkInterfaceType"}, learned.Dropped)
}

func TestLearnCarriesDisksKeysAndTheOrderOfDeletion(t *testing.T) {
	pool := aws.Pool{
		InstanceType: "m5.xlarge", Zones: []string{zoneA}, KeyName: "ops",
		RootVolume: aws.RootVolume{Type: "gp2", SizeGiB: 300, KMSKeyID: "root"},
		DataVolumes: []aws.DataVolume{
			{DeviceName: "/dev/sdb", Type: "gp3", SizeGiB: 400, IOPS: 4000, ThroughputMiB: 250, KMSKeyARN: "arn:data"},
			{DeviceName: "/dev/sdc", Type: "st1", SizeGiB: 500, Encrypted: new(false)},
		},
	}
	sets := fieldtest.Live(build(t, machineset.Pool{Name: "db", Deletion: machineset.Deletion{Order: machineset.DeleteOldest}}, provider(pool)))
	learned, err := aws.Learn(sets)
	require.NoError(t, err)
	assert.Empty(t, learned.Dropped)
	assert.Equal(t, pool, learned.Provider.Pool)

	raw := &sets[0].Spec.Template.Spec.ProviderSpec.Value.Raw
	*raw = bytes.Replace(*raw, []byte(`[{"ebs"`), []byte(`[{"deviceName":"/dev/xvda","ebs"`), 1)
	learned, err = aws.Learn(sets)
	require.NoError(t, err)
	assert.Equal(t, pool, learned.Provider.Pool, "the root device may have its name")
}

func TestLearnDoesNotReportWhatControllersWrite(t *testing.T) {
	const labels, most = "capacity.cluster-autoscaler.kubernetes.io/labels", "machine.openshift.io/cluster-api-autoscaler-node-group-max-size"
	sets := installed(t)
	sets[0].Annotations = map[string]string{
		"machine.openshift.io/vCPU": "4", "capacity.cluster-autoscaler.kubernetes.io/memory": "17179869184", labels: "kubernetes.io/arch=amd64",
		most: "4", "autoscaling.openshift.io/machineautoscaler": "openshift-machine-api/workers",
	}
	learned, err := aws.Learn(sets)
	require.NoError(t, err)
	assert.Empty(t, learned.Dropped)

	sets[0].Annotations = map[string]string{most: "4", labels: "kubernetes.io/arch=amd64,team=ml"}
	learned, err = aws.Learn(sets)
	require.NoError(t, err)
	assert.Len(t, learned.Dropped, 2, "a person wrote these")
}

func TestLearnRefusesToGuessAnArchitecture(t *testing.T) {
	sets := installed(t)
	sets[1].Annotations = map[string]string{"capacity.cluster-autoscaler.kubernetes.io/labels": "kubernetes.io/arch=arm64"}
	_, err := aws.Learn(sets)
	require.ErrorContains(t, err, "m6i.xlarge is for amd64")
	assert.ErrorContains(t, err, sets[1].Name)
}

func TestLearnKeepsWindows(t *testing.T) {
	pool := machineset.Pool{Name: "win", OperatingSystem: machineset.Windows, UserDataSecret: "own-windows"}
	learned, err := aws.Learn(fieldtest.Live(build(t, pool, provider(aws.Pool{AMIID: "ami-windows"}))))
	require.NoError(t, err)
	assert.Empty(t, learned.Dropped)
	assert.Equal(t, machineset.Windows, learned.Pool.OperatingSystem)
	assert.Equal(t, "ami-windows", learned.Provider.Pool.AMIID)
	assert.Empty(t, learned.Provider.Cluster.Compute.UserDataSecret, "Linux pools cannot boot from it")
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
