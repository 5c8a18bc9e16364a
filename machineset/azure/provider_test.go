package azure_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
)

type spec = machinev1beta1.AzureMachineProviderSpec

var worker = machineset.Pool{Name: "w"}

func provider(pool azure.Pool) azure.Provider {
	return azure.Provider{
		Cluster: azure.Cluster{InfraID: "demo-x", Region: "eastus", Zones: []azure.Zone{{Name: "3"}, {Name: "1"}, {Name: "2"}}},
		Image:   machineset.Image{URL: "https://example.com/rhcos.vhd"},
		Pool:    pool,
	}
}

func build(t *testing.T, pool machineset.Pool, p azure.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(pool, p, machineset.Options{})
	require.NoError(t, err)
	return result
}

func first(t *testing.T, p azure.Provider) spec {
	t.Helper()
	return fieldtest.Specs[spec](t, build(t, worker, p))[0]
}

func refused(t *testing.T, p azure.Provider) []string {
	t.Helper()
	_, err := machineset.Build(worker, p, machineset.Options{})
	return fieldtest.Fields(t, err)
}

func subnets(t *testing.T, p azure.Provider) (placed []string) {
	t.Helper()
	for _, got := range fieldtest.Specs[spec](t, build(t, worker, p)) {
		placed = append(placed, got.Zone+":"+got.Subnet)
	}
	return placed
}

func TestARegionWithoutZones(t *testing.T) {
	p := provider(azure.Pool{})
	p.Cluster.Zones = nil
	assert.Equal(t, []string{"cluster.zones"}, refused(t, p), "not known is not the same as none")

	p.Cluster.Zoneless = true
	assert.Equal(t, map[string]int32{"demo-x-w-eastus": 3}, fieldtest.Replicas(build(t, worker, p)))
	assert.Empty(t, first(t, p).AvailabilitySet)

	p.Pool.Zones, p.Cluster.OutboundType = []string{"1"}, azure.NATGatewayMultiZone
	assert.Equal(t, []string{"pool.platform.azure.zones", "cluster.outboundType"}, refused(t, p))
}

func TestZonesFollowThePoolsOwnSize(t *testing.T) {
	p := provider(azure.Pool{InstanceType: "Standard_NC6s_v3"})
	p.Cluster.Zones[1].InstanceTypes = []string{"Standard_D8as_v5"}
	assert.Equal(t, map[string]int32{"demo-x-w-eastus2": 2, "demo-x-w-eastus3": 1}, fieldtest.Replicas(build(t, worker, p)))

	p.Pool.Zones = []string{"3", "1"}
	assert.Equal(t, []string{"pool.platform.azure.zones[1]"}, refused(t, p))

	p.Pool.Zones, p.Cluster.InstanceTypes = nil, []machineset.InstanceType{{Name: "Standard_NC6s_v3", Restricted: true}}
	assert.Equal(t, []string{"pool.platform.azure.type"}, refused(t, p))
}

func TestSpotNeedsASizeThatIsSoldSo(t *testing.T) {
	p := provider(azure.Pool{InstanceType: "Standard_B4ms"})
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "Standard_B4ms", NoSpot: true}}
	assert.NotEmpty(t, build(t, worker, p).Sets)

	p.Pool.SpotVMOptions = &machinev1beta1.SpotVMOptions{}
	assert.Equal(t, []string{"pool.platform.azure.type"}, refused(t, p))
}

func TestSizesMatchInAnyLetterCase(t *testing.T) {
	p := provider(azure.Pool{InstanceType: "standard_d8s_v5"})
	p.Cluster.Zones = []azure.Zone{{Name: "1", InstanceTypes: []string{"Standard_D8s_v5"}}}
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "Standard_D8s_v5", AcceleratedNetworking: true}}
	got := first(t, p)
	assert.Equal(t, "standard_d8s_v5", got.VMSize)
	assert.True(t, got.AcceleratedNetworking)
}

func TestNATGatewayMultiZone(t *testing.T) {
	p := provider(azure.Pool{})
	p.Cluster.OutboundType = azure.NATGatewayMultiZone
	for replicas, want := range [][3]int32{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}} {
		result := build(t, machineset.Pool{Name: "w", Replicas: new(int32(replicas))}, p)
		assert.Equal(t, map[string]int32{"demo-x-w-eastus1": want[0], "demo-x-w-eastus2": want[1], "demo-x-w-eastus3": want[2]}, fieldtest.Replicas(result))
	}

	p.Cluster.Compute.Subnets, p.Pool.Zones = []string{"d", "c", "b", "a"}, []string{"3", "1"}
	assert.Equal(t, []string{"1:a", "3:c", "1:d"}, subnets(t, p))
	second := build(t, worker, p).Sets[2]
	assert.Equal(t, "demo-x-w-eastus1-1", second.Object.GetName())
	assert.Equal(t, machineset.FailureDomain{Key: "1/d", Zone: "1"}, second.FailureDomain)

	p.Cluster.Compute.Subnets = []string{"a", "b"}
	assert.Equal(t, "pool.platform.azure.zones[0]", build(t, worker, p).Warnings[0].Field)
}

