package bootimage_test

import (
	"encoding/json"
	"strings"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
)

const controlPlaneTemplate = "spec template machines_v1beta1_machine_openshift_io "

func oldSet() *unstructured.Unstructured { return machineSet(aws("ami-old")) }

func typed[T any](obj *unstructured.Unstructured) *T {
	var into T
	if err := json.Unmarshal([]byte(toJSON(obj)), &into); err != nil {
		panic(err)
	}
	return &into
}

func TestSetsThatAreLeftAlone(t *testing.T) {
	const windows = "metadata labels machine.openshift.io/os-id"
	runScenarios(t, map[string]scenario{
		"owned":                         {set: with(oldSet(), "metadata ownerReferences", "[{kind: Pool, name: gpu}]"), skipped: bootimage.ReasonOwned, message: `Pool "gpu"`},
		"owned by a Cluster":            {set: with(oldSet(), "metadata ownerReferences", "[{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}]"), skipped: bootimage.ReasonOwned},
		"Windows":                       {set: with(oldSet(), "spec template "+windows, "Windows"), skipped: bootimage.ReasonWindows},
		"Windows on a control plane":    {set: with(controlPlane(aws("ami-old")), controlPlaneTemplate+windows, "Windows"), skipped: bootimage.ReasonWindows},
		"a Windows disk":                {set: machineSet("{vmSize: D4, osDisk: {osType: Windows}}"), skipped: bootimage.ReasonWindows},
		"another platform":              {set: machineSet("{kind: NutanixMachineProviderConfig}"), skipped: bootimage.ReasonUnsupportedPlatform, message: "Nutanix"},
		"Cluster API is authoritative":  {set: with(oldSet(), "status authoritativeAPI", "ClusterAPI"), skipped: bootimage.ReasonNotAuthoritative},
		"Cluster API is about to be":    {set: with(oldSet(), "spec authoritativeAPI", "ClusterAPI"), skipped: bootimage.ReasonNotAuthoritative},
		"migrating":                     {set: with(oldSet(), "status authoritativeAPI", "Migrating"), skipped: bootimage.ReasonNotAuthoritative},
		"but not one Machine API holds": {set: with(oldSet(), "status authoritativeAPI", "MachineAPI"), to: "ami-9"},
	})
}

func TestArchitecture(t *testing.T) {
	graviton := func(ami string) string { return strings.Replace(aws(ami), "ami:", "instanceType: m7g.xlarge, ami:", 1) }
	multi := func(o *bootimage.Options) { o.MultiArch = true }
	on := func(a machineset.Architecture) func(*bootimage.Options) {
		return func(o *bootimage.Options) { o.Architecture = a }
	}
	runScenarios(t, map[string]scenario{
		"the annotation decides":              {set: annotated(machineSet(aws("ami-old-arm")), "a=b, kubernetes.io/arch=arm64 ,kubernetes.io/arch=amd64"), options: multi, to: "ami-9-arm"},
		"the control plane's stands in":       {set: machineSet(aws("ami-old-arm")), options: on("aarch64"), to: "ami-9-arm"},
		"also for other labels alone":         {set: annotated(oldSet(), "a=b"), to: "ami-9"},
		"but not in a mixed cluster":          {set: oldSet(), options: multi, skipped: bootimage.ReasonUnknownArchitecture, message: archKey},
		"except for the control plane itself": {set: controlPlane(aws("ami-old")), options: multi, to: "ami-9"},
		"nor against the current AMI":         {set: machineSet(aws("ami-old-arm")), skipped: bootimage.ReasonUnknownArchitecture},
		"nor against the current SKU":         {set: machineSet(azureURN("azureopenshift:aro4:419-arm:419.6.20250523")), skipped: bootimage.ReasonUnknownArchitecture},
		"nor against the current GCP name":    {set: machineSet(gcp(strings.Replace(gcpOld, "x86-64", "aarch64", 1))), skipped: bootimage.ReasonUnknownArchitecture},
		"nor against an x86 SKU":              {set: machineSet(azureURN("azureopenshift:aro4:419-v2:419.6.20250523")), options: on("arm64"), skipped: bootimage.ReasonUnknownArchitecture},
		"nor against the instance type":       {set: machineSet(graviton("ami-9-other")), options: ownedByRedHat, skipped: bootimage.ReasonUnknownArchitecture, message: "arm64"},
		"an annotation against the type":      {set: annotated(machineSet(graviton("ami-9-arm")), "kubernetes.io/arch=amd64"), skipped: bootimage.ReasonUnknownArchitecture, message: "m7g.xlarge"},
		"an annotation against the image":     {set: arm(oldSet()), skipped: bootimage.ReasonUnknownArchitecture, message: "its image"},
		"all evidence agrees":                 {set: arm(machineSet(graviton("ami-old-arm"))), to: "ami-9-arm"},
		"none is assumed":                     {set: oldSet(), options: on(""), skipped: bootimage.ReasonUnknownArchitecture},
		"an unknown one":                      {set: annotated(oldSet(), "kubernetes.io/arch=riscv64"), skipped: bootimage.ReasonUnknownArchitecture, message: "riscv64"},
	})
}

