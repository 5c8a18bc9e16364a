package machineapi

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capg "sigs.k8s.io/cluster-api-provider-gcp/api/v1beta1"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/providerspec"
)

func (c *converter) gcpProviderSpec(spec MachineSpec, path *field.Path) any {
	in, cluster := spec.GCP, valueOf(c.platform.GCP)
	if spec.FailureDomain == "" {
		c.lose(path, "has no failureDomain beside it, and Machine API needs a zone; set one")
	}
	c.applyGCPDefaults(in, spec.FailureDomain)
	labels := maps.Clone(in.AdditionalLabels)
	delete(labels, gce.OwnedLabel(c.infraID)) // Machine API adds it itself
	out := &gcpProviderSpec{
		TypeMeta:          metav1.TypeMeta{APIVersion: machineAPIVersion, Kind: providerspec.GCPKind},
		CredentialsSecret: &corev1.LocalObjectReference{Name: gcpCredentials},
		UserDataSecret:    nilIfZero(corev1.LocalObjectReference{Name: spec.UserDataSecret}),
		ProjectID:         cluster.ProjectID,
		Region:            cmp.Or(cluster.Region, gce.Region(spec.FailureDomain)),
		Zone:              spec.FailureDomain,
		MachineType:       in.InstanceType,
		Labels:            labels,
		Disks:             c.gcpProviderDisks(in, labels, path),
		ServiceAccounts:   []machinev1beta1.GCPServiceAccount{{Email: in.ServiceAccount.Email, Scopes: append([]string{}, in.ServiceAccount.Scopes...)}},
		Tags:              in.AdditionalNetworkTags,
		CanIPForward:      valueOf(in.IPForwarding) != capg.IPForwardingDisabled,
		NetworkInterfaces: []*machinev1beta1.GCPNetworkInterface{{
			Network: cmp.Or(c.gcpCluster.network, c.infraID+"-network"), ProjectID: c.gcpCluster.hostProject,
			Subnetwork: cmp.Or(valueOf(in.Subnet), c.infraID+"-worker-subnet"), PublicIP: valueOf(in.PublicIP),
		}},
		Preemptible:            in.Preemptible,
		OnHostMaintenance:      machinev1beta1.GCPHostMaintenanceType(valueOf(in.OnHostMaintenance)),
		ConfidentialCompute:    machinev1beta1.ConfidentialComputePolicy(valueOf(in.ConfidentialCompute)),
		ShieldedInstanceConfig: gcpProviderShielding(valueOf(in.ShieldedInstanceConfig)),
	}
	if valueOf(in.ProvisioningModel) == capg.ProvisioningModelSpot {
		out.ProvisioningModel, out.Preemptible = new(machinev1beta1.GCPSpotInstance), false // its webhook refuses both
	}
	if len(in.GuestAccelerators) > 0 {
		first := in.GuestAccelerators[0]
		out.GPUs = []machinev1beta1.GCPGPUConfig{{Type: gce.LastName(first.Type), Count: int32(min(max(first.Count, 0), math.MaxInt32))}}
	}
	for _, item := range in.AdditionalMetadata {
		out.Metadata = append(out.Metadata, new(machinev1beta1.GCPMetadata(item)))
	}
	for _, tag := range in.ResourceManagerTags {
		out.ResourceManagerTags = append(out.ResourceManagerTags, machinev1beta1.ResourceManagerTag(tag))
	}
	return out
}

// applyGCPDefaults writes out what either API's controller gives each machine.
func (c *converter) applyGCPDefaults(spec *capg.GCPMachineSpec, zone string) {
	spec.AdditionalLabels = c.withGCPClusterLabels(spec.AdditionalLabels)
	spec.ResourceManagerTags = c.withGCPClusterTags(spec.ResourceManagerTags)
	spec.ServiceAccount = cmp.Or(spec.ServiceAccount, &capg.ServiceAccount{Email: "default", Scopes: []string{gce.CloudPlatformScope}})
	if len(spec.AdditionalNetworkTags) == 0 {
		spec.AdditionalNetworkTags = []string{c.gcpWorkerTag()}
	}
	if spec.Image != nil {
		spec.Image = new(gce.ImagePath(valueOf(c.platform.GCP).ProjectID, *spec.Image))
	}
	for i := range spec.GuestAccelerators {
		spec.GuestAccelerators[i].Type = gcpAccelerator(zone, spec.GuestAccelerators[i].Type)
		spec.OnHostMaintenance = new(capg.HostMaintenancePolicyTerminate)
	}
}

// gcpProviderDisks leaves out data disks of a type that Machine API refuses, such as local-ssd.
func (c *converter) gcpProviderDisks(in *capg.GCPMachineSpec, labels map[string]string, path *field.Path) []*machinev1beta1.GCPDisk {
	boot := gcpProviderDisk(capg.AttachedDiskSpec{DeviceType: in.RootDeviceType, Size: &in.RootDeviceSize, EncryptionKey: in.RootDiskEncryptionKey})
	boot.Boot, boot.Labels, boot.Image = true, labels, cmp.Or(valueOf(in.Image), valueOf(in.ImageFamily))
	if boot.Image == "" {
		c.lose(path.Child("image"), "not set, and Machine API has no reference image")
	}
	if !slices.Contains(gce.DiskTypes, boot.Type) {
		c.lose(path.Child("rootDeviceType"), "Machine API refuses this type of disk")
	}
	disks := []*machinev1beta1.GCPDisk{boot}
	for i, data := range in.AdditionalDisks {
		if data.EncryptionKey != nil && !reflect.DeepEqual(data.EncryptionKey, in.RootDiskEncryptionKey) {
			c.note(path.Child("additionalDisks").Index(i).Child("encryptionKey"), "Machine API uses this key, where CAPG uses the boot disk's")
		}
		if disk := gcpProviderDisk(data); slices.Contains(gce.DiskTypes, disk.Type) {
			disks = append(disks, disk)
		}
	}
	return disks
}

func gcpProviderDisk(disk capg.AttachedDiskSpec) *machinev1beta1.GCPDisk {
	out := &machinev1beta1.GCPDisk{
		AutoDelete: true,
		Type:       cmp.Or(string(valueOf(disk.DeviceType)), gce.StandardDisk),
		SizeGB:     cmp.Or(valueOf(disk.Size), gce.ClusterAPIDiskGiB),
	}
	key := valueOf(disk.EncryptionKey)
	if managed := gce.ParseKeyPath(valueOf(key.ManagedKey).KMSKeyName); managed != nil {
		out.EncryptionKey = &machinev1beta1.GCPEncryptionKeyReference{KMSKey: managed, KMSKeyServiceAccount: valueOf(key.KMSKeyServiceAccount)}
	}
	return out
}

func gcpProviderShielding(in capg.GCPShieldedInstanceConfig) machinev1beta1.GCPShieldedInstanceConfig {
	return machinev1beta1.GCPShieldedInstanceConfig{
		SecureBoot:                       machinev1beta1.SecureBootPolicy(in.SecureBoot),
		VirtualizedTrustedPlatformModule: machinev1beta1.VirtualizedTrustedPlatformModulePolicy(in.VirtualizedTrustedPlatformModule),
		IntegrityMonitoring:              machinev1beta1.IntegrityMonitoringPolicy(in.IntegrityMonitoring),
	}
}
