package plan_test

import (
	"slices"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestWhatWeWroteGoesAndOtherPeoplesStays(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		nodeLabels := machineLabels
		if w.api == machineAPI {
			nodeLabels = "spec template spec metadata labels "
		}
		w.pool.NodeLabels = map[string]string{"node-role.kubernetes.io/p": ""}
		w.pool.MachineLabels = map[string]string{"p": "1"}
		w.pool.Taints = []corev1.Taint{{Key: "k", Effect: "NoSchedule"}, {Key: "k", Effect: "NoExecute"}, {Key: "k", Effect: "NoSchedule"}}
		w.start()
		require.Len(t, get(w.set("a"), taints), 2)

		theirTaint := map[string]any{"key": "k", "effect": "PreferNoSchedule"}
		theirs := map[string]any{label + "q": "1", annotation + "q": "1", machineLabels + "q": "1", nodeLabels + "r": "1", "metadata finalizers": []any{"example.com/q"}}
		for path, value := range theirs {
			w.edit(w.set("a"), path, value)
		}
		w.edit(w.set("a"), taints, append(get(w.set("a"), taints).([]any), theirTaint))
		assert.Empty(t, w.plan().Writes)

		w.pool.NodeLabels, w.pool.MachineLabels, w.pool.Taints = nil, nil, nil
		w.apply()
		for path, value := range theirs {
			assert.Equal(t, value, get(w.set("a"), path), path)
		}
		assert.Equal(t, []any{theirTaint}, get(w.set("a"), taints))
		assert.Nil(t, get(w.set("a"), machineLabels+"p"))
		assert.Nil(t, get(w.set("a"), nodeLabels+"node-role.kubernetes.io/p"))
		assert.Nil(t, get(w.set("b"), taints))
		assert.NotEmpty(t, w.spec("b"), "the last node label and taint take nothing else with them")
	})
}

func TestSomeoneElsesChangeToOurFieldIsUndone(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.pool.Taints = []corev1.Taint{{Key: "k", Effect: "NoSchedule"}}
	before := w.start().set("a")
	w.edit(w.set("a"), taints, []any{map[string]any{"key": "k", "value": "v", "effect": "NoSchedule"}})
	w.edit(w.set("a"), providerSpec+" instanceType", "m5.xlarge")
	changes := w.apply()
	require.Len(t, changes.Writes, 1)
	assert.Equal(t, []string{"spec.template.spec.providerSpec.value.instanceType", "spec.template.spec.taints"}, changes.Writes[0].Fields)
	assert.Equal(t, get(before, taints), get(w.set("a"), taints))
}

func TestUnknownFieldsAreReportedAndSurviveAnEdit(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.editSpec(w.start().set("a"), func(spec map[string]any) { spec["futureField"] = "on" })
		changes := w.plan()
		assert.Empty(t, changes.Writes)
		require.Equal(t, []string{"Kept ForeignFields"}, notes(changes))
		assert.Equal(t, []string{"futureField"}, changes.Notes[0].Fields)

		w.instanceType = w.cloud.types[1]
		w.apply()
		assert.Equal(t, "on", w.spec("a")["futureField"])
		assert.Equal(t, w.instanceType, instanceTypeOf(w.spec("a")))
	})
}

func instanceTypeOf(spec map[string]any) string {
	for _, key := range []string{"instanceType", "vmSize", "flavor", "machineType"} {
		if name, ok := spec[key].(string); ok {
			return name
		}
	}
	return ""
}

func TestAFieldThatThePoolDropsLeavesTheMachineSpec(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.aws.Pool.SpotMarketOptions = &machinev1beta1.SpotMarketOptions{}
		w.tags = map[string]string{"team": "payments"}
		w.start()
		require.Contains(t, w.spec("a"), "spotMarketOptions", "even when empty, it means spot")

		w.aws.Pool.SpotMarketOptions, w.tags = nil, nil
		assert.Empty(t, w.apply().Notes)
		assert.NotContains(t, w.spec("a"), "spotMarketOptions")
		assert.NotContains(t, asJSON(t, w.spec("a")), "payments")
	})
}

