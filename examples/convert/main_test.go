package main

import (
	"bytes"
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func convertInput(input string, flags ...string) (stdout, stderr string, err error) {
	var out, notes bytes.Buffer
	err = run(append(flags, "-infrastructure", "infrastructure.yaml", "-"), cli.Streams{In: strings.NewReader(input), Out: &out, Err: &notes})
	return out.String(), notes.String(), err
}

func TestTheSampleConvertsAndReturns(t *testing.T) {
	var out, notes bytes.Buffer
	require.NoError(t, run(nil, cli.Streams{Out: &out, Err: &notes}))
	assert.Contains(t, out.String(), "kind: AWSMachineTemplate")
	assert.Contains(t, out.String(), "cluster.x-k8s.io/paused")
	assert.Contains(t, notes.String(), "Note: spec.template.spec.metadata.labels[example.com/accelerator]")

	back, _, err := convertInput(out.String())
	require.NoError(t, err)
	var want, got machinev1beta1.MachineSet
	require.NoError(t, yaml.Unmarshal(sampleSet, &want))
	require.NoError(t, yaml.Unmarshal([]byte(back), &got))
	assert.Equal(t, want, got)
}

func TestALossNeedsLeave(t *testing.T) {
	input := strings.Replace(string(sampleSet), "subnet: {id:", "subnet: {arn:", 1)
	stdout, stderr, err := convertInput(string(sampleSet) + "---\n" + input)
	require.ErrorContains(t, err, "-allow-loss")
	assert.Contains(t, stderr, "ChangesBehavior: spec.template.spec.providerSpec.value.subnet.arn")
	assert.Empty(t, stdout, "a partial result could be applied by mistake")

	stdout, _, err = convertInput(input, "-allow-loss", "-unpaused", "-one-way")
	require.NoError(t, err)
	assert.NotContains(t, stdout, "annotations")
}

func TestBadInputNamesItsCause(t *testing.T) {
	converted, _, err := convertInput(string(sampleSet))
	require.NoError(t, err)
	_, setAlone, _ := strings.Cut(converted, "---\n")
	for cause, input := range map[string]string{
		"holds no MachineSet":           string(sampleInfrastructure),
		"is not in the input":           setAlone,
		"spec.replicas":                 strings.Replace(string(sampleSet), "replicas: 2", "replicas: two", 1),
		`MachineDeployment "md" is not`: string(sampleSet) + "---\n{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment, metadata: {name: md}}",
		"not a Kubernetes object":       "a: b",
	} {
		_, _, err := convertInput(input)
		assert.ErrorContains(t, err, cause)
	}
	assert.ErrorContains(t, run([]string{"machineset.yaml"}, cli.Streams{}), "-infrastructure")
	assert.ErrorContains(t, run([]string{"-infrastructure", "machineset.yaml", "machineset.yaml"}, cli.Streams{}), "kind Infrastructure")
}
