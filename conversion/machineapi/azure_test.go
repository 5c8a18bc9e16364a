package machineapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

func TestAzureToClusterAPI(t *testing.T) {
	azure.toClusterAPI(t, []row{
		{"defaults of the CRD, the webhook and Machine API are written", `subnet: s, sshPrivateKey: ""`,
			`identity: None, osDisk: {osType: Linux, cachingType: None, diskSizeGB: 128}, diagnostics: {boot: {storageAccountType: Disabled}},
			networkInterfaces: [{subnetName: s, acceleratedNetworking: false, privateIPConfigs: 1}], subnetName: null, sshPublicKey: null`, ``},
		{"renamed fields", `tags: {a: b}, publicIP: true, sshPublicKey: a2V5, capacityReservationGroupID: /subscriptions/sub/g, ultraSSDCapability: Disabled`,
			`additionalTags: {a: b}, allocatePublicIP: true, sshPublicKey: a2V5, capacityReservationGroupID: /subscriptions/sub/g, additionalCapabilities: {ultraSSDEnabled: false}`, ``},
		{"an image ID gains the subscription, and wins", `image: {resourceID: /resourceGroups/rg/i, sku: s}`, `image: {id: /subscriptions/sub/resourceGroups/rg/i}`, `image.sku`},
		{"an image with a plan", `image: {publisher: p, offer: o, sku: s, version: v, type: MarketplaceWithPlan}`,
			`image: {marketplace: {publisher: p, offer: o, sku: s, version: v, thirdPartyImage: true}}`, ``},
		{"no type means no plan", `image: {publisher: p, offer: o, sku: s, version: v}`,
			`image: {marketplace: {publisher: p, offer: o, sku: s, version: v, thirdPartyImage: false}}`, ``},
		{"no image", `image: {}`, `image: null`, `!image`},
		{"an identity by name", `managedIdentity: id`, `identity: UserAssigned,
			userAssignedIdentities: [{providerID: "azure:///subscriptions/sub/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/id"}]`, ``},
		{"an identity by ID", `managedIdentity: /subscriptions/other/id`, `userAssignedIdentities: [{providerID: "azure:///subscriptions/other/id"}]`, ``},
		{"spot machines are deleted", `spotVMOptions: {maxPrice: 0.03}`, `spotVMOptions: {maxPrice: 30m, evictionPolicy: Delete}`, ``},
		{"the OS disk", `osDisk: {cachingType: ReadOnly, diskSizeGB: 64, diskSettings: {ephemeralStorageLocation: Local},
			managedDisk: {storageAccountType: Premium_LRS, diskEncryptionSet: {id: a}, securityProfile: {securityEncryptionType: VMGuestStateOnly}}}`,
			`osDisk: {osType: Linux, cachingType: ReadOnly, diskSizeGB: 64, diffDiskSettings: {option: Local},
			managedDisk: {storageAccountType: Premium_LRS, diskEncryptionSet: {id: a}, securityProfile: {securityEncryptionType: VMGuestStateOnly}}}`,
			`!osDisk.managedDisk.diskEncryptionSet !osDisk.managedDisk.securityProfile`},
		{"data disks keep LUN 0 and no caching", `dataDisks: [{nameSuffix: a, diskSizeGB: 4, lun: 0, deletionPolicy: Detach}]`,
			`dataDisks: [{nameSuffix: a, diskSizeGB: 4, lun: 0, cachingType: None}]`, `!dataDisks[0].deletionPolicy`},
		{"trusted launch", `securityProfile: {encryptionAtHost: true, settings: {securityType: TrustedLaunch,
			trustedLaunch: {uefiSettings: {secureBoot: Disabled, virtualizedTrustedPlatformModule: Enabled}}}}`,
			`securityProfile: {encryptionAtHost: true, securityType: TrustedLaunch, uefiSettings: {secureBootEnabled: false, vTpmEnabled: true}}`, ``},
		{"boot diagnostics", `diagnostics: {boot: {storageAccountType: CustomerManaged, customerManaged: {storageAccountURI: "https://a"}}}`,
			`diagnostics: {boot: {storageAccountType: UserManaged, userManaged: {storageAccountURI: "https://a"}}}`, ``},
		{"fields that only Machine API has", `securityGroup: g, applicationSecurityGroups: [a], internalLoadBalancer: i, natRule: 0, availabilitySet: s`,
			``, `!applicationSecurityGroups !availabilitySet !internalLoadBalancer !natRule !securityGroup`},
		{"what the cluster decides", `resourceGroup: RG, networkResourceGroup: other, vnet: own, publicLoadBalancer: "", credentialsSecret: {name: mine, namespace: ns}`,
			``, `!credentialsSecret.name credentialsSecret.namespace !networkResourceGroup publicLoadBalancer vnet`},
	})
}

