package machineapi_test

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
	capg "sigs.k8s.io/cluster-api-provider-gcp/api/v1beta1"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"

	"github.com/poolwright/poolwright/conversion/machineapi"
	rows "github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/proptest"
)

// choices holds the valid values of fields that do not take any text, by "key" or "parent.key".
var choices = map[string][]any{
	"authentication": {"Required", "Optional"}, "tenancy": {"default", "host"}, "marketType": {"OnDemand", "Spot"},
	"confidentialCompute": {"Disabled"}, "affinity": {"AnyAvailable", "DedicatedHost"}, "allocationStrategy": {"Dynamic", "UserProvided"},
	"dedicatedHost.id": {"h-0123456789abcdef0", "h-01234567"}, "placementGroupPartition": {1, 7}, "networkInterfaceType": {"ENA", "EFA"},
	"image.type": {"ID", "MarketplaceWithPlan", "MarketplaceNoPlan"}, "cachingType": {"None", "ReadWrite"}, "deletionPolicy": {"Delete", "Detach"},
	"ephemeralStorageLocation": {"Local"}, "option": {"Local"}, "securityEncryptionType": {"VMGuestStateOnly"},
	"securityType": {"TrustedLaunch", "ConfidentialVM"}, "ultraSSDCapability": {"Enabled", "Disabled"}, "secureBoot": {"Enabled", "Disabled"},
	"virtualizedTrustedPlatformModule": {"Enabled", "Disabled"}, "boot.storageAccountType": {"AzureManaged", "CustomerManaged"},
	"storageAccountURI": {"https://a"}, "storage.type": {"Local", "Volume"}, "sizeGiB": {1, 30}, "identity": {"None", "UserAssigned", "SystemAssigned"},
	"capabilities": {"[switchdev]"}, "trusted": {"true", "false"}, "effect": {"NoSchedule", "NoExecute"},
	"preDrain.name": {"drain", "example.com/drain"}, "preTerminate.name": {"one", "two"}, "owner": {"ops"},
	"onHostMaintenance": {"Migrate", "Terminate"}, "restartPolicy": {"Always", "Never"}, "provisioningModel": {"Spot"}, "ipForwarding": {"Enabled", "Disabled"},
	"integrityMonitoring": {"Enabled", "Disabled"}, "disks.type": {"pd-ssd", "pd-standard"}, "deviceType": {"pd-ssd", "local-ssd"}, ".zone": {"1", "us-east1-c"},
	"kmsKeyName": {"projects/a/locations/b/keyRings/c/cryptoKeys/d"}, "keyType": {"Managed", "Supplied"}, "rawKey": {"a2V5"}, "rsaEncryptedKey": {"a2V5"},
	"taints.key": {"a", "b", "node.kubernetes.io/unreachable"}, "taints.value": {"a", ""},
}

// required fields are always drawn, so that few specs are invalid.
var required = []string{"sizeGiB", "storageAccountURI", "customerManaged", "effect", "taints.key", "owner", "preDrain.name", "preTerminate.name"}

// random draws JSON that fits a Go type, with about half of its fields.
func random(t *rapid.T, typ reflect.Type, parent, key string) any {
	for _, name := range []string{parent + "." + key, key} {
		if values := choices[name]; values != nil {
			return rapid.SampledFrom(values).Draw(t, key)
		}
	}
	switch typ.Kind() {
	case reflect.Pointer:
		return random(t, typ.Elem(), parent, key)
	case reflect.Struct:
		return randomObject(t, typ, key)
	case reflect.Slice:
		list := make([]any, rapid.IntRange(0, 3).Draw(t, key))
		for i := range list {
			list[i] = random(t, typ.Elem(), parent, key)
		}
		return list
	case reflect.Map:
		object := map[string]any{}
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(mapKeys), 0, 3).Draw(t, key) {
			object[name] = random(t, typ.Elem(), key, name)
		}
		return object
	case reflect.Bool:
		return rapid.Bool().Draw(t, key)
	case reflect.String:
		if lower := strings.ToLower(key); strings.HasSuffix(lower, "id") || lower == "securitygroups" {
			return rapid.SampledFrom([]string{uuidA, uuidB}).Draw(t, key)
		}
		return rapid.SampledFrom([]string{"a", "b", "c,d", "arn:e", ""}).Draw(t, key)
	}
	return rapid.SampledFrom([]int{0, 4, 100}).Draw(t, key)
}

var mapKeys = []string{
	"a", "set", "capabilities", "trusted", "node-role.kubernetes.io/a", "node-role.kubernetes.io/worker", "node.cluster.x-k8s.io/a",
	"machine.openshift.io/cluster-api-machine-role", "machine.openshift.io/cluster-api-machine-type", "machine.openshift.io/zone",
	"machine.openshift.io/vCPU", "cluster.x-k8s.io/cluster-name",
}

