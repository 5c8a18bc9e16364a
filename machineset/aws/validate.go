package aws

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

const (
	maxSecurityGroups = 10
	maxTags           = 25
	maxTagKey         = 128
	maxTagValue       = 256
	maxPartition      = 7
	minVolumeGiB      = 8
	baselineIOPS      = 3000
	minThroughput     = 125
	maxThroughput     = 2000
)

var (
	zoneName      = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	reservedTag   = regexp.MustCompile(`^(Name$|aws:|([^/]*\.)?(kubernetes|openshift)\.io(/|$))`)
	price         = regexp.MustCompile(`^([0-9]+\.?[0-9]*|\.[0-9]+)$`)
	reservationID = regexp.MustCompile(`^cr-[0-9a-f]{17}$`)
)

// validate holds the rules that do not depend on which zones are chosen.
func (b *builder) validate() {
	b.validateCluster()
	check.RequiredOneOf(&b.Errs, b.Path, "architecture", b.Pool.Architecture, machineset.AMD64, machineset.ARM64)
	if b.image.ID == "" && b.image.Name == "" {
		b.Errs.Required(check.Image, "id", "give the pool's AMI, or set the pool's amiID")
	}
	b.validateRootVolume()
	check.OneOf(&b.Errs, b.Platform, "metadataService.authentication", b.pool.MetadataService.Authentication,
		machinev1beta1.MetadataServiceAuthenticationRequired, machinev1beta1.MetadataServiceAuthenticationOptional)
	if b.pool.IAMRole != "" && b.pool.IAMProfile != "" {
		b.Errs.Forbidden(b.Platform, "iamRole", "set iamRole or iamProfile, not both")
	}
	b.Errs.Distinct(b.Platform, "additionalSecurityGroupIDs", b.pool.AdditionalSecurityGroupIDs, maxSecurityGroups)
	if len(b.pool.AdditionalSecurityGroupIDs) > 0 && len(b.cluster.Subnets) == 0 {
		b.Errs.Forbidden(b.Platform, "additionalSecurityGroupIDs", "groups belong to an existing VPC; list its subnets in cluster.subnets")
	}
	if options := b.pool.CPUOptions; options != nil {
		check.RequiredOneOf(&b.Errs, b.Platform, "cpuOptions.confidentialCompute", ptr.Deref(options.ConfidentialCompute, ""),
			machinev1beta1.AWSConfidentialComputePolicyDisabled, machinev1beta1.AWSConfidentialComputePolicySEVSNP)
	}
	if b.pool.Edge && b.ControlPlane {
		b.Errs.Forbidden(b.Platform, "edge", "a control plane cannot run in edge zones")
	}
	b.validateHosts()
	b.validateCapacity()
	b.CheckTags(b.cluster.UserTags, b.pool.UserTags, maxTags, objectionToTag)
}

func (b *builder) validateCluster() {
	b.Errs.InfraID(b.cluster.InfraID)
	if b.cluster.Region == "" {
		b.Errs.Required(check.Cluster, "region", "give the cluster's region, such as us-east-1")
	}
	check.OneOf(&b.Errs, check.Cluster, "ipFamily", b.cluster.IPFamily, configv1.IPv4, configv1.DualStackIPv4Primary, configv1.DualStackIPv6Primary)
	for i, zone := range b.cluster.Zones {
		if !zoneName.MatchString(zone.Name) {
			b.Errs.Invalid(check.Cluster.Child("zones").Index(i), "name", zone.Name, "must be a zone's name, such as us-east-1a")
		}
		if zone.Type != "" {
			check.OneOf(&b.Errs, check.Cluster.Child("zones").Index(i), "type", zone.Type, AvailabilityZone, LocalZone, WavelengthZone)
		}
	}
	for i, subnet := range b.cluster.Subnets {
		path := func() *field.Path { return check.Cluster.Child("subnets").Index(i) }
		if subnet.ID == "" && len(subnet.Filters) == 0 {
			b.Errs.Required(path(), "id", "give the subnet's ID, or filters that find it")
		}
		if subnet.Zone == "" {
			b.Errs.Required(path(), "zone", "say which zone "+cmp.Or(subnet.ID, "the subnet")+" is in")
		}
		if (len(subnet.Roles) == 0) != (len(b.cluster.Subnets[0].Roles) == 0) {
			b.Errs.Invalid(path(), "roles", subnet.Roles, "give roles to all subnets or to none")
		}
	}
}

