package plan_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/plan"
)

// adopt installs the pool as it stands, and adopts its sets with one that says something else.
func (w *world) adopt(pool string) *world {
	w.install()
	w.say(pool)
	w.options.Adopt = true
	w.apply()
	w.apply()
	return w
}

func rootVolume(spec map[string]any) map[string]any {
	if devices, ok := spec["blockDevices"].([]any); ok {
		return devices[0].(map[string]any)["ebs"].(map[string]any)
	}
	return spec["rootVolume"].(map[string]any)
}

func (w *world) diskSizeKey() string {
	if w.api == machineAPI {
		return "volumeSize"
	}
	return "size"
}

func TestADefaultYieldsToSomeoneElsesValueOnOurOwnSet(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		size := w.diskSizeKey()
		w.editSpec(w.start().set("a"), func(spec map[string]any) { rootVolume(spec)[size] = int64(500) })
		w.instanceType = w.cloud.types[1]
		assert.Equal(t, []string{"Kept ForeignFields"}, notes(w.apply()))
		assert.EqualValues(t, 500, rootVolume(w.spec("a"))[size])

		w.say("{rootVolume: {size: 300}}")
		w.apply()
		assert.EqualValues(t, 300, rootVolume(w.spec("a"))[size])
		w.say("{}")
		w.apply()
		assert.EqualValues(t, 120, rootVolume(w.spec("a"))[size], "what we wrote returns to its default")
	})
}

func TestADefaultThatWeWroteFollowsWhatThePoolStates(t *testing.T) {
	w := newWorld(t, onAzure, machineAPI)
	w.azure.Image = machineset.Image{URL: "https://example.com/coreos.vhd"}
	w.azure.Cluster.InstanceTypes[1].HyperVGenerations = []string{"V1"}
	require.Contains(t, asJSON(t, w.start().spec("a")), "-gen2")
	w.editSpec(w.set("b"), func(spec map[string]any) { spec["image"] = map[string]any{"resourceID": "/theirs"} })
	w.instanceType = w.cloud.types[1]
	w.apply()
	assert.NotContains(t, asJSON(t, w.spec("a")), "-gen2")
	assert.Equal(t, map[string]any{"resourceID": "/theirs"}, w.spec("b")["image"])
}

func TestANewSizeTurnsNothingOnInAnAdoptedSet(t *testing.T) {
	each(t, []cloud{onAzure}, apis, func(t *testing.T, w *world) {
		w.azure.Pool.VMNetworkingType = azure.BasicNetworking
		before := w.adopt("{}").spec("a")
		w.instanceType = w.cloud.types[1]
		w.apply()
		assert.Equal(t, []string{"vmSize"}, w.differences(before))
	})
}

func TestOffIsAStatement(t *testing.T) {
	each(t, []cloud{onAzure}, apis, func(t *testing.T, w *world) {
		w.say("{bootDiagnostics: {type: Managed}}")
		spec := asJSON(t, w.adopt("{vmNetworkingType: Basic, identity: {type: None}, bootDiagnostics: {type: Disabled}}").spec("a"))
		assert.NotRegexp(t, `"acceleratedNetworking":true|test-x7k2p-identity|Managed"`, spec)
	})
}

func TestOurListItemsGoAndOtherPeoplesStay(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.aws.Cluster.Subnets, w.zones = []aws.Subnet{{ID: "subnet-0a", Zone: "us-east-1a"}}, "a"
		w.say("{securityGroups: [{id: sg-theirs}], dataVolumes: [{deviceName: /dev/sdb, size: 400}]}")
		w.adopt("{additionalSecurityGroupIDs: [sg-ours], dataVolumes: [{deviceName: /dev/sdc, size: 50}]}")
		for _, item := range []string{"sg-theirs", "sg-ours", "/dev/sdb", "/dev/sdc"} {
			assert.Contains(t, asJSON(t, w.spec("a")), item)
		}
		w.say("{}")
		w.apply()
		assert.Regexp(t, "sg-theirs.*/dev/sdb|/dev/sdb.*sg-theirs", asJSON(t, w.spec("a")))
		assert.NotRegexp(t, "sg-ours|/dev/sdc|test-x7k2p-node", asJSON(t, w.spec("a")))
	})
}

func TestTheRootVolumeIsFoundUnderItsNameAndInAnyPlace(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.zones = "a"
	w.install()
	data := map[string]any{"deviceName": "/dev/sdb", "ebs": map[string]any{"volumeSize": int64(300)}}
	root := func(size int64) any {
		return map[string]any{"deviceName": "/dev/xvda", "ebs": map[string]any{"volumeSize": size}}
	}
	w.edit(w.all(isSet)[0], providerSpec+" blockDevices", []any{data, root(100)})
	w.say("{rootVolume: {size: 300}}")
	w.options.Adopt = true
	w.start().apply()
	assert.Equal(t, []any{data, root(300)}, w.spec("a")["blockDevices"])
}

