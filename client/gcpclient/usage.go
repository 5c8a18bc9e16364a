package gcpclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	compute "google.golang.org/api/compute/v1"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

// usage adds up what a region's machines take of the quotas for which Google reports none.
type usage struct {
	amounts map[string]int64
	// uncounted says, for a quota, why its amount is too low.
	uncounted map[string]string
	regional  []quota.Limit
}

// fillUsage sets InUse in each of limits, or else Unknown.
func (c Client) fillUsage(ctx context.Context, at location, limits, regional []quota.Limit) error {
	if len(limits) == 0 {
		return nil
	}
	used := usage{amounts: map[string]int64{}, uncounted: map[string]string{}, regional: regional}
	withDisks := slices.ContainsFunc(limits, func(limit quota.Limit) bool { return limit.Quota == gce.HyperdiskGiB })
	err := c.count(ctx, at, used, withDisks)
	why, denied := denial(err)
	if err != nil && !denied {
		return err
	}
	for i, limit := range limits {
		if limits[i].Unknown = cmp.Or(why, used.uncounted[string(limit.Quota)]); limits[i].Unknown == "" {
			limits[i].InUse = used.amounts[string(limit.Quota)]
		}
	}
	return nil
}

func (c Client) count(ctx context.Context, at location, used usage, withDisks bool) error {
	zones, _, err := c.zones(ctx, at)
	if err != nil {
		return err
	}
	for _, zone := range zones {
		if err := c.countMachines(ctx, at, zone.Name, used); err != nil {
			return err
		}
		if !withDisks {
			continue
		}
		disks, err := all(ctx, c.Compute.Disks.List(at.project, zone.Name), func(page *compute.DiskList) []*compute.Disk { return page.Items })
		if err != nil {
			return fmt.Errorf("listing the disks of %s: %w", zone.Name, err)
		}
		for _, disk := range disks {
			used.amounts[gce.DiskQuota(gce.LastName(disk.Type))] += disk.SizeGb
		}
	}
	return nil
}

// stopped are the states of an instance that holds no CPUs or GPUs.
var stopped = []string{"TERMINATED", "STOPPED", "SUSPENDED"}

func (c Client) countMachines(ctx context.Context, at location, zone string, used usage) error {
	sizes, err := c.machineTypes(ctx, at, zone)
	if err != nil {
		return err
	}
	// An instance's metadata holds its user data, which is large and is not ours to read.
	call := c.Compute.Instances.List(at.project, zone).Fields("nextPageToken", "items(machineType,status,scheduling)")
	instances, err := all(ctx, call, func(page *compute.InstanceList) []*compute.Instance { return page.Items })
	if err != nil {
		return fmt.Errorf("listing the instances of %s: %w", zone, err)
	}
	for _, instance := range instances {
		if scheduling := instance.Scheduling; !slices.Contains(stopped, instance.Status) {
			used.add(sizes, instance.MachineType, 1, scheduling != nil && (scheduling.Preemptible || scheduling.ProvisioningModel == "SPOT"))
		}
	}
	reservations, err := all(ctx, c.Compute.Reservations.List(at.project, zone), func(page *compute.ReservationList) []*compute.Reservation { return page.Items })
	if err != nil {
		return fmt.Errorf("listing the reservations of %s: %w", zone, err)
	}
	for _, reservation := range reservations {
		// The places that are taken have been counted as instances.
		if reserved := reservation.SpecificReservation; reserved != nil && reserved.InstanceProperties != nil && reserved.Count > reserved.InUseCount {
			used.add(sizes, reserved.InstanceProperties.MachineType, reserved.Count-reserved.InUseCount, false)
		}
	}
	return nil
}

func (u usage) add(sizes map[string]machineset.InstanceType, machineTypeURL string, machines int64, spot bool) {
	name := gce.LastName(machineTypeURL)
	machineType := gce.MachineType(name)
	standard, spotQuota := machineType.CPUQuota(), gce.PreemptibleCPUs
	custom, _ := machineType.CustomSize()
	each := cmp.Or(sizes[name].VCPUs, custom)
	if machineType.IncludesGPUs() {
		gpuType, gpus := machineType.IncludedGPUs()
		quotas := gce.GPUQuotasOf(gpuType)
		standard, spotQuota, each = quotas.Standard, quotas.Spot, cmp.Or(sizes[name].GPUs, gpus)
	}
	if spot && slices.ContainsFunc(u.regional, func(limit quota.Limit) bool { return string(limit.Quota) == spotQuota && limit.Max != 0 }) {
		return
	}
	if each == 0 {
		u.uncounted[standard] = "the size of machine type " + name + ", which is in use, is not known"
	}
	u.amounts[standard] += machines * each
}
