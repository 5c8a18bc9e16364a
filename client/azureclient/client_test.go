package azureclient_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azfake "github.com/Azure/azure-sdk-for-go/sdk/azcore/fake"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/azureclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/quota"
)

func TestClusterAppliesRestrictions(t *testing.T) {
	account := &subscription{skus: []string{
		sku("zone-banned", `"3","1","2"`, ban("Zone", "eastus2", `"3","2"`)),
		sku("free", `"2","1"`, ""),
		sku("region-banned", `"1","2","3"`, ban("Location", "eastus2", "")),
		sku("banned-elsewhere", `"2"`, ban("Location", "westus", "")),
		`{"resourceType":"disks","name":"Premium_LRS","locationInfo":[{"zones":["4"]}]}`,
		`{"resourceType":"virtualMachines","name":"sold-elsewhere","locations":["westus"]}`,
	}}
	given := azure.Cluster{InfraID: "demo", Region: "East US 2", Zoneless: true, Zones: []azure.Zone{{Name: "2", ComputeSubnets: []string{"mine"}}}}
	got, err := account.client().Cluster(t.Context(), given)
	require.NoError(t, err)
	assert.Equal(t, azure.Cluster{
		InfraID: "demo", Region: "East US 2", SubscriptionID: "sub-1",
		Zones: []azure.Zone{
			{Name: "1", InstanceTypes: []string{"free", "zone-banned"}},
			{Name: "2", InstanceTypes: []string{"banned-elsewhere", "free"}, ComputeSubnets: []string{"mine"}},
			{Name: "3", InstanceTypes: []string{}},
		},
		InstanceTypes: []machineset.InstanceType{
			{Name: "banned-elsewhere", Family: "someFamily"}, {Name: "free", Family: "someFamily"},
			{Name: "region-banned", Family: "someFamily", Restricted: true}, {Name: "zone-banned", Family: "someFamily"},
		},
	}, got)
	assert.Nil(t, given.Zones[0].InstanceTypes)
	assert.Equal(t, []string{"location eq 'eastus2'"}, account.asked)
}

func TestClusterKnowsARegionWithoutZones(t *testing.T) {
	got, err := (&subscription{skus: []string{sku("a", "", "")}}).client().Cluster(t.Context(), azure.Cluster{Region: "eastus2", SubscriptionID: "mine"})
	require.NoError(t, err)
	assert.True(t, got.Zoneless)
	assert.Equal(t, "mine", got.SubscriptionID)

	_, err = new(subscription).client().Cluster(t.Context(), azure.Cluster{Region: "nowhere"})
	assert.ErrorContains(t, err, `region "nowhere" has no VM sizes`)
}

func TestInstanceTypesSayWhatASizeLacks(t *testing.T) {
	account := &subscription{skus: []string{
		`{"resourceType":"virtualMachines","name":"able","capabilities":[{"name":"vCPUs","value":"4"},{"name":"ConfidentialComputingType","value":"SNP"}],
			"locationInfo":[{"zones":["3","2","1"],"zoneDetails":[{"Name":["2"],"capabilities":[{"name":"UltraSSDAvailable","value":"True"}]}]}]}`,
		sku("barred", "", ban("Zone", "eastus2", `"1","2","3"`)),
		sku("plain", "", "", "vCPUs", "4", "PremiumIO", "False", "MaxDataDiskCount", "8", "EncryptionAtHostSupported", "False", "TrustedLaunchDisabled", "True"),
	}}
	got, err := account.client().InstanceTypes(t.Context(), "eastus2")
	require.NoError(t, err)
	assert.Equal(t, []machineset.InstanceType{
		{Name: "able", VCPUs: 4, NoUltraDisksIn: []string{"1", "3"}},
		{Name: "barred", Family: "someFamily"},
		{
			Name: "plain", Family: "someFamily", VCPUs: 4, Zoneless: true, MaxDataDisks: 8, NoUltraDisksIn: []string{""},
			NoPremiumDisks: true, NoEncryptionAtHost: true, NoTrustedLaunch: true, NoConfidentialVM: true,
		},
	}, got)
}

func TestInstanceTypesReadCapabilities(t *testing.T) {
	account := &subscription{skus: []string{
		sku("a", "", "", "vCPUs", "1", "MemoryGB", "0.75", "HyperVGenerations", "V1", "CpuArchitectureType", "x64", "AcceleratedNetworkingEnabled", "False", "LowPriorityCapable", "False"),
		sku("b", "", "", "vCPUs", "16", "vCPUsAvailable", "16", "GPUs", "2", "HyperVGenerations", "V1,V2", "CpuArchitectureType", "Arm64", "AcceleratedNetworkingEnabled", "True", "LowPriorityCapable", "True"),
		sku("constrained", "", "", "vCPUs", "8", "vCPUsAvailable", "2"),
		sku("nonsense", "", "", "vCPUs", "NaN", "MemoryGB", "-4", "GPUs", "1e99"),
		`{"resourceType":"virtualMachines","name":"sparse","capabilities":[null,{}],"locationInfo":[null,{}],"restrictions":[null]}`, `{}`,
	}}
	got, err := account.client().InstanceTypes(t.Context(), "eastus2")
	require.NoError(t, err)
	assert.Equal(t, []machineset.InstanceType{
		{Name: "a", Family: "someFamily", NoUltraDisksIn: []string{""}, NoConfidentialVM: true, VCPUs: 1, MemoryMiB: 768, HyperVGenerations: []string{"V1"}, Architecture: machineset.AMD64, NoSpot: true},
		{Name: "b", Family: "someFamily", NoUltraDisksIn: []string{""}, NoConfidentialVM: true, VCPUs: 16, GPUs: 2, HyperVGenerations: []string{"V1", "V2"}, Architecture: machineset.ARM64, AcceleratedNetworking: true},
		{Name: "constrained", Family: "someFamily", NoUltraDisksIn: []string{""}, NoConfidentialVM: true, VCPUs: 2, QuotaVCPUs: 8},
		{Name: "nonsense", Family: "someFamily"},
		{Name: "sparse"},
	}, got)
}