func TestANewSetIsToldThatItDiffersFromItsAdoptedSiblings(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.say("{rootVolume: {size: 300}}")
	w.adopt("{}").zones = "abcd"
	changes := w.apply()
	i := slices.IndexFunc(changes.Notes, func(note plan.Note) bool { return note.Reason == plan.ReasonUnlikeSiblings })
	require.NotEqual(t, -1, i, "%s", changes)
	assert.Equal(t, w.set("d").GetName(), changes.Notes[i].Name)
	assert.Equal(t, []string{"blockDevices[0].ebs.volumeSize"}, changes.Notes[i].Fields)
}

func TestAnAdoptedSetKeepsItsRoleSecretAndRolloutStrategy(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.zones, w.pool.Role, w.pool.UserDataSecret = "a", "infra", "infra-user-data"
		w.install()
		if w.api != machineAPI {
			w.edit(w.all(isSet)[0], machineLabels+"node-role.kubernetes.io/worker", nil)
			w.edit(w.all(isSet)[0], "spec template spec failureDomain", nil)
		}
		if w.api == deployments {
			w.edit(w.all(isSet)[0], "spec rollout strategy", map[string]any{"type": "OnDelete"})
		}
		before := get(w.all(isSet)[0], "spec")
		w.pool.Role, w.pool.UserDataSecret, w.options.Adopt = "", "", true
		w.start().apply()
		assert.Equal(t, before, get(w.set("a"), "spec"))

		w.pool.Role = "worker"
		w.apply()
		assert.Regexp(t, `machine-role":"worker"|node-role.kubernetes.io/worker`, asJSON(t, get(w.set("a"), "spec").(map[string]any)), "a stated one is written")
	})
}

func TestAPoolThatDropsItsImageKeepsTheLiveOne(t *testing.T) {
	w := newWorld(t, onAzure, machineAPI).start()
	w.azure.Image, w.instanceType = machineset.Image{}, w.cloud.types[1]
	before := w.spec("a")
	w.apply()
	assert.Equal(t, []string{"vmSize"}, w.differences(before))
}

func TestKeepImageSaysWhenItSetsAsideThePoolsOwnImage(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.start().say("{amiID: ami-0fedcba9876543210}")
		w.options.KeepImage = true
		changes := w.apply()
		assert.Empty(t, changes.Writes)
		require.Equal(t, []string{"Kept ImageKept"}, notes(changes))
		assert.Equal(t, []string{"ami.id"}, changes.Notes[0].Fields)
	})
}

func TestKeepImageYieldsToAnotherStream(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.pool.OSStream, w.options.KeepImage = "rhel-9", true
		w.start().newImage()
		assert.Empty(t, w.plan().Writes)
		w.pool.OSStream = "rhel-10"
		w.apply()
		assert.Equal(t, map[string]any{"id": w.aws.Image.ID}, w.spec("a")["ami"])
	})
}

func TestUndoingAnImageUpdateNamesTheCure(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.edit(w.set("a"), providerSpec+" ami id", "ami-0aaaaaaaaaaaaaaaa")
	assert.Contains(t, w.apply().Writes[0].Message, "set KeepImage")
	w.newImage()
	assert.NotContains(t, w.apply().Writes[0].Message, "KeepImage", "this change is the caller's own")
}

func TestTheFirstReleasesSetsGainMarkedDefaultsWithTheirNextWrite(t *testing.T) {
	w := storedPool{onAWS, machineAPI, "autoscaled"}.load(t)
	w.autoscale(0, 4) // which has further hints
	assert.Equal(t, []string{"Update autoscaler a"}, w.steps(w.apply()))

	w.editSpec(w.set("a"), func(spec map[string]any) {
		spec["blockDevices"] = append(spec["blockDevices"].([]any), map[string]any{"deviceName": "/dev/sdb"})
	})
	assert.Empty(t, w.plan().Writes, "that release wrote no disk with a name")

	w.instanceType = w.cloud.types[1]
	w.apply()
	assert.Equal(t, "120Gi", get(w.set("a"), annotation+capacity+"ephemeral-disk"))
	w.editSpec(w.set("a"), func(spec map[string]any) { rootVolume(spec)["volumeType"] = "gp2" })
	assert.Empty(t, w.plan().Writes)
}