func TestOnlyTheImageChanges(t *testing.T) {
	const extra = `future: {enabled: true, big: 9007199254740993, half: 0.5, empty: {}}`
	for name, test := range map[string]struct{ before, after string }{
		"AWS": {
			"{ami: {id: ami-old, next: null, filters: [{name: old}]}, placement: {region: us-east-1}, " + extra + "}",
			"{ami: {id: ami-9, next: null}, placement: {region: us-east-1}, " + extra + "}",
		},
		"keys in another case": {"{AMI: {ID: ami-old}}", "{AMI: {ID: ami-9}}"},
		"Azure, from an upload": {
			"{vmSize: D4, image: {resourceID: " + gallery + ", next: 1}, " + extra + "}",
			"{vmSize: D4, image: {publisher: azureopenshift, offer: aro4, sku: aro_420, version: 9.6.20251015, type: MarketplaceNoPlan, next: 1}, " + extra + "}",
		},
		"Azure, paid": {
			"{vmSize: D4, image: {publisher: redhat, offer: rh-ocp-worker, sku: rh-ocp-worker, version: 4.8.2021122100, type: MarketplaceWithPlan, resourceID: ''}}",
			"{vmSize: D4, image: {publisher: redhat, offer: rh-ocp-worker, sku: rh-ocp-worker, version: 4.18.2025031114, type: MarketplaceWithPlan, resourceID: ''}}",
		},
		"GCP": {
			"{machineType: n2, disks: [{image: " + gcpOld + "}, {boot: true, image: " + gcpOld + ", " + extra + "}]}",
			"{machineType: n2, disks: [{image: " + gcpOld + "}, {boot: true, image: " + gcpNew + ", " + extra + "}]}",
		},
		"OpenStack": {
			"{flavor: m1, image: demo-x1-rhcos, rootVolume: {sourceUUID: demo-x1-rhcos, " + extra + "}}",
			"{flavor: m1, image: fresh, rootVolume: {sourceUUID: fresh, " + extra + "}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			options := cluster()
			options.GlanceImage = "fresh"
			assert.Equal(t, machineSet(test.after), decide(t, release, machineSet(test.before), nil, options).Object)
			assert.Equal(t, controlPlane(test.after), decide(t, release, controlPlane(test.before), nil, options).Object)

			set := typed[machinev1beta1.MachineSet](machineSet(test.before))
			assert.Equal(t, typed[machinev1beta1.MachineSet](machineSet(test.after)), decide(t, release, set, nil, options).Object)
		})
	}
}