func TestAzureToMachineAPI(t *testing.T) {
	azure.toMachineAPI(t, []row{
		{"CAPZ's defaults are written", `dataDisks: [{nameSuffix: a, diskSizeGB: 4}, {nameSuffix: b, diskSizeGB: 4, lun: 0, cachingType: None}]`,
			`resourceGroup: rg, networkResourceGroup: net, diagnostics: {boot: {storageAccountType: AzureManaged}}, dataDisks: [
			{nameSuffix: a, diskSizeGB: 4, lun: 1, cachingType: ReadWrite, deletionPolicy: Delete, managedDisk: {storageAccountType: ""}},
			{nameSuffix: b, diskSizeGB: 4, lun: 0, cachingType: None, deletionPolicy: Delete, managedDisk: {storageAccountType: ""}}]`, ``},
		{"deprecated fields", `networkInterfaces: [{subnetName: s}], failureDomain: "2"`, `subnet: s, zone: "2"`, `networkInterfaces[0].acceleratedNetworking`},
		{"a private gallery", `image: {computeGallery: {subscriptionID: SUB, resourceGroup: rg, gallery: g, name: i, version: v}}`,
			`image: {resourceID: /resourceGroups/rg/providers/Microsoft.Compute/galleries/g/images/i/versions/v, publisher: "", offer: "", sku: "", version: ""}`, ``},
		{"another subscription's image", `image: {id: /subscriptions/other/i}`, ``, `!image.id`},
		{"fields that only Cluster API has", `identity: SystemAssigned, enableIPForwarding: true, dnsServers: [a], spotVMOptions: {evictionPolicy: Deallocate},
			networkInterfaces: [{acceleratedNetworking: true}, {subnetName: b}]`, `spotVMOptions: {}`,
			`!dnsServers !enableIPForwarding !identity !networkInterfaces !spotVMOptions.evictionPolicy`},
	})
}

func TestWhatTheCallerSaysOfTheAzureCluster(t *testing.T) {
	told := azure
	told.cluster.AzureLocation, told.cluster.AzureVirtualNetwork, told.cluster.AzureLoadBalancer = "eastus", "own", "egress"
	const own = `location: East US, vnet: own, publicLoadBalancer: egress`
	told.toClusterAPI(t, []row{
		{"its own values pass", own, ``, ``},
		{"others are refused", `location: westus, vnet: demo-vnet`, ``, `!location !publicLoadBalancer !vnet`},
	})
	told.toMachineAPI(t, []row{{"they are written", `networkInterfaces: [{subnetName: s, acceleratedNetworking: true}]`, `location: eastus, vnet: own, publicLoadBalancer: egress`, ``}})

	t.Run("what is not said is noted", func(t *testing.T) {
		set, template := azure.native(t, "networkInterfaces: [{subnetName: s, acceleratedNetworking: true}]", "")
		cluster := azure.cluster
		cluster.AzureVirtualNetwork = "own"
		_, losses, err := machineapi.ToMachineAPI(set, template, cluster, machineapi.Options{})
		require.NoError(t, err)
		require.Len(t, losses, 1)
		assert.Contains(t, losses[0].Message, "leaves location, publicLoadBalancer unset")
	})
	t.Run("the original returns whichever way is told", func(t *testing.T) {
		for _, given := range []string{own, ``} {
			set := azure.set(t, given, "")
			requireSameJSON(t, set, azure.back(t, told.forward(t, set, lossy), lossy))
			requireSameJSON(t, set, told.back(t, azure.forward(t, set, lossy), lossy))
		}
	})
}

func TestAzureSubnetAndNetworkGoTogether(t *testing.T) {
	for name, c := range map[string]struct {
		subnet, given, want string
		refused             bool
	}{
		"the installer's subnet":             {subnet: "demo-worker-subnet", want: `"vnet":"demo-vnet"`},
		"a subnet in a given network":        {subnet: "s", given: "own", want: `"vnet":"own"`},
		"a subnet in an unknown network":     {subnet: "s", refused: true},
		"an own network and no subnet":       {given: "own", refused: true},
		"both left to Machine API's webhook": {given: "demo-vnet"},
	} {
		t.Run(name, func(t *testing.T) {
			set, template := azure.native(t, `networkInterfaces: [{subnetName: "`+c.subnet+`"}]`, "")
			cluster := azure.cluster
			cluster.AzureVirtualNetwork = c.given
			converted, _, err := machineapi.ToMachineAPI(set, template, cluster, machineapi.Options{})
			if c.refused {
				require.ErrorIs(t, err, machineapi.ErrLoss)
				return
			}
			require.NoError(t, err)
			if spec := string(converted.Spec.Template.Spec.ProviderSpec.Value.Raw); c.want == "" {
				assert.NotContains(t, spec, "vnet")
			} else {
				assert.Contains(t, spec, c.want)
			}
		})
	}
}

func TestAzureBadValues(t *testing.T) {
	azure.refuses(t, map[string]string{
		`tags: [{name: a, value: b}]`:                                "tags",
		`ultraSSDCapability: "yes", osDisk: {cachingType: readonly}`: "osDisk.cachingType ultraSSDCapability",
		`diagnostics: {boot: {storageAccountType: CustomerManaged}}`: "diagnostics.boot.customerManaged.storageAccountURI",
	})
	unknownSubscription := azure
	unknownSubscription.cluster.AzureSubscriptionID = ""
	unknownSubscription.refuses(t, map[string]string{`managedIdentity: id`: "image.resourceID managedIdentity"})
	unknownSubscription.toClusterAPI(t, []row{{"none is needed for a marketplace image", `image: {publisher: p, offer: o, sku: s, version: v}`, ``, ``}})
}

func TestTheSSHKeyThatCAPZGeneratesIsNoEdit(t *testing.T) {
	original := azure.set(t, "", "")
	converted := azure.forward(t, original, machineapi.Options{})
	converted.Template.(*capz.AzureMachineTemplate).Spec.Template.Spec.SSHPublicKey = "cmFuZG9t"
	requireSameJSON(t, original, azure.back(t, converted, machineapi.Options{}))

	// Someone who chooses a key must make a new template.
	converted.Template.SetName("with-key")
	converted.MachineSet.Spec.Template.Spec.InfrastructureRef.Name = "with-key"
	assert.Equal(t, "cmFuZG9t", providerSpecOf(t, azure.back(t, converted, machineapi.Options{}))["sshPublicKey"])
}