func randomObject(t *rapid.T, typ reflect.Type, key string) any {
	if typ == reflect.TypeFor[resource.Quantity]() {
		return "30m"
	}
	object := map[string]any{}
	for member := range typ.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		switch {
		case name == "" && member.Name != "TypeMeta":
			maps.Copy(object, randomObject(t, member.Type, key).(map[string]any))
		case name == "" || name == "timeAdded" || name == "ownerReferences" || name == "providerSpec" || strings.HasSuffix(member.Type.PkgPath(), "meta/v1"):
		case slices.Contains(required, name) || slices.Contains(required, key+"."+name) || rapid.Bool().Draw(t, "has "+name):
			object[name] = random(t, member.Type, key, name)
		}
	}
	return object
}

// randomSet draws until the set is valid. It has a random provider spec, marks, hooks and taints.
func (f fixture) randomSet(t *rapid.T) (*machinev1beta1.MachineSet, machineapi.ClusterAPISet) {
	manifest := f.manifest(t, "", "").Object
	provider := overlay(fields(t, f.providerSpec), random(t, providerTypes[f.name], "", "").(map[string]any))
	overlay(manifest, map[string]any{"spec": map[string]any{"template": random(t, reflect.TypeFor[machinev1beta1.MachineTemplateSpec](), "", "")}})
	overlay(manifest, map[string]any{"metadata": map[string]any{
		"labels": random(t, reflect.TypeFor[map[string]string](), "", "labels"), "annotations": random(t, reflect.TypeFor[map[string]string](), "", "annotations"),
	}})
	set := as[*machinev1beta1.MachineSet](t, manifest)
	set.Spec.Template.Spec.ProviderSpec = as[machinev1beta1.ProviderSpec](t, map[string]any{"value": provider})

	converted, _, err := machineapi.ToClusterAPI(set, f.cluster, lossy)
	if err != nil {
		require.Regexp(t, `only the root device|cannot use a capacity reservation`, err.Error())
		return f.randomSet(t)
	}
	return set, converted
}

func eachCloud(t *testing.T, property func(*rapid.T, fixture)) {
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) { proptest.Check(t, func(t *rapid.T) { property(t, f) }) })
	}
}

func TestAnyMachineAPISetReturns(t *testing.T) {
	eachCloud(t, func(t *rapid.T, f fixture) {
		set, converted := f.randomSet(t)
		requireSameJSON(t, set, f.back(t, converted, lossy))

		// The way back needs leave only for something that the original lacked.
		_, losses, _ := machineapi.ToMachineAPI(converted.MachineSet, converted.Template, f.cluster, lossy)
		for _, loss := range losses {
			if loss.Kind == machineapi.ChangesBehavior && !strings.HasPrefix(loss.Message, "no machine could start") {
				require.Regexp(t, `\.(ami\.id|image|osDisk\.diskSizeGB|ports|ports\[\d+\]\.network)$`, loss.Path)
			}
		}
	})
}

// The webhooks of both APIs refuse a set that does not select its own machines.
func TestASetStillSelectsItsMachines(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		requireSelected := func(selector *metav1.LabelSelector, machine labels.Set) {
			parsed, err := metav1.LabelSelectorAsSelector(selector)
			require.NoError(t, err)
			require.True(t, parsed.Matches(machine), "%v does not select %v", parsed, machine)
		}
		marks := rapid.MapOfN(rapid.SampledFrom(mapKeys), rapid.SampledFrom([]string{"a", "worker", ""}), 1, 5)
		set := aws.set(t, "", "")
		machine, selector := marks.Draw(t, "machine labels"), metav1.LabelSelector{MatchLabels: map[string]string{}}
		for _, key := range slices.Sorted(maps.Keys(machine)) {
			switch rapid.IntRange(0, 2).Draw(t, "use of "+key) {
			case 1:
				selector.MatchLabels[key] = machine[key]
			case 2:
				selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpExists})
			}
		}
		set.Spec.Selector, set.Spec.Template.Labels, set.Spec.Template.Spec.Labels = selector, machine, marks.Draw(t, "node labels")

		oneWay := machineapi.Options{AllowLoss: true, OneWay: true}
		converted := aws.forward(t, set, oneWay)
		requireSelected(&converted.MachineSet.Spec.Selector, converted.MachineSet.Spec.Template.Labels)
		back := aws.back(t, converted, oneWay)
		requireSelected(&back.Spec.Selector, back.Spec.Template.Labels)
	})
}

