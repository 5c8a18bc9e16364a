package gcpclient

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	compute "google.golang.org/api/compute/v1"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
)

// Cluster returns cluster with what Google knows about its ProjectID and Region filled
// in: the zones with the machine types that each offers, which zones are unavailable, and
// the types' sizes. Other fields are copied by assignment.
// One call serves all of a cluster's pools.
func (c Client) Cluster(ctx context.Context, cluster gcp.Cluster) (gcp.Cluster, error) {
	at, err := c.locate(ctx, cluster.ProjectID, cluster.Region)
	if err != nil {
		return gcp.Cluster{}, err
	}
	if cluster.Zones, cluster.UnavailableZones, err = c.zones(ctx, at); err != nil {
		return gcp.Cluster{}, err
	}
	sizes := map[string]machineset.InstanceType{}
	for i := range cluster.Zones {
		zone := &cluster.Zones[i]
		if slices.Contains(cluster.UnavailableZones, zone.Name) {
			continue // it may not answer, and must not keep the others from scaling
		}
		offered, err := c.machineTypes(ctx, at, zone.Name)
		if err != nil {
			return gcp.Cluster{}, err
		}
		zone.InstanceTypes = slices.AppendSeq([]string{}, maps.Keys(offered))
		slices.Sort(zone.InstanceTypes)
		maps.Copy(sizes, offered)
	}
	cluster.InstanceTypes = slices.SortedFunc(maps.Values(sizes), func(a, b machineset.InstanceType) int { return cmp.Compare(a.Name, b.Name) })
	return cluster, nil
}

// InstanceTypes returns the predefined machine types of a region, sorted by name.
// A custom type needs no entry, since its name gives its size.
func (c Client) InstanceTypes(ctx context.Context, project, region string) ([]machineset.InstanceType, error) {
	cluster, err := c.Cluster(ctx, gcp.Cluster{ProjectID: project, Region: region})
	return cluster.InstanceTypes, err
}

// zones returns the region's zones and the names of those that are not up, both sorted.
func (c Client) zones(ctx context.Context, at location) (zones []gcp.Zone, unavailable []string, err error) {
	listed, err := all(ctx, c.Compute.Zones.List(at.project), func(page *compute.ZoneList) []*compute.Zone { return page.Items })
	if err != nil {
		return nil, nil, fmt.Errorf("listing the zones of project %s: %w", at.project, err)
	}
	for _, zone := range listed {
		if gce.Region(zone.Name) == at.region {
			zones = append(zones, gcp.Zone{Name: zone.Name})
			if zone.Status != "UP" {
				unavailable = append(unavailable, zone.Name)
			}
		}
	}
	if len(zones) == 0 {
		return nil, nil, fmt.Errorf("project %s has no zones in region %s; check the region's name", at.project, at.region)
	}
	slices.SortFunc(zones, func(a, b gcp.Zone) int { return cmp.Compare(a.Name, b.Name) })
	slices.Sort(unavailable)
	return zones, unavailable, nil
}

var architectures = map[string]machineset.Architecture{"X86_64": machineset.AMD64, "ARM64": machineset.ARM64}

// machineTypes returns, by name, the types that a zone still starts machines of.
func (c Client) machineTypes(ctx context.Context, at location, zone string) (map[string]machineset.InstanceType, error) {
	listed, err := all(ctx, c.Compute.MachineTypes.List(at.project, zone), func(page *compute.MachineTypeList) []*compute.MachineType { return page.Items })
	if err != nil {
		return nil, fmt.Errorf("listing the machine types of %s: %w", zone, err)
	}
	sizes := make(map[string]machineset.InstanceType, len(listed))
	for _, machineType := range listed {
		if status := machineType.Deprecated; status != nil && (status.State == "OBSOLETE" || status.State == "DELETED") {
			continue
		}
		size := machineset.InstanceType{
			Name: machineType.Name, VCPUs: machineType.GuestCpus, MemoryMiB: machineType.MemoryMb, Architecture: architectures[machineType.Architecture],
		}
		for _, accelerator := range present(machineType.Accelerators) {
			size.GPUs += accelerator.GuestAcceleratorCount
		}
		sizes[size.Name] = size
	}
	return sizes, nil
}
