package updates_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/updates"
)

func TestCheckSkew(t *testing.T) {
	const supported, unsupported, unknown = "True AsExpected", "False UnsupportedSkew", "Unknown ValidationFailed"
	sdn := updates.SkewOptions{NetworkType: "OpenShiftSDN"}
	for name, c := range map[string]struct {
		plane, pool, current string
		opts                 updates.SkewOptions
		want, says           string
	}{
		"level":                  {plane: "4.20.3", pool: "4.20.3", want: supported},
		"three minors behind":    {plane: "4.21.0", pool: "4.18.0", want: supported},
		"four minors behind":     {plane: "4.22.0", pool: "4.18.30", want: unsupported, says: "4 minors behind"},
		"three behind 5.0":       {plane: "5.0.0", pool: "4.20.0", want: supported},
		"four behind 5.1":        {plane: "5.1.0", pool: "4.20.0", want: unsupported},
		"4.23 is 5.0":            {plane: "4.23.1", pool: "5.0.1", want: supported},
		"a patch ahead":          {plane: "4.20.3", pool: "4.20.4", want: unsupported, says: "newer"},
		"ahead of a candidate":   {plane: "4.20.0-rc.1", pool: "4.20.0", want: unsupported},
		"a minor ahead":          {plane: "4.20.3", pool: "4.21.0", want: unknown, says: "later minor"},
		"no control plane yet":   {pool: "4.20.0", want: unknown, says: "not known yet"},
		"another major":          {plane: "6.0.0", pool: "5.1.0", want: unknown, says: `"6.0.0"`},
		"a malformed pool":       {plane: "4.20.0", pool: "v4.20", want: unknown, says: `"v4.20"`},
		"a malformed current":    {plane: "4.20.0", pool: "4.20.0", current: "new", want: unknown, says: `"new"`},
		"too old to support":     {plane: "4.14.0", pool: "4.13.0", want: unknown, says: "4.14 or later"},
		"too new to support":     {plane: "5.2.0", pool: "5.2.0", opts: updates.SkewOptions{NewestMinor: "5.1"}, want: unknown, says: "5.1 or earlier"},
		"no newest by default":   {plane: "5.9.0", pool: "5.9.0", want: supported},
		"the newest itself":      {plane: "5.2.0", pool: "5.2.0", opts: updates.SkewOptions{NewestMinor: "5.2"}, want: supported},
		"a malformed range":      {plane: "4.20.0", pool: "4.20.0", opts: updates.SkewOptions{OldestMinor: "4"}, want: unknown, says: "OldestMinor"},
		"going back a patch":     {plane: "4.20.3", pool: "4.20.1", current: "4.20.2", want: supported},
		"going back a minor":     {plane: "4.20.3", pool: "4.19.0", current: "4.20.0", want: unknown, says: "cannot go back"},
		"a new minor":            {plane: "4.16.0", pool: "4.16.0", current: "4.15.0", want: supported},
		"a new minor on the SDN": {plane: "4.16.0", pool: "4.16.0", current: "4.15.0", opts: sdn, want: unknown, says: "OpenShiftSDN"},
		"a new patch on the SDN": {plane: "4.16.1", pool: "4.16.1", current: "4.16.0", opts: sdn, want: supported},
	} {
		t.Run(name, func(t *testing.T) {
			plane := &updates.Status{Desired: configv1.Release{Version: c.plane}}
			got := updates.CheckSkew(plane, updates.NodePool{Name: "gpu", Version: c.pool, CurrentVersion: c.current}, c.opts).Condition()
			assert.Equal(t, "SupportedVersionSkew "+c.want, got.Type+" "+string(got.Status)+" "+got.Reason, got.Message)
			assert.Contains(t, got.Message, "node pool gpu: ")
			assert.Contains(t, got.Message, c.says)
		})
	}
}

func TestSkewIsFromTheVersionThatTheControlPlaneReached(t *testing.T) {
	partial := configv1.UpdateHistory{State: configv1.PartialUpdate, Version: "4.20.2"}
	completed := configv1.UpdateHistory{State: configv1.CompletedUpdate, Version: "4.20.1"}
	earlier := configv1.UpdateHistory{State: configv1.CompletedUpdate, Version: "4.20.0"}
	for want, history := range map[string][]configv1.UpdateHistory{"4.20.1": {partial, completed, earlier}, "4.20.2": {partial}, "4.20.3": nil} {
		plane := &updates.Status{Desired: configv1.Release{Version: "4.20.3"}, History: history}
		assert.Contains(t, updates.CheckSkew(plane, updates.NodePool{Version: "4.19.0"}, updates.SkewOptions{}).Message, want)
	}
}
