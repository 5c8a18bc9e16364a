package bootimage_test

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
)

type (
	query   = machineset.ImageQuery
	choices = bootimage.ResolveOptions
)

func awsQuery() query { return query{Platform: configv1.AWSPlatformType, Region: "us-east-1"} }

// describe puts an image on one line, leaving out what is empty.
func describe(r bootimage.Resolution) string {
	parts := []string{string(r.Source), string(r.Image.Architecture), r.Image.ID, r.Image.Name, r.Image.URL, r.SHA256, r.UncompressedSHA256}
	if m := r.Image.Marketplace; m != nil {
		parts = append(parts, m.Publisher+":"+m.Offer+":"+m.SKU+":"+m.Version, map[bool]string{true: "paid"}[m.PurchasePlan])
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func generations(list ...string) machineset.InstanceType {
	return machineset.InstanceType{HyperVGenerations: list}
}

func TestResolve(t *testing.T) {
	const managed = "/subscriptions/S/resourceGroups/rg/providers/Microsoft.Compute/images/"
	downloads := parse(`{"architectures": {"x86_64": {"artifacts": {
		"azure": {"formats": {"vhd.xz": {"disk": {"location": "https://images.example/azure.vhd.xz", "sha256": "sum-azure"}}}},
		"azurestack": {"formats": {"vhd.gz": {"disk": {"location": "https://images.example/stack.vhd.gz", "sha256": "sum-stack"}}}}}}}}`)
	for name, test := range map[string]struct {
		streams *bootimage.Streams
		query   query
		options choices
		want    string
	}{
		"the region's AMI":                    {release, query{Platform: "AWS", Region: "eu-west-1"}, choices{}, "Stream amd64 ami-9-eu"},
		"Go's spelling of an architecture":    {release, query{Platform: "AWS", Region: "us-east-1", Architecture: "arm64"}, choices{}, "Stream arm64 ami-9-arm"},
		"RPM's spelling of an architecture":   {release, query{Platform: "AWS", Region: "us-east-1", Architecture: "aarch64"}, choices{}, "Stream arm64 ami-9-arm"},
		"the instance type's architecture":    {release, query{Platform: "AWS", Region: "us-east-1", InstanceType: machineset.InstanceType{Architecture: "arm64"}}, choices{}, "Stream arm64 ami-9-arm"},
		"the pool's OS stream":                {release, query{Platform: "AWS", Region: "us-east-1", OSStream: "rhel-10"}, choices{}, "Stream amd64 ami-10"},
		"rhel-9 in a release with one stream": {oldRelease, query{Platform: "AWS", Region: "us-east-1", OSStream: "rhel-9"}, choices{}, "Stream amd64 ami-old"},
		"a Windows license":                   {release, awsQuery(), choices{WindowsLicense: true}, "Stream amd64 ami-9-winli"},
		"the pool's own image first":          {release, query{Platform: "AWS", Region: "us-east-1", Own: machineset.Image{ID: "ami-mine"}}, choices{}, "Pool ami-mine"},
		"the pool's own image with no stream": {nil, query{Own: machineset.Image{Name: "mine"}}, choices{}, "Pool mine"},
		"GCP":                                 {release, query{Platform: "GCP"}, choices{}, "Stream amd64 " + gcpNew},

		"the installer's Glance name": {release, query{Platform: "OpenStack", InfraID: "demo-x1"}, choices{},
			"Stream amd64 demo-x1-rhcos https://images.example/9.qcow2.gz sum-9 raw-9"},
		"a Glance name per release and architecture": {release, query{Platform: "OpenStack", InfraID: "demo-x1", Architecture: "arm64"}, choices{Hosted: true},
			"Stream arm64 demo-x1-rhcos-9.8.20260403-0-aarch64 https://images.example/9-arm.qcow2.gz sum-9-arm raw-9-arm"},
		"a Glance name without a cluster": {release, query{Platform: "OpenStack"}, choices{},
			"Stream amd64 rhcos-9.8.20260403-0 https://images.example/9.qcow2.gz sum-9 raw-9"},

		"generation 2 for a size that boots only that": {release, query{Platform: "Azure", InstanceType: generations("V2")}, choices{}, "Stream amd64 " + unpaidGen2},
		"generation 2 for a size that boots both":      {release, query{Platform: "Azure", InstanceType: generations("V1", "V2")}, choices{}, "Stream amd64 " + unpaidGen2},
		"generation 1 for a size that boots only that": {release, query{Platform: "Azure", InstanceType: generations("V1")}, choices{}, "Stream amd64 " + unpaidGen1},
		"a paid variant": {release, query{Platform: "Azure"}, choices{Variant: bootimage.VariantOKEEMEA},
			"Stream amd64 redhat-limited:rh-oke-worker:rh-oke-worker:4.18.2025031114 paid"},
		"the marketplace before the upload": {release, query{Platform: "Azure", SubscriptionID: "S", ResourceGroup: "rg"}, choices{}, "Stream amd64 " + unpaidGen2},
		"the gallery if the marketplace has none": {oldRelease, query{Platform: "Azure", InfraID: "demo-x1", SubscriptionID: "S", ResourceGroup: "rg"}, choices{},
			"ClusterUpload amd64 /subscriptions/S" + gallery + "-gen2 https://images.example/old.vhd"},
		"a hosted cluster's upload": {oldRelease, query{Platform: "Azure", InfraID: "demo-x1", SubscriptionID: "S", ResourceGroup: "rg"}, choices{Hosted: true},
			"ClusterUpload amd64 " + managed + "rhcos.x86_64.vhd https://images.example/old.vhd"},
		"the upload with no stream": {nil, query{Platform: "Azure", SubscriptionID: "S", ResourceGroup: "rg"}, choices{}, "ClusterUpload amd64 " + managed + "rhcos.x86_64.vhd"},
		"the gallery for a security type": {release, query{Platform: "Azure", InfraID: "demo-x1", ResourceGroup: "rg", SecurityType: "TrustedLaunch"}, choices{Hosted: true},
			"ClusterUpload amd64 " + gallery + "-gen2 https://images.example/9.vhd"},
		"a managed image on Azure Stack Hub": {downloads, query{Platform: "Azure", InfraID: "demo-x1", SubscriptionID: "S", ResourceGroup: "rg", AzureStack: true}, choices{},
			"ClusterUpload amd64 " + managed + "demo-x1 https://images.example/stack.vhd.gz sum-stack"},
		"a VHD that is only a download": {downloads, query{Platform: "Azure", SubscriptionID: "S", ResourceGroup: "rg"}, choices{},
			"ClusterUpload amd64 " + managed + "rhcos.x86_64.vhd https://images.example/azure.vhd.xz sum-azure"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := bootimage.Resolve(test.streams, test.query, test.options)
			require.NoError(t, err)
			assert.Equal(t, test.want, describe(got))
		})
	}
}

func TestResolveNeverGuesses(t *testing.T) {
	upload := func(architecture machineset.Architecture, osStream string) query {
		return query{Platform: "Azure", SubscriptionID: "S", ResourceGroup: "rg", Architecture: architecture, OSStream: osStream}
	}
	for name, test := range map[string]struct {
		streams *bootimage.Streams
		query   query
		options choices
		want    string
	}{
		"another region":             {release, query{Platform: "AWS", Region: "sa-east-1"}, choices{}, `stream "nine" has no AMI for x86_64 in region "sa-east-1"`},
		"an empty AMI":               {release, query{Platform: "AWS", Region: "ap-east-1"}, choices{}, "has no AMI"},
		"another architecture":       {release, query{Platform: "AWS", Region: "us-east-1", Architecture: "s390x"}, choices{}, "for s390x"},
		"no Windows license":         {release, query{Platform: "AWS", Region: "eu-west-1"}, choices{WindowsLicense: true}, "with a Windows license"},
		"an unknown OS stream":       {release, query{Platform: "GCP", OSStream: "rhel-11"}, choices{}, "only OS streams are: rhel-10, rhel-9"},
		"RHEL 10 from an old stream": {oldRelease, query{Platform: "GCP", OSStream: "rhel-10"}, choices{}, "only OS streams are: rhel-9"},
		"no GCP image":               {oldRelease, query{Platform: "GCP", Architecture: "arm64"}, choices{}, "no GCP image for aarch64"},
		"no OpenStack disk":          {release, query{Platform: "OpenStack", Architecture: "ppc64le"}, choices{}, "no OpenStack disk"},
		"no stream":                  {nil, awsQuery(), choices{}, "give the release's stream metadata"},
		"no subscription":            {oldRelease, query{Platform: "Azure", ResourceGroup: "rg"}, choices{}, "subscription and resource group"},
		"an upload for a paid offer": {oldRelease, upload("", ""), choices{Variant: bootimage.VariantOCP}, "variant ocp"},
		"Power on Azure":             {release, upload("ppc64le", ""), choices{}, "no Azure image for ppc64le"},
		"an upload the stream lacks": {release, upload("arm64", "rhel-10"), choices{}, "no Azure image for aarch64"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := bootimage.Resolve(test.streams, test.query, test.options)
			var missing *bootimage.NotInStreamError
			require.ErrorAs(t, err, &missing)
			assert.ErrorContains(t, err, test.want)
			assert.Equal(t, test.query.Region, missing.Region)
			assert.Zero(t, got)
		})
	}
}

