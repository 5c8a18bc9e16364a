package aws

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/refusal"
)

const (
	defaultVolumeGiB = 120
	minVolumeGiB     = 8
	maxDataVolumes   = 27
)

var (
	volumeTypes = []string{"gp2", "gp3", "io1", "io2", "sc1", "st1", "standard"}
	deviceName  = regexp.MustCompile(`^(/dev/)?[a-z][a-z0-9]*$`)
)

// asData gives the root volume the form of the others, so that one set of rules serves all.
func (v RootVolume) asData() DataVolume {
	return DataVolume{Type: v.Type, SizeGiB: v.SizeGiB, IOPS: v.IOPS, ThroughputMiB: v.ThroughputMiB, KMSKeyARN: v.KMSKeyARN, KMSKeyID: v.KMSKeyID}
}

func (b *builder) volumeType(volume DataVolume) string {
	if b.pool.Edge {
		return cmp.Or(volume.Type, "gp2")
	}
	return cmp.Or(volume.Type, "gp3")
}

func takesIOPS(volumeType string) bool {
	return volumeType == "gp3" || volumeType == "io1" || volumeType == "io2"
}

func (b *builder) blockDevices() []machinev1beta1.BlockDeviceMappingSpec {
	devices := []machinev1beta1.BlockDeviceMappingSpec{b.blockDevice(b.pool.RootVolume.asData(), "blockDevices[0].ebs.")}
	for i, volume := range b.pool.DataVolumes[:min(len(b.pool.DataVolumes), maxDataVolumes)] {
		devices = append(devices, b.blockDevice(volume, fmt.Sprintf("blockDevices[%d].ebs.", i+1)))
	}
	return devices
}

func (b *builder) blockDevice(volume DataVolume, path string) machinev1beta1.BlockDeviceMappingSpec {
	// A throughput needs gp3, and a key needs encryption, so those state the default too.
	if volume.Type == "" && volume.ThroughputMiB == 0 {
		b.Unstated(path + "volumeType")
	}
	if volume.Encrypted == nil && volume.KMSKeyARN == "" && volume.KMSKeyID == "" {
		b.Unstated(path + "encrypted")
	}
	if volume.SizeGiB == 0 {
		b.Unstated(path + "volumeSize")
	}
	return machinev1beta1.BlockDeviceMappingSpec{DeviceName: unlessZero(volume.DeviceName), EBS: &machinev1beta1.EBSBlockDeviceSpec{
		Encrypted:     new(volume.Encrypted == nil || *volume.Encrypted),
		VolumeType:    new(b.volumeType(volume)),
		VolumeSize:    new(int64(cmp.Or(volume.SizeGiB, defaultVolumeGiB))),
		Iops:          unlessZero(int64(volume.IOPS)),
		ThroughputMib: unlessZero(volume.ThroughputMiB),
		KMSKey:        machinev1beta1.AWSResourceReference{ARN: unlessZero(volume.KMSKeyARN), ID: unlessZero(volume.KMSKeyID)},
	}}
}

func (b *builder) validateVolumes() {
	root, path := b.pool.RootVolume, b.Platform.Child("rootVolume")
	b.validateVolume(root.asData(), path)
	if root.SizeGiB < 0 {
		b.Errs.Invalid(path, "size", root.SizeGiB, "must not be negative")
	} else if root.SizeGiB > 0 && root.SizeGiB < minVolumeGiB {
		b.Advise(field.Invalid(path.Child("size"), root.SizeGiB, fmt.Sprintf("must be at least %d GiB; leave it out for %d", minVolumeGiB, defaultVolumeGiB)))
	}

	volumes := b.pool.DataVolumes
	if !b.Errs.AtMost(b.Platform, "dataVolumes", len(volumes), maxDataVolumes) {
		return
	}
	for i, volume := range volumes {
		path := b.Platform.Child("dataVolumes").Index(i)
		switch name := volume.DeviceName; {
		case !deviceName.MatchString(name) || refusal.IsRootDevice(machinev1beta1.BlockDeviceMappingSpec{DeviceName: &name}):
			b.Errs.Invalid(path, "deviceName", name, "must name a device other than the root's, such as /dev/sdb")
		case slices.ContainsFunc(volumes[:i], func(other DataVolume) bool { return other.DeviceName == name }):
			b.Errs = append(b.Errs, field.Duplicate(path.Child("deviceName"), name))
		}
		if volume.SizeGiB < 1 {
			b.Errs.Invalid(path, "size", volume.SizeGiB, "give the size in GiB")
		}
		b.validateVolume(volume, path)
	}
}

func (b *builder) validateVolume(volume DataVolume, path *field.Path) {
	check.OneOf(&b.Errs, path, "type", volume.Type, volumeTypes...)
	if volumeType := b.volumeType(volume); volume.IOPS > 0 && !takesIOPS(volumeType) {
		b.Advise(field.Invalid(path.Child("iops"), volume.IOPS, volumeType+" volumes take no iops; use gp3, io1 or io2"))
	}
	if volume.KMSKeyARN != "" && volume.KMSKeyID != "" {
		b.Errs.Forbidden(path, "kmsKeyID", "set kmsKeyARN or kmsKeyID, not both")
	}
	if volume.Encrypted != nil && !*volume.Encrypted && volume.KMSKeyARN+volume.KMSKeyID != "" {
		b.Errs.Invalid(path, "encrypted", false, "a volume with a key is encrypted; remove one")
	}
}