func TestSubnetsGoToZonesInTurn(t *testing.T) {
	p := provider(azure.Pool{})
	p.Cluster.Compute.Subnets = []string{"b", "a"}
	assert.Equal(t, []string{"1:a", "2:b", "3:a"}, subnets(t, p))
}

func TestImages(t *testing.T) {
	const gallery = "/resourceGroups/demo-x-rg/providers/Microsoft.Compute/galleries/gallery_demo_x/images/demo-x"
	p := provider(azure.Pool{InstanceType: "Standard_D8s_v6"})
	for generation, want := range map[string]string{"V1": gallery, "V2": gallery + "-gen2"} {
		p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "Standard_D8s_v6", HyperVGenerations: []string{generation}}}
		assert.Equal(t, want, first(t, p).Image.ResourceID)
	}

	p.Image, p.Cluster.SubscriptionID = machineset.Image{ID: "/subscriptions/other/resourceGroups/g/providers/Microsoft.Compute/images/i"}, "own"
	assert.Equal(t, "/resourceGroups/g/providers/Microsoft.Compute/images/i", first(t, p).Image.ResourceID)
	assert.Equal(t, "image.id", build(t, worker, p).Warnings[0].Field)

	p.Image = machineset.Image{}
	assert.Zero(t, first(t, p).Image)
	assert.Equal(t, "image", build(t, worker, p).Warnings[0].Field)

	p.Pool.OSImage = &azure.OSImage{Publisher: "p", Offer: "o", SKU: "s", Version: "1", Plan: azure.NoPurchasePlan}
	assert.Equal(t, machinev1beta1.AzureImageTypeMarketplaceNoPlan, first(t, p).Image.Type)
	assert.Equal(t, "o", p.ImageQuery(worker).Own.Marketplace.Offer)
}

func TestDataDisks(t *testing.T) {
	key := &machinev1beta1.DiskEncryptionSetParameters{ID: "/key"}
	disks := first(t, provider(azure.Pool{DataDisks: []azure.DataDisk{
		{NameSuffix: "a", DiskSizeGB: 8, ManagedDisk: azure.ManagedDisk{DiskEncryptionSet: key}},
		{NameSuffix: "b", DiskSizeGB: 8, LUN: new(int32(0))},
		{NameSuffix: "c", DiskSizeGB: 8},
	}})).DataDisks
	assert.Equal(t, []int32{1, 0, 2}, []int32{disks[0].Lun, disks[1].Lun, disks[2].Lun}, "a disk with no LUN gets a free one")
	assert.Equal(t, key, disks[0].ManagedDisk.DiskEncryptionSet)
}

func TestSpotAndTags(t *testing.T) {
	p := provider(azure.Pool{SpotVMOptions: &machinev1beta1.SpotVMOptions{}, UserTags: map[string]string{"team": "ml"}})
	p.Cluster.UserTags = map[string]string{"team": "platform", "env": "prod"}
	assert.NotNil(t, first(t, p).SpotVMOptions)
	assert.Equal(t, map[string]string{"team": "ml", "env": "prod"}, first(t, p).Tags)
}

func TestALoneControlPlaneZoneStaysInTheTemplate(t *testing.T) {
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider(azure.Pool{Zones: []string{"2"}}), machineset.Options{})
	require.NoError(t, err)
	template := plane.Set.Spec.Template.OpenShiftMachineV1Beta1Machine
	assert.Nil(t, template.FailureDomains)
	assert.Contains(t, string(template.Spec.ProviderSpec.Value.Raw), `"zone":"2"`)
}

