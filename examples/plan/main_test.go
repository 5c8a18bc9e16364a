package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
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

func TestRollReplacesMachinesOneAtATime(t *testing.T) {
	cluster := &machinesettest.Cluster{}
	listed := func() string {
		text, err := json.Marshal(cluster.Objects())
		require.NoError(t, err)
		return string(text)
	}
	apply := func(args ...string) int {
		writes, _ := writesFor(t, listed(), args...)
		for _, w := range writes {
			obj := &unstructured.Unstructured{}
			require.NoError(t, obj.UnmarshalJSON(w.Object))
			require.NoError(t, cluster.Apply(plan.Write{Action: plan.Action(w.Action), Object: obj}))
		}
		cluster.RunMachines()
		return len(writes)
	}
	apply()
	for _, obj := range cluster.Objects() {
		if obj.GetKind() == "Machine" {
			require.NoError(t, unstructured.SetNestedField(obj.Object, "m4.large", "spec", "providerSpec", "value", "instanceType"))
			require.NoError(t, cluster.Put(obj))
		}
	}
	assert.Zero(t, apply(), "no Machine is written unasked")
	out, _, err := runWith(listed(), "-roll", "-max-surge", "1", "-live", "-")
	require.NoError(t, err)
	assert.Regexp(t, `Pool worker: RollingOut, with 0 up to date`, out)

	cluster.SetFloor(int32(strings.Count(listed(), `"m4.large"`)))
	for plans := 0; apply("-roll") > 0; plans++ {
		require.Less(t, plans, 30)
	}
	assert.NotContains(t, listed(), "m4.large")
}

func TestBadBudgets(t *testing.T) {
	for problem, args := range map[string][]string{
		"add -roll":          {"-max-surge", "2"},
		"are both zero":      {"-roll", "-max-surge", "0"},
		`maxSurge is "many"`: {"-roll", "-max-surge", "many"},
	} {
		_, _, err := runWith("", args...)
		assert.ErrorContains(t, err, problem)
	}
}
