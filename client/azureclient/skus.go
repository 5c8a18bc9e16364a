package azureclient

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/machineset"
)

// A size is a VM size in one region.
type size struct {
	machineset.InstanceType
	// zones has the banned ones too.
	zones, banned []string
}

// sizes returns a region's sizes, sorted by name.
func (c Client) sizes(ctx context.Context, region string) ([]size, error) {
	if err := ready(ctx, c.SKUs, "SKUs", region); err != nil {
		return nil, err
	}
	here := location(region)
	pages := c.SKUs.NewListPager(&armcompute.ResourceSKUsClientListOptions{Filter: new("location eq '" + here + "'")})
	skus, err := all(ctx, pages, func(page armcompute.ResourceSKUsClientListResponse) []*armcompute.ResourceSKU { return page.Value })
	if err != nil {
		return nil, fmt.Errorf("reading the VM sizes of %s: %w", here, err)
	}
	var sizes []size
	for _, sku := range skus {
		// Disks and hosts are listed too, and so are other regions where the filter is not supported.
		if strings.EqualFold(ptr.Deref(sku.ResourceType, ""), "virtualMachines") && sku.Name != nil && includes(sku.Locations, here) {
			sizes = append(sizes, readSize(sku, here))
		}
	}
	if len(sizes) == 0 {
		return nil, fmt.Errorf("region %q has no VM sizes for this subscription; check its name", region)
	}
	if slices.ContainsFunc(sizes, func(s size) bool { return len(s.zones) > 0 }) {
		for i, s := range sizes {
			sizes[i].Zoneless = len(s.zones) == 0 && len(s.banned) == 0 && !s.Restricted
		}
	}
	slices.SortStableFunc(sizes, func(a, b size) int { return cmp.Compare(a.Name, b.Name) })
	return sizes, nil
}

// includes takes a list of no locations to mean all.
func includes(locations []*string, here string) bool {
	return len(locations) == 0 || slices.ContainsFunc(values(locations), func(name string) bool { return location(name) == here })
}

func readSize(sku armcompute.ResourceSKU, here string) size {
	has := capabilities(sku.Capabilities)
	s := size{InstanceType: readCapabilities(sku, has)}
	var details []armcompute.ResourceSKUZoneDetails
	for _, info := range values(sku.LocationInfo) {
		if location(ptr.Deref(info.Location, here)) == here {
			s.zones = append(s.zones, values(info.Zones)...)
			details = append(details, values(info.ZoneDetails)...)
		}
	}
	if s.VCPUs > 0 { // Azure leaves these two out where a size lacks them, which tells only if it lists the rest
		s.NoUltraDisksIn, s.NoConfidentialVM = withoutUltraDisks(s.zones, has, details), has["ConfidentialComputingType"] == ""
	}
	for _, restriction := range values(sku.Restrictions) {
		info := ptr.Deref(restriction.RestrictionInfo, armcompute.ResourceSKURestrictionInfo{})
		if !includes(slices.Concat(info.Locations, restriction.Values), here) {
			continue
		}
		// A zone's restriction names the region too, so only its type tells them apart.
		if ptr.Deref(restriction.Type, "") == armcompute.ResourceSKURestrictionsTypeZone {
			s.banned = append(s.banned, values(info.Zones)...)
		} else {
			s.Restricted = true
		}
	}
	return s
}

func capabilities(list []*armcompute.ResourceSKUCapabilities) map[string]string {
	has := make(map[string]string, len(list))
	for _, capability := range values(list) {
		has[ptr.Deref(capability.Name, "")] = ptr.Deref(capability.Value, "")
	}
	return has
}

// withoutUltraDisks returns the zones that lack them. Azure tells zone by zone, and
// in the size's own capabilities for a machine with no zone.
func withoutUltraDisks(zones []string, has map[string]string, details []armcompute.ResourceSKUZoneDetails) []string {
	available := func(has map[string]string) bool { return strings.EqualFold(has["UltraSSDAvailable"], "True") }
	if len(zones) == 0 {
		zones = []string{""}
	}
	if available(has) && len(details) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(slices.Values(zones)), func(zone string) bool {
		return slices.ContainsFunc(details, func(detail armcompute.ResourceSKUZoneDetails) bool {
			return slices.Contains(values(detail.Name), zone) && available(capabilities(detail.Capabilities))
		})
	})
}

func readCapabilities(sku armcompute.ResourceSKU, has map[string]string) machineset.InstanceType {
	size := machineset.InstanceType{
		Name:                  *sku.Name,
		Family:                ptr.Deref(sku.Family, ""),
		VCPUs:                 amount(has["vCPUs"], 1),
		MemoryMiB:             amount(has["MemoryGB"], 1024),
		GPUs:                  amount(has["GPUs"], 1),
		Architecture:          architectures[strings.ToLower(has["CpuArchitectureType"])],
		AcceleratedNetworking: strings.EqualFold(has["AcceleratedNetworkingEnabled"], "True"),
		NoSpot:                strings.EqualFold(has["LowPriorityCapable"], "False"),
		NoPremiumDisks:        strings.EqualFold(has["PremiumIO"], "False"),
		MaxDataDisks:          int32(amount(has["MaxDataDiskCount"], 1)),
		NoEncryptionAtHost:    strings.EqualFold(has["EncryptionAtHostSupported"], "False"),
		NoTrustedLaunch:       strings.EqualFold(has["TrustedLaunchDisabled"], "True"),
	}
	if generations := has["HyperVGenerations"]; generations != "" {
		size.HyperVGenerations = strings.Split(strings.ReplaceAll(generations, " ", ""), ",")
	}
	if available := amount(has["vCPUsAvailable"], 1); 0 < available && available < size.VCPUs {
		size.VCPUs, size.QuotaVCPUs = available, size.VCPUs
	}
	return size
}

var architectures = map[string]machineset.Architecture{"x64": machineset.AMD64, "arm64": machineset.ARM64}

// amount returns zero, which means not known, for text that is not a sensible number.
func amount(text string, scale float64) int64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !(0 < number && number < math.MaxInt32) {
		return 0
	}
	return int64(number * scale)
}
