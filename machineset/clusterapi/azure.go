package clusterapi

import (
	"slices"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

var azureCloud = cloud{
	spec: func(spec *machineapi.MachineSpec) any { return spec.Azure },
	templatePaths: map[string][]string{
		"acceleratedNetworking":            {"networkInterfaces[0].acceleratedNetworking"},
		"diagnostics.boot.customerManaged": {"diagnostics.boot.userManaged"},
		"image.resourceID":                 {"image.id"},
		"managedIdentity":                  {"identity", "userAssignedIdentities"},
		"osDisk.diskSettings":              {"osDisk.diffDiskSettings"},
		"publicIP":                         {"allocatePublicIP"},
		"securityProfile.settings":         {"securityProfile.securityType", "securityProfile.uefiSettings"},
		"subnet":                           {"networkInterfaces[0].subnetName"},
		"tags":                             {"additionalTags"},
		"ultraSSDCapability":               {"additionalCapabilities.ultraSSDEnabled"},

		// These belong to the AzureCluster.
		"availabilitySet": nil, "networkResourceGroup": nil, "publicLoadBalancer": nil, "resourceGroup": nil, "vnet": nil,
	},
	fillers: []filler{
		{"diagnostics.boot", "diagnostics.boot"},
		{"identity", "managedIdentity"},
		{"networkInterfaces[0].privateIPConfigs", ""},
		{"osDisk.cachingType", "osDisk.cachingType"},
		{"spotVMOptions.evictionPolicy", ""},
	},
	origins: map[string]origin{
		"applicationSecurityGroups":            {check.Cluster, "compute.applicationSecurityGroups"},
		"availabilitySet":                      {check.Cluster, "compute.availabilitySet"},
		"credentialsSecret":                    {check.Cluster, "credentialsSecret"},
		"dataDisks":                            {nil, "dataDisks"},
		"managedIdentity":                      {nil, "identity"},
		"osDisk":                               {nil, "osDisk"},
		"osDisk.diskSizeGB":                    {nil, "osDisk.diskSizeGB"},
		"osDisk.managedDisk.diskEncryptionSet": {nil, "osDisk.diskEncryptionSet"},
		"osDisk.managedDisk.securityProfile":   {nil, "osDisk.securityProfile"},
		"securityProfile.encryptionAtHost":     {nil, "encryptionAtHost"},
		"securityProfile.settings":             {nil, "settings"},
		"image":                                {check.Image, ""},
		"internalLoadBalancer":                 {check.Cluster, "compute.internalLoadBalancer"},
		"publicLoadBalancer":                   {check.Cluster, "compute.publicLoadBalancer"},
		"securityGroup":                        {check.Cluster, "compute.securityGroup"},
		"vnet":                                 {check.Cluster, "virtualNetwork"},
	},
	alsoInPool:   map[string]string{"applicationSecurityGroups": "applicationSecurityGroups", "securityGroup": "securityGroup"},
	checkCluster: requireSubscription,
	fromFacts:    identityInStatedGroup,
}

// identityInStatedGroup finds the default identity's ID, which spells out the cluster's resource group.
func identityInStatedGroup(set *machineset.Set, _ map[string]any) []string {
	if slices.Contains(set.Unstated, "managedIdentity") && slices.Contains(set.FromFacts, "resourceGroup") {
		return []string{"userAssignedIdentities[0].providerID"}
	}
	return nil
}

func requireSubscription(b *builder, cluster machineset.Cluster) {
	if cluster.SubscriptionID == "" {
		b.errs.Required(check.Cluster, "subscriptionID", "Cluster API names images and identities by their full IDs; give the cluster's subscription")
	}
}
