package vsphere_test

import (
	"slices"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

// unmarked returns a provider's sets as the installer would have written them.
func unmarked(t *testing.T, provider vsphere.Provider) []machinev1beta1.MachineSet {
	t.Helper()
	sets := fieldtest.Live(build(t, provider))
	for i := range sets {
		delete(sets[i].Labels, machineset.PoolLabel)
		sets[i].Annotations = nil
	}
	return sets
}

func infrastructureOf(t *testing.T, provider vsphere.Provider) *configv1.Infrastructure {
	t.Helper()
	objects, err := machinesettest.Installed(provider)
	require.NoError(t, err)
	var infrastructure configv1.Infrastructure
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(objects[0].(runtime.Unstructured).UnstructuredContent(), &infrastructure))
	return &infrastructure
}

// older has the templates' names of earlier installers.
func older() vsphere.Provider {
	provider := machinesettest.VSphere()
	for i := range provider.Cluster.FailureDomains {
		domain := &provider.Cluster.FailureDomains[i]
		domain.Topology.Template = infraID + "-rhcos-" + domain.Region + "-" + domain.Zone
	}
	return provider
}

func names(cluster vsphere.Cluster) (names []string) {
	for _, domain := range cluster.FailureDomains {
		names = append(names, domain.Name)
	}
	return names
}

func TestATemplatesNameComesFromALiveSet(t *testing.T) {
	described := machinesettest.VSphere()
	first(&described).Template, first(&described).ResourcePool = "out-of-date", "/dc1/host/cluster1//Resources"
	described.Cluster.FailureDomains[2].Topology.Template = "only-in-the-object"
	live := unmarked(t, older())[:2]
	windows := unmarked(t, vsphere.Provider{Cluster: described.Cluster, Pool: vsphere.Pool{Template: "windows"}})[0]
	windows.Spec.Template.Labels["machine.openshift.io/os-id"] = "Windows"

	cluster, err := vsphere.LearnCluster(infrastructureOf(t, described), append([]machinev1beta1.MachineSet{windows, {}}, live...))
	require.NoError(t, err)
	result := build(t, vsphere.Provider{Cluster: cluster})
	for i, want := range []string{infraID + "-rhcos-east-east-1a", infraID + "-rhcos-east-east-2a", "only-in-the-object"} {
		assert.Equal(t, want, fieldtest.Specs[spec](t, result)[i].Template)
	}
	assert.Contains(t, result.Sets[0].Defaulted, "template", "it must not reach other running sets")

	_, err = vsphere.LearnCluster(nil, live)
	require.ErrorContains(t, err, "infrastructureName")
}

func TestAnOldClusterGetsDomainsFromItsSets(t *testing.T) {
	provider := machinesettest.VSphere()
	provider.Pool.Template = infraID + "-rhcos"
	infrastructure, live := infrastructureOf(t, provider), unmarked(t, provider)
	infrastructure.Spec.PlatformSpec.VSphere = nil

	cluster, err := vsphere.LearnCluster(infrastructure, live)
	require.NoError(t, err)
	result := build(t, vsphere.Provider{Cluster: cluster})
	assert.ElementsMatch(t, fieldtest.Specs[spec](t, build(t, provider)), fieldtest.Specs[spec](t, result))
	assert.Equal(t, "generated-failure-domain", cluster.FailureDomains[0].Name)

	marked := fieldtest.Live(result)[1:]
	slices.Reverse(marked)
	later, err := vsphere.LearnCluster(infrastructure, marked)
	require.NoError(t, err)
	assert.Equal(t, names(cluster)[1:], names(later), "a domain keeps its name when the others' sets go")
}

func TestLearnRebuildsThePool(t *testing.T) {
	provider := older()
	provider.Pool = vsphere.Pool{
		CPUs: 6, CoresPerSocket: 2, MemoryMiB: 32768, DataDisks: disks{{Name: "images", SizeGiB: 200}},
		Zones: []string{"east-3", "east-1"}, NetworkDevices: []vsphere.NetworkDevice{{AddressesFromPools: lab}},
	}
	first(&provider).TagIDs, first(&provider).Folder, first(&provider).Networks = []string{tagA}, "/dc1/vm/own", []string{"machines", "storage"}
	live, facts := unmarked(t, provider), machinesettest.VSphere().Cluster
	facts.FailureDomains[0].Topology.Networks = first(&provider).Networks

	for name, learn := range map[string]func([]machinev1beta1.MachineSet) (vsphere.Learned, error){"alone": vsphere.Learn, "with facts": facts.Learn} {
		t.Run(name, func(t *testing.T) {
			learned, err := learn(live)
			require.NoError(t, err)
			assert.Empty(t, learned.Dropped)
			assert.Equal(t, fieldtest.Specs[spec](t, build(t, provider)), fieldtest.Specs[spec](t, build(t, learned.Provider)))
			assert.Equal(t, name == "with facts", slices.Equal(provider.Pool.Zones, learned.Provider.Pool.Zones))
		})
	}
	assert.Zero(t, facts.FailureDomains[0].Observed, "the facts are not changed")
}

func TestASetThatFitsTwoDomainsIsNotGuessedAt(t *testing.T) {
	provider := machinesettest.VSphere()
	domains := provider.Cluster.FailureDomains
	domains[1].Topology = domains[0].Topology
	provider.Pool.Zones = []string{"east-2"}
	_, err := provider.Cluster.Learn(unmarked(t, provider))
	require.ErrorContains(t, err, `"east-1" and "east-2"`)

	domains[1].Topology.Networks = []string{"dmz"}
	learned, err := provider.Cluster.Learn(unmarked(t, provider))
	require.NoError(t, err)
	assert.Equal(t, []string{"east-2"}, learned.Provider.Pool.Zones, "its network tells")
}
