package pools_test

import (
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/pools"
	"github.com/poolwright/poolwright/machineset"
)

const streamOfEveryCloud = `{"stream": "test", "architectures": {"x86_64": {
	"artifacts": {"openstack": {"release": "9.6.20260110-0", "formats": {"qcow2.gz": {"disk": {"location": "https://images.example/disk", "sha256": "sum"}}}}},
	"images": {"aws": {"regions": {"eu-west-1": {"image": "ami-0aaaaaaaaaaaaaaaa"}}}},
	"rhel-coreos-extensions": {"marketplace": {"azure": {"no-purchase-plan": {
		"hyperVGen2": {"publisher": "azureopenshift", "offer": "aro4", "sku": "420-v2", "version": "9.6.20260110"}}}}}}}}`

func buildFromStream(t *testing.T, platform string, args ...string) ([]machineset.Object, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "stream.json")
	require.NoError(t, os.WriteFile(file, []byte(streamOfEveryCloud), 0o600))
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	facts := pools.AddFlags(flags)
	require.NoError(t, flags.Parse(append([]string{"-stream", file, "-infra-id", "demo-x1", "-release", "4.20"}, args...)))

	installConfig := "{apiVersion: v1, baseDomain: example.com, metadata: {name: demo}, platform: {" + platform + "}}"
	s := cli.Streams{In: strings.NewReader(installConfig), Out: io.Discard, Err: io.Discard}
	install, err := facts.Load(s, "-")
	if err != nil {
		return nil, err
	}
	results, err := install.BuildCompute(s)
	if err != nil {
		return nil, err
	}
	return results[0].Objects(), nil
}

func TestSetsBuiltFromAStreamBootItsImageAndAreCurrent(t *testing.T) {
	streams, err := bootimage.Parse([]byte(streamOfEveryCloud))
	require.NoError(t, err)
	for _, test := range []struct{ platform, zones, image string }{
		{"aws: {region: eu-west-1}", "eu-west-1a", `"id":"ami-0aaaaaaaaaaaaaaaa"`},
		{"azure: {region: eastus}", "1", `"sku":"420-v2"`},
		{"openstack: {cloud: lab, defaultMachinePlatform: {type: m1.large}}", "none", `"image":"demo-x1-rhcos"`},
	} {
		objects, err := buildFromStream(t, test.platform, "-zones", test.zones)
		require.NoError(t, err)
		data, err := json.Marshal(objects)
		require.NoError(t, err)
		assert.Contains(t, string(data), test.image)

		decisions, err := bootimage.UpdateAll(streams, objects, bootimage.Options{Architecture: machineset.AMD64, GlanceImage: "demo-x1-rhcos"})
		require.NoError(t, err)
		assert.Equal(t, "1 of 1 boot images are up to date", decisions.Condition().Message)
	}
}

func TestAStreamThatCannotAnswerSaysWhy(t *testing.T) {
	_, err := buildFromStream(t, "aws: {region: us-east-2}")
	assert.ErrorContains(t, err, `pool "worker": stream "test" has no AMI for x86_64 in region "us-east-2"`)
	_, err = buildFromStream(t, "aws: {region: eu-west-1}", "-release", "5.0")
	assert.ErrorContains(t, err, "say which with -release")
	_, err = buildFromStream(t, "aws: {region: eu-west-1}", "-image", "ami-1")
	assert.ErrorContains(t, err, "not both")
}
