package merge_test

import (
	"strings"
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

// marked parses an object in which the values at some paths are defaults. A path that ends in ! is a lasting one.
func marked(t *testing.T, text, paths string) map[string]any {
	want, lasting := parse(t, text), map[string]bool{}
	for path := range strings.FieldsSeq(paths) {
		path, lasts := strings.CutSuffix(path, "!")
		lasting[path] = lasts
	}
	merge.MarkDefaults(want, lasting, false)
	return want
}

func TestDefaults(t *testing.T) {
	rules := cloud.Unknown.Merge
	for name, c := range map[string]struct{ wrote, were, live, want, are, merged string }{
		"someone else's value stays": {
			wrote: "size: a", were: "size", live: "size: b", want: "size: a", are: "size", merged: "size: b",
		},
		"and so does their lack of one": {wrote: "size: a", were: "size", want: "size: a", are: "size"},
		"what was stated returns to its default": {
			wrote: "size: b", live: "size: b", want: "size: a", are: "size", merged: "size: a",
		},
		"unless that is a lasting one": {
			wrote: "size: b", live: "size: b", want: "size: a", are: "size!", merged: "size: b",
		},
		"our own default follows the new one": {
			wrote: "size: a", were: "size", live: "size: a", want: "size: c", are: "size", merged: "size: c",
		},
		"a new default fills a gap": {wrote: "x: a", live: "x: a", want: "x: a, size: c", are: "size", merged: "x: a, size: c"},
		"but not beside another spelling": {
			wrote: "x: a", live: "serverGroupID: i", want: "serverGroupName: g", are: "serverGroupName", merged: "serverGroupID: i",
		},
		"defaults alone make no block": {want: "disk: {size: a}", are: "disk.size"},
		"a stated block gets them":     {want: "disk: {size: a, type: t}", are: "disk.size", merged: "disk: {size: a, type: t}"},
		"defaults take the place of stated items": {
			wrote: "groups: [{id: x}]", live: "groups: [{id: x}, {id: q}]", want: "groups: [{name: d}]", are: "groups", merged: "groups: [{name: d}, {id: q}]",
		},
		"items that missing facts gave stay": {
			wrote: "groups: [{id: x}], tags: [x]", live: "groups: [{id: x}], tags: [x]", want: "groups: [{name: d}], tags: [d]", are: "groups! tags!",
			merged: "groups: [{id: x}], tags: [x]",
		},
		"while the pool can still drop its own": {
			wrote: "tags: [d, p]", were: "tags[0]!", live: "tags: [x, p]", want: "tags: [d]", are: "tags!", merged: "tags: [x]",
		},
		"a stated first interface replaces the live one": {
			live: "networks: [{name: a}, {name: q}]", want: "networks: [{uuid: u}]", merged: "networks: [{uuid: u}, {name: q}]",
		},
		"search terms are one value": {live: "filters: [{name: a}]", want: "filters: [{name: b}]", merged: "filters: [{name: b}]"},
	} {
		t.Run(name, func(t *testing.T) {
			var wrote merge.Fields
			if c.wrote != "" {
				wrote = rules.FieldsOf(marked(t, c.wrote, c.were))
			}
			assert.Equal(t, parse(t, c.merged), rules.Object(parse(t, c.live), marked(t, c.want, c.are), wrote))
		})
	}
}

func TestKeptFieldsGiveWayToStatedOnes(t *testing.T) {
	for name, c := range map[string]struct {
		rules              merge.Rules
		live, want, merged string
	}{
		"a reservation ends spot": {
			cloud.AWS.ProviderSpec.Merge, "spotMarketOptions: {}, keyName: k", "capacityReservationId: r", "capacityReservationId: r, keyName: k",
		},
		"and what needed that field goes too": {
			cloud.AWS.ProviderSpec.Merge, "capacityReservationId: r, marketType: CapacityBlock", "spotMarketOptions: {}", "spotMarketOptions: {}",
		},
		"a conflict that was there is not ours": {
			cloud.AWS.Template.Merge, "rootVolume: {type: gp2, iops: a}", "rootVolume: {size: b}", "rootVolume: {type: gp2, iops: a, size: b}",
		},
		"a kept disk moves to a free slot": {
			cloud.Azure.ProviderSpec.Merge, "dataDisks: [{nameSuffix: a, lun: 1}]", "dataDisks: [{nameSuffix: b, lun: 1}]",
			"dataDisks: [{nameSuffix: a, lun: 0}, {nameSuffix: b, lun: 1}]",
		},
		"a disk that cannot be attached goes": {
			cloud.Azure.ProviderSpec.Merge, "dataDisks: [{managedDisk: {storageAccountType: UltraSSD_LRS}}, {lun: 1}]", "ultraSSDCapability: Disabled",
			"dataDisks: [{lun: 1}], ultraSSDCapability: Disabled",
		},
	} {
		t.Run(name, func(t *testing.T) {
			live := parse(t, c.live)
			merged, err := yaml.Marshal(c.rules.Object(live, parse(t, c.want), nil))
			require.NoError(t, err)
			assert.YAMLEq(t, "{"+c.merged+"}", string(merged))
			assert.Equal(t, parse(t, c.live), live)
		})
	}
}