func asJSON(t tester, content map[string]any) string {
	text, err := (&object{Object: content}).MarshalJSON()
	require.NoError(t, err)
	return string(text)
}

func TestSpellingsAreNoDifference(t *testing.T) {
	for name, c := range map[string]struct {
		cloud cloud
		api   api
		edit  func(spec map[string]any)
	}{
		"the order of security groups": {onAWS, machineAPI, func(spec map[string]any) { slices.Reverse(spec["securityGroups"].([]any)) }},
		"the same in a template":       {onAWS, deployments, func(spec map[string]any) { slices.Reverse(spec["additionalSecurityGroups"].([]any)) }},
		"empty and absent": {onAWS, machineAPI, func(spec map[string]any) {
			spec["loadBalancers"], spec["keyName"], spec["deviceIndex"] = []any{}, "", nil
		}},
		"an old AWS apiVersion":       {onAWS, machineAPI, func(spec map[string]any) { spec["apiVersion"] = "awsproviderconfig.openshift.io/v1beta1" }},
		"an old OpenStack apiVersion": {onOpenStack, machineAPI, func(spec map[string]any) { spec["apiVersion"] = "openstackproviderconfig.openshift.io/v1alpha1" }},
		"an AWS server default":       {onAWS, deployments, func(spec map[string]any) { delete(spec, "hostAffinity") }},
		"an OpenStack server default": {onOpenStack, deployments, func(spec map[string]any) { delete(spec["identityRef"].(map[string]any), "type") }},
		"Azure's webhook": {onAzure, deployments, func(spec map[string]any) {
			spec["sshPublicKey"], spec["osDisk"].(map[string]any)["cachingType"] = "c3NoLXJzYQ==", "None"
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.cloud, c.api).start()
			before := w.spec("a")
			w.editSpec(w.set("a"), c.edit)
			require.NotEqual(t, before, w.spec("a"))
			assert.Equal(t, "Nothing to write.", w.plan().String())
		})
	}
}

func TestEachUpdateSaysWhichMachinesItReaches(t *testing.T) {
	const fresh, running, replaced = plan.NewMachines, plan.RunningMachines, plan.ReplacesMachines
	for name, c := range map[string]struct {
		edit    func(*world)
		effects []plan.Effect // by API
	}{
		"instance type": {func(w *world) { w.instanceType = w.cloud.types[1] }, []plan.Effect{fresh, fresh, replaced}},
		"tag":           {func(w *world) { w.tags = map[string]string{"team": "a"} }, []plan.Effect{fresh, fresh, replaced}},
		"label":         {func(w *world) { w.pool.MachineLabels = map[string]string{"team": "a"} }, []plan.Effect{fresh, running, running}},
		"taint":         {func(w *world) { w.pool.Taints = []corev1.Taint{{Key: "k", Effect: "NoSchedule"}} }, []plan.Effect{fresh, running, running}},
		"scale up":      {func(w *world) { w.scale(6) }, []plan.Effect{fresh, fresh, fresh}},
		"bounds":        {func(w *world) { w.autoscale(3, 6) }, []plan.Effect{plan.NoMachines, plan.NoMachines, plan.NoMachines}},
	} {
		t.Run(name, func(t *testing.T) {
			onEachAPI(t, func(t *testing.T, w *world) {
				c.edit(w.start())
				changes, effect := w.apply(), c.effects[slices.Index(apis, w.api)]
				require.Equal(t, []string{"Update set a", "Update set b", "Update set c"}, w.setSteps(changes))
				assert.Equal(t, effect, setWrites(changes)[0].Effect)
				assert.Equal(t, effect == replaced, changes.Replaced == 3)
			})
		})
	}
}

