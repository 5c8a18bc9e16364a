package nutanix

import (
	"math"

	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/refusal"
)

// The provider refuses smaller machines, though its webhook only warns.
const (
	minMemoryMiB = 2048
	minDiskGiB   = 20
)

const (
	maxCategoryText = 64
	// maxItems is our own limit for each of a pool's lists.
	maxItems = 100
)

// validate checks all that does not depend on a failure domain.
func (b *builder) validate() {
	b.Errs.InfraID(b.cluster.InfraID)
	b.OnlyAMD64("Nutanix")
	b.NotNegative("cpus", int64(b.pool.Sockets))
	b.NotNegative("coresPerSocket", int64(b.pool.CoresPerSocket))
	b.validateSize("memoryMiB", b.pool.MemoryMiB, minMemoryMiB)
	b.validateSize("osDisk.diskSizeGiB", b.pool.OSDisk.SizeGiB, minDiskGiB)
	check.OneOf(&b.Errs, b.Platform, "bootType", b.pool.BootType, machinev1.NutanixLegacyBoot, machinev1.NutanixUEFIBoot, machinev1.NutanixSecureBoot)
	if project := b.pool.Project; project != nil {
		refusal.NutanixIdentifier(&b.Errs, b.Platform, "project", *project)
	}
	if b.Errs.AtMost(b.Platform, "categories", len(b.pool.Categories), maxItems) {
		b.validateCategories()
	}
	if b.Errs.AtMost(b.Platform, "gpus", len(b.pool.GPUs), maxItems) {
		b.validateGPUs()
	}
	if b.Errs.AtMost(b.Platform, "dataDisks", len(b.pool.DataDisks), maxItems) {
		b.validateDataDisks()
	}
	const computeOnly = "is for compute pools only; remove it"
	if b.ControlPlane && len(b.pool.GPUs) > 0 {
		b.Errs.Forbidden(b.Platform, "gpus", computeOnly)
	}
	if b.ControlPlane && len(b.pool.DataDisks) > 0 {
		b.Errs.Forbidden(b.Platform, "dataDisks", computeOnly)
	}
}

// validateSize has an upper limit so that the size fits in a number of bytes.
func (b *builder) validateSize(name string, size int64, least int) {
	if size != 0 && (size < int64(least) || size > math.MaxInt32) {
		b.Errs.Invalid(b.Platform, name, size, validation.InclusiveRangeError(least, math.MaxInt32))
	}
}

func (b *builder) validateCategories() {
	for i, category := range b.pool.Categories {
		checkText := func(name, text string) {
			if text == "" || len(text) > maxCategoryText {
				b.Errs.Invalid(b.Platform.Child("categories").Index(i), name, text, "must have 1 to 64 characters")
			}
		}
		checkText("key", category.Key)
		checkText("value", category.Value)
	}
}

func (b *builder) validateGPUs() {
	for i, gpu := range b.pool.GPUs {
		at := b.Platform.Child("gpus").Index(i)
		check.RequiredOneOf(&b.Errs, at, "type", gpu.Type, machinev1.NutanixGPUIdentifierName, machinev1.NutanixGPUIdentifierDeviceID)
		if gpu.Type == machinev1.NutanixGPUIdentifierName && ptr.Deref(gpu.Name, "") == "" {
			b.Errs.Required(at, "name", "give the GPU's name, as its type says")
		} else if gpu.Type == machinev1.NutanixGPUIdentifierDeviceID && gpu.DeviceID == nil {
			b.Errs.Required(at, "deviceID", "give the GPU's device ID, as its type says")
		}
	}
}
