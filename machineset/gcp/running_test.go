package gcp_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// A fleet is a cluster with one set of a pool in it.
type fleet struct {
	t       require.TestingT
	api     machineset.Management
	cluster machinesettest.Cluster
	options plan.Options
}

func inOneZone(pool gcp.Pool) gcp.Provider {
	pool.Zones = []string{"europe-west1-b"}
	return provider(pool)
}

func (f *fleet) build(p gcp.Provider) machineset.Result {
	result, err := clusterapi.Build(machineset.Pool{Name: "w", Management: f.api}, p, clusterapi.Options{Running: true})
	require.NoError(f.t, err)
	return result
}

func (f *fleet) plan(p gcp.Provider) plan.Plan {
	made, err := f.cluster.Reconcile([]machineset.Result{f.build(p)}, f.options)
	require.NoError(f.t, err)
	f.cluster.MakeReady()
	return made
}

// spec returns the newest object that holds the machine spec, and the spec within it.
func (f *fleet) spec() (holder *unstructured.Unstructured, spec map[string]any) {
	kind, path := "MachineSet", []string{"spec", "template", "spec", "providerSpec", "value"}
	if f.api == machineset.ClusterAPI {
		kind, path = "GCPMachineTemplate", path[:3]
	}
	for _, obj := range f.cluster.Objects() {
		if obj.GetKind() == kind {
			holder = obj
		}
	}
	value, _, err := unstructured.NestedFieldNoCopy(holder.Object, path...)
	require.NoError(f.t, err)
	return holder, value.(map[string]any)
}

func parse(t require.TestingT, fields string) (parsed map[string]any) {
	data, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &parsed))
	return parsed
}

// edit replaces top-level fields of the machine spec, as another writer would.
func (f *fleet) edit(fields string) {
	holder, spec := f.spec()
	maps.Copy(spec, parse(f.t, fields))
	require.NoError(f.t, f.cluster.Put(holder))
}

// has checks top-level fields of the machine spec. Null stands for none.
func (f *fleet) has(fields string) {
	_, spec := f.spec()
	for key, want := range parse(f.t, fields) {
		assert.Equal(f.t, want, spec[key], key)
	}
}

// installed returns a fleet whose set someone else made.
func installed(t require.TestingT, api machineset.Management, pool gcp.Pool) *fleet {
	f := &fleet{t: t, api: api, options: plan.Options{Adopt: true}}
	for _, obj := range f.build(inOneZone(pool)).Objects() {
		delete(obj.GetLabels(), machineset.PoolLabel)
		obj.SetAnnotations(nil)
		require.NoError(t, f.cluster.Put(obj))
	}
	f.cluster.MakeReady()
	return f
}

// adopted returns a fleet whose set had these fields when a pool that says nothing took it over.
func adopted(t *testing.T, api machineset.Management, fields string) *fleet {
	f := installed(t, api, gcp.Pool{})
	f.edit(fields)
	_, before := f.spec()
	f.plan(inOneZone(gcp.Pool{}))
	f.plan(inOneZone(gcp.Pool{}))
	_, after := f.spec()
	require.Equal(t, before, after, "a pool that says nothing changes nothing")
	return f
}

const (
	unshielded = `shieldedInstanceConfig: {secureBoot: Disabled, virtualizedTrustedPlatformModule: Disabled, integrityMonitoring: Disabled}`

	bootDisk = `boot: true, autoDelete: true, sizeGb: 128, image: ` + image
	ownNames = `tags: [nodes], targetPools: [ingress], canIPForward: true, deletionProtection: true, gcpMetadata: [{key: a, value: b}],
 networkInterfaces: [{network: shared, projectID: host, subnetwork: apps, publicIP: true}, {network: storage, subnetwork: nfs}],
 serviceAccounts: [{email: nodes@shop, scopes: [compute]}]`
)

func TestAnAdoptedSetKeepsWhatThePoolDoesNotState(t *testing.T) {
	const kept = `autoDelete: false, sizeGb: 500, type: pd-standard`
	f := adopted(t, machineset.MachineAPI, ownNames+`, labels: {own: x}, disks: [{`+kept+`}, {`+bootDisk+`, type: pd-balanced}]`)
	f.plan(inOneZone(gcp.Pool{InstanceType: "n2-standard-8", OSDisk: gcp.Disk{DiskSizeGB: 200}}))
	f.has(ownNames + `, machineType: n2-standard-8`)
	_, spec := f.spec()
	assert.Equal(t, parse(t, kept), spec["disks"].([]any)[0])
	assert.Subset(t, spec["disks"].([]any)[1], parse(t, `sizeGb: 200, type: pd-balanced`))

	f.plan(inOneZone(gcp.Pool{Tags: []string{"web"}, Subnet: "batch", UserLabels: []gcp.Label{{Key: "team", Value: "ml"}}}))
	f.has(`tags: [nodes, web], labels: {own: x, team: ml},
 networkInterfaces: [{network: shared, projectID: host, subnetwork: batch, publicIP: true}, {network: storage, subnetwork: nfs}]`)
	f.plan(inOneZone(gcp.Pool{}))
	f.has(`tags: [nodes], labels: {own: x}`)
}

