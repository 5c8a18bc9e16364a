package clusterapi_test

import (
	"regexp"
	"strings"
	"sync"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
)

func firstSet(result machineset.Result) *clusterv1.MachineSet {
	return result.Sets[0].Object.(*clusterv1.MachineSet)
}

func awsSpec(result machineset.Result) capa.AWSMachineSpec {
	return result.Sets[0].Template.(*capa.AWSMachineTemplate).Spec.Template.Spec
}

func TestASetHasTheInstallersShape(t *testing.T) {
	pool := workers()
	pool.OSStream = "rhel-10"
	result := build(t, pool, onOpenStack("az0"), clusterapi.Options{})
	const name, cluster, stream = infraID + "-worker-0", "cluster.x-k8s.io/cluster-name", "machineconfiguration.openshift.io/osstream"
	template := result.Sets[0].Template

	assert.Equal(t, &clusterv1.MachineSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "cluster.x-k8s.io/v1beta2", Kind: "MachineSet"},
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: "openshift-cluster-api",
			Labels:      map[string]string{cluster: infraID, stream: "rhel-10", machineset.PoolLabel: "worker"},
			Annotations: map[string]string{machineset.FailureDomainAnnotation: result.Sets[0].FailureDomain.Key},
		},
		Spec: clusterv1.MachineSetSpec{
			ClusterName: infraID,
			Replicas:    new(int32(3)),
			Selector:    metav1.LabelSelector{MatchLabels: map[string]string{cluster: infraID, "cluster.x-k8s.io/set-name": name}},
			Template: clusterv1.MachineTemplateSpec{
				ObjectMeta: clusterv1.ObjectMeta{Labels: map[string]string{
					cluster: infraID, "cluster.x-k8s.io/set-name": name, stream: "rhel-10", "node-role.kubernetes.io/worker": "",
				}},
				Spec: clusterv1.MachineSpec{
					ClusterName:   infraID,
					FailureDomain: "az0",
					Bootstrap:     clusterv1.Bootstrap{DataSecretName: new("worker-user-data")},
					InfrastructureRef: clusterv1.ContractVersionedObjectReference{
						APIGroup: "infrastructure.cluster.x-k8s.io", Kind: "OpenStackMachineTemplate", Name: template.GetName(),
					},
				},
			},
		},
	}, firstSet(result))
	assert.Empty(t, template.GetAnnotations())
	assert.Equal(t, machineset.ClusterAPI, result.Pool.Management)
	assert.Equal(t, []types.NamespacedName{
		{Namespace: "openshift-cluster-api", Name: "worker-user-data"}, {Namespace: "openshift-cluster-api", Name: "openstack-cloud-credentials"},
	}, result.Secrets)
	assert.Len(t, result.ServerGroups, 1)
}

// A changed name is a changed template, which replaces a MachineDeployment's machines.
func TestTemplateNamesArePinned(t *testing.T) {
	var got []string
	for _, provider := range []machineset.Provider{onAWS("a"), onAzure("1"), onOpenStack("az0")} {
		got = append(got, build(t, workers(), provider, clusterapi.Options{}).Sets[0].Template.GetName())
	}
	assert.Equal(t, []string{
		"demo-x7k2p-worker-us-east-1a-v19049a385af", "demo-x7k2p-worker-eastus1-v1e4fd9be933", "demo-x7k2p-worker-0-v1e266beb1ae",
	}, got)
}

func TestAMachineAPIPoolIsBuiltAsSuch(t *testing.T) {
	pool := machineset.Pool{Name: "worker", Taints: []corev1.Taint{{Key: "a", Effect: "NoSchedule"}}}
	want, err := machineset.Build(pool, onAWS("a", "b"), machineset.Options{})
	require.NoError(t, err)
	assert.Equal(t, want, build(t, pool, onAWS("a", "b"), clusterapi.Options{Namespace: "other", TaintPropagation: true}))
}

