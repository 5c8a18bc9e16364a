package plan_test

import (
	"slices"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
)

// writeByHand creates a provider's objects with no marks and with edited machine specs, and wants to adopt them.
func (p *runningPool) writeByHand(provider machineset.Provider, edit func(spec map[string]any)) {
	built, err := clusterapi.Build(p.pool, provider, clusterapi.Options{Deployments: p.deployments})
	require.NoError(p, err)
	for _, typed := range built.Objects() {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
		require.NoError(p, err)
		obj := &object{Object: content}
		obj.SetAnnotations(nil)
		jsonpath.Label(machineset.PoolLabel).Set(content, nil)
		if isTemplate(obj) {
			edit(get(obj, "spec template spec").(map[string]any))
		} else if spec, ok := get(obj, providerSpec).(map[string]any); ok {
			edit(spec)
		}
		require.NoError(p, p.Put(obj))
	}
	p.MakeReady()
	p.options = plan.Options{Adopt: true, KeepImage: true}
}

func (p *runningPool) adoptsUnchanged(provider machineset.Provider) {
	before := p.specs()
	assert.True(p, p.settle(provider).Done())
	assert.Equal(p, before, p.specs())
}

func TestALearnedPoolLeavesHandWrittenSpecsAlone(t *testing.T) {
	for name, c := range map[string]struct {
		provider machineset.Provider
		edit     func(spec map[string]any)
	}{
		"a root volume that is listed last": {
			awsWith(t, `Pool: {dataVolumes: [{deviceName: /dev/sdb, size: 10}]}`),
			func(spec map[string]any) { slices.Reverse(spec["blockDevices"].([]any)) },
		},
		"edge zones with a type each": {
			awsWith(t, `Pool: {edge: true, zones: [us-east-1-bos-1a, us-east-1-nyc-1a]}, Cluster: {Zones: [
				{Name: us-east-1-bos-1a, Type: local-zone, Group: bos, Parent: us-east-1a, InstanceTypes: [m5.xlarge]},
				{Name: us-east-1-nyc-1a, Type: local-zone, Group: nyc, Parent: us-east-1a, InstanceTypes: [m6i.xlarge]}]}`),
			func(map[string]any) {},
		},
		"labels on the instance alone": {
			gcpWith(t, `Pool: {userLabels: [{key: team, value: web}]}`),
			func(spec map[string]any) { jsonpath.Parse("disks[0].labels").Set(spec, nil) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := &runningPool{T: t, pool: machineset.Pool{Name: "worker"}}
			p.writeByHand(c.provider, c.edit)
			sets := make([]machinev1beta1.MachineSet, len(p.Objects()))
			for i, obj := range p.Objects() {
				require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &sets[i]))
			}
			learned, err := platform.LearnPool(sets, "worker")
			require.NoError(t, err)
			p.pool = learned.Pool
			p.adoptsUnchanged(learned.Provider)
		})
	}
}

func TestAnAdoptedTemplateGoesOnLeavingThingsToItsProvider(t *testing.T) {
	for name, c := range map[string]struct {
		provider                machineset.Provider
		without, instead, value string
	}{
		"an AMI that is looked up":   {awsWith(t, ``), "ami.id", "imageLookupBaseOS", "ubuntu-24.04"},
		"an image family":            {gcpWith(t, ``), "image", "imageFamily", "projects/p/global/images/family/f"},
		"the provider's own image":   {provider: azureWith(t, ``), without: "image"},
		"the cluster's own identity": {provider: openStackWith(t, ``), without: "identityRef"},
	} {
		t.Run(name, func(t *testing.T) {
			p := &runningPool{T: t, pool: machineset.Pool{Name: "worker", Management: machineset.ClusterAPI}, deployments: &clusterapi.Rollout{}}
			p.writeByHand(c.provider, func(spec map[string]any) {
				jsonpath.Parse(c.without).Set(spec, nil)
				jsonpath.Parse(c.instead).Set(spec, c.value)
			})
			p.adoptsUnchanged(c.provider)
		})
	}
}

func TestAPoolsLabelReachesTheDisksOfItsOwnGCPSets(t *testing.T) {
	p := &runningPool{T: t, pool: machineset.Pool{Name: "worker"}}
	p.settle(gcpWith(t, `Pool: {userLabels: [{key: team, value: older}]}`))
	p.settle(gcpWith(t, `Pool: {userLabels: [{key: team, value: newer}]}`))
	require.NotContains(t, p.specs(), "older")
	p.settle(gcpWith(t, ``))
	assert.NotContains(t, p.specs(), "newer")
}

func TestAnAdoptedWindowsSetGetsNoLinuxImage(t *testing.T) {
	t.Run("by its label", func(t *testing.T) {
		p := &runningPool{T: t, pool: machineset.Pool{Name: "worker", OperatingSystem: machineset.Windows}}
		p.writeByHand(awsWith(t, `Pool: {amiID: ami-0000000000000beef}`), func(map[string]any) {})
		p.pool.OperatingSystem, p.options.KeepImage = "", false
		p.adoptsUnchanged(awsWith(t, ``))
		p.settle(awsWith(t, `Pool: {amiID: ami-0000000000000cafe}`))
		assert.Contains(t, p.specs(), "cafe", "an image that the pool names is written")
	})
	onSetsAndDeployments(t, true, func(p *runningPool) {
		p.writeByHand(azureWith(p.T, `Image: {Marketplace: {SKU: 2022-datacenter}}`), func(spec map[string]any) {
			jsonpath.Parse("osDisk.osType").Set(spec, "Windows")
		})
		p.options.KeepImage = false
		p.adoptsUnchanged(azureWith(p.T, ``))
	})
}

func TestAKeptVolumeSpeedGivesWayToWhatThePoolStates(t *testing.T) {
	for _, c := range []struct{ live, stated, goes string }{
		{`{type: io1, iops: 1234}`, `{type: gp3}`, ":1234"},
		{`{iops: 8000, throughput: 987}`, `{iops: 3000}`, ":987"},
	} {
		onSetsAndDeployments(t, true, func(p *runningPool) {
			p.writeByHand(awsWith(p.T, `Pool: {rootVolume: `+c.live+`}`), func(map[string]any) {})
			require.Contains(p, p.specs(), c.goes)
			p.settle(awsWith(p.T, `Pool: {rootVolume: `+c.stated+`}`))
			assert.NotContains(p, p.specs(), c.goes)
		})
	}
}
