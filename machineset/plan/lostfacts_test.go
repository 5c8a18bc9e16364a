package plan_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// edited returns a provider with some of its fields replaced by those in YAML.
func edited[P machineset.Provider](fixture func() P) func(*testing.T, string) machineset.Provider {
	return func(t *testing.T, fields string) machineset.Provider {
		provider := fixture()
		require.NoError(t, yaml.UnmarshalStrict([]byte("{"+fields+"}"), &provider))
		return provider
	}
}

var (
	awsWith       = edited(machinesettest.AWS)
	azureWith     = edited(machinesettest.Azure)
	gcpWith       = edited(machinesettest.GCP)
	openStackWith = edited(machinesettest.OpenStack)
	vSphereWith   = edited(machinesettest.VSphere)
	ibmCloudWith  = edited(machinesettest.IBMCloud)
)

// A runningPool is one pool that is built as running.
type runningPool struct {
	*testing.T
	machinesettest.Cluster
	pool        machineset.Pool
	deployments *clusterapi.Rollout
	options     plan.Options
}

func onSetsAndDeployments(t *testing.T, hasClusterAPI bool, test func(*runningPool)) {
	t.Run("sets", func(t *testing.T) {
		test(&runningPool{T: t, pool: machineset.Pool{Name: "worker", Replicas: new(int32(6))}})
	})
	if hasClusterAPI {
		t.Run("deployments", func(t *testing.T) {
			pool := machineset.Pool{Name: "worker", Replicas: new(int32(6)), Management: machineset.ClusterAPI}
			test(&runningPool{T: t, pool: pool, deployments: &clusterapi.Rollout{}})
		})
	}
}

// settle returns the last plan, which has no writes.
func (p *runningPool) settle(provider machineset.Provider) plan.Plan {
	want, err := clusterapi.Build(p.pool, provider, clusterapi.Options{Running: true, Deployments: p.deployments})
	require.NoError(p, err)
	for range 10 {
		changes, err := plan.Diff([]machineset.Result{want}, p.Objects(), p.options)
		require.NoError(p, err)
		if len(changes.Writes) == 0 {
			return changes
		}
		for _, write := range changes.Writes {
			require.NoError(p, p.Apply(write))
		}
		p.MakeReady()
	}
	require.FailNow(p, "the plans never end")
	return plan.Plan{}
}

func (p *runningPool) specs() string {
	specs := map[string]any{}
	for _, obj := range p.Objects() {
		specs[obj.GetName()] = obj.Object["spec"]
	}
	return asJSON(p.T, specs)
}

func (p *runningPool) replicas() (sizes []int64) {
	for _, obj := range p.Objects() {
		if isSet(obj) {
			sizes = append(sizes, get(obj, "spec replicas").(int64))
		}
	}
	return sizes
}