func TestResolveRefusesBadQueries(t *testing.T) {
	for want, test := range map[string]struct {
		query   query
		options choices
	}{
		`platform "PowerVS"`:            {query: query{Platform: "PowerVS"}},
		"set Region":                    {query: query{Platform: "AWS"}},
		`unknown architecture "riscv"`:  {query: query{Platform: "GCP", Architecture: "riscv"}},
		`unknown variant "free"`:        {query{Platform: "Azure"}, choices{Variant: "free"}},
		"set InfraID and ResourceGroup": {query: query{Platform: "Azure", SecurityType: "ConfidentialVM"}},
		"not variant ocp":               {query{Platform: "Azure", SecurityType: "ConfidentialVM"}, choices{Variant: bootimage.VariantOCP}},
	} {
		_, err := bootimage.Resolve(release, test.query, test.options)
		assert.ErrorIs(t, err, bootimage.ErrInvalidQuery)
		assert.ErrorContains(t, err, want)
	}
}

func TestResolveCopiesThePoolsImage(t *testing.T) {
	own := machineset.Image{Marketplace: &machineset.MarketplaceImage{SKU: "mine"}}
	got := must(bootimage.Resolve(release, query{Own: own}, choices{}))
	assert.Equal(t, own, got.Image)
	assert.NotSame(t, own.Marketplace, got.Image.Marketplace)
}