func TestAnAdoptedTemplateKeepsWhatThePoolDoesNotState(t *testing.T) {
	const own = `ipForwarding: Enabled, additionalLabels: {own: x}, additionalNetworkTags: [nodes], subnet: apps, rootDeviceSize: 64,
 serviceAccounts: {email: nodes@shop, scopes: [compute]}, additionalDisks: [{deviceType: local-ssd}]`
	f := adopted(t, machineset.ClusterAPI, own)
	f.plan(inOneZone(gcp.Pool{InstanceType: "n2-standard-8"}))
	f.has(own + `, instanceType: n2-standard-8`)
}

func TestAStatedFieldRemovesWhatCannotStandBesideIt(t *testing.T) {
	const (
		withT4       = `machineType: n1-standard-8, gpus: [{type: nvidia-tesla-t4, count: 1}], onHostMaintenance: Terminate`
		confidential = `machineType: n2d-standard-4, confidentialCompute: Enabled, onHostMaintenance: Terminate`
	)
	for name, test := range map[string]struct {
		live string
		pool gcp.Pool
		want string
	}{
		"a family without attached GPUs": {withT4, gcp.Pool{InstanceType: "g2-standard-8"}, `gpus: null`},
		"another n1":                     {withT4, gcp.Pool{InstanceType: "custom-8-32768"}, `gpus: [{type: nvidia-tesla-t4, count: 1}]`},
		"an unknown family":              {withT4, gcp.Pool{InstanceType: "q9-standard-8"}, `gpus: [{type: nvidia-tesla-t4, count: 1}]`},
		"another GPU": {withT4, gcp.Pool{InstanceType: "n1-standard-8", GPUs: []gcp.GPU{{Type: "nvidia-tesla-p4", Count: 2}}},
			`gpus: [{type: nvidia-tesla-p4, count: 2}]`},
		"no GPUs":                     {withT4, gcp.Pool{GPUs: []gcp.GPU{}}, `gpus: null, machineType: n1-standard-8`},
		"a family without SEV":        {confidential, gcp.Pool{InstanceType: "n2-standard-4"}, `confidentialCompute: null`},
		"a family with SEV":           {confidential, gcp.Pool{InstanceType: "c2d-standard-4"}, `confidentialCompute: Enabled`},
		"migration":                   {confidential, gcp.Pool{OnHostMaintenance: "Migrate"}, `confidentialCompute: null`},
		"spot":                        {`restartPolicy: Always, onHostMaintenance: Migrate`, gcp.Pool{ProvisioningModel: gcp.Spot}, `restartPolicy: null, onHostMaintenance: null`},
		"spot for preemptible":        {`preemptible: true`, gcp.Pool{ProvisioningModel: gcp.Spot}, `preemptible: null, provisioningModel: Spot`},
		"standard":                    {`provisioningModel: Spot`, gcp.Pool{ProvisioningModel: gcp.Standard}, `provisioningModel: null`},
		"a type that comes with GPUs": {`onHostMaintenance: Migrate`, gcp.Pool{InstanceType: "g2-standard-8"}, `onHostMaintenance: Terminate`},
	} {
		t.Run(name, func(t *testing.T) {
			f := adopted(t, machineset.MachineAPI, test.live)
			f.plan(inOneZone(test.pool))
			f.has(test.want)
			assert.NoError(t, machinesettest.Validate(f.cluster.Objects()))
		})
	}
}

func diskTypes(spec map[string]any) (types []any) {
	if root, ok := spec["rootDeviceType"]; ok {
		types = append(types, root)
	}
	for list, key := range map[string]string{"disks": "type", "additionalDisks": "deviceType"} {
		disks, _ := spec[list].([]any)
		for _, disk := range disks {
			types = append(types, disk.(map[string]any)[key])
		}
	}
	return types
}