func TestLimits(t *testing.T) {
	account := &subscription{usages: []string{
		usage("cores", 24, 100), usage("Standard NCASv3_T4 Family", 0, 0), `{"name":{"value":"noLimit"},"currentValue":1}`, `{"name":{"value":"noUsage"},"limit":1}`, `{"limit":1}`,
	}}
	limits, err := account.client().Limits(t.Context(), "East US 2")
	require.NoError(t, err)
	const unknown = "Azure gave no limit or no usage"
	assert.Equal(t, []quota.Limit{
		{Quota: "cores", Max: 100, InUse: 24}, {Quota: "Standard NCASv3_T4 Family"}, {Quota: "noLimit", Unknown: unknown}, {Quota: "noUsage", Unknown: unknown},
	}, limits)
	assert.Equal(t, []string{"eastus2"}, account.asked)
}

// refusing answers each call with the next status, and then with one quota.
func refusing(t *testing.T, statuses ...int) azureclient.Client {
	var calls atomic.Int32
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if i := int(calls.Add(1)) - 1; i < len(statuses) {
			w.WriteHeader(statuses[i])
			return
		}
		_, _ = fmt.Fprintf(w, `{"value":[%s]}`, usage("cores", 1, 2))
	}))
	t.Cleanup(server.Close)
	client, err := azureclient.New("sub-1", &azfake.TokenCredential{}, optionsFor(server.URL, server.Client()))
	require.NoError(t, err)
	return client
}

func TestRefusals(t *testing.T) {
	t.Run("denied limits make every row unknown, with the cure", func(t *testing.T) {
		limits, err := refusing(t, http.StatusForbidden).Limits(t.Context(), "eastus2")
		require.NoError(t, err)
		machines := []quota.MachineInfo{{Platform: "Azure", InstanceType: "a", Replicas: 1}}
		report := quota.Check(machines, limits, quota.Options{InstanceTypes: []machineset.InstanceType{{Name: "a", VCPUs: 2, Family: "f"}}})
		require.Len(t, report.Rows, 3)
		for _, row := range report.Rows {
			assert.Contains(t, row.Message, "allow Microsoft.Compute/locations/usages/read")
		}
	})
	t.Run("throttling is retried", func(t *testing.T) {
		limits, err := refusing(t, http.StatusTooManyRequests, http.StatusTooManyRequests).Limits(t.Context(), "eastus2")
		require.NoError(t, err)
		assert.Equal(t, []quota.Limit{{Quota: "cores", InUse: 1, Max: 2}}, limits)
	})
	t.Run("other failures are errors", func(t *testing.T) {
		_, err := refusing(t, http.StatusNotFound).Limits(t.Context(), "eastus2")
		assert.ErrorAs(t, err, new(*azcore.ResponseError))
		_, err = refusing(t, http.StatusForbidden).Cluster(t.Context(), azure.Cluster{Region: "eastus2"})
		assert.ErrorAs(t, err, new(*azcore.ResponseError))
	})
}

func TestBadArgumentsMakeNoCall(t *testing.T) {
	account := new(subscription)
	for _, region := range []string{"", "'eastus2'", "east/us", ".."} {
		_, err := account.client().Limits(t.Context(), region)
		assert.ErrorContains(t, err, "such as eastus2")
		_, err = account.client().InstanceTypes(t.Context(), region)
		assert.ErrorContains(t, err, "such as eastus2")
	}
	for _, test := range []struct {
		client azureclient.Client
		ctx    context.Context
		want   string
	}{
		{azureclient.Client{}, t.Context(), azureclient.ErrNoService.Error()},
		{azureclient.Client{SKUs: new(armcompute.ResourceSKUsClient), Usage: new(armcompute.UsageClient)}, t.Context(), azureclient.ErrNoService.Error()},
		{account.client(), nil, "the context is nil"},
	} {
		_, cluster := test.client.Cluster(test.ctx, azure.Cluster{})
		_, types := test.client.InstanceTypes(test.ctx, "")
		_, limits := test.client.Limits(test.ctx, "")
		for _, err := range []error{cluster, types, limits} {
			assert.ErrorContains(t, err, test.want)
		}
	}
	assert.Empty(t, account.asked)

	_, err := azureclient.New("", nil, nil)
	assert.ErrorContains(t, err, "subscription ID and a credential")
}
