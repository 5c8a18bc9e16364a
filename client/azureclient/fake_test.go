package azureclient_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	azfake "github.com/Azure/azure-sdk-for-go/sdk/azcore/fake"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9/fake"

	"github.com/poolwright/poolwright/client/azureclient"
)

// subscription answers through armcompute's own fake servers, one item a page.
type subscription struct {
	skus, usages []string
	// asked records each list's filter or location.
	asked []string
}

func pagesOf[Page any](s *subscription, asked string, items []string) (pages azfake.PagerResponder[Page]) {
	s.asked = append(s.asked, asked)
	for _, item := range append([]string{"null"}, items...) {
		var page Page
		if err := json.Unmarshal([]byte(`{"value":[`+item+`]}`), &page); err != nil {
			pages.AddError(err)
		}
		pages.AddPage(http.StatusOK, page, nil)
	}
	return pages
}

func (s *subscription) options() *arm.ClientOptions {
	return optionsFor("https://127.0.0.1", fake.NewServerFactoryTransport(&fake.ServerFactory{
		ResourceSKUsServer: fake.ResourceSKUsServer{
			NewListPager: func(options *armcompute.ResourceSKUsClientListOptions) azfake.PagerResponder[armcompute.ResourceSKUsClientListResponse] {
				return pagesOf[armcompute.ResourceSKUsClientListResponse](s, *options.Filter, s.skus)
			},
		},
		UsageServer: fake.UsageServer{
			NewListPager: func(location string, _ *armcompute.UsageClientListOptions) azfake.PagerResponder[armcompute.UsageClientListResponse] {
				return pagesOf[armcompute.UsageClientListResponse](s, location, s.usages)
			},
		},
	}))
}

func (s *subscription) client() azureclient.Client {
	client, err := azureclient.New("sub-1", &azfake.TokenCredential{}, s.options())
	if err != nil {
		panic(err)
	}
	return client
}

func optionsFor(endpoint string, transport policy.Transporter) *arm.ClientOptions {
	return &arm.ClientOptions{DisableRPRegistration: true, ClientOptions: policy.ClientOptions{
		Cloud:     cloud.Configuration{Services: map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: {Endpoint: endpoint, Audience: endpoint}}},
		Transport: transport,
		Retry:     policy.RetryOptions{RetryDelay: time.Millisecond},
	}}
}

// sku takes capabilities as pairs of a name and a value.
func sku(name, zones, restrictions string, capabilities ...string) string {
	var pairs []map[string]string
	for i := 0; i < len(capabilities); i += 2 {
		pairs = append(pairs, map[string]string{"name": capabilities[i], "value": capabilities[i+1]})
	}
	listed, _ := json.Marshal(pairs)
	return fmt.Sprintf(`{"resourceType":"virtualMachines","name":%q,"family":"someFamily","locations":["EastUS2"],
		"locationInfo":[{"location":"EastUS2","zones":[%s]}],"restrictions":[%s],"capabilities":%s}`, name, zones, restrictions, listed)
}

func ban(kind, region, zones string) string {
	return fmt.Sprintf(`{"type":%q,"values":[%[2]q],"restrictionInfo":{"locations":[%[2]q],"zones":[%s]}}`, kind, region, zones)
}

func usage(name string, used, limit int) string {
	return fmt.Sprintf(`{"name":{"value":%q,"localizedValue":"Something else"},"currentValue":%d,"limit":%d}`, name, used, limit)
}