func TestDisksThatNobodyStatesAreOnesThatTheMachineCanAttach(t *testing.T) {
	both := []any{"hyperdisk-balanced", "hyperdisk-balanced"}
	for api, live := range map[machineset.Management][2]string{
		machineset.MachineAPI: {
			`disks: [{` + bootDisk + `, type: pd-balanced}, {sizeGb: 500}]`,
			`machineType: n4-standard-4, disks: [{` + bootDisk + `, type: hyperdisk-balanced}]`,
		},
		machineset.ClusterAPI: {
			`rootDeviceType: pd-balanced, additionalDisks: [{deviceType: pd-standard}]`,
			`instanceType: n4-standard-4, rootDeviceType: hyperdisk-balanced`,
		},
	} {
		f := adopted(t, api, live[0])
		f.plan(inOneZone(gcp.Pool{InstanceType: "n4-standard-4"}))
		_, spec := f.spec()
		assert.Equal(t, both, diskTypes(spec), "%s: kept disks follow a stated type", api)

		f = adopted(t, api, live[1])
		f.plan(inOneZone(gcp.Pool{DataDisks: []gcp.DataDisk{{Disk: gcp.Disk{DiskSizeGB: 50}}}}))
		_, spec = f.spec()
		assert.Equal(t, both, diskTypes(spec), "%s: a new disk follows a kept type", api)
	}
}

func TestWhatTheProviderWritesForAnImageWithoutUEFIIsNotDrift(t *testing.T) {
	for _, p := range []gcp.Provider{inOneZone(gcp.Pool{}), inOneZone(gcp.Pool{SecureBoot: "Disabled"})} {
		f := &fleet{t: t, api: machineset.MachineAPI}
		f.plan(p)
		f.edit(unshielded)
		made := f.plan(p)
		assert.Empty(t, made.Writes)
		assert.Empty(t, made.Notes)
	}
}

func TestFactsThatGoMissingChangeNoMachine(t *testing.T) {
	known := inOneZone(gcp.Pool{Tags: []string{"web"}})
	known.Cluster.Network, known.Cluster.NetworkProjectID = "shared", "host"
	known.Cluster.Compute = gcp.Resources{Subnet: "apps", ServiceAccount: "nodes@shop", Tags: []string{"nodes"}, Scopes: []string{"compute"}}
	for _, api := range []machineset.Management{machineset.MachineAPI, machineset.ClusterAPI} {
		f := &fleet{t: t, api: api}
		f.plan(known)
		_, before := f.spec()
		f.plan(inOneZone(known.Pool))
		_, after := f.spec()
		assert.Equal(t, before, after, api)
	}
}

func TestAStatedDiskTypeWinsOverAKeptMachineType(t *testing.T) {
	f := adopted(t, machineset.MachineAPI, `machineType: n4-standard-4, disks: [{`+bootDisk+`, type: hyperdisk-balanced}, {type: hyperdisk-balanced, image: data}]`)
	f.plan(inOneZone(gcp.Pool{OSDisk: gcp.Disk{DiskType: "pd-balanced"}, DataDisks: []gcp.DataDisk{{Disk: gcp.Disk{DiskSizeGB: 50}}}}))
	f.has(`machineType: n2-standard-4`)
	_, spec := f.spec()
	assert.Equal(t, parse(t, `type: pd-ssd, image: data, sizeGb: 50`), spec["disks"].([]any)[1])
}

func TestTerminateStaysWhileAnotherWritersFieldNeedsIt(t *testing.T) {
	f := &fleet{t: t, api: machineset.MachineAPI}
	f.plan(inOneZone(gcp.Pool{InstanceType: "n2d-standard-4", OnHostMaintenance: "Terminate"}))
	f.edit(`confidentialCompute: Enabled`)
	f.plan(inOneZone(gcp.Pool{InstanceType: "n2d-standard-8"}))
	f.has(`machineType: n2d-standard-8, confidentialCompute: Enabled, onHostMaintenance: Terminate`)
}

var anyValidPool = rapid.Custom(func(t *rapid.T) (pool gcp.Pool) {
	fields := rapid.SliceOfN(rapid.SampledFrom([]string{
		`type: n1-standard-8`, `type: n2d-standard-4`, `type: n4-standard-4`, `type: g2-standard-8`, `type: c3-standard-4`,
		`type: n1-standard-8, gpus: [{type: nvidia-tesla-t4}]`, `gpus: []`, `dataDisks: [{diskSizeGB: 50}]`, `dataDisks: [{diskSizeGB: 50, diskType: pd-standard}]`,
		`osDisk: {diskType: pd-standard}`, `osDisk: {diskType: hyperdisk-balanced}`, `onHostMaintenance: Migrate`, `onHostMaintenance: Terminate`,
		`type: n2d-standard-4, confidentialCompute: Enabled, onHostMaintenance: Terminate`, `confidentialCompute: Disabled`,
		`provisioningModel: Spot`, `provisioningModel: Preemptible`, `provisioningModel: Standard`, `secureBoot: Enabled`, `tags: [web]`,
	}), 0, 4).Draw(t, "fields")
	for _, field := range fields {
		next := *pool.DeepCopy()
		require.NoError(t, yaml.Unmarshal([]byte("{"+field+"}"), &next))
		if _, err := machineset.Build(worker, inOneZone(next), machineset.Options{}); err == nil {
			pool = next
		}
	}
	return pool
})

