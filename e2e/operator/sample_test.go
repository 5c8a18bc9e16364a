package operator_test

import (
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/machineset"
)

func TestTheSampleRunsWhereThereIsNoClusterAPI(t *testing.T) {
	t.Parallel()
	server := cluster.Start(t, cluster.Options{})
	require.NoError(t, addNodePools(server))
	install(t, server.Client)
	for _, name := range []string{
		"machinesets.cluster.x-k8s.io", "machinedeployments.cluster.x-k8s.io", "machines.cluster.x-k8s.io", "machinehealthchecks.cluster.x-k8s.io",
		"awsmachinetemplates.infrastructure.cluster.x-k8s.io", "awsmachines.infrastructure.cluster.x-k8s.io",
	} {
		crd := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}}
		crd.SetName(name)
		require.Eventually(t, func() bool { return apierrors.IsNotFound(server.Client.Delete(t.Context(), crd)) }, patience, interval)
	}
	operator := startOperator(t, server, configDir+"quota.yaml")

	sample := &unstructured.Unstructured{}
	readYAML(t, configDir+"nodepool.yaml", sample)
	require.NoError(t, server.Client.Create(t.Context(), sample))
	operator.settle(t, client.ObjectKeyFromObject(sample), "Synced")
	var sets machinev1beta1.MachineSetList
	require.NoError(t, server.Client.List(t.Context(), &sets, client.MatchingLabels{machineset.PoolLabel: sample.GetName()}))
	assert.Len(t, sets.Items, 3)

	// A pool of the missing API says why it has no sets.
	require.NoError(t, server.Client.Create(t.Context(), newPool(t, clusterAPI.key(), clusterAPI.fields)))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		pool := newPool(t, clusterAPI.key(), "")
		require.NoError(c, server.Client.Get(t.Context(), clusterAPI.key(), pool))
		status, err := pool.MarshalJSON()
		require.NoError(c, err)
		assert.Regexp(c, "AWSMachineTemplate.*WriteFailed", string(status))
	}, patience, interval)
}

// The markers on the library's types reach a CRD that embeds them.
func TestTheCRDRefusesBadSpecs(t *testing.T) {
	for fields, cause := range map[string]string{
		"replicas: -1": "spec.replicas",
		"replicas: 1, autoscaling: {min: 1, max: 2}":             "set replicas or autoscaling, not both",
		"autoscaling: {min: 3, max: 2}":                          "min must not exceed max",
		"management: Hive":                                       "spec.management",
		"architecture: x86":                                      "spec.architecture",
		"name: other":                                            "named by metadata.name",
		"platform: {aws: {}, azure: {}}":                         "spec.platform",
		"rollout: {}":                                            "rollout needs management: ClusterAPI",
		"platform: {aws: {instanceType: m6i.xlarge}}":            "unknown field",
		"platform: {openstack: {serverGroup: {id: a, name: b}}}": "spec.platform.openstack.serverGroup",
	} {
		err := server.Client.Create(t.Context(), newPool(t, clusterAPI.key(), "image: {name: rhcos}, "+fields), client.DryRunAll)
		assert.ErrorContains(t, err, cause, fields)
	}
}
