package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/verdict"
	"github.com/poolwright/poolwright/internal/fakeaws"
)

func runWith(stdin, args string) (string, error) {
	var out, notes strings.Builder
	err := run(strings.Fields(args), cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &notes})
	return out.String(), err
}

func installConfig(platform, more string) string {
	return "{apiVersion: v1, baseDomain: example.com, metadata: {name: demo}, platform: {" + platform + "}, " + more + "}"
}

func write(t *testing.T, content string) string {
	file := filepath.Join(t.TempDir(), "file.yaml")
	require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
	return file
}

func TestSample(t *testing.T) {
	text, err := runWith("", "-strict")
	require.NoError(t, err)
	assert.Contains(t, text, "Pool worker boots ami-0a0a0a0a0a0a0a102\n")
	assert.Regexp(t, `demo-x7k2p-worker-eu-west-1a +m6i.2xlarge +eu-west-1a +2\n`, text)
	assert.Regexp(t, `on-demand vCPUs\) +56 +96 +256 +Fits`, text, "5 workers of 8, and 3 masters and a bootstrap machine of 4")
	assert.Contains(t, text, "WithinQuota=True")

	text, err = runWith(`[{quota: ec2/L-1216C47A, limit: 64, inUse: 9}]`, "-limits - -image ami-0123")
	assert.ErrorIs(t, err, verdict.ErrShort)
	assert.Contains(t, text, "Pool master boots ami-0123\n")
	assert.Contains(t, text, "raise it to at least 65")
}

func TestOpenStackFromFiles(t *testing.T) {
	facts := write(t, `{image: rhcos, instanceTypes: [{name: m1.xlarge, vcpus: 8, memoryMiB: 16384}]}`)
	const platform = "cloud: lab, defaultMachinePlatform: {type: m1.xlarge}"
	text, err := runWith(installConfig("openstack: {"+platform+"}", ""), "-facts "+facts+" -strict -")
	assert.ErrorIs(t, err, verdict.ErrUnknown)
	assert.Regexp(t, `cores +56 (?s).*instances +7 .*router +1 .*server_groups +2 `, text)

	text, err = runWith(installConfig("openstack: {machinesSubnet: 0ebc0073-2eb7-4469-8c4a-27e9b6456ed3, "+platform+"}", ""), "-facts "+facts+" -")
	require.NoError(t, err)
	assert.NotContains(t, text, "router")
}

func TestPlatformsWithNoClientGoByTheLimitsFile(t *testing.T) {
	limits := write(t, `[{quota: vcpus, limit: 20}]`)
	for platform, vcpus := range map[string]string{
		"vsphere: {vCenter: vc.example.com, datacenter: dc1, cluster: c1, defaultDatastore: ds1, network: net}": "28",
		"nutanix: {prismElements: [{uuid: pe}], subnetUUIDs: [net]}":                                            "44",
		"ibmcloud: {region: eu-de, defaultMachinePlatform: {zones: [eu-de-1]}}":                                 "28",
	} {
		text, err := runWith(installConfig(platform, ""), "-limits "+limits+" -")
		assert.ErrorIs(t, err, verdict.ErrShort, platform)
		assert.Regexp(t, `vcpus +`+vcpus+` `, text)

		_, err = runWith(installConfig(platform, ""), "-online -")
		assert.ErrorContains(t, err, "-online cannot look up")
	}
}

func TestAWSOnline(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "fake")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "fake")
	account := &fakeaws.Account{
		Applied: map[string]string{"ec2/L-1216C47A": `{"Value":20}`},
		Lists: map[string][]string{
			"DescribeAvailabilityZones": {`<zoneName>eu-west-1a</zoneName>`, `<zoneName>eu-west-1b</zoneName>`},
			"DescribeInstanceTypes":     {`<instanceType>m6i.xlarge</instanceType><vCpuInfo><defaultVCpus>4</defaultVCpus></vCpuInfo>`},
			"DescribeHosts":             {`<hostId>h-0123456789abcdef0</hostId><availabilityZone>eu-west-1a</availabilityZone>`},
		},
	}
	args := "-online -endpoint " + account.Serve(t) + " -stream sample/stream.json -"
	text, err := runWith(installConfig("aws: {region: eu-west-1}", ""), args)
	assert.ErrorIs(t, err, verdict.ErrShort)
	assert.Contains(t, text, "28 needed, 0 in use, limit 20")

	onHost := "featureSet: TechPreviewNoUpgrade, compute: [{name: worker, platform: {aws: {hostPlacement: {affinity: DedicatedHost, dedicatedHost: [{id: h-0123456789abcdef0}]}}}}]"
	text, err = runWith(installConfig("aws: {region: eu-west-1}", onHost), args)
	require.NoError(t, err)
	assert.Contains(t, text, "in market DedicatedHost")
}