func TestBadPools(t *testing.T) {
	confidential := func(uefi machinev1beta1.UEFISettings, atHost bool) azure.Pool {
		return azure.Pool{
			EncryptionAtHost: atHost,
			OSDisk:           azure.OSDisk{SecurityProfile: &azure.DiskSecurityProfile{SecurityEncryptionType: "DiskWithVMGuestState"}},
			Settings:         &machinev1beta1.SecuritySettings{SecurityType: "ConfidentialVM", ConfidentialVM: &machinev1beta1.ConfidentialVM{UEFISettings: uefi}},
		}
	}
	withTPM := machinev1beta1.UEFISettings{SecureBoot: "Enabled", VirtualizedTrustedPlatformModule: "Enabled"}
	disk := func(name string, lun int32) azure.DataDisk {
		return azure.DataDisk{NameSuffix: name, DiskSizeGB: 8, LUN: &lun}
	}
	identity := azure.UserAssignedIdentity{Subscription: "s", ResourceGroup: "g", Name: "n"}
	for name, c := range map[string]struct {
		pool azure.Pool
		want string
	}{
		"a zone twice":                {azure.Pool{Zones: []string{"1", "1"}}, "zones[1]"},
		"a zone that does not exist":  {azure.Pool{Zones: []string{"4"}}, "zones[0]"},
		"an unknown disk type":        {azure.Pool{OSDisk: azure.OSDisk{DiskType: "Premium"}}, "osDisk.diskType"},
		"an empty security profile":   {azure.Pool{OSDisk: azure.OSDisk{SecurityProfile: &azure.DiskSecurityProfile{}}}, "osDisk.securityProfile.securityEncryptionType"},
		"a profile on an ordinary VM": {azure.Pool{OSDisk: confidential(withTPM, false).OSDisk}, "osDisk.securityProfile"},
		"no subscription for a key":   {azure.Pool{OSDisk: azure.OSDisk{DiskEncryptionSet: &azure.DiskEncryptionSet{ResourceGroup: "g", Name: "n"}}}, "osDisk.diskEncryptionSet.subscriptionId"},
		"part of an image":            {azure.Pool{OSImage: &azure.OSImage{Publisher: "p", Offer: "o", SKU: "s"}}, "osImage.version"},
		"confidential, unencrypted":   {azure.Pool{Settings: confidential(withTPM, false).Settings}, "osDisk.securityProfile.securityEncryptionType"},
		"confidential without vTPM":   {confidential(machinev1beta1.UEFISettings{SecureBoot: "Enabled"}, false), "settings.confidentialVM.uefiSettings.virtualizedTrustedPlatformModule"},
		"confidential, insecure boot": {confidential(machinev1beta1.UEFISettings{VirtualizedTrustedPlatformModule: "Enabled"}, false), "settings.confidentialVM.uefiSettings.secureBoot"},
		"confidential without UEFI":   {confidential(machinev1beta1.UEFISettings{}, false), "settings.confidentialVM"},
		"a hugely negative price":     {azure.Pool{SpotVMOptions: &machinev1beta1.SpotVMOptions{MaxPrice: new(resource.MustParse("-1e999999999"))}}, "spotVMOptions.maxPrice"},
		"encrypted twice":             {confidential(withTPM, true), "encryptionAtHost"},
		"trusted launch, no block":    {azure.Pool{Settings: &machinev1beta1.SecuritySettings{SecurityType: "TrustedLaunch"}}, "settings.trustedLaunch"},
		"a block with no type":        {azure.Pool{Settings: &machinev1beta1.SecuritySettings{TrustedLaunch: &machinev1beta1.TrustedLaunch{}}}, "settings.securityType"},
		"diagnostics, no account":     {azure.Pool{BootDiagnostics: &azure.BootDiagnostics{Type: "UserManaged", ResourceGroup: "g"}}, "bootDiagnostics.storageAccountName"},
		"two identities":              {azure.Pool{Identity: &azure.Identity{Type: "UserAssigned", UserAssignedIdentities: []azure.UserAssignedIdentity{identity, identity}}}, "identity.userAssignedIdentities"},
		"an identity with None":       {azure.Pool{Identity: &azure.Identity{Type: "None", UserAssignedIdentities: []azure.UserAssignedIdentity{identity}}}, "identity.userAssignedIdentities"},
		"a LUN twice":                 {azure.Pool{DataDisks: []azure.DataDisk{disk("a", 1), disk("b", 1)}}, "dataDisks[1].lun"},
		"LUN 64":                      {azure.Pool{DataDisks: []azure.DataDisk{disk("a", 64)}}, "dataDisks[0].lun"},
		"a disk name twice":           {azure.Pool{DataDisks: []azure.DataDisk{disk("a", 1), disk("a", 2)}}, "dataDisks[1].nameSuffix"},
		"a disk name in two cases":    {azure.Pool{DataDisks: []azure.DataDisk{disk("a", 1), disk("A", 2)}}, "dataDisks[1].nameSuffix"},
		"a disk name ending in _":     {azure.Pool{DataDisks: []azure.DataDisk{disk("a_", 1)}}, "dataDisks[0].nameSuffix"},
		"a boot disk too large":       {azure.Pool{OSDisk: azure.OSDisk{DiskSizeGB: 32768}}, "osDisk.diskSizeGB"},
		"a subnet twice":              {azure.Pool{Subnets: []string{"a", "a"}}, "subnets[1]"},
		"a price of nothing":          {azure.Pool{SpotVMOptions: &machinev1beta1.SpotVMOptions{MaxPrice: new(resource.MustParse("0"))}}, "spotVMOptions.maxPrice"},
		"a tag with a slash":          {azure.Pool{UserTags: map[string]string{"a/b": ""}}, "userTags[a/b]"},
		"networking the size lacks":   {azure.Pool{InstanceType: "Standard_B2ms", VMNetworkingType: "Accelerated"}, "vmNetworkingType"},
	} {
		t.Run(name, func(t *testing.T) {
			p := provider(c.pool)
			p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "Standard_B2ms", VCPUs: 2, MemoryMiB: 8192}}
			assert.Equal(t, []string{"pool.platform.azure." + c.want}, refused(t, p))
		})
	}
}

