package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func output(input string, args ...string) (string, error) {
	var out bytes.Buffer
	err := run(args, cli.Streams{In: strings.NewReader(input), Out: &out, Err: io.Discard})
	return out.String(), err
}

func TestTheSampleShowsEachOutcome(t *testing.T) {
	out, err := output("")
	require.NoError(t, err)
	for _, row := range []string{
		`demo-worker-1 +Updated`, `demo-worker-2 +Current`, `demo-trusted +Skipped +UnsupportedSecurityType`,
		`demo-aws +Skipped +UnknownOrigin`, `BootImagesUpToDate=False`,
	} {
		assert.Regexp(t, row, out)
	}
}

func TestUpdatedObjectsAreThenCurrent(t *testing.T) {
	out, err := output("", "-json", "-ami-owner", "ami-0123456789abcdef0=531415883065")
	require.NoError(t, err)
	var decisions []struct{ Object json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(out), &decisions))
	require.Len(t, decisions, 4)
	assert.Nil(t, decisions[1].Object)

	out, err = output(string(decisions[0].Object)+string(decisions[3].Object), "-stream", "stream.json", "-")
	require.NoError(t, err)
	assert.Contains(t, out, "BootImagesUpToDate=True: 2 of 2")
}

func TestFlagsReachTheDecision(t *testing.T) {
	newer := filepath.Join(t.TempDir(), "newer.json")
	text := strings.NewReplacer("ami-0a0a0a0a0a0a0a096", "ami-0123456789abcdef0", "9.6.", "9.8.").Replace(string(sampleStream))
	require.NoError(t, os.WriteFile(newer, []byte(text), 0o600))
	for row, args := range map[string][]string{
		`demo-aws +Skipped +Downgrade`:                {"-known-stream", newer},
		`demo-worker-1 +Skipped +UnknownArchitecture`: {"-multi-arch"},
		`demo-worker-1 +Skipped .*plane.s arm64`:      {"-arch", "aarch64"},
		`demo-worker-1 +Skipped +UnsupportedPlatform`: {"-azure-stack"},
		`demo-aws +Skipped .*Windows license`:         {"-ami-owner", "ami-0123456789abcdef0=531415883065", "-windows-license-ami", "ami-0123456789abcdef0"},
	} {
		out, err := output("", args...)
		require.NoError(t, err)
		assert.Regexp(t, row, out)
	}
}

func TestAnEarlierUploadIsReplaced(t *testing.T) {
	const set = `{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, spec: {template: {spec: {providerSpec: {value: {flavor: m1, image: demo-rhcos}}}}}}`
	stream := filepath.Join(t.TempDir(), "stream.yaml")
	require.NoError(t, os.WriteFile(stream, []byte(
		`architectures: {x86_64: {artifacts: {openstack: {formats: {qcow2.gz: {disk: {location: disk.gz, sha256: sum}}}}}}}`), 0o600))
	for _, evidence := range []string{"-earlier-glance-image=demo-rhcos", "-infra-id=demo"} {
		out, err := output(set, "-stream", stream, "-glance-image", "autumn", evidence, "-")
		require.NoError(t, err)
		assert.Contains(t, out, "moves from demo-rhcos to autumn")
	}
}

func TestWhatIsOverlookedGetsAWarning(t *testing.T) {
	const template = "\n---\n{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}"
	for input, want := range map[string]string{
		string(sampleObjects) + template: "",
		"":                               "warning: standard input holds no objects\n",
		string(sampleObjects) + "\n---\n{apiVersion: v1, kind: Secret}": `warning: ignoring objects of kind "Secret", which is no set of machines` + "\n",
	} {
		var warnings bytes.Buffer
		require.NoError(t, run([]string{"-stream", "stream.json", "-"}, cli.Streams{In: strings.NewReader(input), Out: io.Discard, Err: &warnings}))
		assert.Equal(t, want, warnings.String())
	}
}

func TestBadInput(t *testing.T) {
	piped := []string{"-stream", "stream.json", "-"}
	for want, test := range map[string]struct {
		input string
		args  []string
	}{
		"-stream FILE":          {args: []string{"objects.yaml"}},
		"a file of objects":     {args: []string{"-stream", "stream.json"}},
		"12-digit account":      {args: []string{"-ami-owner", "ami-1"}},
		"unknown architecture":  {args: []string{"-arch", "riscv"}},
		"only one of the files": {args: []string{"-stream", "stream.json", "-known-stream", "-", "-"}},
		"no architectures":      {"{}", []string{"-stream", "-", "objects.yaml"}},
		"holds no MachineSet":   {"{apiVersion: v1, kind: Secret}", piped},
		"no provider spec":      {"{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet}", piped},
	} {
		_, err := output(test.input, test.args...)
		assert.ErrorContains(t, err, want)
	}
	_, err := output("", "-h")
	assert.ErrorIs(t, err, flag.ErrHelp)
}
