package gcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// minMemoryPerVCPU lets n1-standard types pass, which are just short of 4 GiB for each vCPU.
const minMemoryPerVCPU = 3840

const (
	migrate   = machinev1beta1.MigrateHostMaintenanceType
	terminate = machinev1beta1.TerminateHostMaintenanceType
)

func defaultMachineType(architecture machineset.Architecture) string {
	if architecture == machineset.ARM64 {
		return "t2a-standard-4"
	}
	return "n2-standard-4"
}

// size is what the facts say of the machine type, or else its name, with the GPUs that the pool attaches.
func (b *builder) size() machineset.InstanceType {
	size := placement.InstanceType(b.cluster.InstanceTypes, string(b.machineType))
	if size.VCPUs == 0 && size.MemoryMiB == 0 {
		size.VCPUs, size.MemoryMiB = b.machineType.CustomSize()
	}
	if size.GPUs == 0 {
		_, size.GPUs = b.machineType.IncludedGPUs()
	}
	for _, gpu := range b.pool.GPUs {
		size.GPUs += int64(gpu.count())
	}
	return size
}

func (g GPU) count() int32 { return cmp.Or(g.Count, 1) }

func (b *builder) hasGPUs() bool {
	return len(b.pool.GPUs) > 0 || b.machineType.IncludesGPUs() ||
		placement.InstanceType(b.cluster.InstanceTypes, string(b.machineType)).GPUs > 0
}

func (b *builder) interruptible() bool {
	return b.pool.ProvisioningModel == Spot || b.pool.ProvisioningModel == Preemptible
}

// onHostMaintenance does not leave machines with GPUs to Google's default, Migrate, with which it refuses them.
func (b *builder) onHostMaintenance() machinev1beta1.GCPHostMaintenanceType {
	if b.pool.OnHostMaintenance == "" && b.hasGPUs() {
		return terminate
	}
	return b.pool.OnHostMaintenance
}

func (b *builder) validateMachineType(size machineset.InstanceType) {
	switch named := machineset.Architecture(b.machineType.Architecture()); {
	case !gce.IsName(size.Name):
		b.Errs.Invalid(b.Platform, "type", size.Name, "must be a machine type's name, such as n2-standard-4")
	case b.machineType.IsCustom() && size.VCPUs == 0:
		b.Errs.Invalid(b.Platform, "type", size.Name, "a custom type ends in its vCPUs and its memory in MiB, as n2-custom-6-24576 does")
	case size.Architecture == "" && named != "" && named != b.Pool.Architecture: // Build compares what the facts say
		b.Errs.Invalid(b.Platform, "type", size.Name, fmt.Sprintf("is %s but the pool's architecture is %s; change one of them", named, b.Pool.Architecture))
	}
	b.CheckSizeWith(size, b.interruptible(), minMemoryPerVCPU)
}

func (b *builder) validateScheduling() {
	check.OneOf(&b.Errs, b.Platform, "provisioningModel", b.pool.ProvisioningModel, Standard, Spot, Preemptible)
	if b.ControlPlane && b.interruptible() {
		b.Errs.Forbidden(b.Platform, "provisioningModel", "a control plane cannot run on machines that Google can take back; remove it")
	}
	check.OneOf(&b.Errs, b.Platform, "onHostMaintenance", b.pool.OnHostMaintenance, migrate, terminate)
	switch policy := b.onHostMaintenance(); {
	case policy == migrate && b.hasGPUs():
		b.Errs.Invalid(b.Platform, "onHostMaintenance", policy, "machines with GPUs cannot migrate; use Terminate, or leave it out")
	case policy == migrate && b.interruptible():
		b.Errs.Invalid(b.Platform, "onHostMaintenance", policy, "spot machines cannot migrate; use Terminate, or leave it out")
	case (policy == migrate || policy == "") && gce.ConfidentialFamilies(string(b.pool.ConfidentialCompute)) != nil:
		b.Errs.Invalid(b.Platform, "onHostMaintenance", policy, "confidential machines cannot migrate; set it to Terminate")
	}
}

func (b *builder) validateSecurity() {
	check.OneOf(&b.Errs, b.Platform, "secureBoot", b.pool.SecureBoot, machinev1beta1.SecureBootPolicyEnabled, machinev1beta1.SecureBootPolicyDisabled)
	policy := b.pool.ConfidentialCompute
	check.OneOf(&b.Errs, b.Platform, "confidentialCompute", policy,
		machinev1beta1.ConfidentialComputePolicyEnabled, machinev1beta1.ConfidentialComputePolicyDisabled, machinev1beta1.ConfidentialComputePolicySEV,
		machinev1beta1.ConfidentialComputePolicySEVSNP, machinev1beta1.ConfidentialComputePolicyTDX)
	if !b.machineType.LacksConfidential(string(policy)) {
		return
	}
	families := strings.Join(gce.ConfidentialFamilies(string(policy)), ", ")
	if b.machineType.Known() {
		b.Errs.Invalid(b.Platform, "confidentialCompute", policy, fmt.Sprintf("%s does not have it; choose a type from one of the families %s", b.machineType, families))
	} else {
		b.Warn(b.Platform.Child("confidentialCompute"), fmt.Sprintf("%s is not known to have it, and Machine API may accept only the families %s", b.machineType, families))
	}
}

func (b *builder) validateGPUs() {
	if !b.Errs.AtMost(b.Platform, "gpus", len(b.pool.GPUs), 1) || len(b.pool.GPUs) == 0 {
		return
	}
	if b.machineType.IncludesGPUs() {
		b.Errs.Forbidden(b.Platform, "gpus", string(b.machineType)+" comes with its GPUs; remove these")
	} else if b.machineType.RefusesGPUs() {
		b.Errs.Forbidden(b.Platform, "gpus", "none can be attached to "+string(b.machineType)+"; choose an n1 type, or a type that comes with GPUs")
	}
	gpu, path := b.pool.GPUs[0], b.Platform.Child("gpus").Index(0)
	check.RequiredOneOf(&b.Errs, path, "type", gpu.Type, gce.AttachableGPUs...)
	if counts := gce.GPUCounts(gpu.Type); counts != nil && !slices.Contains(counts, gpu.count()) {
		b.Errs.Invalid(path, "count", gpu.Count, fmt.Sprintf("must be one of %v for %s", counts, gpu.Type))
	}
}
