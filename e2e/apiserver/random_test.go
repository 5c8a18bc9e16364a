package apiserver_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
)

// A cloud goes with the parts in testdata/fields/<key>.yaml.
type cloud struct {
	key   string
	facts platform.Cluster
	image machineset.Image
	// least is the cloud's part of the smallest pool: one zone, and what has no default.
	least string
	apis  []api
	// checked is a key of the provider spec that Machine API's webhook requires, if it checks the cloud's.
	checked string
}

var clouds = func() []cloud {
	aws, azure, gcp, openstack := machinesettest.AWS(), machinesettest.Azure(), machinesettest.GCP(), machinesettest.OpenStack()
	vsphere, nutanix, ibm := machinesettest.VSphere(), machinesettest.Nutanix(), machinesettest.IBMCloud()
	// Without facts about types, no part is refused or warned of for its type.
	aws.Cluster.InstanceTypes, azure.Cluster.InstanceTypes, gcp.Cluster.InstanceTypes = nil, nil, nil
	only := []api{machineAPI}
	return []cloud{
		{"aws", platform.Cluster{AWS: &aws.Cluster}, aws.Image, `{zones: [us-east-1a]}`, allAPIs, "ami"},
		{"azure", platform.Cluster{Azure: &azure.Cluster}, azure.Image, `{zones: ["1"]}`, allAPIs, "osDisk"},
		{"gcp", platform.Cluster{GCP: &gcp.Cluster}, gcp.Image, `{zones: [us-central1-a]}`, allAPIs, "region"},
		{"openstack", platform.Cluster{OpenStack: &openstack.Cluster}, openstack.Image, `{zones: [az0], type: m1.xlarge}`, allAPIs, ""},
		{"vsphere", platform.Cluster{VSphere: &vsphere.Cluster}, vsphere.Image, `{zones: [east-1]}`, only, "template"},
		{"nutanix", platform.Cluster{Nutanix: &nutanix.Cluster}, nutanix.Image, `{failureDomains: [pe-1]}`, only, "image"},
		{"ibmcloud", platform.Cluster{IBMCloud: &ibm.Cluster}, ibm.Image, `{zones: [us-south-1]}`, only, ""},
	}
}()

// A part is some fields of a pool, as a JSON merge patch.
type part string

// A spec is a pool that parts are merged into.
type spec struct {
	machineset.Pool
	Platform platform.Pool `json:"platform"`
}

func (c cloud) parts(t *testing.T) (parts []part) {
	read := func(name string) (list []json.RawMessage) {
		data, err := os.ReadFile("testdata/fields/" + name + ".yaml")
		require.NoError(t, err)
		require.NoError(t, yaml.Unmarshal(data, &list))
		return list
	}
	for _, fields := range read("common") {
		parts = append(parts, part(fields))
	}
	for _, fields := range read(c.key) {
		parts = append(parts, c.own(fields))
	}
	return parts
}

func (c cloud) own(fields []byte) part {
	return part(`{"platform": {"` + c.key + `": ` + string(fields) + `}}`)
}

func (c cloud) merge(t require.TestingT, parts ...part) (machineset.Pool, platform.Provider) {
	least, err := yaml.YAMLToJSON([]byte(c.least))
	require.NoError(t, err)
	merged := []byte(`{"name": "web"}`)
	for _, part := range append([]part{c.own(least)}, parts...) {
		merged, err = jsonpatch.MergePatch(merged, []byte(part))
		require.NoError(t, err)
	}
	var s spec
	decoder := json.NewDecoder(bytes.NewReader(merged))
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&s), "%s", merged)
	return s.Pool, platform.Provider{Cluster: c.facts, Image: c.image, Pool: s.Platform}
}