func TestAFactThatGoesMissingChangesNoSet(t *testing.T) {
	const (
		publicSubnets = `Cluster: {Subnets: [{ID: subnet-1, Zone: us-east-1a, Public: true, Roles: [ClusterNode]}]}`
		sharedVPC     = `Cluster: {Network: own, NetworkProjectID: host-project, Compute: {Subnet: own}}`
		vSphereDomain = `Cluster: {FailureDomains: [{name: one, server: vc, topology: {datacenter: dc, computeCluster: /dc/host/c, datastore: /dc/datastore/d, networks: [net]%s}}]}`
	)
	for name, c := range map[string]struct {
		provider      func(*testing.T, string) machineset.Provider
		before, after string
	}{
		"aws, one tag":      {awsWith, `Cluster: {UserTags: {a: b, "1": d, "k=v": e}}`, `Cluster: {UserTags: {a: b}}`},
		"aws, all tags":     {awsWith, `Cluster: {UserTags: {a: b}}, Pool: {userTags: {c: d}}`, `Pool: {userTags: {c: d}}`},
		"aws, legacy names": {awsWith, `Cluster: {LegacyNames: true, PublicOnly: true}`, `Cluster: {PublicOnly: true}`},
		"aws, public only":  {awsWith, `Cluster: {PublicOnly: true}`, ``},
		"aws, IP family":    {awsWith, `Cluster: {IPFamily: DualStackIPv6Primary}`, ``},
		"aws, subnets":      {awsWith, publicSubnets, ``},
		"aws, one of two subnets": {
			awsWith, `Cluster: {Subnets: [{ID: one, Zone: us-east-1a}, {ID: two, Zone: us-east-1a}]}`, `Cluster: {Subnets: [{ID: two, Zone: us-east-1a}]}`,
		},
		"azure, one of two subnets": {azureWith, `Cluster: {Compute: {Subnets: [one, two]}}`, `Cluster: {Compute: {Subnets: [two]}}`},
		"aws, zones":                {awsWith, ``, `Cluster: {Zones: null}`},
		"azure, tags":               {azureWith, `Cluster: {UserTags: {a: b, "c[0].d": e}}`, ``},
		"azure, identity":           {azureWith, `Cluster: {ResourceGroup: own, Compute: {Identity: own}}`, `Cluster: {ResourceGroup: own}`},
		"azure, resource group":     {azureWith, `Cluster: {ResourceGroup: own}`, ``},
		"azure, network":            {azureWith, `Cluster: {OutboundType: UserDefinedRouting, VirtualNetwork: own}`, `Cluster: {OutboundType: UserDefinedRouting}`},
		"azure, zones":              {azureWith, ``, `Cluster: {Zones: null}`},
		"azure, zoneless":           {azureWith, `Cluster: {Zones: null, Zoneless: true}`, `Cluster: {Zones: null}`},
		"openstack, switches":       {openStackWith, `Cluster: {Trunk: true, ConfigDrive: true}`, ``},
		"gcp, labels and tags":      {gcpWith, `Cluster: {UserLabels: [{key: a, value: b}], UserTags: [{parentID: "1", key: c, value: d}]}`, ``},
		"gcp, host project":         {gcpWith, sharedVPC, `Cluster: {Network: own, Compute: {Subnet: own}}`},
		"gcp, subnet":               {gcpWith, sharedVPC, `Cluster: {Network: own, NetworkProjectID: host-project}`},
		"gcp, network":              {gcpWith, sharedVPC, `Cluster: {NetworkProjectID: host-project, Compute: {Subnet: own}}`},
		"gcp, zones":                {gcpWith, ``, `Cluster: {Zones: null}`},
		"vsphere, resource pool":    {vSphereWith, fmt.Sprintf(vSphereDomain, ", resourcePool: /dc/host/c/Resources/own"), fmt.Sprintf(vSphereDomain, "")},
		"vsphere, failure domains":  {vSphereWith, ``, `Cluster: {FailureDomains: null}`},
		"ibmcloud, zones":           {ibmCloudWith, ``, `Cluster: {Zones: null}`},
	} {
		t.Run(name, func(t *testing.T) {
			onSetsAndDeployments(t, name[0] != 'v' && name[0] != 'i', func(p *runningPool) {
				p.settle(c.provider(p.T, c.before))
				before := p.specs()
				p.settle(c.provider(p.T, c.after))
				assert.Equal(p, before, p.specs())

				p.pool.Replicas = new(int32(0))
				p.settle(c.provider(p.T, c.after))
				assert.Zero(p, slices.Max(p.replicas()), "the pool can still shrink")
			})
		})
	}
}

func TestAzureStackKeepsItsImageWithoutItsResourceGroup(t *testing.T) {
	onSetsAndDeployments(t, false, func(p *runningPool) {
		p.settle(azureWith(p.T, `Cluster: {CloudName: AzureStackCloud, ResourceGroup: own}`))
		before := p.specs()
		p.settle(azureWith(p.T, `Cluster: {CloudName: AzureStackCloud}`))
		assert.Equal(p, before, p.specs())
	})
}