func TestPlacementIsThatOfMachineAPI(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		zones := func(all ...string) []string {
			return rapid.SliceOfNDistinct(rapid.SampledFrom(all), 1, len(all), rapid.ID).Draw(t, "zones")
		}
		provider := []machineset.Provider{onAWS(zones("a", "b", "c", "d")...), onAzure(zones("1", "2", "3")...), onAzure(), onOpenStack(zones("x", "y", "z")...)}[rapid.IntRange(0, 3).Draw(t, "cloud")]
		pool := machineset.Pool{Name: strings.Repeat("p", rapid.IntRange(1, 63).Draw(t, "length")), Role: "worker"}
		if size := rapid.Int32Range(0, 20).Draw(t, "size"); rapid.Bool().Draw(t, "autoscaled") {
			pool.Autoscaling = &machineset.Autoscaling{Min: size / 3, Max: size}
		} else {
			pool.Replicas = &size
		}
		want := build(t, pool, provider, clusterapi.Options{})
		pool.Management = machineset.ClusterAPI
		got := build(t, pool, provider, clusterapi.Options{})

		require.Len(t, got.Sets, len(want.Sets))
		require.Equal(t, want.Scope, got.Scope)
		for i, machineAPI := range want.MachineSets() {
			set := got.Sets[i].Object.(*clusterv1.MachineSet)
			require.Equal(t, machineAPI.Name, set.Name)
			require.Equal(t, machineAPI.Spec.Replicas, set.Spec.Replicas)
			require.Equal(t, want.Sets[i].FailureDomain, got.Sets[i].FailureDomain)
			require.Equal(t, want.Sets[i].FailureDomain.Zone, set.Spec.Template.Spec.FailureDomain)
			require.Equal(t, want.Sets[i].Autoscaling, got.Sets[i].Autoscaling)
			require.Equal(t, got.Sets[i].Template.GetName(), set.Spec.Template.Spec.InfrastructureRef.Name)
			require.Subset(t, set.Spec.Template.Labels, set.Spec.Selector.MatchLabels)
		}
	})
}

func TestOnlyTheMachineSpecNamesATemplate(t *testing.T) {
	name := func(pool machineset.Pool, provider machineset.Provider, options clusterapi.Options) string {
		return build(t, pool, provider, options).Sets[0].Template.GetName()
	}
	usual := name(workers(), onAWS("a"), clusterapi.Options{})

	relabelled := workers()
	relabelled.Replicas, relabelled.NodeLabels = new(int32(9)), map[string]string{"disk": "ssd"}
	assert.Equal(t, usual, name(relabelled, onAWS("a"), clusterapi.Options{Deployments: &clusterapi.Rollout{}}))

	tagged := onAWS("a")
	tagged.Pool.UserTags = map[string]string{"team": "web"}
	assert.NotEqual(t, usual, name(workers(), tagged, clusterapi.Options{}))

	customized := build(t, workers(), onAWS("a"), clusterapi.Options{Customize: func(spec *machineapi.MachineSpec) {
		spec.AWS.InstanceMetadataOptions.HTTPPutResponseHopLimit = 2
	}})
	assert.EqualValues(t, 2, awsSpec(customized).InstanceMetadataOptions.HTTPPutResponseHopLimit)
	assert.NotEqual(t, usual, customized.Sets[0].Template.GetName())
}

func TestAWSGetsTheInstallersValues(t *testing.T) {
	spec := awsSpec(build(t, workers(), onAWS("a"), clusterapi.Options{}))
	assert.Equal(t, &capa.Ignition{Version: "3.2", StorageType: "UnencryptedUserData"}, spec.Ignition)
	assert.Equal(t, new(""), spec.SSHKeyName)
	assert.Nil(t, spec.UncompressedUserData)
	assert.EqualValues(t, "disabled", spec.InstanceMetadataOptions.HTTPProtocolIPv6)

	dualStack := onAWS("a")
	dualStack.Cluster.IPFamily = configv1.DualStackIPv4Primary
	assert.EqualValues(t, "enabled", awsSpec(build(t, workers(), dualStack, clusterapi.Options{})).InstanceMetadataOptions.HTTPProtocolIPv6)
}

func TestAzureDefaultsAreFoundInTheTemplate(t *testing.T) {
	set := build(t, workers(), onAzure("1"), clusterapi.Options{}).Sets[0]
	assert.Equal(t, []string{"vmSize", "networkInterfaces[0].acceleratedNetworking", "networkInterfaces[0].subnetName", "image"}, set.Defaulted)
	assert.Empty(t, set.Template.(*capz.AzureMachineTemplate).Spec.Template.Spec.SSHPublicKey, "CAPZ's webhook makes the key")
}

func TestAnEdgePoolKeepsItsMarks(t *testing.T) {
	result := build(t, workers(), onEdge(), clusterapi.Options{TaintPropagation: true})
	template := firstSet(result).Spec.Template
	assert.Equal(t, []clusterv1.MachineTaint{{Key: "node-role.kubernetes.io/edge", Effect: "NoSchedule", Propagation: "Always"}}, template.Spec.Taints)
	assert.Subset(t, template.Labels, map[string]string{"node-role.kubernetes.io/edge": "", "machine.openshift.io/zone-type": "local-zone"})
	require.Len(t, result.Warnings, 3)
	assert.Contains(t, result.Warnings[2].Message, "machine.openshift.io/zone-type")
}

