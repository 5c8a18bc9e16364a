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
func (j *job) validate() {
	j.validateCluster()
	check.RequiredOneOf(&j.Errs, j.Path, "architecture", j.Pool.Architecture, machineset.AMD64, machineset.ARM64)
	if j.image.ID == "" && j.image.Name == "" {
		j.Errs.Required(check.Image, "id", "give the pool's AMI, or set the pool's amiID")
	}
	j.validateRootVolume()
	check.OneOf(&j.Errs, j.Platform, "metadataService.authentication", j.pool.MetadataService.Authentication,
		machinev1beta1.MetadataServiceAuthenticationRequired, machinev1beta1.MetadataServiceAuthenticationOptional)
	if j.pool.IAMRole != "" && j.pool.IAMProfile != "" {
		j.Errs.Forbidden(j.Platform, "iamRole", "set iamRole or iamProfile, not both")
	}
	j.Errs.Distinct(j.Platform, "additionalSecurityGroupIDs", j.pool.AdditionalSecurityGroupIDs, maxSecurityGroups)
	if len(j.pool.AdditionalSecurityGroupIDs) > 0 && len(j.cluster.Subnets) == 0 {
		j.Errs.Forbidden(j.Platform, "additionalSecurityGroupIDs", "groups belong to an existing VPC; list its subnets in cluster.subnets")
	}
	if options := j.pool.CPUOptions; options != nil {
		check.RequiredOneOf(&j.Errs, j.Platform, "cpuOptions.confidentialCompute", ptr.Deref(options.ConfidentialCompute, ""),
			machinev1beta1.AWSConfidentialComputePolicyDisabled, machinev1beta1.AWSConfidentialComputePolicySEVSNP)
	}
	if j.pool.Edge && j.ControlPlane {
		j.Errs.Forbidden(j.Platform, "edge", "a control plane cannot run in edge zones")
	}
	j.validateHosts()
	j.validateCapacity()
	j.CheckTags(j.cluster.UserTags, j.pool.UserTags, maxTags, objectionToTag)
}

func (j *job) validateCluster() {
	j.Errs.InfraID(j.cluster.InfraID)
	if j.cluster.Region == "" {
		j.Errs.Required(check.Cluster, "region", "give the cluster's region, such as us-east-1")
	}
	check.OneOf(&j.Errs, check.Cluster, "ipFamily", j.cluster.IPFamily, configv1.IPv4, configv1.DualStackIPv4Primary, configv1.DualStackIPv6Primary)
	for i, zone := range j.cluster.Zones {
		if !zoneName.MatchString(zone.Name) {
			j.Errs.Invalid(check.Cluster.Child("zones").Index(i), "name", zone.Name, "must be a zone's name, such as us-east-1a")
		}
		if zone.Type != "" {
			check.OneOf(&j.Errs, check.Cluster.Child("zones").Index(i), "type", zone.Type, AvailabilityZone, LocalZone, WavelengthZone)
		}
	}
	for i, subnet := range j.cluster.Subnets {
		path := func() *field.Path { return check.Cluster.Child("subnets").Index(i) }
		if subnet.ID == "" && len(subnet.Filters) == 0 {
			j.Errs.Required(path(), "id", "give the subnet's ID, or filters that find it")
		}
		if subnet.Zone == "" {
			j.Errs.Required(path(), "zone", "say which zone "+cmp.Or(subnet.ID, "the subnet")+" is in")
		}
		if (len(subnet.Roles) == 0) != (len(j.cluster.Subnets[0].Roles) == 0) {
			j.Errs.Invalid(path(), "roles", subnet.Roles, "give roles to all subnets or to none")
		}
	}
}

func takesIOPS(volumeType string) bool {
	return slices.Contains([]string{"gp3", "io1", "io2"}, volumeType)
}

func (j *job) validateRootVolume() {
	volume, volumeType := j.pool.RootVolume, j.volumeType()
	check.OneOf(&j.Errs, j.Platform, "rootVolume.type", volume.Type, "gp2", "gp3", "io1", "io2", "sc1", "st1", "standard")
	if volume.SizeGiB != 0 && volume.SizeGiB < minVolumeGiB {
		j.Errs.Invalid(j.Platform, "rootVolume.size", volume.SizeGiB, fmt.Sprintf("must be at least %d GiB; leave it out for %d", minVolumeGiB, defaultVolumeGiB))
	}
	switch {
	case volume.IOPS < 0:
		j.Errs.Invalid(j.Platform, "rootVolume.iops", volume.IOPS, "must not be negative")
	case volume.IOPS > 0 && !takesIOPS(volumeType):
		j.Errs.Invalid(j.Platform, "rootVolume.iops", volume.IOPS, volumeType+" volumes take no iops; use gp3, io1 or io2")
	case volume.IOPS == 0 && (volumeType == "io1" || volumeType == "io2"):
		j.Warn(j.Platform.Child("rootVolume", "iops"), "EC2 has no default for "+volumeType+" volumes, so machines will not start without it")
	}
	switch throughput, iops := volume.ThroughputMiB, cmp.Or(volume.IOPS, baselineIOPS); {
	case throughput == 0:
	case volumeType != "gp3":
		j.Errs.Invalid(j.Platform, "rootVolume.throughput", throughput, volumeType+" volumes take no throughput; use gp3")
	case throughput < minThroughput || throughput > maxThroughput:
		j.Errs.Invalid(j.Platform, "rootVolume.throughput", throughput, fmt.Sprintf("must be %d to %d", minThroughput, maxThroughput))
	case 4*throughput > iops:
		j.Errs.Invalid(j.Platform, "rootVolume.throughput", throughput, fmt.Sprintf("can be at most a quarter of iops (%d); raise iops to %d", iops, 4*throughput))
	}
}

// validateCapacity checks spot, reservations and placement groups.
func (j *job) validateCapacity() {
	if spot := j.pool.SpotMarketOptions; spot != nil {
		switch {
		case j.ControlPlane:
			j.Errs.Forbidden(j.Platform, "spotMarketOptions", "a control plane cannot run on spot instances")
		case j.pool.CapacityReservation != nil:
			j.Errs.Forbidden(j.Platform, "spotMarketOptions", "spot instances cannot use a capacity reservation; remove one")
		case j.pool.HostPlacement != nil && len(j.pool.HostPlacement.DedicatedHosts) > 0:
			j.Errs.Forbidden(j.Platform, "spotMarketOptions", "spot instances cannot run on dedicated hosts; remove one")
		}
		if maxPrice := ptr.Deref(spot.MaxPrice, ""); maxPrice != "" && (!price.MatchString(maxPrice) || strings.Trim(maxPrice, "0.") == "") {
			j.Errs.Invalid(j.Platform, "spotMarketOptions.maxPrice", maxPrice, "must be dollars per hour above zero, such as 0.50; leave it out for the on-demand price")
		}
	}
	if reservation := j.pool.CapacityReservation; reservation != nil && !reservationID.MatchString(reservation.ID) {
		j.Errs.Invalid(j.Platform, "capacityReservation.id", reservation.ID, "must be cr- and 17 hexadecimal digits")
	}
	if group := j.pool.PlacementGroup; group != nil {
		if group.Name == "" {
			j.Errs.Required(j.Platform, "placementGroup.name", "name an existing placement group")
		}
		if group.Partition < 0 || group.Partition > maxPartition {
			j.Errs.Invalid(j.Platform, "placementGroup.partition", group.Partition, fmt.Sprintf("must be 1 to %d", maxPartition))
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
