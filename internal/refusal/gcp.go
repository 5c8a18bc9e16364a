package refusal

import (
	"fmt"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/gce"
)

// GCP judges a GCP provider spec.
func GCP(_ string, spec *machinev1beta1.GCPMachineProviderSpec, path *field.Path) (f Findings) {
	if spec.Zone != "" && spec.Region != "" && gce.Region(spec.Zone) != spec.Region {
		f.Errors.Invalid(path, "zone", spec.Zone, "must be a zone of region "+spec.Region)
	}
	f.Errors.AtMost(path, "serviceAccounts", len(spec.ServiceAccounts), 1)
	for i, disk := range spec.Disks {
		if disk != nil {
			f.gcpDisk(disk, gce.MachineType(spec.MachineType), path.Child("disks").Index(i))
		}
	}
	f.gcpGPUs(spec, path)
	f.gcpSpot(spec, path)
	f.gcpSecurity(spec, path)
	return f
}

func (f *Findings) gcpDisk(disk *machinev1beta1.GCPDisk, machineType gce.MachineType, path *field.Path) {
	if disk.SizeGB != 0 && (disk.SizeGB < gce.MinDiskGiB || disk.SizeGB > gce.MaxDiskGiB) {
		f.Errors.Invalid(path, "sizeGb", disk.SizeGB, fmt.Sprintf("must be %d to %d", gce.MinDiskGiB, gce.MaxDiskGiB))
	}
	check.OneOf(&f.Errors, path, "type", disk.Type, gce.DiskTypes...)
	if machineType.RefusesDisk(disk.Type) {
		f.Errors.Invalid(path, "type", disk.Type, fmt.Sprintf("%s cannot attach it; use %s", machineType, strings.Join(machineType.Disks(), " or ")))
	}
}

func (f *Findings) gcpGPUs(spec *machinev1beta1.GCPMachineProviderSpec, path *field.Path) {
	machineType := gce.MachineType(spec.MachineType)
	if f.Errors.AtMost(path, "gpus", len(spec.GPUs), 1) && len(spec.GPUs) > 0 {
		if machineType.RefusesGPUs() {
			f.Errors.Forbidden(path, "gpus", "none can be attached to "+spec.MachineType+"; remove them, or choose an n1 type")
		} else if spec.GPUs[0].Type == "nvidia-tesla-a100" {
			f.Errors.Forbidden(path, "gpus", "an A100 cannot be attached; choose an a2 type, which comes with it")
		}
	}
	if spec.OnHostMaintenance == machinev1beta1.MigrateHostMaintenanceType && (len(spec.GPUs) > 0 || machineType.IncludesGPUs()) {
		f.Errors.Invalid(path, "onHostMaintenance", spec.OnHostMaintenance, "machines with GPUs cannot migrate; use Terminate")
	}
}

func (f *Findings) gcpSpot(spec *machinev1beta1.GCPMachineProviderSpec, path *field.Path) {
	spot := spec.ProvisioningModel != nil && *spec.ProvisioningModel == machinev1beta1.GCPSpotInstance
	if spot && spec.Preemptible {
		f.Errors.Forbidden(path, "preemptible", "cannot be combined with provisioningModel Spot; remove one")
	}
	if !spot && !spec.Preemptible {
		return
	}
	if spec.RestartPolicy == machinev1beta1.RestartPolicyAlways {
		f.Errors.Invalid(path, "restartPolicy", spec.RestartPolicy, "spot machines are not restarted; use Never, or leave it out")
	}
	if spec.OnHostMaintenance == machinev1beta1.MigrateHostMaintenanceType {
		f.Errors.Invalid(path, "onHostMaintenance", spec.OnHostMaintenance, "spot machines cannot migrate; use Terminate, or leave it out")
	}
}

func (f *Findings) gcpSecurity(spec *machinev1beta1.GCPMachineProviderSpec, path *field.Path) {
	if shielding := spec.ShieldedInstanceConfig; shielding.VirtualizedTrustedPlatformModule == machinev1beta1.VirtualizedTrustedPlatformModulePolicyDisabled &&
		shielding.IntegrityMonitoring != machinev1beta1.IntegrityMonitoringPolicyDisabled {
		f.Errors.Forbidden(path, "shieldedInstanceConfig.virtualizedTrustedPlatformModule", "integrity monitoring needs it; disable both or neither")
	}
	families := gce.ConfidentialFamilies(string(spec.ConfidentialCompute))
	if families == nil {
		return
	}
	if spec.OnHostMaintenance != machinev1beta1.TerminateHostMaintenanceType {
		f.Errors.Invalid(path, "onHostMaintenance", spec.OnHostMaintenance, "confidential machines cannot migrate; set it to Terminate")
	}
	if machineType := gce.MachineType(spec.MachineType); machineType.Known() && !slices.Contains(families, machineType.Family()) {
		f.Errors.Invalid(path, "confidentialCompute", spec.ConfidentialCompute, "needs a type from one of the families "+strings.Join(families, ", "))
	}
}
