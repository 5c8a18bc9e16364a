package gcpclient

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	compute "google.golang.org/api/compute/v1"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/quota"
)

// Limits returns the limit and usage of a project's Compute Engine quotas in a region,
// and of its quotas of CPUs and GPUs in all regions if it has any, sorted by name.
//
// Google reports no usage for the newer families' quotas, so that is counted from the
// region's instances and reservations. A limit or usage that may not be read is Unknown,
// and an Unknown limit with no name speaks for all that are missing. Any other failure is an error.
func (c Client) Limits(ctx context.Context, project, region string) ([]quota.Limit, error) {
	at, err := c.locate(ctx, project, region)
	if err != nil {
		return nil, err
	}
	regional, err := c.regionalLimits(ctx, at)
	if err != nil {
		return nil, fmt.Errorf("reading the limits of %s: %w", region, err)
	}
	global, err := c.globalLimits(ctx, at)
	if err != nil {
		return nil, fmt.Errorf("reading the limits of project %s: %w", project, err)
	}
	byFamily, err := c.familyLimits(ctx, at, regional)
	if err != nil {
		return nil, fmt.Errorf("reading the machine families' limits in %s: %w", region, err)
	}
	limits := slices.Concat(regional, global, byFamily)
	slices.SortStableFunc(limits, func(a, b quota.Limit) int { return cmp.Compare(a.Quota, b.Quota) })
	return limits, nil
}

func (c Client) regionalLimits(ctx context.Context, at location) ([]quota.Limit, error) {
	region, err := c.Compute.Regions.Get(at.project, at.region).Context(ctx).Do()
	if why, denied := denial(err); denied {
		return unknown(why, ""), nil
	}
	if err != nil {
		return nil, err
	}
	if len(region.Quotas) == 0 { // the call succeeds even if the quota service fails
		why := "Google listed no quotas"
		if warning := region.QuotaStatusWarning; warning != nil {
			why += ": " + cmp.Or(warning.Message, warning.Code)
		}
		return unknown(why, ""), nil
	}
	return limitsOf(region.Quotas), nil
}

// globalLimits keeps two quotas only. Some of the others have the name of a regional one.
func (c Client) globalLimits(ctx context.Context, at location) ([]quota.Limit, error) {
	project, err := c.Compute.Projects.Get(at.project).Fields("quotas").Context(ctx).Do()
	if why, denied := denial(err); denied {
		return unknown(why, gce.AllCPUs, gce.AllGPUs), nil
	}
	if err != nil {
		return nil, err
	}
	if len(project.Quotas) == 0 {
		return unknown("Google listed no quotas for the project", gce.AllCPUs, gce.AllGPUs), nil
	}
	return slices.DeleteFunc(limitsOf(project.Quotas), func(limit quota.Limit) bool { return limit.Quota != gce.AllCPUs && limit.Quota != gce.AllGPUs }), nil
}

// noLimit is below the largest int64, which is how Google says it and which no float holds exactly.
const noLimit = 9e18

func limitsOf(quotas []*compute.Quota) []quota.Limit {
	var limits []quota.Limit
	for _, reported := range present(quotas) {
		limit := quota.Limit{Quota: quota.Name(reported.Metric), Max: quota.Unlimited, InUse: int64(math.Ceil(min(reported.Usage, noLimit)))}
		if reported.Limit >= 0 && reported.Limit < noLimit {
			limit.Max = int64(reported.Limit)
		}
		if limit.Quota != "" {
			limits = append(limits, limit)
		}
	}
	return limits
}

func unknown(why string, names ...string) []quota.Limit {
	limits := make([]quota.Limit, len(names))
	for i, name := range names {
		limits[i] = quota.Limit{Quota: quota.Name(name), Unknown: why}
	}
	return limits
}
