package conversiontest_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/randfill"

	"github.com/poolwright/poolwright/conversion/conversiontest"
)

func copyService(in, out *corev1.Service) error {
	in.DeepCopyInto(out)
	return nil
}

// planted is a conversion with one fault.
func planted(fault func(in, out *corev1.Service)) func(in, out *corev1.Service) error {
	return func(in, out *corev1.Service) error {
		in.DeepCopyInto(out)
		fault(in, out)
		return nil
	}
}

var forgetsNodePorts = planted(func(_, out *corev1.Service) {
	for i := range out.Spec.Ports {
		out.Spec.Ports[i].NodePort = 0
	}
})

func failure(t *testing.T, toHub func(in, out *corev1.Service) error, opts conversiontest.Options) *conversiontest.Failure {
	t.Helper()
	var found *conversiontest.Failure
	require.ErrorAs(t, conversiontest.Check(toHub, copyService, opts), &found)
	return found
}

func ExampleCheck() {
	fmt.Println(conversiontest.Check(forgetsNodePorts, copyService, conversiontest.Options{}))
	// Output:
	// v1.Service -> v1.Service -> v1.Service changed spec.ports[0].nodePort
	//   want:   1
	//   got:    (absent)
	//   input:  {"spec":{"ports":[{"nodePort":1}]}}
	//   via:    {"metadata":{},"spec":{"ports":[{"nodePort":1,"port":0,"targetPort":0}]},"status":{"loadBalancer":{}}}
	//   replay: conversiontest.Options{Seed: 0, Runs: 1}
}

func TestLosslessConversionsOfRealTypesPass(t *testing.T) {
	few := conversiontest.Options{Runs: 10}
	conversiontest.RoundTrip(t, copyService, copyService, few)
	deployments := func(in, out *appsv1.Deployment) error { in.DeepCopyInto(out); return nil }
	conversiontest.RoundTrip(t, deployments, deployments, few)
	revisions := func(in, out *appsv1.ControllerRevision) error { in.DeepCopyInto(out); return nil }
	conversiontest.RoundTrip(t, revisions, revisions, few)
}

func TestPlantedLossesAreCaught(t *testing.T) {
	for path, fault := range map[string]func(in, out *corev1.Service){
		"spec.clusterIP": func(_, out *corev1.Service) { out.Spec.ClusterIP = "" },
		"spec.loadBalancerClass": func(_, out *corev1.Service) {
			if class := out.Spec.LoadBalancerClass; class != nil && *class == "" {
				out.Spec.LoadBalancerClass = nil
			}
		},
		"metadata.annotations": func(_, out *corev1.Service) { metav1.SetMetaDataAnnotation(&out.ObjectMeta, "stale", "state") },
	} {
		t.Run(path, func(t *testing.T) {
			found := failure(t, planted(fault), conversiontest.Options{})
			assert.Contains(t, found.Path, path)
			assert.NotEqual(t, found.Want, found.Got)
			assert.Less(t, len(found.Input), 60, "the input is small: %s", found.Input)
		})
	}
}

func TestTheSeedReplaysAFailure(t *testing.T) {
	rare := planted(func(_, out *corev1.Service) {
		if out.Spec.HealthCheckNodePort%20 == 7 {
			out.Spec.HealthCheckNodePort = 0
		}
	})
	found := failure(t, rare, conversiontest.Options{})
	require.NotZero(t, found.Seed)
	assert.Equal(t, found, failure(t, rare, conversiontest.Options{Seed: found.Seed, Runs: 1}))
}

func TestMisbehaviourIsCaught(t *testing.T) {
	refused := errors.New("refused")
	assert.ErrorIs(t, failure(t, func(_, _ *corev1.Service) error { return refused }, conversiontest.Options{}), refused)
	assert.ErrorContains(t, failure(t, planted(func(in, _ *corev1.Service) { _ = *in.Spec.LoadBalancerClass }), conversiontest.Options{}), "panicked")
	assert.ErrorContains(t, failure(t, planted(func(in, _ *corev1.Service) { in.Spec.ClusterIP = "x" }), conversiontest.Options{}), "changed its input at spec.clusterIP")
}

func TestIgnoreCoversOnlyItsPaths(t *testing.T) {
	conversiontest.RoundTrip(t, forgetsNodePorts, copyService, conversiontest.Options{Runs: 20, Ignore: []string{"spec.ports[*].nodePort"}})
	found := failure(t, forgetsNodePorts, conversiontest.Options{Ignore: []string{"spec.ports[*].port", "status"}})
	assert.Equal(t, "spec.ports[0].nodePort", found.Path)
}

func TestFuncsDecideValues(t *testing.T) {
	conversiontest.RoundTrip(t, forgetsNodePorts, copyService, conversiontest.Options{Runs: 20, Funcs: []any{
		func(port *corev1.ServicePort, c randfill.Continue) { c.FillNoCustom(port); port.NodePort = 0 },
	}})
}

type recorder struct {
	testing.TB
	message string
}

func (r *recorder) Fatal(args ...any) { r.message = fmt.Sprint(args...) }

func TestRoundTripFailsTheTest(t *testing.T) {
	r := &recorder{TB: t}
	conversiontest.RoundTrip(r, forgetsNodePorts, copyService, conversiontest.Options{})
	assert.Contains(t, r.message, "spec.ports[0].nodePort")
}

type unfillable struct {
	corev1.Service
	Value runtime.Object `json:"value"`
}

func TestACheckThatCannotRunSaysWhy(t *testing.T) {
	nothing := func(_, _ *unfillable) error { return nil }
	for want, err := range map[string]error{
		"functions are required": conversiontest.Check(nil, copyService, conversiontest.Options{}),
		"Options.Runs":           conversiontest.Check(copyService, copyService, conversiontest.Options{Runs: -1}),
		"Options.Ignore":         conversiontest.Check(copyService, copyService, conversiontest.Options{Ignore: []string{"a..b"}}),
		"random v1.Service":      conversiontest.Check(copyService, copyService, conversiontest.Options{Funcs: []any{3}}),
		"Options.Funcs":          conversiontest.Check(nothing, nothing, conversiontest.Options{}),
	} {
		assert.ErrorContains(t, err, want)
		assert.NotErrorAs(t, err, new(*conversiontest.Failure))
	}
}

func TestZeroValuesAndNil(t *testing.T) {
	type service = *corev1.Service
	assert.Error(t, conversiontest.Check[service, service](nil, nil, conversiontest.Options{}))
	assert.Error(t, conversiontest.Check(copyService, copyService, conversiontest.Options{Funcs: []any{nil}}))
	assert.Error(t, conversiontest.Check(copyService, copyService, conversiontest.Options{Ignore: []string{""}}))

	r := &recorder{TB: t}
	conversiontest.RoundTrip[service, service](r, nil, nil, conversiontest.Options{})
	assert.Contains(t, r.message, "functions are required")

	for _, failure := range []*conversiontest.Failure{nil, {}} {
		assert.NotEmpty(t, failure.Error())
		assert.NoError(t, failure.Unwrap())
	}
}
