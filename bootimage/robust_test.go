package bootimage_test

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/coreos/stream-metadata-go/stream"
	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/proptest"
)

func oldSpecs() []string {
	return []string{
		aws("ami-old"), azureID(gallery + "/versions/latest"), azureURN("redhat:rh-ocp-worker:rh-ocp-worker:4.8.2021122100"),
		gcp(gcpOld), openStack("demo-x1-rhcos"),
	}
}

// decideOrFail holds any input to the promise: an error with a skip, or a sound decision.
func decideOrFail(t require.TestingT, streams *bootimage.Streams, set, template runtime.Object) {
	options := cluster()
	options.GlanceImage = "fresh"
	if d, err := bootimage.UpdateWithTemplate(streams, set, template, options); err != nil {
		assert.Equal(t, bootimage.ReasonInvalidInput, d.Reason)
	} else if d = decide(t, streams, set, template, options); d.Outcome == bootimage.Updated {
		assert.NotEmpty(t, d.To)
	}
}

func resolveOrFail(t require.TestingT, streams *bootimage.Streams) {
	for _, platform := range []configv1.PlatformType{"AWS", "Azure", "GCP", "OpenStack"} {
		resolved, err := bootimage.Resolve(streams, query{Platform: platform, Region: "us-east-1"}, choices{})
		assert.Equal(t, err != nil, resolved.Image.IsZero())
	}
}

// damage replaces one value, at any depth, with one of another shape.
func damage(t *rapid.T, object map[string]any) {
	key := rapid.SampledFrom(slices.Sorted(maps.Keys(object))).Draw(t, "key")
	child, _ := object[key].(map[string]any)
	if list, _ := object[key].([]any); len(list) > 0 {
		child, _ = list[0].(map[string]any)
	}
	if len(child) > 0 && rapid.IntRange(0, 7).Draw(t, "stop") != 7 {
		damage(t, child)
		return
	}
	object[key] = rapid.SampledFrom([]any{nil, "", "text", int64(1), true, []any{nil}, map[string]any{}}).Draw(t, "value")
}

func TestDamagedObjectsNeverPanic(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		spec := rapid.SampledFrom(oldSpecs()).Draw(t, "spec")
		deployment, template := clusterAPI("MachineDeployment", "AzureMachineTemplate", "{image: {id: "+gallery+"}}")
		sets := []*unstructured.Unstructured{machineSet(spec), controlPlane(spec), deployment.DeepCopy()}
		for _, set := range sets {
			damage(t, set.Object)
			decideOrFail(t, release, set, template)
		}
		damage(t, template.Object)
		decideOrFail(t, release, deployment, template)
	})
}

func TestDamagedStreamsNeverPanic(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		stream := fromYAML("%s", rhel9JSON).Object
		damage(t, stream["architectures"].(map[string]any)["x86_64"].(map[string]any))
		streams, _ := bootimage.Parse([]byte(toJSON(stream)))
		resolveOrFail(t, streams)
		for _, spec := range oldSpecs() {
			decideOrFail(t, streams, machineSet(spec), nil)
		}
	})
}

func errorOf[T any](_ T, err error) error { return err }

