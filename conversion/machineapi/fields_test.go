package machineapi_test

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/machineset"
)

const providerPath = "spec.template.spec.providerSpec.value."

// toClusterAPI checks each row, its refusal, and its way back.
func (f fixture) toClusterAPI(t *testing.T, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			set := f.set(t, r.given, "")
			result, losses, err := machineapi.ToClusterAPI(set, f.cluster, lossy)
			require.NoError(t, err)
			r.check(t, machineSpecOf(t, result.Template), losses, providerPath)
			requireSameJSON(t, set, f.back(t, result, lossy))

			_, _, err = machineapi.ToClusterAPI(set, f.cluster, machineapi.Options{})
			assert.Equal(t, strings.Contains(r.losses, "!"), errors.Is(err, machineapi.ErrLoss), "refused: %v", err)
		})
	}
}

// toMachineAPI checks each row and its way back.
func (f fixture) toMachineAPI(t *testing.T, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			set, template := f.native(t, r.given, "")
			result, losses, err := machineapi.ToMachineAPI(set, template, f.cluster, lossy)
			require.NoError(t, err)
			specPath := f.templateKind + ".spec.template.spec"
			losses = slices.DeleteFunc(losses, func(l machineapi.Loss) bool { return l.Path == specPath })
			r.check(t, providerSpecOf(t, result), losses, specPath+".")

			returned := f.forward(t, result, lossy)
			assert.Equal(t, "by-hand", returned.Template.GetName())
			assert.Subset(t, machineSpecOf(t, returned.Template), machineSpecOf(t, template))
		})
	}
}

// refuses checks that each provider spec gives field errors at just these paths.
func (f fixture) refuses(t *testing.T, pathsByGiven map[string]string) {
	for given, want := range pathsByGiven {
		t.Run(want, func(t *testing.T) {
			_, _, err := machineapi.ToClusterAPI(f.set(t, given, ""), f.cluster, lossy)
			assert.Equal(t, want, errorPaths(t, err, providerPath))
		})
	}
}

func errorPaths(t *testing.T, err error, prefix string) string {
	t.Helper()
	var errs machineset.FieldErrors
	require.ErrorAs(t, err, &errs)
	var paths []string
	for _, e := range errs {
		paths = append(paths, strings.TrimPrefix(e.Field, prefix))
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

var providerTypes = map[string]reflect.Type{
	aws.name:       reflect.TypeFor[machinev1beta1.AWSMachineProviderConfig](),
	azure.name:     reflect.TypeFor[machinev1beta1.AzureMachineProviderSpec](),
	gcp.name:       reflect.TypeFor[machinev1beta1.GCPMachineProviderSpec](),
	openStack.name: reflect.TypeFor[machinev1alpha1.OpenstackProviderSpec](),
}

// This fails when openshift/api gains a field that the mapping does not know.
func TestEveryProviderFieldIsMappedOrReported(t *testing.T) {
	// Some fields tell only beside others.
	settings := map[string][]string{
		aws.name: {
			`ami: {}, blockDevices: [{deviceName: b, ebs: {}}], placement: {host: {dedicatedHost: {allocationStrategy: Dynamic}}}`,
		},
		azure.name: {
			`securityProfile: {settings: {securityType: TrustedLaunch}}, diagnostics: {boot: {storageAccountType: CustomerManaged}}`,
			`securityProfile: {settings: {securityType: ConfidentialVM}}`,
		},
		gcp.name:       {`disks: [{` + gcpBootDisk + `, ` + gcpKey + `}]`},
		openStack.name: {`rootVolume: {diskSize: 1}, networks: [{uuid: $A, subnets: [{filter: {name: s}}]}], additionalBlockDevices: [{sizeGiB: 1}]`},
	}
	// These lie inside something that is reported whole, or say what the cluster decides.
	exempt := regexp.MustCompile(`^((ami|iamInstanceProfile|blockDevices.ebs.kmsKey).filters\.|loadBalancers\.|location$|publicLoadBalancer$)`)

	for _, f := range fixtures {
		outcome := func(setting string, leaf any) []any {
			provider := map[string]any{"value": graft(fields(t, f.providerSpec, setting), leaf)}
			machine, losses, err := machineapi.ToMachineSpec(as[machinev1beta1.ProviderSpec](t, provider), f.cluster, lossy)
			return []any{machine, losses, err}
		}
		eachLeaf(providerTypes[f.name], "", func(leaf any) any { return leaf }, func(path string, unset any, set ...any) {
			tells := exempt.MatchString(path)
			for _, setting := range append(settings[f.name], "") {
				for _, leaf := range set {
					tells = tells || !reflect.DeepEqual(outcome(setting, unset), outcome(setting, leaf))
				}
			}
			assert.True(t, tells, "%s %s changes nothing and is not reported", f.name, path)
		})
	}
}

// graft writes leaf into base, going through the first item of each list.
func graft(base, leaf any) any {
	switch top := leaf.(type) {
	case map[string]any:
		if below, ok := base.(map[string]any); ok {
			for key, value := range top {
				below[key] = graft(below[key], value)
			}
			return below
		}
	case []any:
		if below, ok := base.([]any); ok {
			return []any{graft(below[0], top[0])}
		}
	}
	return leaf
}

// eachLeaf visits each plain field with documents that hold only that field:
// one with null, and others with a value.
func eachLeaf(typ reflect.Type, path string, wrap func(any) any, visit func(path string, unset any, set ...any)) {
	samples := map[reflect.Kind]any{
		reflect.String: "x", reflect.Int: 3, reflect.Int32: 3, reflect.Int64: 3, reflect.Map: map[string]any{"k": "v"},
	}
	switch {
	case typ == reflect.TypeFor[resource.Quantity]():
		visit(path, wrap(nil), wrap("1"))
	case typ.Kind() == reflect.Bool:
		visit(path, wrap(nil), wrap(true), wrap(false))
	case typ.Kind() == reflect.Pointer:
		eachLeaf(typ.Elem(), path, wrap, visit)
	case typ.Kind() == reflect.Slice && typ.Elem().Kind() == reflect.String:
		visit(path, wrap(nil), wrap([]any{"x"}))
	case typ.Kind() == reflect.Slice:
		eachLeaf(typ.Elem(), path, func(leaf any) any { return wrap([]any{leaf}) }, visit)
	case typ.Kind() == reflect.Struct:
		for member := range typ.Fields() {
			if key, _, _ := strings.Cut(member.Tag.Get("json"), ","); !member.Anonymous {
				eachLeaf(member.Type, strings.TrimPrefix(path+"."+key, "."), func(leaf any) any { return wrap(map[string]any{key: leaf}) }, visit)
			}
		}
	default:
		visit(path, wrap(nil), wrap(samples[typ.Kind()]))
	}
}
