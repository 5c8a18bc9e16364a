package nodepool

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

var errDenied = errors.New("denied by a webhook")

var apis = map[string]func(*Spec){
	"Machine API":        defaults,
	"Cluster API":        func(spec *Spec) { spec.Management = machineset.ClusterAPI },
	"MachineDeployments": func(spec *Spec) { spec.Management, spec.Rollout = machineset.ClusterAPI, &clusterapi.Rollout{} },
}

func TestAPoolIsCreatedAndDeletedOnEachCloudAndAPI(t *testing.T) {
	azure, openStack := machinesettest.Azure(), machinesettest.OpenStack()
	for instanceType, cloud := range map[string]struct {
		facts  Facts
		change func(*Spec)
	}{
		"m6i.xlarge":       {Facts{AWS: new(machinesettest.AWS().Cluster)}, defaults},
		"Standard_D4as_v5": {Facts{Azure: &azure.Cluster}, func(spec *Spec) { spec.Image = azure.Image }},
		"m1.xlarge":        {Facts{OpenStack: &openStack.Cluster}, func(spec *Spec) { spec.Image, spec.Platform.OpenStack = openStack.Image, openStack.Pool }},
	} {
		for api, choose := range apis {
			t.Run(instanceType+"/"+api, func(t *testing.T) {
				f := newFixture(t, choose)
				f.facts = cloud.facts
				f.edit(cloud.change)
				f.settle()
				assert.Equal(t, map[string]int32{instanceType: 3}, f.machines())
				assert.NoError(t, machinesettest.Validate(f.live()))
				assert.Equal(t, metav1.ConditionTrue, f.condition(plan.ConditionSynced).Status)
				assert.Equal(t, f.pool().Generation, f.condition(plan.ConditionSynced).ObservedGeneration)
				assert.Equal(t, "NotReady", f.condition(plan.ConditionMachinesReady).Reason)
				for _, obj := range f.live() {
					assert.Empty(t, obj.GetOwnerReferences())
					assert.Equal(t, []reconcile.Request{{NamespacedName: f.key}}, requestForOwner(t.Context(), obj))
				}

				f.delete()
				f.settle()
				assert.Empty(t, f.live())
				assert.False(t, f.exists())
			})
		}
	}
}

func TestTheSampleBuilds(t *testing.T) {
	var facts Facts
	var pool NodePool
	for file, into := range map[string]any{"../config/facts.yaml": &facts, "../config/nodepool.yaml": &pool} {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, yaml.UnmarshalStrict(data, into))
	}
	want, err := facts.build(&pool)
	require.NoError(t, err)
	assert.Len(t, want.Sets, 2)
	assert.NoError(t, machinesettest.Validate(want.Objects()))
}

func TestAShortfallHoldsOnlyGrowth(t *testing.T) {
	f := newFixture(t, defaults)
	f.settle()
	// There is room for two more machines of 8 vCPUs: for the increase, but not for the whole pool.
	f.facts.Limits = []quota.Limit{{Quota: "ec2/L-1216C47A", Max: 28, InUse: 12}}
	f.edit(func(spec *Spec) { spec.Replicas, spec.Platform.AWS.InstanceType = new(int32(6)), "m6i.2xlarge" })
	f.settle()
	assert.Equal(t, map[string]int32{"m6i.2xlarge": 3}, f.machines())
	assert.Equal(t, string(quota.ReasonOverLimit), f.condition(quota.ConditionWithinQuota).Reason)
	assert.Equal(t, string(plan.ReasonGrowthHeld), f.condition(plan.ConditionSynced).Reason)

	f.edit(func(spec *Spec) { spec.Replicas = new(int32(5)) })
	f.settle()
	assert.Equal(t, map[string]int32{"m6i.2xlarge": 5}, f.machines())
	assert.Equal(t, metav1.ConditionTrue, f.condition(quota.ConditionWithinQuota).Status)

	f.facts.Limits[0].InUse = 99
	f.edit(func(spec *Spec) { spec.Replicas = new(int32(1)) })
	f.settle()
	assert.Equal(t, map[string]int32{"m6i.2xlarge": 1}, f.machines(), "a pool that is over its quota can shrink")
}

func TestABadSpecIsReportedAndLeavesTheSets(t *testing.T) {
	for cause, spoil := range map[string]func(*Spec){
		"spec.platform.aws.zones[0]":                      func(spec *Spec) { spec.Platform.AWS.Zones = []string{"nowhere"} },
		"spec.platform: Forbidden: the cluster is on AWS": func(spec *Spec) { spec.Platform.Azure.Zones = []string{"1"} },
		"spec.nodeLabels": func(spec *Spec) {
			spec.NodeLabels = map[string]string{}
			for i := range 500 { // more faults than a message can hold
				spec.NodeLabels[fmt.Sprint("bad key ", i)] = ""
			}
		},
	} {
		t.Run(cause, func(t *testing.T) {
			f := newFixture(t, defaults)
			f.settle()
			before := f.live()
			f.edit(spoil)
			f.settle()
			synced := f.condition(plan.ConditionSynced)
			assert.Equal(t, "InvalidSpec", synced.Reason)
			assert.Contains(t, synced.Message, cause)
			assert.LessOrEqual(t, len(synced.Message), 32768)
			assert.Equal(t, before, f.live())

			f.delete()
			f.settle()
			assert.Empty(t, f.live())
			assert.False(t, f.exists())
		})
	}
}

