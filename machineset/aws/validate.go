package aws

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

const (
	maxAdditionalGroups = 10
	maxSecurityGroups   = 16
	maxKeyName          = 255
	maxPartition        = 7
)

var (
	zoneName      = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	price         = regexp.MustCompile(`^([0-9]+\.?[0-9]*|\.[0-9]+)$`)
	reservationID = regexp.MustCompile(`^cr-[0-9a-f]{17}$`)
)

// validate holds the rules that do not depend on which zones are chosen.
func (b *builder) validate() {
	b.validateCluster()
	check.RequiredOneOf(&b.Errs, b.Path, "architecture", b.Pool.Architecture, machineset.AMD64, machineset.ARM64)
	if b.image.ID == "" && b.image.Name == "" {
		b.Errs.Required(check.Image, "id", "give the pool's AMI, or set the pool's amiID")
	} else if b.Windows() && b.pool.AMIID == "" {
		b.Errs.Required(b.Platform, "amiID", "Windows machines need an image of your own; give its ID")
	}
	b.validateVolumes()
	if name := b.pool.KeyName; len(name) > maxKeyName || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		b.Errs.Invalid(b.Platform, "keyName", name, fmt.Sprintf("a key pair's name has at most %d ASCII characters", maxKeyName))
	}
	check.OneOf(&b.Errs, b.Platform, "metadataService.authentication", b.pool.MetadataService.Authentication,
		machinev1beta1.MetadataServiceAuthenticationRequired, machinev1beta1.MetadataServiceAuthenticationOptional)
	if b.pool.IAMRole != "" && b.pool.IAMProfile != "" {
		b.Errs.Forbidden(b.Platform, "iamRole", "set iamRole or iamProfile, not both")
	}
	b.validateSecurityGroups()
	if options := b.pool.CPUOptions; options != nil {
		check.RequiredOneOf(&b.Errs, b.Platform, "cpuOptions.confidentialCompute", ptr.Deref(options.ConfidentialCompute, ""),
			machinev1beta1.AWSConfidentialComputePolicyDisabled, machinev1beta1.AWSConfidentialComputePolicySEVSNP)
	}
	if b.pool.Edge && b.ControlPlane {
		b.Errs.Forbidden(b.Platform, "edge", "a control plane cannot run in edge zones")
	}
	b.validateHosts()
	b.validateCapacity()
	b.validateTags()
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
	if len(b.pool.Subnets) > 0 {
		b.validateOwnSubnets()
		return
	}
	for i, subnet := range b.cluster.Subnets {
		path := func() *field.Path { return check.Cluster.Child("subnets").Index(i) }
		if subnet.ID == "" && len(subnet.Filters) == 0 {
			b.Errs.Required(path(), "id", "give the subnet's ID, or filters that find it")
		}
		if subnet.Zone == "" {
			b.Tolerate(field.Required(path().Child("zone"), "say which zone "+cmp.Or(subnet.ID, "the subnet")+" is in"))
		}
		if (len(subnet.Roles) == 0) != (len(b.cluster.Subnets[0].Roles) == 0) {
			b.Errs.Invalid(path(), "roles", subnet.Roles, "give roles to all subnets or to none")
		}
	}
}

// validateCapacity checks spot, reservations and placement groups.
func (b *builder) validateCapacity() {
	if spot := b.pool.SpotMarketOptions; spot != nil {
		switch {
		case b.ControlPlane:
			b.Errs.Forbidden(b.Platform, "spotMarketOptions", "a control plane cannot run on spot instances")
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

func (b *builder) validateSecurityGroups() {
	additional := b.pool.AdditionalSecurityGroupIDs
	b.Errs.Distinct(b.Platform, "additionalSecurityGroupIDs", additional, maxAdditionalGroups)
	if len(additional) > 0 && len(b.cluster.Subnets) == 0 {
		problem := field.Forbidden(b.Platform.Child("additionalSecurityGroupIDs"), "groups belong to an existing VPC; list its subnets in cluster.subnets")
		if b.Lenient {
			b.Advise(problem)
		} else {
			b.Restrict(problem) // the subnets may have dropped out of the facts
		}
	}
	if !b.Errs.AtMost(b.Platform, "securityGroups", len(b.pool.SecurityGroups), maxSecurityGroups) {
		return
	}
	for i, group := range b.pool.SecurityGroups {
		path := b.Platform.Child("securityGroups").Index(i)
		if ptr.Deref(group.ARN, "") != "" {
			b.Errs.Forbidden(path, "arn", "Machine API does not find groups by ARN; give an id or filters")
		} else {
			b.validateReference(path, ptr.Deref(group.ID, ""), group.Filters)
		}
	}
}

func (b *builder) validateReference(path *field.Path, id string, filters []machinev1beta1.Filter) {
	if id == "" && len(filters) == 0 {
		b.Errs.Required(path, "id", "give an ID, or filters that find it")
	} else if id != "" && len(filters) > 0 {
		b.Errs.Forbidden(path, "filters", "set id or filters, not both")
	}
	for i, filter := range filters {
		if filter.Name == "" || len(filter.Values) == 0 {
			b.Errs.Required(path.Child("filters").Index(i), "", "a filter needs a name and at least one value")
		}
	}
}
