package kubeclient_test

import (
	"fmt"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

func olderAWS() aws.Provider {
	provider := machinesettest.AWS()
	provider.Cluster.Subnets = []aws.Subnet{{ID: "subnet-0a", Zone: "us-east-1a"}, {ID: "subnet-0b", Zone: "us-east-1b"}}
	provider.Cluster.Compute.SecurityGroups = []machinev1beta1.AWSResourceReference{{ID: new("sg-0workers")}}
	return provider
}

func TestFactsOutlastTheInstallersSets(t *testing.T) {
	for _, api := range []machineset.Management{machineset.MachineAPI, machineset.ClusterAPI} {
		t.Run(string(api), func(t *testing.T) {
			c := install(t, olderAWS())
			plain := "management: " + string(api)
			special := plain + ", platform: {aws: {additionalSecurityGroupIDs: [sg-0web]}}"
			c.settle(special)
			before, err := c.read().Facts()
			require.NoError(t, err)

			c.remove(c.objectsOf("")...)
			after, err := c.read().Facts()
			require.NoError(t, err)
			assert.Equal(t, before, after)
			assert.Empty(t, c.plan(special).Writes)

			c.settle(plain)
			assert.Contains(t, c.machineSpecs(), "sg-0workers")
			assert.NotContains(t, c.machineSpecs(), "sg-0web", "the pool's own group did not become a fact")
		})
	}
}

func TestStoredFactsOfThisReleaseStayReadable(t *testing.T) {
	const stored = `{"cluster":{"aws":{"InfraID":"test-x7k2p","Region":"us-east-1","Zones":[{"Name":"us-east-1f"}],` +
		`"Compute":{"InstanceProfile":"stored-profile"}}},"image":{"id":"ami-0bbbbbbbbbbbbbbbb","architecture":"amd64"},"osStream":"rhel-10"}`
	c := install(t, machinesettest.AWS())
	c.settle("")
	c.remove(c.objectsOf("")...)
	for i, text := range []string{"damaged", `{"cluster":{"aws":{"InfraID":"other"}}}`, stored} {
		c.patch(c.objectsOf("web")[i], fmt.Sprintf("metadata: {annotations: {poolwright.io/facts: %q}}", text))
	}
	sets := c.build("osStream: rhel-10").MachineSets()
	require.Len(t, sets, 1)
	for _, value := range []string{"us-east-1f", "stored-profile", "ami-0bbbbbbbbbbbbbbbb"} {
		assert.Contains(t, c.text(sets[0].Spec), value)
	}
}

func TestFactsFollowTheInstallersSets(t *testing.T) {
	c := install(t, olderAWS())
	c.settle("")
	for _, set := range c.objectsOf("") {
		c.patch(set, "spec: {template: {spec: {providerSpec: {value: {securityGroups: [{id: sg-0new}]}}}}}")
	}
	c.settle("")
	assert.Contains(t, c.machineSpecs(), "sg-0new")
}

func TestGivenFacts(t *testing.T) {
	t.Run("without an infraID they add to the cluster's", func(t *testing.T) {
		c := install(t, olderAWS())
		c.options.Facts.AWS = &aws.Cluster{InstanceTypes: olderAWS().Cluster.InstanceTypes, Compute: aws.Resources{InstanceProfile: "given"}}
		facts, err := c.read().Facts()
		require.NoError(t, err)
		assert.Equal(t, olderAWS().Cluster.InstanceTypes, facts.InstanceTypes())
		assert.Equal(t, "given", facts.AWS.Compute.InstanceProfile)
		assert.Equal(t, olderAWS().Cluster.Compute.SecurityGroups, facts.AWS.Compute.SecurityGroups)

		facts.AWS.InstanceTypes[0].Name = "changed"
		assert.Equal(t, olderAWS().Cluster.InstanceTypes, c.options.Facts.AWS.InstanceTypes)
	})
	t.Run("with one they need no Infrastructure", func(t *testing.T) {
		c := install(t, olderAWS())
		c.remove(c.object(infrastructure))
		_, err := c.kube().Read(t.Context())
		require.ErrorContains(t, err, "give facts that have an infraID")

		c.options.Facts.AWS = new(machinesettest.AWS().Cluster)
		facts, err := c.read().Facts()
		require.NoError(t, err)
		assert.Equal(t, c.options.Facts, facts)
	})
	t.Run("of another cloud they are refused", func(t *testing.T) {
		c := install(t, olderAWS())
		c.options.Facts = platform.Cluster{Azure: &azure.Cluster{Region: "eastus"}}
		_, err := c.tryBuild("")
		require.ErrorContains(t, err, "the cluster is on AWS")
	})
}

func TestARunningPoolScalesThoughAZoneHasLeftTheFacts(t *testing.T) {
	const zones = "platform: {aws: {zones: [us-east-1a, us-east-1c]}}, "
	c := install(t, machinesettest.AWS())
	c.settle(zones + "replicas: 4")
	c.options.Facts.AWS = new(machinesettest.AWS().Cluster)
	c.options.Facts.AWS.Zones = c.options.Facts.AWS.Zones[:2]
	assert.EqualValues(t, 4, c.plan(zones+"replicas: 0").Removed)

	c.remove(c.objectsOf("web")...)
	_, err := c.tryBuild(zones + "replicas: 4")
	require.ErrorContains(t, err, "zones[1]", "a new pool is refused")
}

func TestTheImageOfAPoolThatNamesNone(t *testing.T) {
	t.Run("is the release's", func(t *testing.T) {
		c := install(t, machinesettest.AWS())
		c.settle("")
		assert.Contains(t, c.machineSpecs(), releaseAMI)
	})
	t.Run("is the workers' if the streams are damaged", func(t *testing.T) {
		c := install(t, machinesettest.AWS())
		c.patch(c.object(bootImages), "data: {stream: damaged}")
		c.settle("")
		assert.Contains(t, c.machineSpecs(), workersAMI)

		_, err := c.tryBuild("architecture: arm64")
		require.ErrorIs(t, err, bootimage.ErrInvalidStream, "but not for another architecture")
	})
	t.Run("is the workers' where the release has a disk to upload", func(t *testing.T) {
		provider := machinesettest.OpenStack()
		provider.Image.Name = "our-rhcos"
		c := install(t, provider)
		c.settle("platform: {openstack: {type: m1.xlarge}}")
		assert.Contains(t, c.machineSpecs(), "our-rhcos")
	})
}

func updateImages(c *cluster) {
	for _, set := range c.objectsOf("web") {
		c.patch(set, "spec: {template: {spec: {providerSpec: {value: {ami: {id: ami-0cccccccccccccccc}}}}}}")
	}
}

func TestNoPlanUndoesABootImageUpdate(t *testing.T) {
	for pool, reason := range map[string]kubeclient.Reason{"": kubeclient.ReasonMet, "image: {id: " + ownAMI + "}": kubeclient.ReasonImageManaged} {
		c := install(t, machinesettest.AWS())
		assert.Equal(t, string(reason), c.kube().Prerequisites(t.Context(), c.build(pool)).Reason)
		c.settle(pool)
		updateImages(c)
		c.settle(pool)
		assert.Contains(t, c.machineSpecs(), "ami-0cccccccccccccccc")
		assert.Equal(t, string(reason), c.kube().Prerequisites(t.Context(), c.build(pool)).Reason)
	}
}

func TestAPoolThatIsOptedOutKeepsItsOwnImageUntilItDropsIt(t *testing.T) {
	const pinned = "platform: {aws: {amiID: " + ownAMI + "}}"
	c := install(t, machinesettest.AWS())
	c.patch(c.object(machineConfiguration), `status: {managedBootImagesStatus: {machineManagers: [{
		apiGroup: machine.openshift.io, resource: machinesets, selection: {mode: Partial, partial: {machineResourceSelector: {
			matchExpressions: [{key: poolwright.io/pool, operator: NotIn, values: [web]}]}}}}]}}`)
	c.settle(pinned)
	assert.Equal(t, string(kubeclient.ReasonMet), c.kube().Prerequisites(t.Context(), c.build(pinned)).Reason)
	updateImages(c)
	c.settle(pinned)
	assert.Contains(t, c.machineSpecs(), ownAMI)

	c.settle("")
	assert.NotContains(t, c.machineSpecs(), ownAMI)
	assert.True(t, c.build("").KeepImage)
}

func TestAHealthCheckNeedsItsKindListed(t *testing.T) {
	c := install(t, machinesettest.AWS())
	_, err := c.tryBuild("healthCheck: {}")
	require.ErrorContains(t, err, "pool.healthCheck")

	c.options.HealthChecks = true
	c.settle("healthCheck: {}")
	assert.Contains(t, c.text(c.objectsOf("web")), "kind: MachineHealthCheck")
}

func TestEachVSphereDomainKeepsItsOwnTemplate(t *testing.T) {
	provider := machinesettest.VSphere()
	for i := range provider.Cluster.FailureDomains {
		provider.Cluster.FailureDomains[i].Topology.Template = fmt.Sprint("template-", i)
	}
	sets := install(t, provider).build("").MachineSets()
	require.Len(t, sets, 3)
	for i, set := range sets {
		assert.Contains(t, string(set.Spec.Template.Spec.ProviderSpec.Value.Raw), fmt.Sprint("template-", i))
	}
}

func TestStoredFactsFollowTheInfrastructure(t *testing.T) {
	c := install(t, olderAWS())
	c.settle("")
	c.remove(c.objectsOf("")...)
	c.patch(c.object(infrastructure), "status: {platformStatus: {aws: {resourceTags: [{key: team, value: payments}]}}}")
	c.settle("")
	assert.Contains(t, c.machineSpecs(), "payments")
	assert.Contains(t, c.machineSpecs(), "sg-0workers")

	c.patch(c.object(infrastructure), "status: {platformStatus: {aws: {resourceTags: null}}}")
	facts, err := c.read().Facts()
	require.NoError(t, err)
	assert.Empty(t, facts.AWS.UserTags)
}

func TestAnOddWorkerSetStopsNoRunningPool(t *testing.T) {
	c := install(t, olderAWS())
	c.settle("replicas: 2")
	for _, set := range c.objectsOf("") {
		c.patch(set, `spec: {template: {spec: {taints: [{key: "not a key", effect: Never}]}}}`)
	}
	assert.EqualValues(t, 2, c.plan("replicas: 4").Added)
}

func TestAPoolThatChangesItsOSStreamGetsThatStreamsImage(t *testing.T) {
	c := install(t, machinesettest.AWS())
	c.patch(c.object(bootImages), `data: {streams: '{"rhel-10": {"architectures": {"x86_64": {"images": {"aws": {"regions": {"us-east-1": {"image": "`+ownAMI+`"}}}}}}}}'}`)
	c.settle("")
	c.settle("osStream: rhel-10")
	assert.Contains(t, c.machineSpecs(), ownAMI)
}

func TestADroppedImageGoesOnceReplacementsAreNoLongerHeld(t *testing.T) {
	const deployments = "management: ClusterAPI, "
	c := install(t, machinesettest.AWS())
	c.deployments = &clusterapi.Rollout{}
	c.settle(deployments + "image: {id: " + ownAMI + "}")
	c.holdReplacements = true
	c.settle(deployments)
	require.Contains(t, c.machineSpecs(), ownAMI)

	c.holdReplacements = false
	c.settle(deployments)
	assert.NotContains(t, c.machineSpecs(), ownAMI)
	assert.True(t, c.build(deployments).KeepImage)
}
