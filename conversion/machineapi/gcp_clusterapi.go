package machineapi

import (
	"cmp"
	"reflect"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capg "sigs.k8s.io/cluster-api-provider-gcp/api/v1beta1"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/providerspec"
)

type gcpProviderSpec = machinev1beta1.GCPMachineProviderSpec

func (c *converter) gcpMachineSpec(raw []byte, path *field.Path) MachineSpec {
	var in gcpProviderSpec
	if !c.decodeProviderSpec(raw, providerspec.GCPKind, &in, path) {
		return MachineSpec{}
	}
	out := &capg.GCPMachineSpec{
		InstanceType:           in.MachineType,
		AdditionalLabels:       c.withGCPClusterLabels(in.Labels),
		AdditionalMetadata:     c.gcpMetadata(in.Metadata, path.Child("gcpMetadata")),
		ServiceAccount:         c.gcpServiceAccount(in.ServiceAccounts, path.Child("serviceAccounts")),
		ShieldedInstanceConfig: c.gcpShielding(in.ShieldedInstanceConfig, path.Child("shieldedInstanceConfig")),
		ConfidentialCompute: nilIfZero(capg.ConfidentialComputePolicy(oneOf(c, path.Child("confidentialCompute"), in.ConfidentialCompute,
			machinev1beta1.ConfidentialComputePolicyEnabled, machinev1beta1.ConfidentialComputePolicyDisabled, machinev1beta1.ConfidentialComputePolicySEV,
			machinev1beta1.ConfidentialComputePolicySEVSNP, machinev1beta1.ConfidentialComputePolicyTDX))),
	}
	for _, tag := range in.ResourceManagerTags {
		out.ResourceManagerTags = append(out.ResourceManagerTags, capg.ResourceManagerTag(tag))
	}
	out.ResourceManagerTags = c.withGCPClusterTags(out.ResourceManagerTags)
	c.setGCPDisks(out, &in, path.Child("disks"))
	c.setGCPNetwork(out, &in, path)
	c.setGCPScheduling(out, &in, path)
	c.setGCPAccelerators(out, &in, path)

	c.loseIfUnset(path.Child("machineType"), in.MachineType)
	c.loseFields(path, present{"deletionProtection": in.DeletionProtection, "targetPools": len(in.TargetPools) > 0})
	cluster := valueOf(c.platform.GCP)
	c.loseUnlessCluster(path.Child("projectID"), in.ProjectID, cluster.ProjectID, exactly)
	c.loseUnlessCluster(path.Child("region"), in.Region, cluster.Region, exactly)
	c.loseUnlessCluster(path.Child("credentialsSecret", "name"), valueOf(in.CredentialsSecret).Name, gcpCredentials, exactly)
	userData := c.userDataSecret(valueOf(in.UserDataSecret).Name, path)
	return MachineSpec{GCP: out, FailureDomain: in.Zone, UserDataSecret: cmp.Or(userData, defaultUserData)}
}

func (c *converter) gcpProject(in *gcpProviderSpec) string {
	return cmp.Or(in.ProjectID, valueOf(c.platform.GCP).ProjectID)
}

func (c *converter) setGCPDisks(out *capg.GCPMachineSpec, in *gcpProviderSpec, path *field.Path) {
	boot := slices.IndexFunc(in.Disks, func(disk *machinev1beta1.GCPDisk) bool { return valueOf(disk).Boot })
	if boot < 0 {
		c.lose(path, "none has boot: true, so Cluster API would boot its own reference image; add a boot disk")
	} else {
		root := c.gcpDisk(in, boot, path)
		out.RootDeviceType, out.RootDeviceSize, out.RootDiskEncryptionKey = root.DeviceType, valueOf(root.Size), root.EncryptionKey
		out.Image = nilIfZero(gce.ImagePath(c.gcpProject(in), in.Disks[boot].Image))
		c.loseIfUnset(path.Index(boot).Child("image"), in.Disks[boot].Image)
	}
	for i, disk := range in.Disks {
		if i == boot || disk == nil {
			continue
		}
		data := c.gcpDisk(in, i, path)
		c.loseFields(path.Index(i), present{"boot": disk.Boot, "image": disk.Image != "" && !gce.IsCoreOSImage(disk.Image)})
		if gce.IsCoreOSImage(disk.Image) {
			c.note(path.Index(i).Child("image"), "taken for the default that Machine API's webhook fills in; the disk will be blank")
		}
		if len(disk.Labels) > 0 && !hasOwnLabels(disk, in) {
			c.note(path.Index(i).Child("labels"), "Cluster API puts the machine's labels on its boot disk alone")
		}
		switch key := path.Index(i).Child("encryptionKey"); {
		case data.EncryptionKey == nil:
		case out.RootDiskEncryptionKey == nil:
			data.EncryptionKey = nil // CAPG's controller would crash on it
			c.lose(key, "Cluster API encrypts data disks with the boot disk's key; give the boot disk this one")
		case !reflect.DeepEqual(data.EncryptionKey, out.RootDiskEncryptionKey):
			c.lose(key, "Cluster API encrypts data disks with the boot disk's key; use one key for both")
		}
		out.AdditionalDisks = append(out.AdditionalDisks, data)
	}
}

