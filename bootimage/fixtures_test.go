package bootimage_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
)

const (
	redHat        = "531415883065"
	osStreamLabel = "machineconfiguration.openshift.io/osstream"
	archKey       = "capacity.cluster-autoscaler.kubernetes.io/labels"
	gallery       = "/resourceGroups/rg/providers/Microsoft.Compute/galleries/gallery_demo_x1/images/demo-x1"
	gcpOld        = "projects/rhcos-cloud/global/images/rhcos-410-84-202111111322-0-gcp-x86-64"
	gcpNew        = "projects/rhcos-cloud/global/images/rhcos-9-8-20260403-0-gcp-x86-64"
	unpaidGen1    = "azureopenshift:aro4:aro_420:9.6.20251015"
	unpaidGen2    = "azureopenshift:aro4:420-v2:9.6.20251015"
)

var (
	rhel9JSON, rhel10JSON = testdata("rhel-9.json"), testdata("rhel-10.json")

	configMap = &corev1.ConfigMap{Data: map[string]string{
		"stream": rhel9JSON, "streams": `{"rhel-9":` + rhel9JSON + `,"rhel-10":` + rhel10JSON + `}`,
	}}
	release    = must(bootimage.FromConfigMap(configMap))
	oldRelease = parse(testdata("old.json"))
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testdata(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

func parse(text string) *bootimage.Streams { return must(bootimage.Parse([]byte(text))) }

// cluster is an amd64 cluster that was installed from oldRelease.
func cluster() bootimage.Options {
	return bootimage.Options{Architecture: machineset.AMD64, Known: []*bootimage.Streams{oldRelease}}
}

func fromYAML(format string, args ...any) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	if err := utilyaml.Unmarshal(fmt.Appendf(nil, format, args...), &obj.Object); err != nil {
		panic(err)
	}
	return obj
}

// with sets a field at a path whose steps are separated by spaces.
func with(obj *unstructured.Unstructured, path, valueYAML string) *unstructured.Unstructured {
	value := fromYAML("value: %s", valueYAML).Object["value"]
	if err := unstructured.SetNestedField(obj.Object, value, strings.Fields(path)...); err != nil {
		panic(err)
	}
	return obj
}

func machineSet(providerSpec string) *unstructured.Unstructured {
	return fromYAML(`
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata: {name: worker, namespace: openshift-machine-api, labels: {machine.openshift.io/cluster-api-cluster: demo-x1}}
spec: {template: {spec: {providerSpec: {value: %s}}}}`, providerSpec)
}

func controlPlane(providerSpec string) *unstructured.Unstructured {
	return fromYAML(`
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata: {name: cluster, namespace: openshift-machine-api, labels: {machine.openshift.io/cluster-api-cluster: demo-x1}}
spec:
  state: Active
  template: {machines_v1beta1_machine_openshift_io: {spec: {providerSpec: {value: %s}}}}`, providerSpec)
}

func aws(ami string) string { return awsIn(ami, "us-east-1") }

func awsIn(ami, region string) string {
	return fmt.Sprintf("{kind: AWSMachineProviderConfig, ami: {id: %q}, placement: {region: %q}}", ami, region)
}

func azure(image string) string {
	return "{kind: AzureMachineProviderSpec, resourceGroup: rg, image: " + image + "}"
}

func azureID(id string) string { return azure(fmt.Sprintf("{resourceID: %q}", id)) }

func azureURN(urn string) string {
	parts := strings.Split(urn, ":")
	return azure(fmt.Sprintf("{publisher: %q, offer: %q, sku: %q, version: %q}", parts[0], parts[1], parts[2], parts[3]))
}

func gcp(image string) string {
	return fmt.Sprintf("{kind: GCPMachineProviderSpec, disks: [{boot: true, image: %q}]}", image)
}

func openStack(image string) string {
	return fmt.Sprintf("{kind: OpenstackProviderSpec, image: %q}", image)
}

func toJSON(value any) string { return string(must(json.Marshal(value))) }

// decide is Update, with a check of everything that holds for any decision.
func decide(t require.TestingT, streams *bootimage.Streams, set, template runtime.Object, options bootimage.Options) bootimage.Decision {
	before, templateBefore := toJSON(set), toJSON(template)
	d, err := bootimage.UpdateWithTemplate(streams, set, template, options)
	require.NoError(t, err)
	assert.Equal(t, before+templateBefore, toJSON(set)+toJSON(template), "the input changed")
	assert.Contains(t, d.Message, fmt.Sprintf("%s %q", d.Kind, d.Name))
	if d.Outcome != bootimage.Updated {
		assert.Equal(t, bootimage.Decision{Kind: d.Kind, Namespace: d.Namespace, Name: d.Name, Outcome: d.Outcome, Reason: d.Reason, Message: d.Message}, d)
		return d
	}
	if _, untyped := set.(*unstructured.Unstructured); untyped {
		patched, err := jsonpatch.MergePatch([]byte(before), d.Patch)
		require.NoError(t, err)
		assert.JSONEq(t, toJSON(d.Object), string(patched), "the patch and the copy differ")
	}
	again, err := bootimage.UpdateWithTemplate(streams, d.Object, d.Template, options)
	require.NoError(t, err)
	assert.Equal(t, bootimage.Current, again.Outcome, "a second pass: %s", again.Message)
	return d
}

// A scenario expects an update to an image, a skip for a reason, or else Current.
type scenario struct {
	set, template *unstructured.Unstructured
	streams       *bootimage.Streams
	options       func(*bootimage.Options)
	to            string
	skipped       bootimage.Reason
	message       string
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			options := cluster()
			if s.options != nil {
				s.options(&options)
			}
			if s.streams == nil {
				s.streams = release
			}
			outcome, reason := bootimage.Current, bootimage.ReasonUpToDate
			if s.to != "" {
				outcome, reason = bootimage.Updated, bootimage.ReasonOutdated
			} else if s.skipped != "" {
				outcome, reason = bootimage.Skipped, s.skipped
			}
			var template runtime.Object
			if s.template != nil {
				template = s.template
			}
			d := decide(t, s.streams, s.set, template, options)
			assert.Equal(t, []any{outcome, reason, s.to}, []any{d.Outcome, d.Reason, d.To}, d.Message)
			assert.Contains(t, d.Message, s.message)
			if s.set.GetAPIVersion() == "machine.openshift.io/v1beta1" {
				assert.Equal(t, d.Message, decide(t, s.streams, typed[machinev1beta1.MachineSet](s.set), nil, options).Message, "typed")
			}
		})
	}
}