var machineTypes = map[string]reflect.Type{
	aws.name:       reflect.TypeFor[capa.AWSMachineSpec](),
	azure.name:     reflect.TypeFor[capz.AzureMachineSpec](),
	gcp.name:       reflect.TypeFor[capg.GCPMachineSpec](),
	openStack.name: reflect.TypeFor[capo.OpenStackMachineSpec](),
}

func TestAnyClusterAPISetReturns(t *testing.T) {
	eachCloud(t, func(t *rapid.T, f fixture) {
		// Outside OpenShift's namespace, no field is forbidden.
		set, template := f.native(t, "", `metadata: {namespace: upstream}`)
		template.SetNamespace("upstream")
		spec := reflect.New(machineTypes[f.name]).Interface()
		require.NoError(t, json.Unmarshal(as[json.RawMessage](t, random(t, machineTypes[f.name], "", "")), spec))
		require.NoError(t, unstructured.SetNestedField(template.Object, at(t, spec), "spec", "template", "spec"))
		overlay(set.Object, map[string]any{"spec": map[string]any{"template": map[string]any{"metadata": map[string]any{
			"labels": random(t, reflect.TypeFor[map[string]string](), "", "labels"),
		}}}})

		twin, _, err := machineapi.ToMachineAPI(set, template, f.cluster, lossy)
		require.NoError(t, err)
		returned, _, err := machineapi.ToClusterAPI(as[*unstructured.Unstructured](t, twin), f.cluster, lossy)
		if err != nil {
			require.Regexp(t, `cannot use a capacity reservation`, err.Error(), "the CRD would have refused this template")
			return
		}
		requireSameJSON(t, set, returned.MachineSet)
		requireSameJSON(t, spec, machineSpecOf(t, returned.Template))
		require.Equal(t, "by-hand", returned.Template.GetName())
	})
}

func TestAnyEditWins(t *testing.T) {
	eachCloud(t, func(t *rapid.T, f fixture) {
		_, edited := f.randomSet(t)
		_, donor := f.randomSet(t)
		spec, donated := machineSpecOf(t, edited.Template), machineSpecOf(t, donor.Template)
		keys := slices.Concat(slices.Sorted(maps.Keys(spec)), slices.Sorted(maps.Keys(donated)))
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 1, 3).Draw(t, "edited fields") {
			spec[key] = donated[key]
		}
		template := &unstructured.Unstructured{Object: at(t, edited.Template)}
		require.NoError(t, unstructured.SetNestedField(template.Object, spec, "spec", "template", "spec"))
		template.SetName("edited")
		edited.MachineSet.Spec.Template.Spec.InfrastructureRef.Name = "edited"

		// One way, so that only the provider spec can carry the edit.
		returned, _, err := machineapi.ToMachineAPI(edited.MachineSet, template, f.cluster, machineapi.Options{OneWay: true})
		if errors.Is(err, machineapi.ErrLoss) {
			return
		}
		require.NoError(t, err)
		again, _, err := machineapi.ToClusterAPI(returned, f.cluster, lossy)
		if err != nil {
			require.Regexp(t, `cannot use a capacity reservation`, err.Error(), "the CRD would have refused this template")
			return
		}
		for _, path := range rows.OfKind(f.templateKind).Canonical.Diff(spec, machineSpecOf(t, again.Template)) {
			// An empty key name, and no identity, come back in their other spelling.
			// So do CAPG's default account, and what its GPUs imply.
			require.Regexp(t, `^(sshKeyName|identityRef|serviceAccounts|guestAccelerators\[0\]\.type|onHostMaintenance)`, path)
		}
	})
}

func TestConversionsLeaveTheirInputAlone(t *testing.T) {
	eachCloud(t, func(t *rapid.T, f fixture) {
		set, converted := f.randomSet(t)
		before := at(t, map[string]any{"set": set, "converted": converted, "cluster": f.cluster})
		scribble(reflect.ValueOf(f.forward(t, set, lossy)))
		returned, _, err := machineapi.ToMachineAPI(converted.MachineSet, converted.Template, f.cluster, lossy)
		require.NoError(t, err)
		scribble(reflect.ValueOf(returned))
		requireSameJSON(t, before, map[string]any{"set": set, "converted": converted, "cluster": f.cluster})
	})
}

// scribble zeroes all the memory that value reaches.
func scribble(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		scribble(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			if value.Type().Field(i).IsExported() {
				scribble(value.Field(i))
			}
		}
	case reflect.Slice:
		for i := range value.Len() {
			scribble(value.Index(i))
		}
	case reflect.Map:
		value.Clear()
	}
	if value.CanSet() {
		value.SetZero()
	}
}