func TestBadClusters(t *testing.T) {
	p := provider(azure.Pool{OSDisk: azure.OSDisk{DiskSizeGB: 1024, DiskEncryptionSet: &azure.DiskEncryptionSet{SubscriptionID: "s", ResourceGroup: "g", Name: "n"}}})
	p.Cluster.CloudName, p.Cluster.OutboundType = configv1.AzureStackCloud, azure.UserDefinedRouting
	assert.Equal(t, []string{"cluster.virtualNetwork", "pool.platform.azure.osDisk.diskSizeGB", "pool.platform.azure.osDisk.diskEncryptionSet"}, refused(t, p))

	p.Pool, p.Cluster.OutboundType = azure.Pool{EncryptionAtHost: true}, ""
	assert.Equal(t, []string{"pool.platform.azure.encryptionAtHost"}, refused(t, p))
}

func TestBadControlPlanes(t *testing.T) {
	p := provider(azure.Pool{OSDisk: azure.OSDisk{DiskType: "Standard_LRS"}, SpotVMOptions: &machinev1beta1.SpotVMOptions{}})
	_, err := machineset.BuildControlPlane(machineset.Pool{}, p, machineset.Options{})
	assert.Equal(t, []string{"pool.platform.azure.osDisk.diskType", "pool.platform.azure.spotVMOptions"}, fieldtest.Fields(t, err))
}

func TestLearnedSubnets(t *testing.T) {
	p := provider(azure.Pool{Zones: []string{"1", "2"}})
	learned, err := azure.Learn(fieldtest.Live(build(t, worker, p)))
	require.NoError(t, err)
	learned.Provider.Pool.Zones = []string{"3"}
	assert.Equal(t, []string{"3:demo-x-worker-subnet"}, subnets(t, learned.Provider), "a shared subnet serves a new zone")

	p.Cluster.OutboundType = azure.NATGatewayMultiZone
	learned, err = azure.Learn(fieldtest.Live(build(t, worker, p)))
	require.NoError(t, err)
	learned.Provider.Pool.Zones = []string{"3"}
	assert.Equal(t, []string{"pool.platform.azure.zones[0]"}, refused(t, learned.Provider), "a zone's own subnet does not")
}

func TestLearnedArchitecture(t *testing.T) {
	learned, err := azure.Learn(fieldtest.Live(build(t, machineset.Pool{Name: "w", Architecture: machineset.ARM64}, provider(azure.Pool{}))))
	require.NoError(t, err)
	assert.Equal(t, machineset.ARM64, learned.Pool.Architecture)

	learned.Provider.Pool.InstanceType = "Standard_E8-4ds_v5"
	_, err = machineset.Build(learned.Pool, learned.Provider, machineset.Options{})
	assert.Equal(t, []string{"pool.platform.azure.type"}, fieldtest.Fields(t, err), "the image is for Arm")

	for _, size := range []string{"Standard_E8pds_v6", "Standard_ND128isr_GB300_v6"} {
		learned.Provider.Pool.InstanceType = size
		assert.Len(t, build(t, learned.Pool, learned.Provider).Sets, 3, size)
	}
}

func TestLearnKeepsWindows(t *testing.T) {
	image := &azure.OSImage{Publisher: "p", Offer: "o", SKU: "s", Version: "latest", Plan: azure.NoPurchasePlan}
	sets := fieldtest.Live(build(t, machineset.Pool{Name: "win", OperatingSystem: machineset.Windows}, provider(azure.Pool{OSImage: image})))
	learned, err := azure.Learn(sets)
	require.NoError(t, err)
	assert.Empty(t, learned.Dropped)
	assert.Equal(t, image, learned.Provider.Pool.OSImage)

	sets[0].Name = "too-long-for-windows"
	learned, err = azure.Learn(sets[:1])
	require.NoError(t, err)
	assert.Equal(t, "Windows", learned.Pool.MachineLabels["machine.openshift.io/os-id"])
	assert.Contains(t, learned.Dropped, "spec.template.spec.providerSpec.value.osDisk.osType")
}
