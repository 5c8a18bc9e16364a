package merge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/merge"
)

func parse(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &object))
	return object
}

func TestObject(t *testing.T) {
	rules := cloud.Unknown.Merge
	for name, c := range map[string]struct{ wrote, live, want, merged string }{
		"ours goes and theirs stays": {
			wrote: "labels: {p: x}", live: "labels: {p: x, q: x}", merged: "labels: {q: x}",
		},
		"a spec outlives our last field in it": {
			wrote: "spec: {template: {spec: {taints: [{key: k}]}}}", live: "spec: {template: {spec: {taints: [{key: k}], providerSpec: x}}}",
			merged: "spec: {template: {spec: {providerSpec: x}}}",
		},
		"a block goes whole": {
			wrote: "spotMarketOptions: {}", live: "spotMarketOptions: {maxPrice: x}",
		},
		"tags are known by name": {
			wrote: "tags: [{name: a}]", live: "tags: [{name: q}, {name: a}, {name: b, value: old}]", want: "tags: [{name: b, value: new}]",
			merged: "tags: [{name: q}, {name: b, value: new}]",
		},
		"one spelling displaces another": {
			live: "subnet: {filters: [x]}", want: "subnet: {id: s}", merged: "subnet: {id: s}",
		},
		"but not among labels": {
			live: "labels: {arn: x}", want: "labels: {id: s}", merged: "labels: {arn: x, id: s}",
		},
		"an item keeps its unknown fields when it moves": {
			live: "disks: [{name: a, future: x}, {name: b}]", want: "disks: [{name: b}, {name: a}]", merged: "disks: [{name: b}, {name: a, future: x}]",
		},
		"and when it changes": {
			live: "disks: [{name: a, size: 1, future: x}]", want: "disks: [{name: a, size: 2}]", merged: "disks: [{name: a, size: 2, future: x}]",
		},
		"another item does not inherit them": {
			wrote: "disks: [{name: a}]", live: "disks: [{name: a, future: x}]", want: "disks: [{name: b}]", merged: "disks: [{name: b}]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			live := parse(t, c.live)
			assert.Equal(t, parse(t, c.merged), rules.Object(live, parse(t, c.want), rules.FieldsOf(parse(t, c.wrote))))
			assert.Equal(t, parse(t, c.live), live)
		})
	}
}

func TestPaths(t *testing.T) {
	a, b := parse(t, "labels: {a.b/c: x}, spec: {list: [1], empty: {}}"), parse(t, "spec: {list: [2], none: []}")
	assert.Equal(t, []string{"labels[a.b/c]", "spec.list"}, merge.Kubernetes.Paths(a, b))
}