// gcpDisk maps what boot and data disks share. It always writes the type, without which CAPG's controller crashes.
func (c *converter) gcpDisk(in *gcpProviderSpec, i int, disks *field.Path) capg.AttachedDiskSpec {
	disk, path := in.Disks[i], disks.Index(i)
	if !disk.AutoDelete {
		c.lose(path.Child("autoDelete"), "Cluster API deletes every disk with its machine")
	}
	if disk.SizeGB == 0 {
		c.lose(path.Child("sizeGb"), "not set, and the two APIs' defaults differ; set it")
	}
	c.loseFields(path, present{"labels": hasOwnLabels(disk, in)})
	return capg.AttachedDiskSpec{
		DeviceType:    new(capg.DiskType(cmp.Or(disk.Type, gce.StandardDisk))),
		Size:          nilIfZero(disk.SizeGB),
		EncryptionKey: c.gcpKey(valueOf(disk.EncryptionKey), c.gcpProject(in), path.Child("encryptionKey")),
	}
}

func hasOwnLabels(disk *machinev1beta1.GCPDisk, machine *gcpProviderSpec) bool {
	for key, value := range disk.Labels {
		if shared, ok := machine.Labels[key]; !ok || shared != value {
			return true
		}
	}
	return false
}

func (c *converter) gcpKey(key machinev1beta1.GCPEncryptionKeyReference, project string, path *field.Path) *capg.CustomerEncryptionKey {
	if key.KMSKey == nil {
		c.noteIgnored(path, present{"kmsKeyServiceAccount": key.KMSKeyServiceAccount != ""})
		return nil
	}
	name := gce.KeyPath(project, *key.KMSKey)
	if gce.ParseKeyPath(name) == nil {
		c.lose(path.Child("kmsKey"), "does not name a key; give its name, keyRing, location and projectID")
		return nil
	}
	return &capg.CustomerEncryptionKey{
		KeyType:              capg.CustomerManagedKey,
		KMSKeyServiceAccount: nilIfZero(key.KMSKeyServiceAccount),
		ManagedKey:           &capg.ManagedKey{KMSKeyName: name},
	}
}

// setGCPNetwork writes out the subnet and tag that Machine API's webhook fills in, and
// that forwarding is off, since CAPG's CRD turns it on.
func (c *converter) setGCPNetwork(out *capg.GCPMachineSpec, in *gcpProviderSpec, path *field.Path) {
	var first machinev1beta1.GCPNetworkInterface
	interfaces := path.Child("networkInterfaces")
	for i, nic := range in.NetworkInterfaces {
		if i == 0 {
			first = valueOf(nic)
		} else {
			c.lose(interfaces.Index(i), "Cluster API gives a machine one interface")
		}
	}
	out.Subnet, out.PublicIP = new(cmp.Or(first.Subnetwork, c.infraID+"-worker-subnet")), nilIfZero(first.PublicIP)
	c.checkGCPClusterNetwork(first, c.gcpProject(in), interfaces.Index(0))

	if out.AdditionalNetworkTags = in.Tags; len(in.Tags) == 0 {
		out.AdditionalNetworkTags = []string{c.gcpWorkerTag()}
	}
	if out.IPForwarding = new(capg.IPForwardingDisabled); in.CanIPForward {
		out.IPForwarding = new(capg.IPForwardingEnabled)
	}
}

