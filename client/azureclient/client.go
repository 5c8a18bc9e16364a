package azureclient

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
)

// ErrNoService means that a call needs an SDK client that the Client lacks.
var ErrNoService = errors.New("the service's client is missing")

// Client holds the SDK clients of one subscription. Get one from [New], or fill
// in your own. It is safe for concurrent use.
type Client struct {
	// SKUs is needed for Cluster and InstanceTypes.
	SKUs *armcompute.ResourceSKUsClient
	// Usage is needed for Limits.
	Usage *armcompute.UsageClient
	// SubscriptionID goes into a cluster that has none.
	SubscriptionID string
}

// New returns a Client for a subscription. It makes no call. Options can be nil.
func New(subscriptionID string, credential azcore.TokenCredential, options *arm.ClientOptions) (Client, error) {
	if subscriptionID == "" || credential == nil {
		return Client{}, errors.New("give both a subscription ID and a credential")
	}
	skus, err := armcompute.NewResourceSKUsClient(subscriptionID, credential, options)
	if err != nil {
		return Client{}, err
	}
	usage, err := armcompute.NewUsageClient(subscriptionID, credential, options)
	if err != nil {
		return Client{}, err
	}
	return Client{SKUs: skus, Usage: usage, SubscriptionID: subscriptionID}, nil
}

// location turns a display name, such as East US 2, into the name that the APIs take.
func location(region string) string { return strings.ToLower(strings.ReplaceAll(region, " ", "")) }

var locationName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// ready says why the service in the named field cannot be asked about a region.
// A zero SDK client is as missing as a nil one: it would panic.
func ready[Service comparable](ctx context.Context, service *Service, field, region string) error {
	var zero Service
	switch {
	case service == nil || *service == zero:
		return fmt.Errorf("%w: set Client.%s", ErrNoService, field)
	case ctx == nil:
		return errors.New("the context is nil")
	case !locationName.MatchString(location(region)):
		return fmt.Errorf("region %q is not the name of one; give a name such as eastus2", region)
	}
	return nil
}

// all reads a list to its end, and drops its nil items.
func all[Page, Item any](ctx context.Context, pages *runtime.Pager[Page], itemsOf func(Page) []*Item) ([]Item, error) {
	var items []Item
	for pages.More() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		items = append(items, values(itemsOf(page))...)
	}
	return items, nil
}

func values[T any](pointers []*T) []T {
	items := make([]T, 0, len(pointers))
	for _, pointer := range pointers {
		if pointer != nil {
			items = append(items, *pointer)
		}
	}
	return items
}
