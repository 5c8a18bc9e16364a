package installconfig_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/installconfig"
)

func TestGCPKeysMergeByFieldAndAnEmptyListDeclinesTags(t *testing.T) {
	config := parse(t, `
compute: [{name: worker, architecture: arm64, platform: {gcp: {tags: [], osDisk: {DiskSizeGB: 256, encryptionKey: {kmsKey: {name: own}}}}}}]
platform:
  gcp:
    defaultMachinePlatform:
      tags: [all]
      osDisk: {diskType: pd-balanced, encryptionKey: {kmsKeyServiceAccount: keys@p, kmsKey: {name: shared, keyRing: ring}}}`, "")
	key := &gcp.EncryptionKey{KMSKeyServiceAccount: "keys@p", KMSKey: gcp.KMSKey{Name: "own", KeyRing: "ring"}}
	assert.Equal(t, &gcp.Pool{Tags: []string{}, OSDisk: gcp.Disk{DiskSizeGB: 256, DiskType: "pd-balanced", EncryptionKey: key}}, config.Compute()[0].GCP)
	assert.Equal(t, []string{"all"}, config.ControlPlane().GCP.Tags)
	assert.Equal(t, "shared", config.ControlPlane().GCP.OSDisk.EncryptionKey.KMSKey.Name)
}

func TestGCPPlatformRules(t *testing.T) {
	for section, want := range map[string][]string{
		"{network: own, computeSubnet: a}":                                  {"platform.gcp.controlPlaneSubnet"},
		"{networkProjectID: host, computeSubnet: a, controlPlaneSubnet: b}": {"platform.gcp.network", "credentialsMode"},
		"{defaultMachinePlatform: {osDisk: {diskType: pd-standard}}}":       {"platform.gcp.defaultMachinePlatform.osDisk.diskType"},
	} {
		_, err := installconfig.Parse([]byte("platform: {gcp: "+section+"}"), installconfig.Options{})
		assert.Equal(t, want, fieldtest.Fields(t, err), section)
	}
}

func TestGCPBuildErrorsNameThePlaceInTheFile(t *testing.T) {
	pool := parse(t, `
platform:
  gcp:
    region: us-east1
    network: own
    computeSubnet: A
    controlPlaneSubnet: b
    userLabels: [{key: Team, value: x}]
    defaultMachinePlatform: {zones: [us-east1-b], secureBoot: enabled}`, "").Compute()[0]
	_, err := machineset.Build(pool.Spec, pool.Provider(machineset.Image{ID: "coreos"}), pool.Options)
	assert.Equal(t, []string{
		"platform.gcp.projectID", "platform.gcp.defaultMachinePlatform.secureBoot", "platform.gcp.computeSubnet", "platform.gcp.userLabels[0].key",
	}, fieldtest.Fields(t, err))
}
