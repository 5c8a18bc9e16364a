package machinesettest_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

func TestProviderSpecsComparesJSON(t *testing.T) {
	raw := func(text string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(text)} }
	typed := &runtime.RawExtension{Object: &machinev1beta1.AWSMachineProviderConfig{InstanceType: "m5.large"}}
	encoded, err := typed.MarshalJSON()
	assert.NoError(t, err)
	for name, pair := range map[string]struct {
		a, b  *runtime.RawExtension
		equal bool
	}{
		"key order and spacing":  {raw(`{"a":1,"b":2}`), raw(`{ "b": 2, "a": 1 }`), true},
		"bytes and a Go value":   {raw(string(encoded)), typed, true},
		"two nils":               {nil, nil, true},
		"two zero values":        {raw(""), &runtime.RawExtension{}, true},
		"the same broken JSON":   {raw(`{"a"`), raw(`{"a"`), true},
		"a value":                {raw(`{"a":1}`), raw(`{"a":2}`), false},
		"neighbouring big ints":  {raw(`{"a":9007199254740993}`), raw(`{"a":9007199254740992}`), false},
		"the order of a list":    {raw(`{"a":[1,2]}`), raw(`{"a":[2,1]}`), false},
		"empty and absent":       {raw(`{"spotMarketOptions":{}}`), raw(`{}`), false},
		"a spec and none":        {raw(`{}`), &runtime.RawExtension{}, false},
		"a spec and nil":         {typed, nil, false},
		"different broken JSON":  {raw(`{"a"`), raw(`{"b"`), false},
		"bytes and another type": {raw(`{"instanceType":"m6i.large"}`), typed, false},
	} {
		assert.Equal(t, pair.equal, cmp.Equal(pair.a, pair.b, machinesettest.ProviderSpecs()), name)
	}
}

func TestProviderSpecsShowsFieldsInsteadOfBytes(t *testing.T) {
	larger := machinesettest.AWS()
	larger.Pool.InstanceType = "m6i.2xlarge"
	a, b := build(t, machinesettest.Pool(), machinesettest.AWS()).Sets[0].Object, build(t, machinesettest.Pool(), larger).Sets[0].Object

	const line = `(?m)^\+.*"instanceType":.*string\("m6i.2xlarge"\),$`
	assert.Regexp(t, line, cmp.Diff(a, b, machinesettest.ProviderSpecs()))
	assert.NotRegexp(t, line, cmp.Diff(a, b))
}

// go-cmp panics at an unexported field, so a whole result must have none.
func TestProviderSpecsIsEnoughForWholeResults(t *testing.T) {
	for cloud, provider := range providers {
		for _, management := range []machineset.Management{machineset.MachineAPI, machineset.ClusterAPI} {
			pool := machineset.Pool{Name: "worker", Management: management, Autoscaling: &machineset.Autoscaling{Max: 3}}
			assert.Empty(t, cmp.Diff(build(t, pool, provider), build(t, pool, provider), machinesettest.ProviderSpecs()), cloud)
		}
	}
}