func TestAzureOnline(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer fake", r.Header.Get("Authorization"))
		item := `{"name":{"value":"standardDSv5Family"},"currentValue":8,"limit":50}`
		if r.URL.Path == "/subscriptions/sub-1/providers/Microsoft.Compute/skus" {
			item = `{"resourceType":"virtualMachines","name":"Standard_D8s_v5","family":"standardDSv5Family",
				"locationInfo":[{"zones":["2","1"]}],"capabilities":[{"name":"vCPUs","value":"8"}]}`
		}
		_, _ = fmt.Fprintf(w, `{"value":[%s]}`, item)
	}))
	defer server.Close()
	azureTransport = server.Client()
	t.Cleanup(func() { azureTransport = nil })
	t.Setenv("AZURE_ACCESS_TOKEN", "fake")

	text, err := runWith(installConfig("azure: {region: eastus2, defaultMachinePlatform: {type: Standard_D8s_v5}}", ""),
		"-online -subscription sub-1 -endpoint "+server.URL+" -image azureopenshift:aro4:420-v2:9.6.20260110 -")
	assert.ErrorIs(t, err, verdict.ErrShort)
	assert.Contains(t, text, "Pool worker boots azureopenshift:aro4:420-v2:9.6.20260110\n")
	assert.Regexp(t, `new-worker-eastus22 +Standard_D8s_v5 +2 +1\n`, text)
	assert.Contains(t, text, "standardDSv5Family: 56 needed, 8 in use, limit 50")
}

func TestGCPOnline(t *testing.T) {
	replies := map[string]string{
		"/compute/v1/projects/shop/zones":                         `"items": [{"name": "us-east1-b", "status": "UP"}]`,
		"/compute/v1/projects/shop/zones/us-east1-b/machineTypes": `"items": [{"name": "n2-standard-4", "guestCpus": 4}]`,
		"/compute/v1/projects/shop/regions/us-east1":              `"quotas": [{"metric": "N2_CPUS", "limit": 24}]`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer fake", r.Header.Get("Authorization"))
		_, _ = fmt.Fprintf(w, "{%s}", replies[r.URL.Path])
	}))
	defer server.Close()
	t.Setenv("CLOUDSDK_AUTH_ACCESS_TOKEN", "fake")

	text, err := runWith(installConfig("gcp: {projectID: shop, region: us-east1}", ""), "-online -endpoint "+server.URL+" -image projects/p/global/images/coreos -")
	assert.ErrorIs(t, err, verdict.ErrShort)
	assert.Contains(t, text, "N2_CPUS: 28 needed, 0 in use, limit 24")
}

func TestBadInputCallsNothing(t *testing.T) {
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AZURE_ACCESS_TOKEN", "CLOUDSDK_AUTH_ACCESS_TOKEN", "OS_CLOUD"} {
		t.Setenv(name, "")
	}
	t.Setenv("OS_CLIENT_CONFIG_FILE", write(t, "clouds: {}"))
	account := new(fakeaws.Account)
	endpoint := " -endpoint " + account.Serve(t)
	onAWS, onOpenStack := installConfig("aws: {region: eu-west-1}", ""), installConfig("openstack: {cloud: lab}", "")
	for want, test := range map[string]struct{ stdin, args string }{
		"of your own":            {"", "-online" + endpoint},
		"need -online":           {"", endpoint},
		"not both":               {onAWS, "-online -limits sample/limits.yaml -" + endpoint},
		"only one of the files":  {onAWS, "-limits - -"},
		"can be standard input":  {"infraID: own", "-limits - -facts -"},
		"pass -zones":            {onAWS, "-image ami-0123 -"},
		"pass -image":            {onAWS, "-zones eu-west-1a -"},
		"set AWS_ACCESS_KEY_ID":  {onAWS, "-online -" + endpoint},
		"set AZURE_ACCESS_TOKEN": {installConfig("azure: {region: eastus2}", ""), "-online -" + endpoint},
		"set CLOUDSDK_AUTH":      {installConfig("gcp: {projectID: shop, region: us-east1}", ""), "-online -" + endpoint},
		"pass -cloud":            {onOpenStack, "-online -"},
		`cloud "lab" not found`:  {onOpenStack, "-online -cloud lab -"},
	} {
		t.Run(want, func(t *testing.T) {
			text, err := runWith(test.stdin, test.args)
			assert.ErrorContains(t, err, want)
			assert.Empty(t, text)
		})
	}
	assert.Empty(t, account.Calls())
}
