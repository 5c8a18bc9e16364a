package cloud

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/machineset"
)

// GCP is Google Compute Engine.
var GCP = register(Cloud{
	Platform: configv1.GCPPlatformType,
	ProviderSpec: &Spec{
		Kind:         "GCPMachineProviderSpec",
		BootDiskGiB:  jsonpath.AnyOf("disks[boot=true].sizeGb"),
		Telltales:    jsonpath.AnyOf("machineType"),
		InstanceType: jsonpath.AnyOf("machineType"),
		Zone:         jsonpath.AnyOf("zone"),
		Image:        jsonpath.AnyOf("disks[boot=true].image"),
		ImageName:    jsonpath.AnyOf("disks[boot=true].image"),
		Subnet:       jsonpath.AnyOf("networkInterfaces[0].subnetwork"),
		Filled:       jsonpath.AnyOf("machineType", "networkInterfaces", "tags"),
		Canonical:    gcpProviderSpecTable.Compile(),
		Merge:        gcpProviderSpecMerge,
	},
	Template: &Spec{
		Kind:         "GCPMachineTemplate",
		BootDiskGiB:  jsonpath.AnyOf("rootDeviceSize"),
		InstanceType: jsonpath.AnyOf("instanceType"),
		Image:        jsonpath.AnyOf("image"),
		ImageName:    jsonpath.AnyOf("image"),
		Subnet:       jsonpath.AnyOf("subnet"),
		Canonical:    gcpTemplateTable.Compile(),
		Merge:        gcpTemplateMerge,
	},
	TemplateVersion: "v1beta1",
	ControlPlane:    ControlPlaneDomains{Key: "gcp", Zone: jsonpath.AnyOf("zone")},
	TypeArchitectures: []Pattern{
		Matching(`^(t2a|c4a|n4a|a4x)-`, machineset.ARM64),
		Matching(`^(custom|[a-z]\d+d?)-`, machineset.AMD64),
	},
})

var gcpProviderSpecTable = canonical.Table{
	Ignored:   envelope,
	Unordered: []string{"tags", "targetPools", "gcpMetadata", "resourceManagerTags", "serviceAccounts[].scopes"},
	Verbatim:  []string{"labels", "disks[].labels"},
	Text:      []string{"resourceManagerTags[].parentID"},
	Defaults: withGCPSecurityDefaults(map[string]any{
		"credentialsSecret.name": "gcp-cloud-credentials",
		"userDataSecret.name":    "worker-user-data",
		"disks[].type":           gce.StandardDisk,
		"gpus[].count":           int64(1),
	}),
	Finish: func(form map[string]any) {
		forgetGCPUnshielding(form)
		project, _ := form["projectID"].(string)
		for _, disk := range objects(form["disks"]) {
			if image, ok := disk["image"].(string); disk["boot"] != true && gce.IsCoreOSImage(image) {
				delete(disk, "image") // the webhook gives its default to every disk that has none
			} else if ok {
				disk["image"] = gce.ImagePath(project, image)
			}
			encryption, _ := disk["encryptionKey"].(map[string]any)
			key, _ := encryption["kmsKey"].(map[string]any)
			forgetOwnProject(key, project)
		}
		for _, nic := range objects(form["networkInterfaces"]) {
			forgetOwnProject(nic, project)
		}
	},
}

// gcpTemplateTable serves comparison alone: package bootimage named these templates before they had a table.
var gcpTemplateTable = canonical.Table{
	NotInNames: true,
	Unordered:  []string{"additionalNetworkTags", "additionalMetadata", "resourceManagerTags", "serviceAccounts.scopes"},
	Verbatim:   []string{"additionalLabels"},
	Defaults: withGCPSecurityDefaults(map[string]any{
		"ipForwarding":                 "Enabled",
		"provisioningModel":            "Standard",
		"rootDeviceType":               gce.StandardDisk,
		"rootDeviceSize":               int64(gce.ClusterAPIDiskGiB),
		"additionalDisks[].deviceType": gce.StandardDisk,
		"additionalDisks[].size":       int64(gce.ClusterAPIDiskGiB),
	}),
}

func withGCPSecurityDefaults(defaults map[string]any) map[string]any {
	defaults["confidentialCompute"] = "Disabled"
	defaults["shieldedInstanceConfig.secureBoot"] = "Disabled"
	defaults["shieldedInstanceConfig.virtualizedTrustedPlatformModule"] = "Enabled"
	defaults["shieldedInstanceConfig.integrityMonitoring"] = "Enabled"
	return defaults
}