func TestADefaultThatMovesKeepsItsLiveValue(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.instanceType = ""
		w.autoscale(0, 3)
		w.start()
		w.aws.Cluster.Zones[0].InstanceTypes = []string{"g5.2xlarge", "m5.xlarge", "m6g.xlarge"}
		w.aws.Cluster.InstanceTypes[2].MemoryMiB *= 2
		require.Equal(t, "m5.xlarge", w.build().Sets[0].InstanceType.Name)
		changes := w.plan()
		assert.Empty(t, changes.Writes, "and the capacity still describes the live type")
		require.Equal(t, []string{"Kept DefaultMoved"}, notes(changes))
		assert.Equal(t, []string{"instanceType"}, changes.Notes[0].Fields)

		w.tags = map[string]string{"team": "a"}
		w.apply()
		assert.Equal(t, "m6i.xlarge", instanceTypeOf(w.spec("a")))

		w.pool.Architecture, w.aws.Image.ID, w.options.KeepImage = machineset.ARM64, "ami-0aaaaaaaaaaaaaaaa", true
		w.apply()
		assert.Equal(t, "m6g.xlarge", instanceTypeOf(w.spec("a")), "another architecture needs another type")
		assert.Equal(t, map[string]any{"id": w.aws.Image.ID}, w.spec("a")["ami"], "and image")
	})
}

func TestFactsAboutASizeComeAndGoWithoutAWrite(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.autoscale(0, 3)
		w.start()
		w.aws.Cluster.InstanceTypes, w.azure.Cluster.InstanceTypes, w.openStack.Cluster.InstanceTypes, w.gcp.Cluster.InstanceTypes = nil, nil, nil, nil
		assert.Empty(t, w.steps(w.apply()))

		w.deletePool()
		w.scale(3)
		w.start()
		known := newWorld(t, w.cloud, w.api)
		known.cluster = w.cluster
		assert.Empty(t, w.steps(known.apply()))
	})
}

func TestAzureNetworkingFollowsASizeThatThePoolChose(t *testing.T) {
	each(t, []cloud{onAzure}, apis, func(t *testing.T, w *world) {
		require.Contains(t, asJSON(t, w.start().spec("a")), `"acceleratedNetworking":true`)
		w.instanceType, w.azure.Cluster.InstanceTypes[1].AcceleratedNetworking = w.cloud.types[1], false
		w.apply()
		assert.NotContains(t, asJSON(t, w.spec("a")), `"acceleratedNetworking":true`)
	})
}

func TestAzureSubnetsAreNotDealtAgain(t *testing.T) {
	each(t, []cloud{onAzure}, apis, func(t *testing.T, w *world) {
		w.zones, w.facts, w.azure.Cluster.Compute.Subnets = "", "abc", []string{"left", "right"}
		w.start()
		w.facts = "bc"
		assert.Empty(t, w.plan().Writes)
	})
}

func (w *world) newImage() {
	w.aws.Image.ID, w.azure.Image.Marketplace.Version, w.openStack.Image.Name = "ami-0fedcba9876543210", "2.0.0", "rhcos-next"
	w.gcp.Image.ID = "projects/example-images/global/images/rhcos-next"
}

func TestKeepImageLeavesTheImageToItsUpdater(t *testing.T) {
	const newImage = `ami-0fedcba9876543210|2\.0\.0|rhcos-next`
	everywhere(t, func(t *testing.T, w *world) {
		w.start().newImage()
		assert.Len(t, w.setSteps(w.plan()), 3)
		w.options.KeepImage = true
		assert.Equal(t, "Nothing to write.", w.plan().String())

		w.zones, w.instanceType = "abcd", w.cloud.types[1]
		w.apply()
		assert.NotRegexp(t, newImage, asJSON(t, w.spec("a")))
		assert.Regexp(t, newImage, asJSON(t, w.spec("d")))
	})
}

func TestKeepImageFindsItInARootVolume(t *testing.T) {
	w := newWorld(t, onOpenStack, machineAPI)
	w.openStack.Pool.RootVolume = &openstack.RootVolume{SizeGiB: 100, Types: []string{"fast"}, Zones: []string{"nova"}}
	w.start().newImage()
	assert.Len(t, w.plan().Writes, 3)
	w.options.KeepImage = true
	assert.Empty(t, w.plan().Writes)
}