func TestThePatchHoldsTheImageAndTheResourceVersion(t *testing.T) {
	d := decide(t, release, fromYAML("%s", testdata("machineset.yaml")), nil, cluster())
	assert.JSONEq(t, `{"metadata":{"resourceVersion":"4711"},"spec":{"template":{"spec":{"providerSpec":{"value":{"ami":{"id":"ami-9"}}}}}}}`, string(d.Patch))
	assert.Equal(t, []string{"ami-old", "ami-9", "worker-user-data"}, []string{d.From, d.To, d.UserDataSecret})
}

func TestTypedObjectsAsClientsAndPeopleMakeThem(t *testing.T) {
	t.Run("an empty TypeMeta is filled in", func(t *testing.T) {
		set := typed[machinev1.ControlPlaneMachineSet](controlPlane(aws("ami-old")))
		set.TypeMeta = metav1.TypeMeta{}
		want := typed[machinev1.ControlPlaneMachineSet](controlPlane(aws("ami-9")))
		assert.Equal(t, want, decide(t, release, set, nil, cluster()).Object)
	})
	t.Run("a live set keeps all its other parts", func(t *testing.T) {
		live := func(ami string) *machinev1beta1.MachineSet {
			return typed[machinev1beta1.MachineSet](fromYAML("%s", strings.Replace(testdata("machineset.yaml"), "ami-old", ami, 1)))
		}
		d := decide(t, release, live("ami-old"), nil, cluster())
		assert.Equal(t, live("ami-9"), d.Object)
		assert.Contains(t, string(d.Patch), `"resourceVersion":"4711"`)
	})
	t.Run("the status says who is authoritative", func(t *testing.T) {
		set := typed[machinev1beta1.MachineSet](with(oldSet(), "status authoritativeAPI", "ClusterAPI"))
		assert.Equal(t, bootimage.ReasonNotAuthoritative, decide(t, release, set, nil, cluster()).Reason)
	})
	t.Run("a provider spec may be a Go value", func(t *testing.T) {
		set := &machinev1beta1.MachineSet{}
		set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{Object: &machinev1beta1.AWSMachineProviderConfig{
			AMI: machinev1beta1.AWSResourceReference{ID: new("ami-old")},
		}}
		assert.Equal(t, "ami-9", decide(t, release, set, nil, cluster()).To)
	})
	t.Run("unstructured content may hold Go's types", func(t *testing.T) {
		set := oldSet()
		set.Object["metadata"] = map[string]any{"name": "worker", "generation": 1, "labels": map[string]string{osStreamLabel: "rhel-10"}}
		assert.Equal(t, "ami-10", decide(t, release, set, nil, cluster()).To)
	})
}

func TestTheCopySharesNothingWithTheInput(t *testing.T) {
	set := oldSet()
	changed := decide(t, release, set, nil, cluster()).Object.(*unstructured.Unstructured)
	with(changed, "metadata labels added", "later")
	assert.Equal(t, oldSet(), set)
}

func TestWhichChangesReplaceMachines(t *testing.T) {
	deployment, template := clusterAPI("MachineDeployment", "AWSMachineTemplate", "{ami: {id: ami-old}}")
	set, _ := clusterAPI("MachineSet", "AWSMachineTemplate", "{}")
	for name, test := range map[string]struct {
		set      *unstructured.Unstructured
		replaces bool
	}{
		"a MachineSet":                   {oldSet(), false},
		"an active control plane":        {controlPlane(aws("ami-old")), true},
		"an inactive control plane":      {with(controlPlane(aws("ami-old")), "spec state", "Inactive"), false},
		"a control plane, OnDelete":      {with(controlPlane(aws("ami-old")), "spec strategy type", "OnDelete"), false},
		"a Cluster API MachineSet":       {set, false},
		"a MachineDeployment":            {deployment, true},
		"a MachineDeployment, OnDelete":  {with(deployment.DeepCopy(), "spec rollout strategy type", "OnDelete"), false},
		"a v1beta1 deployment, OnDelete": {with(deployment.DeepCopy(), "spec strategy type", "OnDelete"), false},
	} {
		d := decide(t, release, test.set, template, cluster())
		require.Equal(t, bootimage.Updated, d.Outcome, name)
		assert.Equal(t, test.replaces, d.ReplacesMachines, name)
		assert.Equal(t, test.replaces, strings.Contains(d.Message, "replaces its running machines"), name)
	}
}