func TestLabelsThatMissTheNodeAreReportedOnce(t *testing.T) {
	pool := workers()
	pool.NodeLabels = map[string]string{"disk": "ssd", "example.com/team": "web", "node-role.kubernetes.io/infra": "", "a.node.cluster.x-k8s.io/b": "c"}
	options := clusterapi.Options{SyncedLabels: []*regexp.Regexp{nil, regexp.MustCompile(`^example\.com/`)}}
	result := build(t, pool, onAWS("a", "b"), options)
	assert.Equal(t, []string{"pool.nodeLabels[disk]"}, warned(result))
	assert.Subset(t, firstSet(result).Spec.Template.Labels, pool.NodeLabels)
}

func TestMachineLabelsThatReachTheNodeAreReported(t *testing.T) {
	pool := workers()
	pool.MachineLabels = map[string]string{"team": "web", "node.cluster.x-k8s.io/tier": "a"}
	assert.Equal(t, []string{"pool.machineLabels[node.cluster.x-k8s.io/tier]"}, warned(build(t, pool, onAWS("a", "b"), clusterapi.Options{})))
}

func TestOpenStackSaysWhatClusterAPIWillNotDo(t *testing.T) {
	assert.Equal(t, []string{"pool.platform.openstack.serverGroup"}, warned(build(t, workers(), onOpenStack("x", "y"), clusterapi.Options{})))

	provider := onOpenStack()
	provider.Cluster.IngressVIPs = nil
	assert.Contains(t, warned(build(t, workers(), provider, clusterapi.Options{})), "cluster.ingressVIPs")
	provider.Cluster.LoadBalancerType = configv1.LoadBalancerTypeUserManaged
	assert.NotContains(t, warned(build(t, workers(), provider, clusterapi.Options{})), "cluster.ingressVIPs")
}

func TestAutoscaling(t *testing.T) {
	pool := workers()
	pool.Name, pool.Autoscaling = "gpu", &machineset.Autoscaling{Min: 1, Max: 2}
	pool.NodeLabels = map[string]string{"disk": "ssd", "node-restriction.kubernetes.io/team": "ml"}
	pool.Taints = []corev1.Taint{{Key: "gpu", Value: "true", Effect: "NoSchedule"}}
	provider := onAWS("a", "b", "c")
	const bound, capacity = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-", "capacity.cluster-autoscaler.kubernetes.io/"

	t.Run("both bounds are split into annotations", func(t *testing.T) {
		var bounds []string
		for _, set := range build(t, pool, provider, clusterapi.Options{TaintPropagation: true}).Sets {
			annotations := set.Object.GetAnnotations()
			bounds = append(bounds, annotations[bound+"min-size"]+".."+annotations[bound+"max-size"])
			assert.Nil(t, set.Autoscaler)
			assert.NotContains(t, annotations, capacity+"labels", "nothing is known about the instance type")
		}
		assert.Equal(t, []string{"1..1", "0..1", "0..0"}, bounds)
	})
	t.Run("capacity lists only the labels that reach the Node", func(t *testing.T) {
		provider.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "m6i.xlarge", VCPUs: 4, MemoryMiB: 16384, GPUs: 1}}
		result := build(t, pool, provider, clusterapi.Options{TaintPropagation: true, Deployments: &clusterapi.Rollout{}})
		assert.Subset(t, result.Sets[0].Object.GetAnnotations(), map[string]string{
			bound + "max-size": "1", capacity + "cpu": "4", capacity + "memory": "16384Mi", capacity + "gpu-count": "1", capacity + "taints": "gpu=true:NoSchedule",
			capacity + "labels": "kubernetes.io/arch=amd64,node-restriction.kubernetes.io/team=ml,node-role.kubernetes.io/gpu=,node-role.kubernetes.io/worker=," +
				"node.kubernetes.io/instance-type=m6i.xlarge,topology.ebs.csi.aws.com/zone=us-east-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1a",
		})
	})
}

func TestBuildIsPureAndConcurrent(t *testing.T) {
	pool, provider := workers(), onAWS("a", "b")
	pool.MachineLabels = map[string]string{"team": "web"}
	options := clusterapi.Options{Deployments: &clusterapi.Rollout{}}
	before, want := *pool.DeepCopy(), build(t, pool, provider, options)
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			got, err := clusterapi.Build(pool, provider, options)
			if assert.NoError(t, err) && assert.Equal(t, want, got) {
				got.Sets[0].Object.(*clusterv1.MachineDeployment).Spec.Template.Labels["team"] = "other"
				assert.Equal(t, want.Sets[1], got.Sets[1])
			}
		})
	}
	all.Wait()
	assert.Equal(t, before, pool)
}