// forgetGCPUnshielding takes three Disabled for no setting: the provider writes
// them into a live set whose image lacks UEFI.
func forgetGCPUnshielding(form map[string]any) {
	shielding, _ := form["shieldedInstanceConfig"].(map[string]any)
	if len(shielding) == 2 && shielding["virtualizedTrustedPlatformModule"] == "Disabled" && shielding["integrityMonitoring"] == "Disabled" {
		delete(form, "shieldedInstanceConfig")
	}
}

// forgetOwnProject drops a reference's project if it is the machine's, which is the default.
func forgetOwnProject(reference map[string]any, project string) {
	if reference["projectID"] == project {
		delete(reference, "projectID")
	}
}

var gcpProviderSpecMerge = merge.Rules{
	Subjects:      []string{"boot", "key"},
	Interfaces:    []string{"networkInterfaces"},
	Displaces:     map[string][]string{"network": {"projectID"}},
	Conflicts:     gcpConflicts("machineType", "gpus"),
	Substitutions: slices.Concat(gcpMaintenance("machineType", "gpus"), gcpDiskTypes("machineType", "disks", "type")),
}

var gcpTemplateMerge = merge.Rules{
	FreeForm:  []string{"additionalLabels"},
	Subjects:  []string{"key"},
	Whole:     []string{"scopes"},
	Displaces: map[string][]string{"image": {"imageFamily"}, "managedKey": {"suppliedKey"}},
	Conflicts: gcpConflicts("instanceType", "guestAccelerators"),
	Substitutions: slices.Concat(gcpMaintenance("instanceType", "guestAccelerators"),
		gcpDiskTypes("instanceType", "", "rootDeviceType"), gcpDiskTypes("instanceType", "additionalDisks", "deviceType")),
}

// The functions below take each API's keys for the machine type and the GPUs.

func gcpType(typeKey string, test func(gce.MachineType) bool) merge.Condition {
	return merge.Satisfies(typeKey, func(name string) bool { return test(gce.MachineType(name)) })
}

func gcpConflicts(typeKey, gpusKey string) []merge.Conflict {
	conflicts := []merge.Conflict{{A: gcpType(typeKey, gce.MachineType.RefusesGPUs), B: merge.Is(gpusKey)}}
	for _, spot := range []merge.Condition{merge.Is("provisioningModel", "Spot"), merge.Is("preemptible")} {
		conflicts = append(conflicts,
			merge.Conflict{A: spot, B: merge.Is("restartPolicy", "Always")},
			merge.Conflict{A: spot, B: merge.Is("onHostMaintenance", "Migrate")})
	}
	for _, policy := range gce.ConfidentialPolicies {
		lacksIt := func(t gce.MachineType) bool { return t.Known() && t.LacksConfidential(policy) }
		conflicts = append(conflicts, merge.Conflict{A: gcpType(typeKey, lacksIt), B: merge.Is("confidentialCompute", policy)})
	}
	return conflicts
}

// gcpMaintenance keeps the machines that cannot migrate from being left to Google's default, which is to.
func gcpMaintenance(typeKey, gpusKey string) (substitutions []merge.Substitution) {
	for _, cannotMigrate := range []merge.Condition{
		merge.Is(gpusKey), gcpType(typeKey, gce.MachineType.IncludesGPUs), merge.Is("confidentialCompute", gce.ConfidentialPolicies...),
	} {
		substitutions = append(substitutions, merge.Substitution{When: cannotMigrate, Refuses: merge.IsNot("onHostMaintenance", "Terminate"), Instead: "Terminate"})
	}
	return substitutions
}

// gcpDiskTypes gives a disk that the machine cannot attach the default type of the machine's family.
func gcpDiskTypes(typeKey, list, diskTypeKey string) (substitutions []merge.Substitution) {
	for _, diskType := range gce.DiskTypes {
		hasIt := merge.Satisfies(diskTypeKey, func(name string) bool { return cmp.Or(name, gce.StandardDisk) == diskType })
		for _, instead := range []string{gce.SSDDisk, gce.HyperdiskDisk} {
			needsIt := gcpType(typeKey, func(t gce.MachineType) bool { return t.RefusesDisk(diskType) && t.DefaultDisk() == instead })
			substitutions = append(substitutions, merge.Substitution{When: needsIt, Each: list, Refuses: hasIt, Instead: instead})
		}
	}
	return substitutions
}
