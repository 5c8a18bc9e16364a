package nodepool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
	"github.com/poolwright/poolwright/quota"
)

var errDenied = errors.New("denied by a webhook")

var apis = map[string]func(*Spec){
	"Machine API":        defaults,
	"Cluster API":        func(spec *Spec) { spec.Management = machineset.ClusterAPI },
	"MachineDeployments": func(spec *Spec) { spec.Management, spec.Rollout = machineset.ClusterAPI, &clusterapi.Rollout{} },
}

// Each cluster has a pool that states the least that its cloud needs.
var clouds = map[string]struct {
	installed machineset.Provider
	pool      platform.Pool
	// facts are those that Cluster API needs and the cluster lacks.
	facts platform.Cluster
	// machineAPIOnly says that the library has no Cluster API provider for the cloud.
	machineAPIOnly bool
}{
	"aws":       {installed: machinesettest.AWS()},
	"azure":     {installed: machinesettest.Azure(), facts: platform.Cluster{Azure: &azure.Cluster{SubscriptionID: machinesettest.Azure().Cluster.SubscriptionID}}},
	"gcp":       {installed: machinesettest.GCP()},
	"vsphere":   {installed: machinesettest.VSphere(), machineAPIOnly: true},
	"nutanix":   {installed: machinesettest.Nutanix(), pool: platform.Pool{Nutanix: new(machinesettest.Nutanix().Pool)}, machineAPIOnly: true},
	"ibmcloud":  {installed: machinesettest.IBMCloud(), machineAPIOnly: true},
	"openstack": {installed: machinesettest.OpenStack(), pool: platform.Pool{OpenStack: new(machinesettest.OpenStack().Pool)}},
}

func TestAPoolIsCreatedAndDeletedOnEachCloudAndAPI(t *testing.T) {
	require.Len(t, clouds, reflect.TypeFor[platform.Pool]().NumField())
	for name, cloud := range clouds {
		for api, choose := range apis {
			if cloud.machineAPIOnly && api != "Machine API" {
				continue
			}
			t.Run(name+"/"+api, func(t *testing.T) {
				f := newFixtureOn(t, cloud.installed, choose)
				f.facts.Cluster = cloud.facts
				f.edit(func(spec *Spec) { spec.Platform, spec.HealthCheck = cloud.pool, &machineset.HealthCheck{} })
				f.settle()
				synced := f.condition(plan.ConditionSynced)
				require.Equal(t, metav1.ConditionTrue, synced.Status, synced.Message)
				assert.Equal(t, f.pool().Generation, synced.ObservedGeneration)
				assert.Equal(t, []int32{3}, slices.Collect(maps.Values(f.machines())))
				assert.NoError(t, machinesettest.Validate(f.live()))
				assert.Equal(t, "NotReady", f.condition(plan.ConditionMachinesReady).Reason)
				var kinds []string
				for _, obj := range f.live() {
					kinds = append(kinds, obj.GetKind())
					assert.Empty(t, obj.GetOwnerReferences())
					assert.Equal(t, "nodepools.example.poolwright.io/default/web", obj.GetAnnotations()[plan.OwnerAnnotation])
				}
				assert.Contains(t, kinds, "MachineHealthCheck")

				f.delete()
				f.settle()
				assert.Empty(t, f.live())
				assert.False(t, f.exists())
			})
		}
	}
}

func TestAdoptingTheInstallersWorkersChangesNoMachine(t *testing.T) {
	for name, cloud := range clouds {
		t.Run(name, func(t *testing.T) {
			f := newFixtureOn(t, cloud.installed, defaults)
			before := f.installersSpecs()
			f = f.withPool("default", "worker", func(spec *Spec) { spec.Adopt, spec.Platform = true, cloud.pool })
			require.NoError(t, f.reconcile(interceptor.Funcs{}))
			f.settle()
			assert.Equal(t, metav1.ConditionTrue, f.condition(plan.ConditionSynced).Status, f.condition(plan.ConditionSynced).Message)
			assert.Len(t, f.live(), 3)
			assert.Equal(t, before, f.installersSpecs())
		})
	}
}