func TestNilAndZeroValues(t *testing.T) {
	for _, err := range []error{
		errorOf(bootimage.Parse(nil)),
		errorOf(bootimage.FromConfigMap(nil)), errorOf(bootimage.FromConfigMap(&corev1.ConfigMap{})),
		errorOf(bootimage.FromStream(nil)), errorOf(bootimage.FromStream(&stream.Stream{})),
	} {
		assert.ErrorIs(t, err, bootimage.ErrInvalidStream)
	}
	_, err := bootimage.StubTooOld(nil)
	assert.ErrorIs(t, err, bootimage.ErrInvalidStub)
	for _, streams := range []*bootimage.Streams{nil, {}} {
		assert.Empty(t, streams.OSStreams())
		resolveOrFail(t, streams)
		_, err = bootimage.Resolve(streams, query{}, choices{})
		assert.ErrorIs(t, err, bootimage.ErrInvalidQuery)
		_, err = bootimage.Update(streams, oldSet(), bootimage.Options{})
		assert.ErrorContains(t, err, "no stream metadata")
	}
	deployment, _ := clusterAPI("MachineDeployment", "AWSMachineTemplate", "{}")
	for _, obj := range []runtime.Object{
		nil, (*machinev1beta1.MachineSet)(nil), (*unstructured.Unstructured)(nil), &unstructured.Unstructured{}, &runtime.Unknown{},
	} {
		assert.Error(t, errorOf(bootimage.Update(release, obj, bootimage.Options{})))
		assert.Error(t, errorOf(bootimage.UpdateWithTemplate(release, obj, obj, bootimage.Options{})))
		assert.Error(t, errorOf(bootimage.UpdateWithTemplate(release, deployment, obj, bootimage.Options{})))
		assert.Error(t, errorOf(bootimage.UpdateAll(release, []runtime.Object{obj}, bootimage.Options{})))
		assert.Error(t, errorOf(bootimage.Enrolled(nil, []runtime.Object{obj}, bootimage.Options{})))
	}
	assert.Empty(t, must(bootimage.Enrolled[runtime.Object](&operatorv1.MachineConfiguration{}, nil, bootimage.Options{})))
	assert.Equal(t, metav1.ConditionUnknown, bootimage.Decisions(nil).Condition().Status)
	assert.Equal(t, string(bootimage.ReasonInvalidInput), bootimage.Decisions{{}}.Condition().Reason)
	assert.NotEmpty(t, new(bootimage.NotInStreamError).Error())
	_, err = bootimage.Update(release, &corev1.Secret{}, bootimage.Options{})
	assert.ErrorContains(t, err, "give a MachineSet")
	assert.Empty(t, must(bootimage.UpdateAll[runtime.Object](nil, nil, bootimage.Options{})))
	assert.Contains(t, bootimage.Decisions(nil).String(), "OUTCOME")
	assert.NotEmpty(t, (*bootimage.NotInStreamError)(nil).Error())
}

func TestGoroutinesShareStreamsAndObjects(t *testing.T) {
	var sets []*unstructured.Unstructured
	for _, spec := range oldSpecs() {
		sets = append(sets, machineSet(spec))
	}
	options := cluster()
	want := must(bootimage.UpdateAll(release, sets, options))
	var group sync.WaitGroup
	for range 32 {
		group.Go(func() {
			resolveOrFail(t, release)
			assert.Equal(t, want, must(bootimage.UpdateAll(release, sets, options)))
		})
	}
	group.Wait()
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(rhel9JSON))
	f.Add([]byte(rhel10JSON))
	f.Add([]byte(configMapJSON(map[string]string{"streams": `{"rhel-9":` + testdata("old.json") + `}`})))
	f.Add([]byte("architectures: {x86_64: null}"))
	sets := []runtime.Object{oldSet(), machineSet(azureID(gallery)), machineSet(gcp(gcpOld)), machineSet(openStack("demo-x1-rhcos"))}
	f.Fuzz(func(t *testing.T, data []byte) {
		streams, err := bootimage.Parse(data)
		if err != nil {
			require.ErrorIs(t, err, bootimage.ErrInvalidStream)
			return
		}
		resolveOrFail(t, streams)
		for _, set := range sets {
			decideOrFail(t, streams, set, nil)
		}
	})
}

func FuzzUpdate(f *testing.F) {
	for _, spec := range oldSpecs() {
		f.Add([]byte(toJSON(fromYAML("%s", spec))))
	}
	f.Add([]byte(toJSON(fromYAML("%s", cloning("demo-x1-rhcos-east")))))
	f.Add([]byte(`{"kind":"NutanixMachineProviderConfig","image":{"type":"name","name":"demo-x1-rhcos"}}`))
	f.Fuzz(func(t *testing.T, providerSpec []byte) {
		set := typed[machinev1beta1.MachineSet](oldSet())
		set.Spec.Template.Spec.ProviderSpec.Value.Raw = providerSpec
		if json.Valid(providerSpec) && utiljson.Unmarshal(providerSpec, new(any)) == nil {
			decideOrFail(t, release, set, nil)
			return
		}
		_, err := bootimage.Update(release, set, cluster())
		require.Error(t, err)
	})
}

func FuzzStubTooOld(f *testing.F) {
	f.Add([]byte(`{"ignition":{"version":"2.2.0"}}`))
	f.Fuzz(func(t *testing.T, userData []byte) {
		if tooOld, err := bootimage.StubTooOld(userData); err != nil {
			require.ErrorIs(t, err, bootimage.ErrInvalidStub)
			require.False(t, tooOld)
		}
	})
}
