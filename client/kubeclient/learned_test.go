package kubeclient_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// besideWorkers installs a cluster, and adds the unmarked sets of a pool named web whose provider has other fields, in YAML.
func besideWorkers[P machineset.Provider](fixture func() P, workers, web string) func(*testing.T) *cluster {
	return func(t *testing.T) *cluster {
		installed, own := fixture(), fixture()
		require.NoError(t, yaml.UnmarshalStrict([]byte("{"+workers+"}"), &installed))
		require.NoError(t, yaml.UnmarshalStrict([]byte("{"+web+"}"), &own))
		c := install(t, installed)
		built, err := machineset.Build(machineset.Pool{Name: "web", UserDataSecret: "own-user-data"}, own, machineset.Options{})
		require.NoError(t, err)
		for _, set := range built.MachineSets() {
			delete(set.Labels, machineset.PoolLabel)
			set.Annotations = nil
			require.NoError(t, c.api.Create(t.Context(), c.object(c.text(set))))
		}
		return c
	}
}

func (c *cluster) adopt(fields string) (afterwards []string) {
	want := c.build(fields)
	changes, err := plan.Diff([]machineset.Result{want.Result}, c.read().Live, plan.Options{Adopt: true, KeepImage: want.KeepImage})
	require.NoError(c, err)
	_, err = c.kube().Apply(c.Context(), changes)
	require.NoError(c, err)
	require.Len(c, c.objectsOf("web"), len(want.Sets))
	for _, write := range c.plan(fields).Writes {
		afterwards = append(afterwards, write.Fields...)
	}
	return slices.DeleteFunc(afterwards, func(field string) bool { return strings.HasPrefix(field, "metadata.annotations[poolwright.io/") })
}

const ownOnAWS = `Cluster: {Subnets: [{ID: subnet-1, Zone: us-east-1a}, {ID: subnet-2, Zone: us-east-1b}, {ID: subnet-3, Zone: us-east-1c}],
	Compute: {InstanceProfile: own, SecurityGroups: [{id: sg-own}]}}`

func TestNamesThatWereReadFromOtherSetsAreNotWrittenOverAnAdoptedSets(t *testing.T) {
	for name, c := range map[string]struct {
		start  func(*testing.T) *cluster
		fields string
	}{
		"aws": {start: besideWorkers(machinesettest.AWS, "", ownOnAWS)},
		"azure": {start: besideWorkers(machinesettest.Azure, "",
			`Cluster: {VirtualNetwork: own, NetworkResourceGroup: own, Compute: {Subnets: [own], Identity: own, PublicLoadBalancer: own}}`)},
		"gcp": {start: besideWorkers(machinesettest.GCP, "",
			`Cluster: {Network: own, Compute: {Subnet: own, ServiceAccount: own@test-project.iam.gserviceaccount.com, Tags: [own]}}`)},
		"openstack": {
			besideWorkers(machinesettest.OpenStack, "Cluster: {Trunk: true}", `Cluster: {Networks: [{filter: {name: own}}], Compute: {SecurityGroups: [{name: own}]}}`),
			"platform: {openstack: {type: m1.xlarge, zones: [az0, az1, az2]}}",
		},
		"vsphere": {start: besideWorkers(machinesettest.VSphere, "", `Cluster: {CredentialsSecret: own}, Pool: {template: own, networkDevices: [{networkName: own}]}`)},
		"nutanix": {besideWorkers(machinesettest.Nutanix, "", `Cluster: {CredentialsSecret: own}, Pool: {image: own}`), "platform: {nutanix: {failureDomains: [pe-1, pe-2, pe-3]}}"},
		"ibmcloud": {start: besideWorkers(machinesettest.IBMCloud, "", `Cluster: {VPC: own, ResourceGroup: own, Compute: {SecurityGroups: [own],
			Subnets: [{Name: s1, Zone: us-south-1}, {Name: s2, Zone: us-south-2}, {Name: s3, Zone: us-south-3}]}}`)},
	} {
		t.Run(name, func(t *testing.T) { assert.Empty(t, c.start(t).adopt(c.fields)) })
	}
}

func TestNamesThatTheCallerOrThePoolStatesAreWrittenOverAnAdoptedSets(t *testing.T) {
	c := besideWorkers(machinesettest.AWS, `Cluster: {Subnets: [{ID: subnet-9, Zone: us-east-1a}], Compute: {SecurityGroups: [{id: sg-workers}]}}`, ownOnAWS)(t)
	require.NoError(t, yaml.UnmarshalStrict([]byte(`aws: {Compute: {InstanceProfile: given}}`), &c.options.Facts))
	const fields = "replicas: 1, platform: {aws: {zones: [us-east-1a], additionalSecurityGroupIDs: [sg-added]}}"
	c.adopt(fields)
	c.settle(fields)
	specs := c.machineSpecs()
	for _, name := range []string{"given", "sg-added", "sg-own", "subnet-1"} {
		assert.Contains(t, specs, name)
	}
	assert.NotContains(t, specs, "sg-workers")
}