func TestAClusterTagIsWrittenWhenItChangesAndGoesOnlyThroughThePool(t *testing.T) {
	onSetsAndDeployments(t, true, func(p *runningPool) {
		p.settle(awsWith(p.T, `Cluster: {UserTags: {team: older}}`))
		p.settle(awsWith(p.T, `Cluster: {UserTags: {team: newer}}`))
		require.NotContains(p, p.specs(), "older")
		p.settle(awsWith(p.T, `Pool: {userTags: {team: newer}}`))
		require.Contains(p, p.specs(), "newer")
		p.settle(awsWith(p.T, ``))
		assert.NotContains(p, p.specs(), "newer")
	})
}

func TestASubnetThatWasAChoiceMovesWhenThePoolNamesOneOrItIsNoChoiceAnyMore(t *testing.T) {
	facts := func(subnets string) string {
		return `Cluster: {Compute: {Subnets: [` + subnets + `]}}, Pool: {zones: ["1"]`
	}
	onSetsAndDeployments(t, true, func(p *runningPool) {
		p.settle(azureWith(p.T, facts("first, second")+"}"))
		p.settle(azureWith(p.T, facts("second")+"}"))
		require.Contains(p, p.specs(), "first")
		p.settle(azureWith(p.T, facts("second")+", subnets: [second]}"))
		require.NotContains(p, p.specs(), "first")

		p.settle(azureWith(p.T, facts("second, third")+"}"))
		p.settle(azureWith(p.T, facts("second")+"}"))
		p.settle(azureWith(p.T, facts("fourth")+"}"))
		assert.NotContains(p, p.specs(), "second")
	})
}

func TestAnotherNetworkDoesNotKeepTheHostProject(t *testing.T) {
	onSetsAndDeployments(t, false, func(p *runningPool) {
		p.settle(gcpWith(p.T, `Cluster: {Network: shared, NetworkProjectID: host-project, Compute: {Subnet: own}}`))
		p.settle(gcpWith(p.T, `Cluster: {Network: own, Compute: {Subnet: own}}`))
		assert.NotContains(p, p.specs(), "host-project")
	})
}

func TestAnAutoscaledPoolKeepsItsBoundsWhenTheFactsHaveNoZones(t *testing.T) {
	onSetsAndDeployments(t, true, func(p *runningPool) {
		p.pool.Replicas, p.pool.Autoscaling = nil, &machineset.Autoscaling{Min: 3, Max: 9}
		p.settle(awsWith(p.T, ``))
		before := p.specs()
		p.settle(awsWith(p.T, `Cluster: {Zones: null}`))
		assert.Equal(p, before, p.specs())
	})
}

func TestAnEdgePoolKeepsItsDefaultSizeWhenTheFactsLoseAZone(t *testing.T) {
	provider := machinesettest.AWS()
	provider.Pool = aws.Pool{Edge: true, InstanceType: "m5.xlarge", Zones: []string{"us-east-1-bos-1a", "us-east-1-nyc-1a"}}
	for _, name := range provider.Pool.Zones {
		provider.Cluster.Zones = append(provider.Cluster.Zones, aws.Zone{Name: name, Type: aws.LocalZone, Group: "group", Parent: "us-east-1a"})
	}
	p := &runningPool{T: t, pool: machineset.Pool{Name: "edge"}}
	p.settle(provider)
	provider.Cluster.Zones = provider.Cluster.Zones[:4]
	p.settle(provider)
	assert.Equal(t, []int64{1, 1}, p.replicas())
}

func TestAHeldEditTellsThatItsDeploymentHasNoTemplate(t *testing.T) {
	w := newWorld(t, clouds[0], apis[len(apis)-1]).start()
	w.instanceType, w.options.HoldReplacements = w.cloud.types[1], true
	changes, err := plan.Diff(w.want(), w.all(isSet), w.options)
	require.NoError(t, err)
	assert.True(t, slices.ContainsFunc(changes.Notes, func(note plan.Note) bool { return note.Reason == plan.ReasonTemplateLost && note.Outcome == plan.Held }))
}
