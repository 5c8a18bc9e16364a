package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func runWith(stdin string, args ...string) (out, notes string, err error) {
	var stdout, stderr bytes.Buffer
	err = run(args, cli.Streams{In: strings.NewReader(stdin), Out: &stdout, Err: &stderr})
	return stdout.String(), stderr.String(), err
}

type write struct {
	Action, Reason string
	Fields         []string
	Object         json.RawMessage
}

func writesFor(t *testing.T, live string, args ...string) (writes []write, notes string) {
	t.Helper()
	out, notes, err := runWith(live, append(args, "-json", "-live", "-")...)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(out), &writes))
	return writes, notes
}

func TestSample(t *testing.T) {
	out, _, err := runWith("")
	require.NoError(t, err)
	assert.Regexp(t, `Create +MachineSet/demo-x7k2p-worker-eu-west-1c +\+1 +Missing`, out)
	assert.Contains(t, out, "3 writes: adds 2 machines, removes 0, replaces 0.\n")
}

func TestTheWritesOfAPlanLeaveNothingToDo(t *testing.T) {
	writes, _ := writesFor(t, string(sampleLive))
	require.Len(t, writes, 3)
	assert.Equal(t, []string{"spec.template.spec.providerSpec.value.instanceType"}, writes[2].Fields)
	assert.Contains(t, string(writes[2].Object), "example.com/cost-center")

	var objects []json.RawMessage
	for _, w := range writes {
		objects = append(objects, w.Object)
	}
	live, err := json.Marshal(objects)
	require.NoError(t, err)
	out, _, err := runWith(string(live), "-json", "-live", "-")
	require.NoError(t, err)
	assert.Equal(t, "[]\n", out)
}

func TestUnownedSetsNeedAdopt(t *testing.T) {
	unowned := strings.ReplaceAll(string(sampleLive), "poolwright.io/", "example.com/")
	writes, notes := writesFor(t, unowned)
	assert.Len(t, writes, 1, "the third zone's name is free")
	assert.Contains(t, notes, "not ours")

	writes, notes = writesFor(t, unowned, "-adopt")
	require.Len(t, writes, 2)
	assert.Equal(t, "Adopted", writes[0].Reason)
	assert.Contains(t, notes, "the next plan will update it")
}

func TestDelete(t *testing.T) {
	old := strings.ReplaceAll(string(sampleLive), "worker", "old")
	writes, notes := writesFor(t, old, "-delete", "old", "-delete", "odl")
	require.Len(t, writes, 5)
	assert.Equal(t, "Delete", writes[4].Action)
	assert.Equal(t, "warning: owner \"poolwright\" has no set of pool \"odl\" to delete\n", notes)
}

func TestAnEmptyFileIsAnEmptyClusterWithAWarning(t *testing.T) {
	writes, notes := writesFor(t, "")
	assert.Len(t, writes, 3)
	assert.Contains(t, notes, "holds no objects")
}

func TestBadInput(t *testing.T) {
	for _, c := range []struct{ stdin, args, message string }{
		{"", "install-config.yaml", "give the cluster's objects with -live"},
		{"", "-live - -", "only one of the files can be standard input"},
		{"", "-live - -facts -", "only one of the files can be standard input"},
		{"replicas: 3", "-live -", "needs apiVersion and kind"},
		{"{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet}", "-live -", "needs a name and a namespace"},
		{"", "-delete worker", "wanted or deleted twice"},
	} {
		out, _, err := runWith(c.stdin, strings.Fields(c.args)...)
		assert.ErrorContains(t, err, c.message)
		assert.Empty(t, out)
	}
}