func takesIOPS(volumeType string) bool {
	return slices.Contains([]string{"gp3", "io1", "io2"}, volumeType)
}

func (b *builder) validateRootVolume() {
	volume, volumeType := b.pool.RootVolume, b.volumeType()
	check.OneOf(&b.Errs, b.Platform, "rootVolume.type", volume.Type, "gp2", "gp3", "io1", "io2", "sc1", "st1", "standard")
	if volume.SizeGiB != 0 && volume.SizeGiB < minVolumeGiB {
		b.Errs.Invalid(b.Platform, "rootVolume.size", volume.SizeGiB, fmt.Sprintf("must be at least %d GiB; leave it out for %d", minVolumeGiB, defaultVolumeGiB))
	}
	switch {
	case volume.IOPS < 0:
		b.Errs.Invalid(b.Platform, "rootVolume.iops", volume.IOPS, "must not be negative")
	case volume.IOPS > 0 && !takesIOPS(volumeType):
		b.Errs.Invalid(b.Platform, "rootVolume.iops", volume.IOPS, volumeType+" volumes take no iops; use gp3, io1 or io2")
	case volume.IOPS == 0 && (volumeType == "io1" || volumeType == "io2"):
		b.Warn(b.Platform.Child("rootVolume", "iops"), "EC2 has no default for "+volumeType+" volumes, so machines will not start without it")
	}
	switch throughput, iops := volume.ThroughputMiB, cmp.Or(volume.IOPS, baselineIOPS); {
	case throughput == 0:
	case volumeType != "gp3":
		b.Errs.Invalid(b.Platform, "rootVolume.throughput", throughput, volumeType+" volumes take no throughput; use gp3")
	case throughput < minThroughput || throughput > maxThroughput:
		b.Errs.Invalid(b.Platform, "rootVolume.throughput", throughput, fmt.Sprintf("must be %d to %d", minThroughput, maxThroughput))
	case 4*throughput > iops:
		b.Errs.Invalid(b.Platform, "rootVolume.throughput", throughput, fmt.Sprintf("can be at most a quarter of iops (%d); raise iops to %d", iops, 4*throughput))
	}
}

// validateCapacity checks spot, reservations and placement groups.
func (b *builder) validateCapacity() {
	if spot := b.pool.SpotMarketOptions; spot != nil {
		switch {
		case b.ControlPlane:
			b.Errs.Forbidden(b.Platform, "spotMarketOptions", "a control plane cannot run on spot instances")
		case b.pool.CapacityReservation != nil:
			b.Errs.Forbidden(b.Platform, "spotMarketOptions", "spot instances cannot use a capacity reservation; remove one")
		case b.pool.HostPlacement != nil && len(b.pool.HostPlacement.DedicatedHosts) > 0:
			b.Errs.Forbidden(b.Platform, "spotMarketOptions", "spot instances cannot run on dedicated hosts; remove one")
		}
		if maxPrice := ptr.Deref(spot.MaxPrice, ""); maxPrice != "" && (!price.MatchString(maxPrice) || strings.Trim(maxPrice, "0.") == "") {
			b.Errs.Invalid(b.Platform, "spotMarketOptions.maxPrice", maxPrice, "must be dollars per hour above zero, such as 0.50; leave it out for the on-demand price")
		}
	}
	if reservation := b.pool.CapacityReservation; reservation != nil && !reservationID.MatchString(reservation.ID) {
		b.Errs.Invalid(b.Platform, "capacityReservation.id", reservation.ID, "must be cr- and 17 hexadecimal digits")
	}
	if group := b.pool.PlacementGroup; group != nil {
		if group.Name == "" {
			b.Errs.Required(b.Platform, "placementGroup.name", "name an existing placement group")
		}
		if group.Partition < 0 || group.Partition > maxPartition {
			b.Errs.Invalid(b.Platform, "placementGroup.partition", group.Partition, fmt.Sprintf("must be 1 to %d", maxPartition))
		}
	}
}

func objectionToTag(key, value string) string {
	switch {
	case key == "" || utf8.RuneCountInString(key) > maxTagKey:
		return fmt.Sprintf("the key must have 1 to %d characters", maxTagKey)
	case utf8.RuneCountInString(value) > maxTagValue:
		return fmt.Sprintf("the value can have at most %d characters", maxTagValue)
	case reservedTag.MatchString(key):
		return "Name, aws:, kubernetes.io and openshift.io keys are reserved; choose another key"
	}
	return ""
}
