package machineapi

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
)

// What CAPA's webhooks refuse, in a template or only in the machines made from it,
// beyond the rules in package refusal.

const (
	maxAWSTags                   = 50
	maxAWSTagKey, maxAWSTagValue = 128, 256
)

var (
	awsTagText = regexp.MustCompile(`^[\w\s.:/=+@-]*$`)
	awsKeyName = regexp.MustCompile(`^([!-~]([ -~]*[!-~])?)?$`)
)

func (c *converter) rejectedOnAWS(machine MachineSpec, providerSpec []byte, path *field.Path) {
	spec := machine.AWS
	for key, value := range spec.AdditionalTags {
		if cure := rejectedAWSTag(key, value); cure != "" {
			c.lose(indexIn(providerSpec, path, "tags", "name", key), "the tag "+strconv.Quote(key)+" is refused: "+cure)
		}
	}
	c.loseIf(len(spec.AdditionalTags) > maxAWSTags, path, "tags", "Cluster API takes at most 50 tags, the cluster's own among them")
	c.loseIf(!awsKeyName.MatchString(valueOf(spec.SSHKeyName)), path, "keyName", "Cluster API takes only printable ASCII, with no space at either end")

	for _, volume := range awsVolumes(spec) {
		if volume.IOPS == 0 && (volume.Type == capa.VolumeTypeIO1 || volume.Type == capa.VolumeTypeIO2) {
			c.lose(ebsPath(providerSpec, path, volume).Child("iops"), "an io1 or io2 volume needs iops; set them")
		}
	}

	hasHost, isPinned := valueOf(spec.HostID) != "" || spec.DynamicHostAllocation != nil, valueOf(spec.HostAffinity) == "host"
	c.loseIf((hasHost || isPinned) && spec.Tenancy != "host", path, "placement.tenancy", "a dedicated host needs tenancy host")
	c.loseIf(spec.DynamicHostAllocation != nil && !isPinned, path, "placement.host.affinity", "Cluster API allocates a host only with affinity DedicatedHost")
	if isPinned && !hasHost && !c.hasLossUnder(path.Child("placement.host")) {
		c.lose(path.Child("placement.host.dedicatedHost"), "affinity DedicatedHost needs a host's ID, or dynamic allocation")
	}

	isSpot := spec.SpotMarketOptions != nil
	c.loseIf(isSpot && spec.MarketType != "" && spec.MarketType != capa.MarketTypeSpot, path, "marketType", "cannot stand beside spotMarketOptions; remove one of the two")
	c.loseIf(spec.MarketType == capa.MarketTypeCapacityBlock && spec.CapacityReservationID == nil, path, "capacityReservationId", "marketType CapacityBlock needs it")
}

func rejectedAWSTag(key, value string) (cure string) {
	switch {
	case !awsTagText.MatchString(key) || !awsTagText.MatchString(value):
		return "Cluster API takes only ASCII letters, digits, white space and _ . : / = + - @ in a tag"
	case key == "" || len(key) > maxAWSTagKey || len(value) > maxAWSTagValue:
		return "a key has 1 to 128 characters, and a value up to 256"
	case strings.HasPrefix(key, "aws:"):
		return "keys that start with aws: are reserved"
	}
	return ""
}