func TestAnyPoolOverAnyAdoptedSetSettlesOnASpecThatGoogleAccepts(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		f := installed(t, machineset.MachineAPI, anyValidPool.Draw(t, "installed"))
		f.plan(inOneZone(gcp.Pool{}))
		for range 3 {
			f.plan(inOneZone(anyValidPool.Draw(t, "pool")))
			_, spec := f.spec()
			raw, err := json.Marshal(spec)
			require.NoError(t, err)
			require.Empty(t, refusal.MachineAPI("", raw, nil).All(), "%s", raw)
		}
	})
}

func TestADataDiskWithNoImage(t *testing.T) {
	p := inOneZone(gcp.Pool{DataDisks: []gcp.DataDisk{{Disk: gcp.Disk{DiskSizeGB: 50}}}})
	onMachineAPI, onClusterAPI := &fleet{t: t, api: machineset.MachineAPI}, &fleet{t: t, api: machineset.ClusterAPI}
	assert.Equal(t, "pool.platform.gcp.dataDisks[0].image", onMachineAPI.build(p).Warnings[0].Field)
	assert.Empty(t, onClusterAPI.build(p).Warnings)

	onMachineAPI.plan(p)
	onMachineAPI.edit(`disks: [{` + bootDisk + `, type: pd-ssd}, {autoDelete: true, sizeGb: 50, type: pd-ssd, image: projects/rhcos-cloud/global/images/old}]`)
	assert.Equal(t, "Nothing to write.", onMachineAPI.plan(p).String(), "the webhook's image is not drift")

	p.Pool.DataDisks[0].Image = &gcp.OSImage{Project: "shop", Name: "empty"}
	onMachineAPI.plan(p)
	_, spec := onMachineAPI.spec()
	assert.Subset(t, spec["disks"].([]any)[1], parse(t, `image: projects/shop/global/images/empty`))
	_, err := clusterapi.Build(machineset.Pool{Name: "w", Management: machineset.ClusterAPI}, p, clusterapi.Options{})
	assert.ErrorContains(t, err, "disks[1].image")
}

func TestTheProvidersCapacityAnnotationsAreNotDrift(t *testing.T) {
	var cluster machinesettest.Cluster
	want := []machineset.Result{build(t, machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Max: 3}}, inOneZone(gcp.Pool{InstanceType: "custom-4-16384"}))}
	_, err := cluster.Reconcile(want, plan.Options{})
	require.NoError(t, err)
	for _, set := range cluster.Objects() {
		if annotations := set.GetAnnotations(); set.GetKind() == "MachineSet" {
			const key = "capacity.cluster-autoscaler.kubernetes.io/labels"
			labels := strings.Split(annotations[key], ",")
			slices.Reverse(labels)
			annotations[key], annotations["machine.openshift.io/GPU"] = strings.Join(labels, ","), "0"
			set.SetAnnotations(annotations)
			require.NoError(t, cluster.Put(set))
		}
	}
	made, err := cluster.Reconcile(want, plan.Options{})
	require.NoError(t, err)
	assert.Empty(t, made.Writes)
}

func TestUndoingAnotherWritersImageIsTold(t *testing.T) {
	f := &fleet{t: t, api: machineset.MachineAPI}
	f.plan(inOneZone(gcp.Pool{}))
	f.edit(`disks: [{sizeGb: 50}, {` + bootDisk + `-newer, type: pd-ssd}]`)
	assert.Contains(t, f.plan(inOneZone(gcp.Pool{})).String(), "KeepImage")
}

func TestARolloutSparesTheControlPlaneAndMachinesFromBeforeTheProvidersEdit(t *testing.T) {
	p := inOneZone(gcp.Pool{})
	older := p
	older.Cluster.ControlPlane.TargetPools = []string{"demo-x-api"}
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, older, machineset.Options{})
	require.NoError(t, err)
	f := &fleet{t: t, api: machineset.MachineAPI, options: plan.Options{Adopt: true, Pools: map[string]plan.PoolOptions{"w": {Rollout: &plan.Rollout{}}}}}
	for _, obj := range plane.Objects() {
		require.NoError(t, f.cluster.Put(obj))
	}
	f.plan(p)
	f.cluster.RunMachines()
	f.edit(unshielded)
	made := f.plan(p)
	assert.Empty(t, made.Writes)
	assert.Equal(t, new(int32(3)), made.Pools[0].UpToDate)
}
