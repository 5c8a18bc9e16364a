package azureclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"github.com/poolwright/poolwright/quota"
)

// Limits returns the limit and usage of every compute quota in a region, in
// Azure's order. One that lacks either number is Unknown. If the call is denied,
// the result is one Unknown limit that speaks for all. Any other failure is an error.
//
// Public addresses are a quota of Microsoft.Network, which is not read.
func (c Client) Limits(ctx context.Context, region string) ([]quota.Limit, error) {
	if err := ready(ctx, c.Usage, "Usage", region); err != nil {
		return nil, err
	}
	usages, err := all(ctx, c.Usage.NewListPager(location(region), nil),
		func(page armcompute.UsageClientListResponse) []*armcompute.Usage { return page.Value })
	if reply, ok := errors.AsType[*azcore.ResponseError](err); ok && reply.StatusCode == http.StatusForbidden {
		return []quota.Limit{{Unknown: "permission denied; allow Microsoft.Compute/locations/usages/read"}}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading the limits of %s: %w", location(region), err)
	}
	limits := make([]quota.Limit, 0, len(usages))
	for _, usage := range usages {
		if usage.Name == nil || usage.Name.Value == nil || *usage.Name.Value == "" {
			continue
		}
		limit := quota.Limit{Quota: quota.Name(*usage.Name.Value)}
		if usage.Limit == nil || usage.CurrentValue == nil {
			limit.Unknown = "Azure gave no limit or no usage"
		} else {
			limit.Max, limit.InUse = max(*usage.Limit, quota.Unlimited), int64(*usage.CurrentValue)
		}
		limits = append(limits, limit)
	}
	return limits, nil
}
