package bootimage_test

import (
	"fmt"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
)

const olderOVA, currentOVA, newerOVA = "418.94.202501221327-0", "9.6.20260110-0", "9.8.20260403-0"

var downloads = parse(`{"stream": "imports", "architectures": {"x86_64": {"artifacts": {
	"vmware": {"release": "9.6.20260110-0", "formats": {"ova": {"disk": {"location": "https://example.com/rhcos.ova", "sha256": "aa11"}}}},
	"nutanix": {"release": "9.6.20260110-0", "formats": {"qcow2": {"disk": {"location": "https://example.com/rhcos.qcow2", "sha256": "bb22"}}}}
}}}}`)

func cloning(template string) string {
	return fmt.Sprintf("{kind: VSphereMachineProviderSpec, template: %q, workspace: {server: vc.example.com, datacenter: dc1}}", template)
}

func TestImportedDisksResolveToADownloadWithNoName(t *testing.T) {
	for platform, want := range map[configv1.PlatformType][2]string{
		configv1.VSpherePlatformType: {"https://example.com/rhcos.ova", "aa11"},
		configv1.NutanixPlatformType: {"https://example.com/rhcos.qcow2", "bb22"},
	} {
		resolved, err := bootimage.Resolve(downloads, machineset.ImageQuery{Platform: platform, InfraID: "demo-x1"}, bootimage.ResolveOptions{})
		require.NoError(t, err)
		assert.Equal(t, bootimage.Resolution{
			Image: machineset.Image{URL: want[0], Architecture: machineset.AMD64}, Source: bootimage.SourceStream, Release: currentOVA, SHA256: want[1],
		}, resolved)
	}
	_, err := bootimage.Resolve(downloads, machineset.ImageQuery{Platform: configv1.IBMCloudPlatformType}, bootimage.ResolveOptions{})
	require.ErrorAs(t, err, new(*bootimage.NotInStreamError))
}

func TestVSphereDecidesByTheTemplatesVersion(t *testing.T) {
	type known = []bootimage.VSphereTemplate
	const own = "demo-x1-rhcos-east"
	old := bootimage.VSphereTemplate{Name: own, Version: olderOVA}
	for name, c := range map[string]struct {
		template  string
		templates known
		reason    bootimage.Reason
		to        string
	}{
		"a name alone says nothing":     {own, nil, bootimage.ReasonUnknownOrigin, ""},
		"nor does an empty version":     {own, known{{Name: own}}, bootimage.ReasonUnknownOrigin, ""},
		"nor one that is no release":    {own, known{{Name: own, Version: "1.0"}}, bootimage.ReasonUnknownOrigin, ""},
		"nor another vCenter's":         {own, known{{Server: "other.example.com", Name: own, Version: currentOVA}}, bootimage.ReasonUnknownOrigin, ""},
		"nor two that disagree":         {own, known{old, {Name: "/dc1/vm/other/" + own, Version: currentOVA}}, bootimage.ReasonUnknownOrigin, ""},
		"current, by its path":          {own, known{{Name: "/dc1/vm/demo-x1/" + own, Version: currentOVA}}, bootimage.ReasonUpToDate, ""},
		"newer is no reason to go back": {own, known{{Name: own, Version: newerOVA}, {Name: own + "-2", Version: currentOVA}}, bootimage.ReasonDowngrade, ""},
		"a customer's template stays":   {"golden", known{{Name: "golden", Version: olderOVA}, {Name: own, Version: currentOVA}}, bootimage.ReasonCustomImage, ""},
		"nothing to move to":            {own, known{old}, bootimage.ReasonNeedsImport, ""},
		"never to a customer's":         {own, known{old, {Name: "golden", Version: currentOVA}}, bootimage.ReasonNeedsImport, ""},
		"never to another datacenter":   {own, known{old, {Name: "/dc10/vm/new", Version: currentOVA, Stock: true}}, bootimage.ReasonNeedsImport, ""},
		"to a stock import":             {own, known{old, {Name: "/dc1/vm/new", Version: currentOVA, Stock: true}}, bootimage.ReasonOutdated, "/dc1/vm/new"},
		"to its own domain's": {
			own, known{old, {Name: "demo-x1-rhcos-a-2", Version: currentOVA}, {Name: own + "-2", Version: currentOVA}}, bootimage.ReasonOutdated, own + "-2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			options := bootimage.Options{Architecture: machineset.AMD64, VSphereTemplates: c.templates}
			decision, err := bootimage.Update(downloads, machineSet(cloning(c.template)), options)
			require.NoError(t, err)
			require.Equal(t, c.reason, decision.Reason, decision.Message)
			assert.Equal(t, c.to, decision.To)
			if c.reason == bootimage.ReasonNeedsImport {
				assert.Contains(t, decision.Message, "https://example.com/rhcos.ova (SHA-256 aa11)")
			}
			if c.to != "" {
				assert.Equal(t, machineSet(cloning(c.to)), decision.Object)
				again, err := bootimage.Update(downloads, decision.Object, options)
				require.NoError(t, err)
				assert.Equal(t, bootimage.Current, again.Outcome)
			}
		})
	}

	decision, err := bootimage.Update(downloads, controlPlane(cloning(own)), bootimage.Options{Architecture: machineset.AMD64, VSphereTemplates: known{old}})
	require.NoError(t, err)
	assert.Equal(t, bootimage.ReasonUnsupportedPlatform, decision.Reason)
}
