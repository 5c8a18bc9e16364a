package openstackclient_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/internal/zerotest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestAPoolsGroupsOutlastItsSets(t *testing.T) {
	n, client := startNova(t)
	pool, err := machineset.Build(machinesettest.Pool(), machinesettest.OpenStack(), machineset.Options{})
	require.NoError(t, err)
	want := []machineset.Result{pool}

	first, err := client.EnsurePoolGroups(t.Context(), want, nil, nil)
	require.NoError(t, err)
	require.Len(t, first.Created, 3)

	changes, err := plan.Diff[*unstructured.Unstructured](want, nil, plan.Options{})
	require.NoError(t, err)
	lastSet := []*unstructured.Unstructured{changes.Writes[0].Object.(*unstructured.Unstructured)}
	second, err := client.EnsurePoolGroups(t.Context(), nil, lastSet, first.Created)
	require.NoError(t, err)
	assert.Len(t, n.groups, 1)

	third, err := client.EnsurePoolGroups(t.Context(), nil, []*unstructured.Unstructured{{}}, second.Created)
	require.Error(t, err)
	assert.Equal(t, second.Created, third.Created, "an error never loses the record")

	byID := []machineset.Result{{ServerGroups: []machineset.ServerGroup{{ID: second.Created[0]}}}}
	_, err = client.EnsurePoolGroups(t.Context(), byID, nil, second.Created)
	require.NoError(t, err)
	assert.Len(t, n.groups, 1, "a pool may name the group by its ID")
}

func TestPoolGroupsOfEmptyValuesDoNotPanic(t *testing.T) {
	zerotest.Functions(t, openstackclient.Client{}.EnsurePoolGroups)
}
