package platform_test

import (
	"slices"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

func installed(t *testing.T, provider machineset.Provider) (*configv1.Infrastructure, []runtime.Object) {
	t.Helper()
	live, err := machinesettest.Installed(provider)
	require.NoError(t, err)
	var infrastructure configv1.Infrastructure
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(live[0].(runtime.Unstructured).UnstructuredContent(), &infrastructure))
	return &infrastructure, live
}

func learnCluster(t *testing.T, infrastructure *configv1.Infrastructure, live []runtime.Object) platform.Cluster {
	t.Helper()
	cluster, err := platform.LearnCluster(infrastructure, live)
	require.NoError(t, err)
	return cluster
}

func providerSpecs(result machineset.Result) (specs []string) {
	for _, set := range result.MachineSets() {
		specs = append(specs, string(set.Spec.Template.Spec.ProviderSpec.Value.Raw))
	}
	return specs
}

// olderAWS has none of the names that today's installer gives.
func olderAWS() aws.Provider {
	provider := machinesettest.AWS()
	provider.Cluster.Subnets = []aws.Subnet{{ID: "subnet-0a", Zone: "us-east-1a"}, {ID: "subnet-0b", Zone: "us-east-1b"}}
	provider.Cluster.Compute = aws.Resources{
		SecurityGroups:  []machinev1beta1.AWSResourceReference{{ID: new("sg-0workers")}},
		InstanceProfile: "corporate-nodes",
		UserDataSecret:  "worker-user-data-managed",
	}
	return provider
}

func TestLearnedFactsPlaceAPoolWhereTheTrueOnesDo(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, f fixture) {
		infrastructure, live := installed(t, f.own)
		learned := f.oneOf
		learned.Cluster = learnCluster(t, infrastructure, live)

		want, got := build(t, "web", f.own), build(t, "web", learned)
		require.Len(t, got.Sets, len(want.Sets))
		for i := range want.Sets {
			assert.Equal(t, want.Sets[i].FailureDomain, got.Sets[i].FailureDomain)
		}
		assert.Equal(t, want.Secrets, got.Secrets)

		slices.Reverse(live)
		assert.Equal(t, learned.Cluster, learnCluster(t, infrastructure, live), "the order does not matter")

		bare := learnCluster(t, infrastructure, nil)
		assert.Equal(t, f.oneOf.Cluster.Type(), bare.Type())
		assert.Equal(t, machinesettest.InfraID, bare.InfraID())
	})
}

func TestLearnedFactsHaveTheClustersOwnNames(t *testing.T) {
	older := olderAWS()
	infrastructure, live := installed(t, older)
	learned := platform.Provider{Cluster: learnCluster(t, infrastructure, live), Image: older.Image}
	assert.Equal(t, providerSpecs(build(t, "web", older)), providerSpecs(build(t, "web", learned)))
}

func TestOtherSetsDoNotChangeTheNames(t *testing.T) {
	infrastructure, live := installed(t, olderAWS())
	want := learnCluster(t, infrastructure, live).AWS.Compute

	for name, change := range map[string]func(*machinev1beta1.MachineSet){
		"an older pool": func(set *machinev1beta1.MachineSet) { set.Name = machinesettest.InfraID + "-infra-us-east-1a" },
		"Windows": func(set *machinev1beta1.MachineSet) {
			set.Spec.Template.Labels["machine.openshift.io/os-id"] = "Windows"
		},
		"another cluster": func(set *machinev1beta1.MachineSet) {
			set.Spec.Selector.MatchLabels["machine.openshift.io/cluster-api-cluster"] = "other"
		},
		"no provider spec": func(set *machinev1beta1.MachineSet) { set.Spec.Template.Spec.ProviderSpec.Value = nil },
	} {
		other := build(t, "worker", machinesettest.AWS()).MachineSets()[0]
		other.Name, other.Labels = machinesettest.InfraID+"-worker-0", nil
		change(other)
		for _, obj := range live {
			obj.(metav1.Object).SetCreationTimestamp(metav1.NewTime(time.Unix(100, 0)))
		}
		assert.Equal(t, want, learnCluster(t, infrastructure, append(slices.Clone(live), other)).AWS.Compute, name)
	}
}

func TestFactsFromAPoolsOwnSetsDoNotGrow(t *testing.T) {
	own := olderAWS()
	own.Pool.AdditionalSecurityGroupIDs = []string{"sg-0web"}
	first := build(t, "web", own)
	facts, err := platform.LearnCluster(machinesettest.Infrastructure(first.Cluster), first.MachineSets())
	require.NoError(t, err)
	again := platform.Provider{Cluster: facts, Image: own.Image, Pool: platform.Pool{AWS: &own.Pool}}
	assert.Equal(t, providerSpecs(first), providerSpecs(build(t, "web", again)))
}

func TestLearnClusterRefusesAClusterThatItCannotName(t *testing.T) {
	for _, infrastructure := range []*configv1.Infrastructure{nil, {}} {
		_, err := platform.LearnCluster[runtime.Object](infrastructure, nil)
		require.ErrorContains(t, err, "status.infrastructureName")
	}
	metal := machineset.Cluster{InfraID: "metal", Platform: configv1.PlatformStatus{Type: configv1.BareMetalPlatformType}}
	_, err := platform.LearnCluster(machinesettest.Infrastructure(metal), []runtime.Object{nil})
	require.ErrorIs(t, err, platform.ErrUnsupportedPlatform)
}