func TestBadObjectsGiveAnErrorThatNamesTheField(t *testing.T) {
	const value = "spec.template.spec.providerSpec.value"
	for name, test := range map[string]struct {
		set  runtime.Object
		want string
	}{
		"no provider spec":            {&machinev1beta1.MachineSet{}, value + ": Required"},
		"a null provider spec":        {machineSet("null"), value + ": Required"},
		"an empty provider spec":      {machineSet("{}"), value + ": Required"},
		"a list for a provider spec":  {machineSet("[]"), value + ": Invalid value: must be a mapping"},
		"a null spec":                 {with(oldSet(), "spec", "null"), value + ": Required"},
		"no control plane template":   {&machinev1.ControlPlaneMachineSet{}, "machines_v1beta1_machine_openshift_io.spec.providerSpec.value: Required"},
		"text for an AMI":             {machineSet("{ami: ami-old}"), value + ".ami: Invalid"},
		"a quoted boolean":            {machineSet("{machineType: n2, disks: [{boot: 'true'}]}"), value + ".disks[0].boot: Invalid"},
		"a misshapen security type":   {machineSet("{vmSize: D4, image: {resourceID: " + gallery + "}, securityProfile: TrustedLaunch}"), value + ".securityProfile: Invalid"},
		"misshapen owners":            {with(oldSet(), "metadata ownerReferences", "{kind: Pool}"), "metadata.ownerReferences: Invalid"},
		"a misshapen update strategy": {with(controlPlane(aws("ami-old")), "spec strategy", "OnDelete"), "spec.strategy: Invalid"},
	} {
		t.Run(name, func(t *testing.T) {
			d, err := bootimage.Update(release, test.set, cluster())
			require.ErrorAs(t, err, new(machineset.FieldErrors))
			assert.ErrorContains(t, err, test.want)
			assert.Equal(t, []any{bootimage.Skipped, bootimage.ReasonInvalidInput, err.Error()}, []any{d.Outcome, d.Reason, d.Message})
			assert.Nil(t, d.Object)
		})
	}
}

func TestAListDoesNotPassForUpToDate(t *testing.T) {
	for _, list := range []runtime.Object{
		&machinev1beta1.MachineSetList{Items: []machinev1beta1.MachineSet{*typed[machinev1beta1.MachineSet](oldSet())}},
		fromYAML("{apiVersion: v1, kind: List, items: [%s]}", toJSON(oldSet())),
	} {
		decisions, err := bootimage.UpdateAll(release, []runtime.Object{list}, cluster())
		require.ErrorContains(t, err, "pass its items")
		assert.Equal(t, metav1.ConditionFalse, decisions.Condition().Status)
		_, err = bootimage.Enrolled(nil, []runtime.Object{list}, cluster())
		assert.ErrorContains(t, err, "pass its items")
	}
}

func TestUpdateAllGoesOnAfterABadObject(t *testing.T) {
	deployment, template := clusterAPI("MachineDeployment", "AWSMachineTemplate", "{ami: {id: ami-old}}")
	elsewhere := with(with(template.DeepCopy(), "metadata namespace", "other"), "spec template spec ami id", "ami-x")
	objects := []runtime.Object{machineSet("null"), deployment, &corev1.Secret{}, template, elsewhere, nil, machineSet(aws("ami-9"))}

	decisions, err := bootimage.UpdateAll(release, objects, cluster())

	assert.ErrorContains(t, err, "no provider spec")
	assert.ErrorContains(t, err, "is nil")
	var reasons []bootimage.Reason
	for _, d := range decisions {
		reasons = append(reasons, d.Reason)
	}
	assert.Equal(t, []bootimage.Reason{"InvalidInput", "Outdated", "InvalidInput", "UpToDate"}, reasons)
}
