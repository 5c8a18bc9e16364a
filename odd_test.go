package poolwright_test

import (
	"encoding/json"
	"reflect"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/ibmvpc"
	"github.com/poolwright/poolwright/internal/zerotest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
	"github.com/poolwright/poolwright/quota"
)

// onEveryCloud gives a test a built pool, and the Go type of its provider spec.
func onEveryCloud(t *testing.T, test func(t *testing.T, want machineset.Result, spec reflect.Type)) {
	for spec, provider := range map[reflect.Type]machineset.Provider{
		reflect.TypeFor[machinev1beta1.AWSMachineProviderConfig]():   machinesettest.AWS(),
		reflect.TypeFor[machinev1beta1.AzureMachineProviderSpec]():   machinesettest.Azure(),
		reflect.TypeFor[machinev1beta1.GCPMachineProviderSpec]():     machinesettest.GCP(),
		reflect.TypeFor[machinev1alpha1.OpenstackProviderSpec]():     machinesettest.OpenStack(),
		reflect.TypeFor[machinev1beta1.VSphereMachineProviderSpec](): machinesettest.VSphere(),
		reflect.TypeFor[machinev1.NutanixMachineProviderConfig]():    machinesettest.Nutanix(),
		reflect.TypeFor[ibmvpc.ProviderSpec]():                       machinesettest.IBMCloud(),
	} {
		want, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
		require.NoError(t, err)
		t.Run(string(want.Cluster.Platform.Type), func(t *testing.T) { test(t, want, spec) })
	}
}

func TestEveryReaderCopesWithAnOddProviderSpec(t *testing.T) {
	streams := machinesettest.Streams()
	onEveryCloud(t, func(t *testing.T, want machineset.Result, spec reflect.Type) {
		set := want.MachineSets()[0].DeepCopy()
		live, stored := []*machinev1beta1.MachineSet{set}, set.Spec.Template.Spec.ProviderSpec.Value
		for stored.Raw = range zerotest.OddDocuments(stored.Raw, spec) {
			assert.NotPanics(t, func() {
				if learned, err := platform.LearnPool([]machinev1beta1.MachineSet{*set}, want.Pool.Name); err == nil {
					_, err = machineset.Build(learned.Pool, learned.Provider, machineset.Options{Running: true, Lenient: true})
					assert.NoError(t, err, "what was learned must build: %s", stored.Raw)
				}
				if machines, err := quota.Machines(live); err == nil {
					for _, row := range quota.Check(machines, nil, quota.Options{}).Rows {
						assert.GreaterOrEqual(t, row.Need, int64(0), "%s of %s", row.Quota, stored.Raw)
					}
				}
				_, err := plan.Diff([]machineset.Result{want}, live, plan.Options{Adopt: true})
				assert.NoError(t, err, "one set must not stop a plan: %s", stored.Raw)
				_, _ = platform.LearnCluster(machinesettest.Infrastructure(want.Cluster), live)
				_, _ = bootimage.Update(streams, set, bootimage.Options{Architecture: machineset.AMD64})
			}, "%s", stored.Raw)
		}
	})
}

func TestAnOddPoolOrFactIsRefusedOrBuildsWhatCanBePlanned(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, want machineset.Result, _ reflect.Type) {
		learned, err := platform.LearnPool([]machinev1beta1.MachineSet{*want.MachineSets()[0]}, want.Pool.Name)
		require.NoError(t, err)
		for _, half := range []any{&learned.Provider.Pool, &learned.Provider.Cluster} {
			own := reflect.ValueOf(half).Elem().FieldByName(string(want.Cluster.Platform.Type))
			usual := reflect.ValueOf(own.Interface())
			document, err := json.Marshal(usual.Interface())
			require.NoError(t, err)
			for odd := range zerotest.OddDocuments(document, own.Type()) {
				if own.Set(reflect.New(own.Type().Elem())); json.Unmarshal(odd, own.Interface()) != nil {
					continue
				}
				assert.NotPanics(t, func() {
					_, _ = machineset.BuildControlPlane(machineset.Pool{}, learned.Provider, machineset.Options{})
					if built, err := machineset.Build(learned.Pool, learned.Provider, machineset.Options{Running: true}); err == nil {
						_, err = new(machinesettest.Cluster).Reconcile([]machineset.Result{built}, plan.Options{})
						assert.NoError(t, err, "%s", odd)
					}
				}, "%s", odd)
			}
			own.Set(usual)
		}
	})
}