func TestARollingUpdateSurgesUnlessItIsHeldOrOverQuota(t *testing.T) {
	f := newFixture(t, func(spec *Spec) { spec.Replicas, spec.RollingUpdate = new(int32(1)), &plan.Rollout{} })
	f.settle()
	f.runMachine(f.live()[0])
	f.settle()
	assert.Equal(t, metav1.ConditionTrue, f.condition(plan.ConditionMachinesUpToDate).Status)

	f.edit(func(spec *Spec) {
		spec.HoldReplacements, spec.Platform.AWS = true, &aws.Pool{InstanceType: "m6i.2xlarge"}
	})
	f.settle()
	assert.Equal(t, map[string]int32{"m6i.2xlarge": 1}, f.machines())
	assert.Equal(t, new(int32(0)), f.pool().Status.Machines.UpToDate)

	f.facts.AWS, f.facts.Limits = &aws.Cluster{InstanceTypes: machinesettest.AWS().Cluster.InstanceTypes}, machinesettest.Limits(7)
	f.edit(func(spec *Spec) { spec.HoldReplacements = false })
	f.settle()
	assert.Equal(t, map[string]int32{"m6i.2xlarge": 1}, f.machines())
	assert.Equal(t, string(quota.ReasonOverLimit), f.condition(quota.ConditionWithinQuota).Reason)

	f.facts.Limits = machinesettest.Limits(8)
	f.settle()
	assert.Equal(t, map[string]int32{"m6i.2xlarge": 2}, f.machines())
}

func TestTheSampleRuns(t *testing.T) {
	f := newFixture(t, defaults)
	var sample NodePool
	for file, into := range map[string]any{"../config/quota.yaml": &f.facts, "../config/nodepool.yaml": &sample} {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, yaml.UnmarshalStrict(data, into))
	}
	f.edit(func(spec *Spec) { *spec = sample.Spec })
	f.settle()
	assert.Equal(t, map[string]int32{"g5.2xlarge": 0}, f.machines())
	assert.Equal(t, metav1.ConditionTrue, f.condition(plan.ConditionSynced).Status)
	assert.Equal(t, string(kubeclient.ReasonNoClusterAutoscaler), f.condition(kubeclient.ConditionPrerequisitesMet).Reason)

	f.edit(func(spec *Spec) { spec.Autoscaling.Max = 9 })
	f.settle()
	assert.Equal(t, string(quota.ReasonMaximumOverLimit), f.condition(quota.ConditionWithinQuota).Reason)
}

func TestABootImageUpdateStays(t *testing.T) {
	for _, image := range []machineset.Image{{}, machinesettest.AWS().Image} {
		f := newFixture(t, func(spec *Spec) { spec.Image = image })
		f.settle()
		set, ami := f.live()[0], []string{"spec", "template", "spec", "providerSpec", "value", "ami", "id"}
		require.NoError(t, unstructured.SetNestedField(set.Object, "ami-0cccccccccccccccc", ami...))
		require.NoError(t, f.client.Update(t.Context(), set))
		f.settle()
		after, _, _ := unstructured.NestedString(f.live()[0].Object, ami...)
		assert.Equal(t, "ami-0cccccccccccccccc", after)
	}
}

func TestAShortfallHoldsOnlyGrowth(t *testing.T) {
	f := newFixture(t, defaults)
	f.settle()
	// There is room for two more machines of 8 vCPUs: for the increase, but not for the whole pool.
	f.facts.AWS = &aws.Cluster{InstanceTypes: machinesettest.AWS().Cluster.InstanceTypes}
	f.facts.Limits = []quota.Limit{{Quota: "ec2/L-1216C47A", Max: 28, InUse: 12}}
	f.edit(func(spec *Spec) {
		spec.Replicas, spec.Platform.AWS = new(int32(6)), &aws.Pool{InstanceType: "m6i.2xlarge"}
	})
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
		"spec.platform.aws.zones[1]":                      func(spec *Spec) { spec.Platform.AWS = &aws.Pool{Zones: []string{"us-east-1a", "us-east-1a"}} },
		"spec.platform: Forbidden: the cluster is on AWS": func(spec *Spec) { spec.Platform.Azure = &azure.Pool{Zones: []string{"1"}} },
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

	second := first.withPool("other", "web", func(spec *Spec) { spec.Replicas = new(int32(9)) })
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
	assert.Equal(t, "ReadFailed", f.condition(plan.ConditionSynced).Reason)
	require.NoError(t, f.reconcile(clusterAPIFails(&meta.NoKindMatchError{})))
	assert.Len(t, f.live(), 3)
}
