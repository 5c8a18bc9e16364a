package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/verdict"
	"github.com/poolwright/poolwright/quota"
)

const files = " -types sample/types.yaml sample/objects.yaml"

func runWith(stdin, args string) (string, error) {
	var out, notes strings.Builder
	err := run(strings.Fields(args), cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &notes})
	return out.String(), err
}

func TestOutcomes(t *testing.T) {
	for name, test := range map[string]struct {
		stdin, args, want string
		err               error
	}{
		"the sample just fits":        {"", "", `spot vCPUs\) +16 +16 +32 +Low +demo-gpu-us-east-1b(?s).*WithinQuota=True \(NearLimit\)`, nil},
		"but not at its peak":         {"", "-peak", `56 needed, 16 in use, limit 32; raise it to at least 72`, verdict.ErrShort},
		"what runs is not needed":     {"", "-running sample/objects.yaml", `^No quota is needed`, nil},
		"headroom is for each set":    {"", "-headroom", `demo-worker-us-east-1a: room for 20 more.*\ndemo-gpu-us-east-1b: room for 2 more`, nil},
		"no limits are no pass":       {"", files, `on-demand vCPUs\) +24 +\? +\? +Unknown(?s).*pass -limits.*WithinQuota=Unknown`, nil},
		"which strict refuses":        {"", "-strict" + files, `WithinQuota=Unknown`, verdict.ErrUnknown},
		"a limit of zero allows none": {`[{quota: ec2/L-1216C47A, limit: 0}]`, "-limits -" + files, `limit 0; raise it to at least 24`, verdict.ErrShort},
		"a new network is counted":    {"", "-new-network -new-cluster", `\(NAT gateways\) in us-east-1b +1 `, nil},
	} {
		t.Run(name, func(t *testing.T) {
			text, err := runWith(test.stdin, test.args)
			assert.Equal(t, test.err, err)
			assert.Regexp(t, test.want, text)
		})
	}
}

func TestJSON(t *testing.T) {
	text, err := runWith("", "-json"+files)
	require.NoError(t, err)
	var out output
	require.NoError(t, json.Unmarshal([]byte(text), &out))
	assert.Equal(t, []quota.Need{
		{Quota: "ebs/L-7A658B76", Amount: 860, By: []string{"demo-gpu-us-east-1b", "demo-worker-us-east-1a"}},
		{Quota: "ec2/L-1216C47A", Amount: 24, By: []string{"demo-worker-us-east-1a"}},
		{Quota: "ec2/L-3819A6DF", Amount: 16, By: []string{"demo-gpu-us-east-1b"}},
	}, out.Demand)
	assert.Len(t, out.Rows, 3)
	assert.Equal(t, quota.Unknown, out.Outcome)
}

func TestBadInput(t *testing.T) {
	const objects, types, limits = "-types sample/types.yaml -", "-types - sample/objects.yaml", "-limits -" + files
	for want, test := range map[string]struct{ stdin, args string }{
		"with -types FILE":          {"", "sample/objects.yaml"},
		"give a file of objects":    {"", "-types sample/types.yaml"},
		"only one of the files":     {"", "-types - -"},
		"holds no Machine":          {"{apiVersion: v1, kind: Secret}", objects},
		`MachineSet "a": spec.`:     {"{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {name: a}}", objects},
		"[0].cpus":                  {"[{name: a, cpus: 4}]", types},
		"types[0].name: Required":   {"[{vcpus: 4}]", types},
		"listed twice":              {"[{name: a, vcpus: 4}, {name: a, vcpus: 8}]", types},
		"limits[0].quota: Required": {"[{limit: 4}]", limits},
		"limits[0].limit: Required": {"[{quota: cores, inUse: 4}]", limits},
		"must be a whole number":    {"[{quota: cores, limit: lots}]", limits},
	} {
		t.Run(want, func(t *testing.T) {
			text, err := runWith(test.stdin, test.args)
			assert.ErrorContains(t, err, want)
			assert.Empty(t, text)
		})
	}
}
