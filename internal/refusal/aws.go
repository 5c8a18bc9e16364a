package refusal

import (
	"cmp"
	"fmt"
	"regexp"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
)

// BaselineIOPS is the least that a gp3 volume has.
const BaselineIOPS = 3000

const (
	minThroughput = 125
	maxThroughput = 2000
)

var hostID = regexp.MustCompile(`^h-([0-9a-f]{8}|[0-9a-f]{17})$`)

// AWS judges an AWS provider spec.
func AWS(_ string, spec *machinev1beta1.AWSMachineProviderConfig, path *field.Path) (f Findings) {
	if ptr.Deref(spec.AMI.ID, "") == "" {
		f.Warnings.Required(path, "ami.id", "Machine API's webhook refuses an AMI that is not given by its ID; give the ID once the AMI exists")
	}
	for i, device := range spec.BlockDevices {
		if device.EBS != nil {
			f.volume(device.EBS, IsRootDevice(device), path.Child("blockDevices").Index(i))
		}
	}
	if spec.SpotMarketOptions != nil && spec.CapacityReservationID != "" {
		f.Errors.Forbidden(path, "spotMarketOptions", "spot instances cannot use a capacity reservation; remove one")
	}
	if host := spec.Placement.Host; host != nil && host.DedicatedHost != nil && host.DedicatedHost.ID != "" {
		HostID(&f.Errors, path, "placement.host.dedicatedHost.id", host.DedicatedHost.ID)
	}
	return f
}

// HostID reports a dedicated host's ID that the webhook would not take.
func HostID(errs *check.Errors, parent *field.Path, name, id string) (valid bool) {
	if valid = hostID.MatchString(id); !valid {
		errs.Invalid(parent, name, id, "must be h- and 8 or 17 hexadecimal digits")
	}
	return valid
}

// IsRootDevice says that Machine API boots from the device: it has no name, or that of a CoreOS AMI's root.
func IsRootDevice(device machinev1beta1.BlockDeviceMappingSpec) bool {
	name := ptr.Deref(device.DeviceName, "")
	return name == "" || name == "/dev/xvda"
}

func (f *Findings) volume(ebs *machinev1beta1.EBSBlockDeviceSpec, root bool, path *field.Path) {
	volumeType, iops := ptr.Deref(ebs.VolumeType, ""), ptr.Deref(ebs.Iops, 0)
	switch {
	case root && (volumeType == "st1" || volumeType == "sc1"):
		f.Errors.Invalid(path, "ebs.volumeType", volumeType, "EC2 cannot boot from this type; use gp3")
	case iops < 0:
		f.Errors.Invalid(path, "ebs.iops", iops, "must not be negative")
	case volumeType == "gp3" && iops > 0 && iops < BaselineIOPS:
		f.Errors.Invalid(path, "ebs.iops", iops, fmt.Sprintf("a gp3 volume has at least %d; raise it, or leave it out", BaselineIOPS))
	case iops == 0 && (volumeType == "io1" || volumeType == "io2"):
		f.Warnings.Required(path, "ebs.iops", "EC2 has no default for "+volumeType+" volumes, so machines will not start without it")
	}
	switch throughput, iops := int64(ptr.Deref(ebs.ThroughputMib, 0)), cmp.Or(iops, BaselineIOPS); {
	case throughput == 0:
	case volumeType != "gp3":
		f.Errors.Invalid(path, "ebs.throughputMib", throughput, "only gp3 volumes take a throughput; use gp3, or remove it")
	case throughput < minThroughput || throughput > maxThroughput:
		f.Errors.Invalid(path, "ebs.throughputMib", throughput, fmt.Sprintf("must be %d to %d", minThroughput, maxThroughput))
	case 4*throughput > iops:
		f.Errors.Invalid(path, "ebs.throughputMib", throughput, fmt.Sprintf("can be at most a quarter of iops (%d); raise iops to %d", iops, 4*throughput))
	}
}
