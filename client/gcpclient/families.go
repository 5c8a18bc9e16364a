package gcpclient

import (
	"context"
	"slices"
	"strings"

	serviceusage "google.golang.org/api/serviceusage/v1beta1"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/quota"
)

// familyLimits returns the limits that Compute Engine's own API lacks, and Service Usage has.
func (c Client) familyLimits(ctx context.Context, at location, regional []quota.Limit) ([]quota.Limit, error) {
	names := gce.FamilyQuotas()
	if !slices.ContainsFunc(regional, func(limit quota.Limit) bool { return limit.Quota == gce.HyperdiskGiB }) {
		names = append(names, gce.HyperdiskGiB)
	}
	if c.ServiceUsage == nil || c.ServiceUsage.Services == nil {
		return unknown("only Service Usage has this limit; set Client.ServiceUsage", names...), nil
	}
	// Listing avoids the SDK's Get, which escapes the slash in a metric's name twice.
	call := c.ServiceUsage.Services.ConsumerQuotaMetrics.List("projects/" + at.project + "/services/compute.googleapis.com").View("FULL")
	metrics, err := all(ctx, call, func(page *serviceusage.ListConsumerQuotaMetricsResponse) []*serviceusage.ConsumerQuotaMetric {
		return page.Metrics
	})
	if why, denied := denial(err); denied {
		return unknown(why, names...), nil
	}
	if err != nil {
		return nil, err
	}
	var limits []quota.Limit
	for _, name := range names {
		if most, found := limitIn(metrics, name, at.region); found {
			limits = append(limits, quota.Limit{Quota: quota.Name(name), Max: max(most, quota.Unlimited)})
		}
	}
	return limits, c.fillUsage(ctx, at, limits, regional)
}

// limitIn finds a quota's most specific bucket. One for the family wins over one for the region.
func limitIn(metrics []*serviceusage.ConsumerQuotaMetric, name, region string) (most int64, found bool) {
	metric, wanted := "hyperdisk_balanced_total_storage", map[string]string{"region": region}
	if family, ok := strings.CutPrefix(name, gce.PerVMFamily); ok {
		metric, wanted["vm_family"] = "cpus_per_vm_family", family
	} else if family, ok := strings.CutPrefix(name, gce.PerGPUFamily); ok {
		metric, wanted["gpu_family"] = "gpus_per_gpu_family", family
	}
	best := -1
	for _, bucket := range regionalBuckets(metrics, "compute.googleapis.com/"+metric) {
		if rank := specificity(bucket.Dimensions, wanted); rank > best {
			best, most = rank, bucket.EffectiveLimit
		}
	}
	return most, best >= 0
}

// regionalBuckets passes over a metric's limits for each zone, and for all regions.
func regionalBuckets(metrics []*serviceusage.ConsumerQuotaMetric, name string) []*serviceusage.QuotaBucket {
	var buckets []*serviceusage.QuotaBucket
	for _, metric := range metrics {
		if metric.Metric != name {
			continue
		}
		for _, limit := range metric.ConsumerQuotaLimits {
			if limit != nil && strings.Contains(limit.Unit, "{region}") {
				buckets = append(buckets, limit.QuotaBuckets...)
			}
		}
	}
	return present(buckets)
}

// specificity is negative for a bucket that is about something else.
func specificity(dimensions, wanted map[string]string) (rank int) {
	for key, value := range dimensions {
		switch {
		case !strings.EqualFold(value, wanted[key]):
			return -1
		case key == "region":
			rank++
		default:
			rank += 2
		}
	}
	return rank
}
