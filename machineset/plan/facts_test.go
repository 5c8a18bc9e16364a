package plan_test

import (
	"testing"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/openstack"
)

// nameInFacts gives every cloud's cluster infrastructure of its own, whose names start with prefix.
func (w *world) nameInFacts(prefix string) {
	w.aws.Cluster.Compute = aws.Resources{
		SecurityGroups:  []machinev1beta1.AWSResourceReference{{ID: new(prefix + "-group")}},
		InstanceProfile: prefix + "-profile", UserDataSecret: prefix + "-secret",
	}
	w.azure.Cluster.Compute = azure.Resources{Identity: prefix + "-identity", UserDataSecret: prefix + "-secret"}
	w.openStack.Cluster.Compute = openstack.Resources{
		SecurityGroups: []machinev1alpha1.SecurityGroupParam{{Name: prefix + "-group"}}, UserDataSecret: prefix + "-secret",
	}
	w.openStack.Cluster.Networks = []machinev1alpha1.NetworkParam{{Filter: machinev1alpha1.Filter{Name: prefix + "-network"}}}
}

func TestANameThatDropsOutOfTheFactsStaysUntilAnotherIsStated(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		machines := func() string { return asJSON(t, map[string]any{"spec": w.spec("a"), "set": w.set("a").Object["spec"]}) }
		w.nameInFacts("older")
		w.start()
		before := machines()

		w.aws.Cluster.Compute, w.azure.Cluster.Compute, w.openStack.Cluster.Compute = aws.Resources{}, azure.Resources{}, openstack.Resources{}
		w.openStack.Cluster.Networks = nil
		w.apply()
		require.Empty(t, w.plan().Writes)
		assert.Equal(t, before, machines())

		w.nameInFacts("newer")
		w.apply()
		assert.NotContains(t, machines(), "older-")
	})
}

func TestANameThatThePoolWithdrawsReturnsToItsDefault(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.aws.Pool.IAMProfile = "own-profile"
		require.Contains(t, asJSON(t, w.start().spec("a")), "own-profile")
		w.aws.Pool.IAMProfile = ""
		w.apply()
		assert.Contains(t, asJSON(t, w.spec("a")), "-worker-profile")
	})
}

func TestAPoolThatSaysNothingOfRootVolumesAdoptsASetWithOne(t *testing.T) {
	each(t, []cloud{onOpenStack}, apis, func(t *testing.T, w *world) {
		w.openStack.Pool.RootVolume = &openstack.RootVolume{SizeGiB: 100, Types: []string{"fast"}, Zones: []string{"cinder"}}
		w.install()
		w.openStack.Pool.RootVolume, w.options.Adopt = nil, true
		before := asJSON(t, w.all(isSet)[0].Object["spec"].(map[string]any))
		w.apply()
		w.apply()
		require.Len(t, w.ours(isSet), len(w.all(isSet)))
		assert.Equal(t, before, asJSON(t, w.all(isSet)[0].Object["spec"].(map[string]any)))

		w.newImage()
		w.apply()
		spec := asJSON(t, w.spec("a"))
		assert.Contains(t, spec, "rhcos-next")
		assert.Contains(t, spec, "fast")
		assert.NotContains(t, spec, "x7k2p-rhcos")
	})
}

func TestAdoptionLeavesOutWhatAnAzureSetNeedNotSay(t *testing.T) {
	const role = "machine.openshift.io/cluster-api-machine-role"
	w := newWorld(t, onAzure, machineAPI)
	w.pool.Role, w.zones, w.options.Adopt = "infra", "a", true
	w.install()
	set := w.all(isSet)[0]
	delete(get(set, "metadata labels").(map[string]any), role)
	delete(get(set, "spec template spec providerSpec value image").(map[string]any), "type")
	w.put(set)
	w.apply()
	w.apply()
	assert.NotContains(t, w.set("a").GetLabels(), role)
	assert.NotContains(t, w.spec("a")["image"], "type")
}

