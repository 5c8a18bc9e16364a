package placement

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// This file serves the platforms that boot an image which someone has imported, and know it by name.

// PreferStated returns the first value that is not empty, and notes on the placement
// where it came from. Unless it is stated a running set keeps its own, since facts
// that were seen in other sets can move, and stated ones can go missing.
func PreferStated(placed *machineset.Placement, path, stated, observed, byDefault string) string {
	if stated == "" {
		placed.Defaulted, placed.Unstated = append(placed.Defaulted, path), append(placed.Unstated, path)
	}
	return cmp.Or(stated, observed, byDefault)
}

// NamedImage lays the name in the pool's field over the provider's image, and
// reports an image that such a platform cannot boot. No image at all is the
// installer's import, which Windows machines cannot use.
func (b *Builder) NamedImage(image machineset.Image, poolField, inPool string) machineset.Image {
	if inPool != "" && inPool != image.Name {
		return machineset.Image{Name: inPool}
	}
	if image.Name == "" && (image.ID != "" || image.Marketplace != nil) {
		b.Errs.Required(field.NewPath("image"), "name", "this platform knows images by name; give that instead")
	} else if image.Name == "" && b.Windows() {
		b.Errs.Required(b.Platform, poolField, "name a Windows image; the cluster's own is CoreOS")
	}
	return image
}

// Sized is the instance type of a platform that has sizes in place of named types.
func Sized(vcpus, memoryMiB, gpus int64) machineset.InstanceType {
	return machineset.InstanceType{Name: names.Size(vcpus, memoryMiB), VCPUs: vcpus, MemoryMiB: memoryMiB, GPUs: gpus}
}

// OnlyAMD64 objects to any other architecture.
func (b *Builder) OnlyAMD64(platform string) {
	if b.Pool.Architecture != machineset.AMD64 {
		b.Advise(field.Invalid(b.Path.Child("architecture"), b.Pool.Architecture, "OpenShift on "+platform+" runs on amd64 only"))
	}
}

// NotNegative reports a negative number in the cloud's half of the pool.
func (b *Builder) NotNegative(name string, value int64) {
	if value < 0 {
		b.Errs.Invalid(b.Platform, name, value, "must not be negative")
	}
}

// ClearedIfNone notes a list that the pool gives as empty, and not just leaves out.
func ClearedIfNone[T any](b *Builder, path string, list []T) {
	if list != nil && len(list) == 0 {
		b.Cleared(path)
	}
}

// HostNameLimit is the longest set name where a machine's name becomes its host
// name: Windows allows 15 characters, of which Machine API adds 6. Linux has no limit.
func (b *Builder) HostNameLimit() int {
	if b.Windows() {
		return 9
	}
	return 0
}
