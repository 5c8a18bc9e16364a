package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/machineset"
)

const (
	capacity    = "capacity.cluster-autoscaler.kubernetes.io/"
	providerCPU = annotation + "machine.openshift.io/vCPU"
)

func TestWhatDescribedTheOldTypeGoesWhoeverWroteIt(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.start()
		for _, key := range []string{providerCPU, annotation + capacity + "cpu", annotation + capacity + "gpu-count"} {
			w.edit(w.set("a"), key, "4")
		}
		w.edit(w.set("a"), capacityLabels, "team=a,kubernetes.io/arch=amd64,node.kubernetes.io/instance-type=m6i.xlarge")
		assert.Empty(t, w.plan().Writes)

		w.pool.Architecture, w.instanceType = machineset.ARM64, "m6g.xlarge"
		w.apply()
		assert.Nil(t, get(w.set("a"), providerCPU))
		assert.NotContains(t, w.set("a").GetAnnotations(), capacity+"cpu")
		assert.NotContains(t, w.set("a").GetAnnotations(), capacity+"gpu-count")
		assert.Equal(t, "team=a,kubernetes.io/arch=arm64,node.kubernetes.io/instance-type=m6g.xlarge", get(w.set("a"), capacityLabels))
	})
}

func TestTheProvidersOwnAnnotationsAreLeftToIt(t *testing.T) {
	w := newWorld(t, onAzure, machineAPI)
	w.autoscale(0, 3)
	w.edit(w.start().set("a"), providerCPU, "16")
	assert.Empty(t, w.plan().Writes)
	w.instanceType = w.cloud.types[1]
	w.apply()
	assert.Equal(t, "8", get(w.set("a"), providerCPU))
}

func TestHintsDescribeTheValuesThatAnAdoptedSetKeeps(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.say("{rootVolume: {size: 300}}")
		w.instanceType = w.cloud.types[1]
		w.install()
		w.say("{}")
		w.instanceType, w.options.Adopt = "", true
		w.autoscale(0, 3)
		w.start().apply()
		assert.Equal(t, "300Gi", get(w.set("a"), annotation+capacity+"ephemeral-disk"))
		assert.Nil(t, get(w.set("a"), annotation+capacity+"cpu"), "the build knows only the default type's")
	})
}

func TestASetThatOnlyAnnotationsAutoscaleKeepsItsSize(t *testing.T) {
	const bound = annotation + "machine.openshift.io/cluster-api-autoscaler-node-group-"
	w := newWorld(t, onAWS, machineAPI)
	w.zones = "a"
	w.edit(w.start().set("a"), bound+"min-size", "1")
	w.edit(w.set("a"), bound+"max-size", "9")
	w.edit(w.set("a"), replicas, int64(7))
	assert.Equal(t, []string{"Refused ForeignAutoscaler"}, notes(w.apply()))
	assert.Equal(t, "a=7", w.sizes())

	w.autoscale(2, 8)
	assert.Empty(t, w.apply().Notes)
	assert.Equal(t, "a=7[2,8]", w.sizes())
}