// optionalFacts lists what each cloud's facts may say, and may stop saying.
var optionalFacts = map[cloud][]string{
	onAWS: {
		"subnets: [{id: subnet-0a, zone: us-east-1a}]", "credentialsSecret: other",
		"compute: {securityGroups: [{id: sg-7}]}", "compute: {instanceProfile: other}", "compute: {userDataSecret: other}",
		"compute: {loadBalancers: [{name: web, type: network}]}",
	},
	onAzure: {
		"resourceGroup: other", "networkResourceGroup: other", "virtualNetwork: other", "credentialsSecret: other",
		"compute: {subnets: [other]}", "compute: {identity: other}", "compute: {publicLoadBalancer: other}", "compute: {userDataSecret: other}",
		"compute: {internalLoadBalancer: other}", "compute: {securityGroup: other}", "compute: {applicationSecurityGroups: [other]}",
	},
	onGCP: {
		"{network: other, compute: {subnet: other}}", "compute: {tags: [other]}", "compute: {serviceAccount: other@test-project.iam.gserviceaccount.com}",
		"compute: {targetPools: [other]}", "compute: {userDataSecret: other}", "credentialsSecret: other",
	},
	onOpenStack: {
		"networks: [{uuid: " + someID + "1}]", "port: {fixedIPs: [{subnet: {id: " + someID + "2}}]}", "primarySubnet: " + someID + "2",
		"compute: {securityGroups: [{name: other}]}", "compute: {userDataSecret: other}", "credentialsSecret: other", "cloudName: other",
	},
}

func TestAFactThatGoesMissingChangesNoMachineSpec(t *testing.T) {
	each(t, clouds, []api{machineAPI, deployments}, func(t *testing.T, w *world) {
		for _, fact := range optionalFacts[w.cloud] {
			without, with := newWorld(t, w.cloud, w.api), newWorld(t, w.cloud, w.api)
			without.zones, with.zones, without.cluster = "a", "a", with.cluster
			facts := map[cloud]any{onGCP: &with.gcp.Cluster, onAWS: &with.aws.Cluster, onAzure: &with.azure.Cluster, onOpenStack: &with.openStack.Cluster}[w.cloud]
			require.NoError(t, yaml.UnmarshalStrict([]byte(fact), facts))
			if _, err := clusterapi.Build(machineset.Pool{Name: "worker", Management: machineset.ClusterAPI}, with.provider(), clusterapi.Options{}); err != nil && w.api != machineAPI {
				continue // Cluster API has no place for it.
			}
			with.start()
			changes := without.apply()
			if assert.Empty(t, without.steps(changes), "without %s:\n%s", fact, changes) {
				assert.Empty(t, with.steps(with.apply()), "with %s again", fact)
			}
		}
	})
}

func TestAPoolStillAddsToAListThatTheFactsHaveLost(t *testing.T) {
	each(t, []cloud{onOpenStack}, apis, func(t *testing.T, w *world) {
		w.nameInFacts("older")
		w.start().openStack.Cluster.Compute.SecurityGroups = nil
		w.say("{additionalSecurityGroupIDs: [" + someID + "1]}")
		w.apply()
		assert.Regexp(t, "older-group.*"+someID+"|"+someID+".*older-group", asJSON(t, w.spec("a")))

		w.say("{}")
		w.nameInFacts("newer")
		w.apply()
		assert.NotRegexp(t, "older-group|"+someID, asJSON(t, w.spec("a")))
	})
}

func TestAPoolScalesAroundAZoneThatIsUnavailable(t *testing.T) {
	each(t, []cloud{onAWS, onOpenStack}, apis, func(t *testing.T, w *world) {
		w.scale(6)
		w.start()
		w.aws.Cluster.UnavailableZones, w.openStack.Cluster.UnavailableZones = w.cloud.zonesOf("b"), w.cloud.zonesOf("b")
		require.Empty(t, w.plan().Writes)

		w.scale(10)
		assert.Equal(t, "a=4 b=2 c=4", w.start().sizes())
		w.scale(3)
		assert.Equal(t, "a=1 b=1 c=1", w.start().sizes())
	})
}

func TestASetStaysInAnUnavailableZoneThatThePoolDidNotName(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.zones, w.facts = "", "abc"
		w.scale(6)
		w.start()
		w.aws.Cluster.UnavailableZones = w.cloud.zonesOf("b")
		assert.Equal(t, "a=2 b=2 c=2", w.start().sizes())
		w.scale(0)
		assert.Equal(t, "a=0 b=0 c=0", w.start().sizes())
	})
}
