package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset/azure"
)

func TestWhatTheFirstReleaseKeptAgainstThePoolWaitsForTheNextEdit(t *testing.T) {
	w := storedPool{onAzure, machineAPI, "adopted"}.load(t)
	w.azure.Pool.BootDiagnostics = &azure.BootDiagnostics{Type: azure.DiagnosticsDisabled}
	w.editSpec(w.set("a"), func(spec map[string]any) {
		spec["diagnostics"] = map[string]any{"boot": map[string]any{"storageAccountType": "AzureManaged"}}
	})
	changes := w.plan()
	assert.Empty(t, changes.Writes, "%s", changes)
	assert.Contains(t, changes.String(), "next change of machine spec (diagnostics.boot.storageAccountType)")

	w.scale(9)
	w.start().start()
	require.Equal(t, "a=9", w.sizes())
	assert.Contains(t, asJSON(t, w.spec("a")), "AzureManaged", "scaling is no such edit")

	w.instanceType = w.cloud.types[1]
	w.apply()
	assert.NotContains(t, asJSON(t, w.spec("a")), "AzureManaged")
}

func TestARootVolumeThatTheFirstReleaseKeptHasItsImageUntilThePoolNamesAnother(t *testing.T) {
	w := storedPool{onOpenStack, machineAPI, "adopted"}.load(t)
	w.editSpec(w.set("a"), func(spec map[string]any) {
		spec["rootVolume"] = map[string]any{"diskSize": int64(40), "sourceUUID": "theirs"}
	})
	assert.Empty(t, w.plan().Writes)
	w.newImage()
	w.apply()
	assert.Equal(t, "rhcos-next", rootVolume(w.spec("a"))["sourceUUID"])
}

func TestASetWithNoZoneIsFoundBesideSetsForSubnets(t *testing.T) {
	w := newWorld(t, onAzure, machineAPI)
	w.zones, w.azure.Cluster.OutboundType = "", azure.NATGatewayMultiZone
	w.facts, w.azure.Cluster.Compute.Subnets = "a", []string{"left", "right"}
	w.start()
	w.facts, w.azure.Cluster.Zoneless, w.azure.Cluster.OutboundType = "", true, ""
	w.apply()
	assert.Empty(t, w.plan().Writes)
	assert.Len(t, w.ours(isSet), 3)
}
