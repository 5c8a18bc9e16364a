package ibmcloud

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/ibmvpc"
)

const crnParts = 10

// validate checks all that does not depend on a zone.
func (b *builder) validate() {
	b.Errs.InfraID(b.cluster.InfraID)
	if b.cluster.Region == "" {
		b.Errs.Required(check.Cluster, "region", "give the region, such as us-south")
	}
	if b.Windows() {
		b.Errs.Invalid(b.Path, "operatingSystem", b.Pool.OperatingSystem, "OpenShift runs no Windows nodes on IBM Cloud")
	}
	b.checkProfile()

	volume := b.pool.BootVolume
	if key := volume.EncryptionKey; key != "" && (!strings.HasPrefix(key, "crn:") || strings.Count(key, ":") != crnParts-1) {
		b.Errs.Invalid(b.Platform, "bootVolume.encryptionKey", key, "must be a key's CRN: ten parts with colons between, of which the first is crn")
	}
	b.NotNegative("bootVolume.sizeGiB", volume.SizeGiB)
	b.NotNegative("bootVolume.iops", volume.IOPS)
	b.NotNegative("bootVolume.bandwidth", volume.Bandwidth)
	b.validateHosts()
}

// checkProfile only warns of a small profile, since the installer accepts any on this cloud.
func (b *builder) checkProfile() {
	lenient := b.Lenient
	b.Lenient = true
	b.CheckSize(b.size, false)
	b.Lenient = lenient
}

func (b *builder) validateHosts() {
	hosts := b.pool.DedicatedHosts
	if len(hosts) == 0 {
		return
	}
	if len(hosts) != len(b.pool.Zones) {
		b.Errs.Invalid(b.Platform, "dedicatedHosts", field.OmitValueType{},
			fmt.Sprintf("has %d items and zones has %d; name the zones, and give one host for each", len(hosts), len(b.pool.Zones)))
		return
	}
	if b.pool.InstanceType == "" {
		b.Advise(field.Required(b.Platform.Child("type"), "name a profile that the dedicated hosts can run"))
	}
	for i, host := range hosts {
		switch family := ibmvpc.Family(b.size.Name); {
		case host == DedicatedHost{}:
			b.Errs.Required(b.Platform.Child("dedicatedHosts").Index(i), "", "give the host's name or profile")
		case host.Profile != "" && ibmvpc.Family(host.Profile) != family:
			b.Errs.Invalid(b.Platform.Child("dedicatedHosts").Index(i), "profile", host.Profile,
				fmt.Sprintf("cannot run %s; choose a host profile that starts with %s-", b.size.Name, family))
		}
	}
}