func TestWarningsComeAndGo(t *testing.T) {
	f := newFixture(t, func(spec *Spec) {
		spec.Management, spec.NodeLabels = machineset.ClusterAPI, map[string]string{"disk": "ssd"}
	})
	f.settle()
	assert.Contains(t, fmt.Sprint(f.pool().Status.Warnings), "spec.nodeLabels[disk]")
	f.edit(func(spec *Spec) { spec.NodeLabels = nil })
	f.settle()
	assert.Empty(t, f.pool().Status.Warnings)
}

func TestAReconcileCanStopAtAnyWrite(t *testing.T) {
	for api, choose := range apis {
		t.Run(api, func(t *testing.T) {
			for allowed, stopped := 0, true; stopped; allowed++ {
				f := newFixture(t, choose)
				writes := 0
				stopped = f.reconcile(onWrite(func(client.Object) error {
					if writes++; writes > allowed {
						return errDenied
					}
					return nil
				})) != nil
				require.True(t, stopped || allowed > 3, "a failed write must fail the reconcile")
				assert.True(t, len(f.live()) == 0 || len(f.pool().Finalizers) > 0, "the finalizer comes before any object")
				f.settle()
				assert.Equal(t, map[string]int32{"m6i.xlarge": 3}, f.machines())
			}
		})
	}
}

func TestAFailedWriteIsReportedAndEndsThePlan(t *testing.T) {
	f := newFixture(t, defaults)
	for _, begin := range []func(){func() {}, f.delete} {
		begin()
		attempts := 0
		require.ErrorIs(t, f.reconcile(onWrite(func(obj client.Object) error {
			if _, own := obj.(*NodePool); own {
				return nil
			}
			attempts++
			return errDenied
		})), errDenied)
		assert.Equal(t, 1, attempts)
		assert.Equal(t, "WriteFailed", f.condition(plan.ConditionSynced).Reason)
		assert.Contains(t, f.condition(plan.ConditionSynced).Message, errDenied.Error())
		f.settle()
	}
}

func TestAStaleNodePoolNeitherFailsNorOverwritesTheStatus(t *testing.T) {
	f := newFixture(t, defaults)
	require.NoError(t, f.reconcile(interceptor.Funcs{}))
	stale := f.pool()
	f.settle()
	before := f.pool()

	_, err := (&Reconciler{Client: f.client, Facts: f.facts}).Reconcile(t.Context(), stale)
	require.NoError(t, err)
	assert.Equal(t, before, f.pool())
}

func TestTheFinalizerOutlastsTheSets(t *testing.T) {
	f := newFixture(t, defaults)
	f.settle()
	setFinalizers := func(finalizers ...string) {
		set := f.live()[0]
		set.SetFinalizers(finalizers)
		require.NoError(t, f.client.Update(t.Context(), set))
	}
	setFinalizers("example.com/drain")
	f.delete()
	f.settle()
	assert.Equal(t, string(plan.ReasonTerminating), f.condition(plan.ConditionSynced).Reason)

	setFinalizers()
	f.settle()
	assert.False(t, f.exists())
}

func TestANamesakeInAnotherNamespaceTouchesNothing(t *testing.T) {
	first := newFixture(t, defaults)
	first.settle()
	before := first.live()

	second := first.withPool("other", func(spec *Spec) { spec.Replicas = new(int32(9)) })
	second.settle()
	assert.Equal(t, string(plan.ReasonNameTaken), second.condition(plan.ConditionSynced).Reason)
	second.delete()
	second.settle()
	assert.False(t, second.exists())
	assert.Equal(t, before, first.live())
}

func TestOnlyAKindThatIsNotServedCountsAsEmpty(t *testing.T) {
	clusterAPIFails := func(err error) interceptor.Funcs {
		return interceptor.Funcs{List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			if list.GetObjectKind().GroupVersionKind().Group == "cluster.x-k8s.io" {
				return err
			}
			return c.List(ctx, list, options...)
		}}
	}
	f := newFixture(t, defaults)
	require.ErrorIs(t, f.reconcile(clusterAPIFails(errDenied)), errDenied)
	assert.Empty(t, f.live())
	require.NoError(t, f.reconcile(clusterAPIFails(&meta.NoKindMatchError{})))
	assert.Len(t, f.live(), 3)
}

func TestOtherOwnersObjectsWakeNoPool(t *testing.T) {
	for _, owner := range []string{"", plan.DefaultOwner, "other.example.com/worker", ownerPrefix + "worker"} {
		obj := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{plan.OwnerAnnotation: owner}}}
		assert.Empty(t, requestForOwner(t.Context(), obj), owner)
	}
}