// clean builds a pool of parts, and tells whether that gave no error, and no warning that the least pool lacks.
func (c cloud) clean(t require.TestingT, on api, parts ...part) (machineset.Result, bool) {
	least, err := on.build(c.merge(t))
	require.NoError(t, err)
	result, err := on.build(c.merge(t, parts...))
	return result, err == nil && !slices.ContainsFunc(result.Warnings, func(w machineset.Warning) bool { return !slices.Contains(least.Warnings, w) })
}

// draw takes random parts, and passes over each that the library objects to beside those before it.
func (c cloud) draw(t *rapid.T, on api, parts []part, last ...part) machineset.Result {
	var taken []part
	for _, next := range rapid.SliceOfN(rapid.SampledFrom(rapid.Permutation(parts).Draw(t, "order")), 4, 16).Draw(t, "parts") {
		if _, ok := c.clean(t, on, slices.Concat(taken, []part{next}, last)...); ok {
			taken = append(taken, next)
		}
	}
	t.Log("the pool:", taken)
	result, _ := c.clean(t, on, append(taken, last...)...)
	return result
}

func eachCloud(t *testing.T, test func(*testing.T, cloud, []part)) {
	t.Parallel()
	for _, cloud := range clouds {
		t.Run(cloud.key, func(t *testing.T) {
			t.Parallel()
			test(t, cloud, cloud.parts(t))
		})
	}
}

func TestEachPartIsFlaggedOrAdmitted(t *testing.T) {
	eachCloud(t, func(t *testing.T, c cloud, parts []part) {
		if c.key != "aws" { // one cloud is enough for the parts that all have
			parts = slices.DeleteFunc(parts, func(p part) bool { return !strings.Contains(string(p), `"platform"`) })
		}
		// A MachineDeployment has a MachineSet's template.
		for _, api := range c.apis[:min(2, len(c.apis))] {
			admitted := 0
			for _, part := range parts {
				if result, ok := c.clean(t, api, part); ok {
					admitted++
					t.Run(string(api)+"/"+string(part), func(t *testing.T) { newGate(t, c.facts.Type()).admit(result) })
				}
			}
			require.Greater(t, admitted, len(parts)/4, "a library that flags everything would pass")
		}
	})
}

func TestRandomPoolsThatBuildCleanlyAreAdmitted(t *testing.T) {
	eachCloud(t, func(t *testing.T, c cloud, parts []part) {
		proptest.Check(t, func(t *rapid.T) {
			newGate(t, c.facts.Type()).admit(c.draw(t, rapid.SampledFrom(c.apis).Draw(t, "api"), parts))
		})
	})
}

func TestRandomSetsAreAdoptedIntoRandomPools(t *testing.T) {
	eachCloud(t, func(t *testing.T, c cloud, parts []part) {
		adopted := 0
		defer func() { assert.Positive(t, adopted) }()
		proptest.Check(t, func(t *rapid.T) {
			const sameName = `{"name": "web"}`
			api, gate := rapid.SampledFrom(c.apis).Draw(t, "api"), newGate(t, c.facts.Type())
			theirs := c.draw(t, api, parts, sameName).Sets[0]
			for _, obj := range []machineset.Object{theirs.Template, theirs.Object} {
				if obj != nil {
					delete(obj.GetLabels(), machineset.PoolLabel)
					delete(obj.GetAnnotations(), machineset.FailureDomainAnnotation)
					require.NoError(t, gate.create(obj))
				}
			}

			ours := c.draw(t, api, parts, sameName)
			options := plan.Options{AdoptNames: map[string][]string{"web": {theirs.Object.GetName()}}}
			// One plan marks, the next writes, and a third may remove the old template.
			last := gate.apply(ours, options)
			for plans := 1; len(last.Writes) > 0; plans++ {
				require.LessOrEqual(t, plans, 3, "the pool does not settle")
				last = gate.apply(ours, options)
			}
			if last.Done() { // or the set is at another site, and was refused
				adopted++
				gate.requireNewMachinesUpToDate(ours)
			}
		})
	})
}
