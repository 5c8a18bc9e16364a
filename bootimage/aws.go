package bootimage

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/poolwright/poolwright/machineset"
)

// The AWS accounts that publish CoreOS, and everything sold in the Marketplace.
const (
	redHatAccount      = "531415883065"
	marketplaceAccount = "679593333241"
)

// regionOfZone also fits Local and Wavelength Zones, such as us-east-1-nyc-1a.
var regionOfZone = regexp.MustCompile(`^[a-z]+(?:-[a-z]+)+-\d+`)

func awsSwaps(s *candidate, in lookup) ([]swap, *skip) {
	id := s.spec.Child("ami").Text("id")
	if id == "" {
		return nil, skipf(ReasonUnknownOrigin, "does not give its AMI by ID, so whose it is cannot be known; set ami.id to have it updated")
	}
	current, listed := s.listed(id)
	if !listed {
		if skipped := skipByOwner(id, s.options.AMIOwners[id]); skipped != nil {
			return nil, skipped
		}
	}
	if in.region = cmp.Or(s.awsRegion(), current.region); in.region == "" {
		return nil, skipf(ReasonNotInStream, "names no region or zone, and an AMI belongs to a region; give the cluster's")
	}
	target, err := in.ami(current.windowsLicense || !listed && slices.Contains(s.options.WindowsLicenseAMIs, id))
	if err != nil {
		return nil, skipMissing(err)
	}
	return []swap{{
		from: id, to: target.Image.ID, current: id == target.Image.ID,
		downgrade: id != target.Image.ID && isNewer(current.release, target.Release),
		apply: func(edited *candidate) {
			ami := edited.spec.Child("ami")
			ami.Set("id", target.Image.ID)
			ami.Clear("arn", "filters") // they describe the old AMI
		},
	}}, nil
}

func awsImageArchitecture(s *candidate) machineset.Architecture {
	image, _ := s.listed(s.spec.Child("ami").Text("id"))
	return image.architecture
}

func skipByOwner(id, owner string) *skip {
	switch owner {
	case redHatAccount:
		return nil
	case "":
		return skipf(ReasonUnknownOrigin, "boots %s, and nothing shows whose that is; give its owner account, or the stream that lists it", id)
	case marketplaceAccount:
		return skipf(ReasonAWSMarketplace, "boots %s from the AWS Marketplace, whose images no stream lists; take a newer one from the same product", id)
	}
	return skipf(ReasonCustomImage, "boots %s, a custom image of account %s", id, owner)
}

func (s *candidate) awsRegion() string {
	placement := s.spec.Child("placement")
	if region := placement.Text("region"); region != "" {
		return region
	}
	zone := cmp.Or(placement.Text("availabilityZone"), s.machineSpec.Text("failureDomain"))
	return cmp.Or(regionOfZone.FindString(zone), s.options.Region)
}