// checkGCPClusterNetwork looks at what Cluster API has once, on the GCPCluster.
// Where the caller does not say, only the installer's network passes in silence.
func (c *converter) checkGCPClusterNetwork(nic machinev1beta1.GCPNetworkInterface, project string, path *field.Path) {
	known, host := c.gcpCluster, cmp.Or(nic.ProjectID, project)
	if known.network != "" {
		c.loseUnlessCluster(path.Child("network"), nic.Network, known.network, exactly)
	} else if nic.Network != "" && nic.Network != c.infraID+"-network" {
		c.note(path.Child("network"), "Cluster API uses the GCPCluster's; check that it is this one")
	}
	if known != (gcpCluster{}) {
		c.loseUnlessCluster(path.Child("projectID"), host, cmp.Or(known.hostProject, project), exactly)
	} else if host != project {
		c.note(path.Child("projectID"), "a shared VPC needs this as the GCPCluster's network.hostProject, which OpenShift does not set; check it")
	}
}

func (c *converter) setGCPScheduling(out *capg.GCPMachineSpec, in *gcpProviderSpec, path *field.Path) {
	out.Preemptible = in.Preemptible && in.ProvisioningModel == nil // Spot is the newer word for it
	out.ProvisioningModel = nilIfZero(capg.ProvisioningModel(
		oneOf(c, path.Child("provisioningModel"), valueOf(in.ProvisioningModel), machinev1beta1.GCPSpotInstance)))
	out.OnHostMaintenance = nilIfZero(capg.HostMaintenancePolicy(oneOf(c, path.Child("onHostMaintenance"), in.OnHostMaintenance,
		machinev1beta1.MigrateHostMaintenanceType, machinev1beta1.TerminateHostMaintenanceType)))

	// Cluster API leaves restarts to Google, which restarts all but spot machines.
	policy := oneOf(c, path.Child("restartPolicy"), in.RestartPolicy, machinev1beta1.RestartPolicyAlways, machinev1beta1.RestartPolicyNever)
	if isDefault := (in.RestartPolicy == machinev1beta1.RestartPolicyNever) == gcpInterruptible(in); isDefault {
		c.noteIgnored(path, present{"restartPolicy": policy != ""})
	} else {
		c.loseFields(path, present{"restartPolicy": policy != ""})
	}
}

func (c *converter) setGCPAccelerators(out *capg.GCPMachineSpec, in *gcpProviderSpec, path *field.Path) {
	if len(in.GPUs) == 0 {
		return
	}
	for i := 1; i < len(in.GPUs); i++ {
		c.lose(path.Child("gpus").Index(i), "a machine can have one type of GPU")
	}
	c.loseIfUnset(path.Child("zone"), in.Zone)
	if in.OnHostMaintenance == machinev1beta1.MigrateHostMaintenanceType {
		c.lose(path.Child("onHostMaintenance"), "machines with GPUs cannot migrate; use Terminate")
	}
	out.OnHostMaintenance = new(capg.HostMaintenancePolicyTerminate)
	out.GuestAccelerators = []capg.Accelerator{{Type: gcpAccelerator(in.Zone, in.GPUs[0].Type), Count: int64(cmp.Or(in.GPUs[0].Count, 1))}}
}

func (c *converter) gcpServiceAccount(accounts []machinev1beta1.GCPServiceAccount, path *field.Path) *capg.ServiceAccount {
	if len(accounts) == 0 {
		c.lose(path, "none is given, so Cluster API would run the machines as the project's default account; give one")
		return nil
	}
	for i := 1; i < len(accounts); i++ {
		c.lose(path.Index(i), "a machine can have one service account")
	}
	return new(capg.ServiceAccount(accounts[0]))
}

func (c *converter) gcpMetadata(items []*machinev1beta1.GCPMetadata, path *field.Path) []capg.MetadataItem {
	var converted []capg.MetadataItem
	seen := map[string]bool{}
	for i, item := range items {
		switch {
		case item == nil:
		case seen[item.Key]:
			c.lose(path.Index(i), "repeats an earlier key; keep one")
		default:
			seen[item.Key] = true
			converted = append(converted, capg.MetadataItem(*item))
		}
	}
	return converted
}

func (c *converter) gcpShielding(in machinev1beta1.GCPShieldedInstanceConfig, path *field.Path) *capg.GCPShieldedInstanceConfig {
	return nilIfZero(capg.GCPShieldedInstanceConfig{
		SecureBoot: enabledIf[capg.SecureBootPolicy](isEnabled(c, path.Child("secureBoot"), in.SecureBoot)),
		VirtualizedTrustedPlatformModule: enabledIf[capg.VirtualizedTrustedPlatformModulePolicy](
			isEnabled(c, path.Child("virtualizedTrustedPlatformModule"), in.VirtualizedTrustedPlatformModule)),
		IntegrityMonitoring: enabledIf[capg.IntegrityMonitoringPolicy](isEnabled(c, path.Child("integrityMonitoring"), in.IntegrityMonitoring)),
	})
}
