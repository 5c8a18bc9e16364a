package machineapi_test

import (
	"strings"
	"sync"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

// A set with every kind of mark.
const markedSet = `metadata: {labels: {machine.openshift.io/cluster-api-machine-role: infra}, annotations: {machine.openshift.io/vCPU: "4",
		machine.openshift.io/memoryMb: "16384", machine.openshift.io/cluster-api-autoscaler-node-group-min-size: "0"}},
	spec: {deletePolicy: Oldest, minReadySeconds: 30, selector: {matchLabels: {machine.openshift.io/cluster-api-machine-role: infra}},
		template: {
			metadata: {name: m, annotations: {machine.openshift.io/delete-machine: "y"}, labels: {machine.openshift.io/zone: a,
				machine.openshift.io/cluster-api-machine-role: infra, machine.openshift.io/cluster-api-machine-type: infra}},
			spec: {
				metadata: {labels: {disk: ultra, node-role.kubernetes.io/gpu: ""}, annotations: {team: ml}},
				lifecycleHooks: {preDrain: [{name: backup, owner: ops}]},
				taints: [{key: gpu, effect: NoSchedule}, {key: gpu, value: v, effect: NoExecute}, {key: gpu, effect: NoSchedule}]}}}`

func TestASetsOwnFields(t *testing.T) {
	set := aws.set(t, `placement: {availabilityZone: eu-west-1a}`, markedSet)
	result, losses, err := machineapi.ToClusterAPI(set, aws.cluster, machineapi.Options{OneWay: true})
	require.NoError(t, err)
	requireSameJSON(t, fields(t, `apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet,
		metadata: {name: demo-a, namespace: openshift-cluster-api, labels: {cluster.x-k8s.io/cluster-name: demo, node-role.kubernetes.io/infra: ""},
			annotations: {cluster.x-k8s.io/paused: "", cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0",
				machine.openshift.io/vCPU: "4", capacity.cluster-autoscaler.kubernetes.io/cpu: "4",
				machine.openshift.io/memoryMb: "16384", capacity.cluster-autoscaler.kubernetes.io/memory: 16384Mi}},
		spec: {clusterName: demo, replicas: 2, deletion: {order: Oldest}, selector: {matchLabels: {set: a, node-role.kubernetes.io/infra: ""}},
			template: {
				metadata: {labels: {set: a, disk: ultra, cluster.x-k8s.io/cluster-name: demo, node-role.kubernetes.io/infra: "", node-role.kubernetes.io/gpu: ""},
					annotations: {team: ml, cluster.x-k8s.io/delete-machine: "y", pre-drain.delete.hook.machine.cluster.x-k8s.io/backup: ops}},
				spec: {clusterName: demo, minReadySeconds: 30, failureDomain: eu-west-1a, bootstrap: {dataSecretName: worker-user-data},
					infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: `+result.Template.GetName()+`},
					taints: [{key: gpu, effect: NoSchedule, propagation: Always}, {key: gpu, value: v, effect: NoExecute, propagation: Always}]}}}`), result.MachineSet)
	assert.Equal(t, "metadata.name spec.metadata.annotations[team] spec.metadata.labels[disk] spec.taints spec.taints[2]", summary(losses, "spec.template."))
	requireSameJSON(t, set, aws.back(t, aws.forward(t, set, machineapi.Options{}), machineapi.Options{}))
}

func TestLossesOfASetsOwnFields(t *testing.T) {
	for given, want := range map[string]string{
		`taints: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]`:      "!taints[0]",
		`lifecycleHooks: {preTerminate: [{name: example.com/hook, owner: ops}]}`:   "!lifecycleHooks.preTerminate[0]",
		`metadata: {labels: {set: b}}`:                                             "!metadata.labels[set]",
		`taint: []`:                                                                "!taint",
		`versions: {kubelet: ""}, metadata: {creationTimestamp: null}, taints: []`: "",
	} {
		_, losses, err := machineapi.ToClusterAPI(aws.manifest(t, "", `spec: {template: {spec: {`+given+`}}}`), aws.cluster, lossy)
		require.NoError(t, err)
		assert.Equal(t, want, summary(losses, "spec.template.spec."))
	}
}

func TestAMachinesMarksThatWillReachTheNodeAreNoted(t *testing.T) {
	set := aws.set(t, "", `spec: {template: {
		metadata: {labels: {node-role.kubernetes.io/spot: "", node-role.kubernetes.io/gpu: ""}, annotations: {node.cluster.x-k8s.io/a: b, team: ml}},
		spec: {metadata: {labels: {node-role.kubernetes.io/gpu: ""}}}}}`)
	_, losses, err := machineapi.ToClusterAPI(set, aws.cluster, machineapi.Options{})
	require.NoError(t, err)
	assert.Equal(t, "annotations[node.cluster.x-k8s.io/a] labels[node-role.kubernetes.io/spot]", summary(losses, "spec.template.metadata."))
}

func TestANativeClusterAPISet(t *testing.T) {
	set, template := aws.native(t, "", `spec: {machineNaming: {template: t}, template: {
		metadata: {labels: {node-role.kubernetes.io/worker: "", node.cluster.x-k8s.io/tier: a, team: ml},
			annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/backup: ops}},
		spec: {deletion: {nodeDeletionTimeoutSeconds: 10, nodeDrainTimeoutSeconds: 60}, taints: [{key: k, effect: NoSchedule, propagation: OnInitialization}]}}}`)
	result, losses, err := machineapi.ToMachineAPI(set, template, aws.cluster, lossy)
	require.NoError(t, err)
	assert.Equal(t, "spec.machineNaming !deletion.nodeDrainTimeoutSeconds !taints[0].propagation", summary(losses, "spec.template.spec."))

	const own = `machine.openshift.io/cluster-api-cluster: demo, machine.openshift.io/cluster-api-machineset: demo-a`
	requireSameJSON(t, fields(t, own), result.Spec.Selector.MatchLabels)
	requireSameJSON(t, fields(t, own, `team: ml, machine.openshift.io/cluster-api-machine-role: worker, machine.openshift.io/cluster-api-machine-type: worker`),
		result.Spec.Template.Labels)
	machine := result.Spec.Template.Spec
	assert.Equal(t, map[string]string{"node-role.kubernetes.io/worker": "", "node.cluster.x-k8s.io/tier": "a"}, machine.Labels)
	assert.Equal(t, []machinev1beta1.LifecycleHook{{Name: "backup", Owner: "ops"}}, machine.LifecycleHooks.PreTerminate)
	requireSameJSON(t, fields(t, `key: k, effect: NoSchedule`), machine.Taints[0])
	requireSameJSON(t, set, aws.forward(t, result, machineapi.Options{}).MachineSet)
}

func TestNoSecondFleet(t *testing.T) {
	const live = `metadata: {uid: u, resourceVersion: "7", generation: 2, ownerReferences: [{apiVersion: v1, kind: K, name: o, uid: u}]}, status: {replicas: 2}`
	paused, unpaused := machineapi.Options{}, machineapi.Options{Unpaused: true}
	original := aws.set(t, "", "")

	t.Run("nothing of a live object comes along", func(t *testing.T) {
		converted := aws.forward(t, aws.set(t, "", live), paused)
		requireSameJSON(t, aws.forward(t, original, paused), converted)
		converted.MachineSet = as[*clusterv1.MachineSet](t, overlay(at(t, converted.MachineSet), fields(t, live)))
		converted.MachineSet.Finalizers = []string{clusterv1.MachineSetFinalizer}
		converted.Template.SetUID("u")
		requireSameJSON(t, original, aws.back(t, converted, paused))
	})
	t.Run("a Cluster API set is paused unless asked", func(t *testing.T) {
		assert.Contains(t, aws.forward(t, original, paused).MachineSet.Annotations, pausedKey)
		assert.NotContains(t, aws.forward(t, original, unpaused).MachineSet.Annotations, pausedKey)
		requireSameJSON(t, original, aws.back(t, aws.forward(t, original, unpaused), unpaused))
	})
	t.Run("the original returns paused once its twin runs", func(t *testing.T) {
		converted := aws.forward(t, original, paused)
		delete(converted.MachineSet.Annotations, pausedKey)
		assert.Equal(t, machinev1beta1.MachineAuthorityClusterAPI, aws.back(t, converted, paused).Spec.AuthoritativeAPI)
	})
	t.Run("and the same holds the other way", func(t *testing.T) {
		set, template := aws.native(t, "", "")
		converted, _, err := machineapi.ToMachineAPI(set, template, aws.cluster, paused)
		require.NoError(t, err)
		assert.Equal(t, machinev1beta1.MachineAuthorityClusterAPI, converted.Spec.AuthoritativeAPI)
		assert.Equal(t, machinev1beta1.MachineAuthorityMachineAPI, converted.Spec.Template.Spec.AuthoritativeAPI, "the CRD's default")
		converted.Spec.AuthoritativeAPI = machinev1beta1.MachineAuthorityMachineAPI
		assert.Contains(t, aws.forward(t, converted, paused).MachineSet.Annotations, pausedKey)
	})
}

// A failure here means that upgrading the library would replace users' machines.
func TestTemplateNamesArePinned(t *testing.T) {
	for want, f := range map[string]fixture{"demo-a-v11635847a07": aws, "demo-a-v1da91a03502": azure, "demo-a-v17ecb677850": openStack} {
		assert.Equal(t, want, f.forward(t, f.set(t, "", ""), lossy).Template.GetName())
	}
}

func TestATemplatesNameFollowsItsSpecAlone(t *testing.T) {
	name := func(provider, set string) string {
		return aws.forward(t, aws.set(t, provider, set), lossy).Template.GetName()
	}
	groups := name(`securityGroups: [{id: a}, {id: b}]`, "")
	assert.Equal(t, groups, name(`securityGroups: [{id: b}, {id: a}], placement: {availabilityZone: z}`, markedSet))
	assert.Equal(t, name("", ""), name("", `spec: {replicas: 9}`))
	assert.NotEqual(t, groups, name(`securityGroups: [{id: a}]`, ""), "a template cannot be changed")

	long := `metadata: {name: ` + strings.Repeat("x", 252)
	assert.Len(t, name("", long+"a}"), 253)
	assert.NotEqual(t, name("", long+"a}"), name("", long+"b}"))
}

func TestOptions(t *testing.T) {
	set := aws.set(t, "", "")
	plain := aws.forward(t, set, machineapi.Options{})

	t.Run("namespace and cluster name", func(t *testing.T) {
		moved := aws.forward(t, set, machineapi.Options{Namespace: "hosted", ClusterName: "guest", OneWay: true})
		text := as[runtime.RawExtension](t, moved).Raw
		assert.NotContains(t, string(text), "openshift-cluster-api")
		assert.NotContains(t, string(text), `"demo"`)
		assert.Equal(t, []string{"hosted", "guest"}, []string{moved.Template.GetNamespace(), moved.MachineSet.Spec.ClusterName})
	})
	t.Run("customizing comes before the hash", func(t *testing.T) {
		custom := aws.forward(t, set, machineapi.Options{Customize: func(m *machineapi.MachineSpec) { m.AWS.Ignition.Version = "3.4" }})
		assert.Equal(t, "3.4", custom.Template.(*capa.AWSMachineTemplate).Spec.Template.Spec.Ignition.Version)
		assert.NotEqual(t, plain.Template.GetName(), custom.Template.GetName())
		assert.Equal(t, custom.Template.GetName(), custom.MachineSet.Spec.Template.Spec.InfrastructureRef.Name)
	})
	t.Run("what OpenShift forbids is refused in its namespace", func(t *testing.T) {
		opts := machineapi.Options{Customize: func(m *machineapi.MachineSpec) { m.AWS.UncompressedUserData = new(true) }}
		_, _, err := machineapi.ToClusterAPI(set, aws.cluster, opts)
		assert.Equal(t, "AWSMachineTemplate.spec.template.spec.uncompressedUserData", errorPaths(t, err, ""))
		opts.Namespace = "upstream"
		aws.forward(t, set, opts)
	})
	t.Run("paths start at the caller's root", func(t *testing.T) {
		_, losses, err := machineapi.ToClusterAPI(aws.set(t, "deviceIndex: 1", ""), aws.cluster, machineapi.Options{Path: field.NewPath("items").Index(2)})
		require.ErrorIs(t, err, machineapi.ErrLoss)
		assert.Equal(t, "!items[2]."+providerPath+"deviceIndex", summary(losses, ""))
	})
}

func TestTheProviderSpecAlone(t *testing.T) {
	for _, f := range fixtures {
		machine, losses, err := machineapi.ToMachineSpec(f.provider(t, ""), f.cluster, machineapi.Options{})
		require.NoError(t, err)
		assert.Empty(t, losses)
		requireSameJSON(t, machineSpecOf(t, f.forward(t, f.set(t, "", ""), lossy).Template), at(t, machine, f.name))

		provider, _, err := machineapi.ToProviderSpec(machine, f.cluster, machineapi.Options{})
		require.NoError(t, err)
		again, _, err := machineapi.ToMachineSpec(provider, f.cluster, machineapi.Options{})
		require.NoError(t, err)
		assert.Equal(t, machine, again)
	}
}

func TestTypedObjectsAsClientsReturnThem(t *testing.T) {
	set := aws.set(t, "", "")
	want := aws.forward(t, set, lossy)
	set.TypeMeta = metav1.TypeMeta{}
	requireSameJSON(t, want, aws.forward(t, set, lossy))

	set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{Object: &machinev1beta1.AWSMachineProviderConfig{
		InstanceType: "m6i.xlarge", AMI: machinev1beta1.AWSResourceReference{ID: new("ami-1")},
	}}
	requireSameJSON(t, want.Template, aws.forward(t, set, lossy).Template)
}

func TestBadArguments(t *testing.T) {
	set := aws.set(t, "", "")
	native, template := aws.native(t, "", "")
	other := template.DeepCopy()
	other.SetName("other")
	forward := func(set runtime.Object, cluster machineapi.Cluster, opts machineapi.Options) error {
		_, _, err := machineapi.ToClusterAPI(set, cluster, opts)
		return err
	}
	back := func(set, template runtime.Object) error {
		_, _, err := machineapi.ToMachineAPI(set, template, aws.cluster, lossy)
		return err
	}
	_, _, noProvider := machineapi.ToMachineSpec(machinev1beta1.ProviderSpec{}, aws.cluster, lossy)
	_, _, noMachine := machineapi.ToProviderSpec(machineapi.MachineSpec{}, aws.cluster, lossy)
	for _, c := range []struct {
		paths string
		err   error
	}{
		{"Infrastructure", forward(set, machineapi.Cluster{}, lossy)},
		{"Infrastructure.status.infrastructureName Infrastructure.status.platformStatus.type", forward(set, machineapi.Cluster{Infrastructure: &configv1.Infrastructure{}}, lossy)},
		{"kind", forward(nil, aws.cluster, lossy)},
		{"kind", forward((*machinev1beta1.MachineSet)(nil), aws.cluster, lossy)},
		{"kind", forward(&unstructured.Unstructured{}, aws.cluster, lossy)},
		{"kind", forward(native, aws.cluster, lossy)},
		{"metadata.name spec.template.spec.providerSpec.value", forward(&machinev1beta1.MachineSet{}, aws.cluster, lossy)},
		{"metadata.name", forward(aws.set(t, "", `metadata: {name: My Workers}`), aws.cluster, lossy)},
		{"spec.replicas", forward(aws.manifest(t, "", `spec: {replicas: two}`), aws.cluster, lossy)},
		{"spec.deletePolicy", forward(aws.set(t, "", `spec: {deletePolicy: oldest}`), aws.cluster, lossy)},
		{
			"spec.template.spec.taints[0].key spec.template.spec.taints[0].value",
			forward(aws.set(t, "", `spec: {template: {spec: {taints: [{value: a b, effect: NoSchedule}]}}}`), aws.cluster, lossy),
		},
		{"Options.ClusterName Options.Namespace", forward(set, aws.cluster, machineapi.Options{Namespace: "A", ClusterName: "B"})},
		{"AWS", forward(set, aws.cluster, machineapi.Options{Customize: func(m *machineapi.MachineSpec) { m.AWS = nil }})},
		{"AWSMachineTemplate.kind kind", back(nil, nil)},
		{"spec.template.spec.infrastructureRef", back(native, other)},
		{"value", noProvider},
		{"AWS", noMachine},
	} {
		assert.Equal(t, c.paths, errorPaths(t, c.err, ""))
	}
}

func TestSharedInputsFromManyGoroutines(t *testing.T) {
	for _, f := range fixtures {
		set := f.set(t, "", markedSet)
		converted := f.forward(t, set, lossy)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				again, _, err := machineapi.ToClusterAPI(set, f.cluster, lossy)
				assert.NoError(t, err)
				assert.Equal(t, converted, again)
				_, _, err = machineapi.ToMachineAPI(converted.MachineSet, converted.Template, f.cluster, lossy)
				assert.NoError(t, err)
			})
		}
		group.Wait()
	}
}
