package gcp_test

import (
	"encoding/json"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
)

// foreign returns a pool's sets as someone else would have made them.
func foreign(t *testing.T, name string, edit func(*spec)) []machinev1beta1.MachineSet {
	t.Helper()
	result := build(t, machineset.Pool{Name: name}, provider(gcp.Pool{}))
	sets := fieldtest.Live(result)
	for i, spec := range fieldtest.Specs[spec](t, result) {
		edit(&spec)
		raw, err := json.Marshal(spec)
		require.NoError(t, err)
		sets[i].Spec.Template.Spec.ProviderSpec.Value.Raw = raw
		delete(sets[i].Labels, machineset.PoolLabel)
	}
	return sets
}

func TestLearnFindsAPoolWhoseNameHoldsAZonesLetter(t *testing.T) {
	learned, err := gcp.Learn(foreign(t, "big-batch-c", func(*spec) {}))
	require.NoError(t, err)
	assert.Equal(t, "big-batch-c", learned.Pool.Name)
	assert.Len(t, learned.Provider.Pool.Zones, 3)
	assert.Empty(t, learned.Dropped)
}

func TestLearnKeepsAClustersOwnNames(t *testing.T) {
	learned, err := gcp.Learn(foreign(t, "w", func(s *spec) {
		s.Tags, s.TargetPools = []string{"nodes", "web"}, []string{"ingress"}
		s.NetworkInterfaces[0] = &machinev1beta1.GCPNetworkInterface{ProjectID: "host", Network: "shared", Subnetwork: "apps"}
		s.ServiceAccounts[0].Scopes = []string{"https://www.googleapis.com/auth/compute"}
	}))
	require.NoError(t, err)
	assert.Empty(t, learned.Dropped)
	assert.Equal(t, []string{"nodes", "web"}, learned.Provider.Cluster.Compute.Tags)
}

func TestLearnTellsWhatAPoolCannotSay(t *testing.T) {
	learned, err := gcp.Learn(foreign(t, "w", func(s *spec) {
		s.ProjectID, s.CanIPForward, s.NetworkInterfaces[0].PublicIP = "", true, true
		s.Disks = append(s.Disks, &machinev1beta1.GCPDisk{SizeGB: 200, Type: "pd-ssd"})
	}))
	require.NoError(t, err)
	assert.Equal(t, "shop", learned.Provider.Cluster.ProjectID, "the service account tells the project")
	const value = "spec.template.spec.providerSpec.value."
	assert.Equal(t, []string{value + "canIPForward", value + "disks[1].autoDelete", value + "networkInterfaces[0].publicIP", value + "projectID"}, learned.Dropped)
}

func TestLearnSurvivesNullItems(t *testing.T) {
	learned, err := gcp.Learn(foreign(t, "w", func(s *spec) {
		s.Disks, s.NetworkInterfaces = append(s.Disks, nil), []*machinev1beta1.GCPNetworkInterface{nil}
	}))
	require.NoError(t, err)
	assert.NotEmpty(t, learned.Dropped)
}
