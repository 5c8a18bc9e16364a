package placement

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
)

// InstanceType returns what is known about a type, which is at least its name.
func InstanceType(known []machineset.InstanceType, name string) machineset.InstanceType {
	for _, instanceType := range known {
		if instanceType.Name == name {
			return instanceType
		}
	}
	return machineset.InstanceType{Name: name}
}

// CheckSize reports a type that cannot be had, or is known to be below OpenShift's minimum.
func (b *Builder) CheckSize(size machineset.InstanceType, spot bool) {
	b.CheckSizeWith(size, spot, 4096)
}

// CheckSizeWith is CheckSize for a cloud whose minimum has another amount of memory for each vCPU.
func (b *Builder) CheckSizeWith(size machineset.InstanceType, spot bool, memoryMiBPerVCPU int64) {
	vcpus := int64(2)
	if b.ControlPlane {
		vcpus = 4
	}
	memoryMiB := vcpus * memoryMiBPerVCPU
	if size.VCPUs > 0 && size.VCPUs < vcpus || size.MemoryMiB > 0 && size.MemoryMiB < memoryMiB {
		b.Advise(field.Invalid(b.Platform.Child("type"), size.Name, fmt.Sprintf(
			"has %d vCPUs and %d MiB; choose a type with at least %d vCPUs and %g GiB", size.VCPUs, size.MemoryMiB, vcpus, float64(memoryMiB)/1024)))
	}
	if size.Restricted {
		b.Restrict(field.Invalid(b.Platform.Child("type"), size.Name, "is restricted for this account in this region; choose another type"))
	} else if spot && size.NoSpot {
		b.Restrict(field.Invalid(b.Platform.Child("type"), size.Name,
			"is not sold as spot to this account; choose another type, or remove the spot options"))
	}
}

// CheckImageFits reports a type whose name shows that it cannot boot the image,
// for when the facts do not describe the type. It takes the image's word and not
// the pool's, since a pool may have left its architecture unstated.
func (b *Builder) CheckImageFits(size machineset.InstanceType, image machineset.Image, byName func(string) machineset.Architecture) {
	if size.Architecture != "" || image.Architecture != b.Pool.Architecture {
		return // Build compares those with the pool's
	}
	if named := byName(size.Name); named != "" && named != image.Architecture {
		b.Errs.Invalid(b.Platform, "type", size.Name, fmt.Sprintf("is %s but the boot image is for %s; set the pool's architecture and give an image for it", named, image.Architecture))
	}
}
