package lossless_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/internal/lossless"
	"github.com/poolwright/poolwright/internal/proptest"
)

func TestAnItemGetsItsOwnSavedFieldsOrNone(t *testing.T) {
	const (
		disks, plainDisks = `l: [{dev: a, type: gp3, size: 20, x: A}, {dev: b, type: gp3, size: 10, x: B}]`, `l: [{dev: a, type: gp3, size: 20}, {dev: b, type: gp3, size: 10}]`
		twins, plainTwins = `l: [{size: 1, x: A}, {size: 1, x: B}]`, `l: [{size: 1}, {size: 1}]`
	)
	byDevice := lossless.MustParseKeys([]string{"l[*].dev"})
	for _, tc := range []struct {
		name, original, plain, edited, want string
		keys                                lossless.Keys
		inDoubt                             bool
	}{
		{name: "one goes and the other takes its size", original: disks, plain: plainDisks,
			edited: `l: [{dev: b, type: gp3, size: 20}]`, want: `l: [{dev: b, type: gp3, size: 20}]`, inDoubt: true},
		{name: "the same, with a key", keys: byDevice, original: disks, plain: plainDisks,
			edited: `l: [{dev: b, type: gp3, size: 20}]`, want: `l: [{dev: b, type: gp3, size: 20, x: B}]`},
		{name: "one goes and the other grows", original: disks, plain: plainDisks,
			edited: `l: [{dev: b, type: gp3, size: 30}]`, want: `l: [{dev: b, type: gp3, size: 30, x: B}]`},
		{name: "a new one looks like the one that went", original: disks, plain: plainDisks,
			edited: `l: [{dev: c, type: gp3, size: 20}, {dev: b, type: gp3, size: 10}]`, want: `l: [{dev: c, type: gp3, size: 20}, {dev: b, type: gp3, size: 10, x: B}]`, inDoubt: true},
		{name: "a key knows that it is new", keys: byDevice, original: disks, plain: plainDisks,
			edited: `l: [{dev: c, type: gp3, size: 20}]`, want: `l: [{dev: c, type: gp3, size: 20}]`},
		{name: "a key holds when all else changes", keys: byDevice, original: disks, plain: plainDisks,
			edited: `l: [{dev: a, type: io2, size: 10}]`, want: `l: [{dev: a, type: io2, size: 10, x: A}]`},
		{name: "one of two equal items goes", original: twins, plain: plainTwins, edited: `l: [{size: 1}]`, want: `l: [{size: 1}]`, inDoubt: true},
		{name: "equal items stay", original: twins, plain: plainTwins,
			edited: `l: [{size: 1}, {size: 1}, {size: 2}]`, want: `l: [{size: 1, x: A}, {size: 1, x: B}, {size: 2}]`},
		{name: "a doubt about nothing saved is none", original: `l: [{dev: a, size: 1}, {dev: b, size: 2}, {dev: z, x: Z}]`, plain: `l: [{dev: a, size: 1}, {dev: b, size: 2}, {dev: z}]`,
			edited: `l: [{dev: b, size: 1}, {dev: z}]`, want: `l: [{dev: b, size: 1}, {dev: z, x: Z}]`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			state := stored(t, lossless.Save(parse(t, tc.original), parse(t, tc.plain), nil))
			got, doubts := state.Restore(parse(t, tc.edited), lossless.Shape{Keys: tc.keys})
			assert.Equal(t, parse(t, tc.want), got)
			assert.Equal(t, map[bool][]string{true: {"l"}}[tc.inDoubt], doubts)
		})
	}
}

func TestNoEditGivesADiskAnothersSecret(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		disks := func(label string, least int) (plain []any) {
			for _, device := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c", "d", "e"}), least, 4, rapid.ID).Draw(t, label) {
				plain = append(plain, document{"dev": device, "type": rapid.SampledFrom([]string{"gp3", "io2"}).Draw(t, "type"), "size": rapid.Int64Range(1, 3).Draw(t, "size")})
			}
			return plain
		}
		before, after := disks("before", 2), disks("after", 1)
		var original []any
		had := map[any]any{}
		for _, item := range before {
			disk := item.(document)
			had[disk["dev"]] = fmt.Sprint("secret-", disk["dev"])
			original = append(original, document{"dev": disk["dev"], "type": disk["type"], "size": disk["size"], "secret": had[disk["dev"]]})
		}
		state := lossless.Save(document{"l": original}, document{"l": before}, nil)

		keyed, doubts := state.Restore(document{"l": after}, lossless.Shape{Keys: lossless.MustParseKeys([]string{"l[*].dev"})})
		require.Empty(t, doubts)
		for _, item := range keyed["l"].([]any) {
			require.Equal(t, had[item.(document)["dev"]], item.(document)["secret"])
		}
		for _, item := range restore(state, document{"l": after}, nil)["l"].([]any) {
			require.Contains(t, []any{nil, had[item.(document)["dev"]]}, item.(document)["secret"])
		}
	})
}
