package azure_test

import (
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
)

const (
	inPool = "pool.platform.azure."
	d8     = "Standard_D8_v4"
)

var running = machineset.Options{Running: true}

func TestOnlyDefaultsAreUnstated(t *testing.T) {
	p := provider(azure.Pool{})
	fromFacts := []string{"acceleratedNetworking", "image", "networkResourceGroup", "publicLoadBalancer", "resourceGroup", "subnet", "vmSize", "vnet"}
	set := build(t, worker, p).Sets[0]
	assert.ElementsMatch(t, fromFacts, set.Defaulted)
	assert.ElementsMatch(t, append(fromFacts,
		"credentialsSecret.name", "credentialsSecret.namespace", "managedIdentity", "userDataSecret.name",
		"osDisk.diskSizeGB", "osDisk.managedDisk.storageAccountType", "osDisk.osType",
	), set.Unstated)
	assert.Empty(t, set.Cleared)

	p.Cluster.ResourceGroup, p.Cluster.NetworkResourceGroup, p.Cluster.VirtualNetwork, p.Cluster.CredentialsSecret = "g", "n", "v", "c"
	p.Cluster.Compute = azure.Resources{Subnets: []string{"s"}, PublicLoadBalancer: "lb", UserDataSecret: "u"}
	p.Image = machineset.Image{ID: "/resourceGroups/g/providers/Microsoft.Compute/images/i"}
	p.Pool = azure.Pool{
		InstanceType: d8, OSDisk: azure.OSDisk{DiskSizeGB: 128, DiskType: "Premium_LRS"}, VMNetworkingType: azure.BasicNetworking,
		Identity: &azure.Identity{Type: azure.IdentityNone}, BootDiagnostics: &azure.BootDiagnostics{Type: azure.DiagnosticsDisabled},
	}
	set = build(t, machineset.Pool{Name: "w", OperatingSystem: machineset.Linux}, p).Sets[0]
	assert.Empty(t, set.Defaulted)
	assert.Equal(t, []string{"credentialsSecret.namespace"}, set.Unstated)
	assert.ElementsMatch(t, []string{"acceleratedNetworking", "diagnostics.boot", "managedIdentity"}, set.Cleared)
}

func TestTheImageIsADefaultOnlyWhileAFactIsMissing(t *testing.T) {
	p := provider(azure.Pool{InstanceType: d8})
	assert.Contains(t, build(t, worker, p).Sets[0].Defaulted, "image", "its generation is not known")
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: d8, HyperVGenerations: []string{"V1"}}}
	assert.NotContains(t, build(t, worker, p).Sets[0].Defaulted, "image")
	p.Image = machineset.Image{}
	assert.Contains(t, build(t, worker, p).Sets[0].Defaulted, "image", "none is given")
}

func TestARunningPoolIsRestrictedWhereTheFactsObject(t *testing.T) {
	for name, c := range map[string]struct {
		change     func(*azure.Cluster)
		path       string
		restricted []string
	}{
		"a zone drops out":      {func(c *azure.Cluster) { c.Zones = c.Zones[:2] }, "zones[1]", []string{"2"}},
		"a zone loses the size": {func(c *azure.Cluster) { c.Zones[1].InstanceTypes = []string{} }, "zones[0]", []string{"1"}},
		"a subnet drops out":    {func(c *azure.Cluster) { c.Zones[2].ComputeSubnets = []string{"s"} }, "zones[0]", []string{"1"}},
		"all zones drop out":    {func(c *azure.Cluster) { c.Zones, c.Zoneless = nil, true }, "zones", []string{"1", "2"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := provider(azure.Pool{Zones: []string{"1", "2"}})
			c.change(&p.Cluster)
			result := fieldtest.Tolerated(t, worker, p, running, inPool+c.path)
			assert.Equal(t, map[string]int32{"demo-x-w-eastus1": 2, "demo-x-w-eastus2": 1}, fieldtest.Replicas(result))
			assert.Equal(t, c.restricted, fieldtest.Restricted(result))
		})
	}
}

func TestAPoolIsHeldToWhatItsSizeCanDo(t *testing.T) {
	disk := func(name string, diskType machinev1beta1.StorageAccountType) azure.DataDisk {
		return azure.DataDisk{NameSuffix: name, DiskSizeGB: 8, ManagedDisk: azure.ManagedDisk{StorageAccountType: diskType}}
	}
	standard := azure.OSDisk{DiskType: "StandardSSD_LRS"}
	trusted := azure.Pool{Settings: &machinev1beta1.SecuritySettings{SecurityType: "TrustedLaunch", TrustedLaunch: &machinev1beta1.TrustedLaunch{}}}
	confidential := azure.Pool{
		OSDisk: azure.OSDisk{SecurityProfile: &azure.DiskSecurityProfile{SecurityEncryptionType: "VMGuestStateOnly"}},
		Settings: &machinev1beta1.SecuritySettings{SecurityType: "ConfidentialVM", ConfidentialVM: &machinev1beta1.ConfidentialVM{
			UEFISettings: machinev1beta1.UEFISettings{VirtualizedTrustedPlatformModule: "Enabled"},
		}},
	}
	const diskType = "dataDisks[0].managedDisk.storageAccountType"
	for _, c := range []struct {
		size       machineset.InstanceType
		pool       azure.Pool
		path       string
		restricted int
	}{
		{machineset.InstanceType{NoPremiumDisks: true}, azure.Pool{}, "osDisk.diskType", 3},
		{machineset.InstanceType{NoPremiumDisks: true}, azure.Pool{OSDisk: standard, DataDisks: []azure.DataDisk{disk("a", "Premium_LRS")}}, diskType, 3},
		{machineset.InstanceType{MaxDataDisks: 1}, azure.Pool{DataDisks: []azure.DataDisk{disk("a", ""), disk("b", "")}}, "dataDisks", 3},
		{machineset.InstanceType{NoUltraDisksIn: []string{"2"}}, azure.Pool{Zones: []string{"2"}, UltraSSDCapability: "Enabled"}, "ultraSSDCapability", 1},
		{machineset.InstanceType{NoUltraDisksIn: []string{"2"}}, azure.Pool{Zones: []string{"2"}, DataDisks: []azure.DataDisk{disk("a", "UltraSSD_LRS")}}, diskType, 1},
		{machineset.InstanceType{NoEncryptionAtHost: true}, azure.Pool{EncryptionAtHost: true}, "encryptionAtHost", 3},
		{machineset.InstanceType{NoTrustedLaunch: true}, trusted, "settings.securityType", 3},
		{machineset.InstanceType{HyperVGenerations: []string{"V1"}}, trusted, "settings.securityType", 3},
		{machineset.InstanceType{NoConfidentialVM: true}, confidential, "settings.securityType", 3},
	} {
		t.Run(c.path, func(t *testing.T) {
			c.size.Name, c.pool.InstanceType = d8, d8
			p := provider(c.pool)
			assert.Empty(t, build(t, worker, p).Warnings, "while nothing is known of the size")
			p.Cluster.InstanceTypes = []machineset.InstanceType{c.size}
			assert.Len(t, fieldtest.Restricted(fieldtest.Tolerated(t, worker, p, running, inPool+c.path)), c.restricted)
		})
	}
}

func TestAnImageOfAnotherGenerationIsFlagged(t *testing.T) {
	for sku, flagged := range map[string]bool{"rh-ocp-worker-gen1": false, "aro_419": false, "419-v2": true, "2022-datacenter-g2": true} {
		p := provider(azure.Pool{InstanceType: d8, OSImage: &azure.OSImage{Publisher: "p", Offer: "o", SKU: sku, Version: "1"}})
		p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: d8, HyperVGenerations: []string{"V1"}}}
		assert.Equal(t, flagged, len(build(t, worker, p).Warnings) > 0, sku)
	}
}

func TestASizeThatIsSoldInNoZoneGivesOneSet(t *testing.T) {
	p := provider(azure.Pool{InstanceType: d8})
	p.Cluster.Zones = []azure.Zone{{Name: "1", InstanceTypes: []string{}}}
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: d8, Zoneless: true}}
	assert.Equal(t, map[string]int32{"demo-x-w-eastus": 3}, fieldtest.Replicas(build(t, worker, p)))
	p.Pool.Zones = []string{"1"}
	assert.Equal(t, []string{inPool + "zones[0]"}, refused(t, p))
}

func TestADataDisksNameFitsAfterItsMachines(t *testing.T) {
	room := 80 - len("demo-x-w-eastus1-abcde_")
	withSuffix := func(length int) azure.Provider {
		return provider(azure.Pool{DataDisks: []azure.DataDisk{{NameSuffix: strings.Repeat("d", length), DiskSizeGB: 8}}})
	}
	assert.Len(t, build(t, worker, withSuffix(room)).Sets, 3)
	assert.Equal(t, []string{inPool + "dataDisks[0].nameSuffix"}, refused(t, withSuffix(room+1)))
}

func TestNamesCannotReachAnotherResource(t *testing.T) {
	identity := func(subscription, group, name string) *azure.Identity {
		return &azure.Identity{Type: "UserAssigned", UserAssignedIdentities: []azure.UserAssignedIdentity{{Subscription: subscription, ResourceGroup: group, Name: name}}}
	}
	for path, spoil := range map[string]func(p *azure.Provider, name string){
		inPool + "identity.userAssignedIdentities[0].name":          func(p *azure.Provider, name string) { p.Pool.Identity = identity("s", "g", name) },
		inPool + "identity.userAssignedIdentities[0].resourceGroup": func(p *azure.Provider, name string) { p.Pool.Identity = identity("s", name, "n") },
		inPool + "identity.userAssignedIdentities[0].subscription":  func(p *azure.Provider, name string) { p.Pool.Identity = identity(name, "g", "n") },
		inPool + "osDisk.diskEncryptionSet.name": func(p *azure.Provider, name string) {
			p.Pool.OSDisk.DiskEncryptionSet = &azure.DiskEncryptionSet{SubscriptionID: "s", ResourceGroup: "g", Name: name}
		},
		inPool + "bootDiagnostics.storageAccountName": func(p *azure.Provider, name string) {
			p.Pool.BootDiagnostics = &azure.BootDiagnostics{Type: "UserManaged", ResourceGroup: "g", StorageAccountName: name}
		},
		inPool + "subnets[0]":      func(p *azure.Provider, name string) { p.Pool.Subnets = []string{name} },
		"cluster.resourceGroup":    func(p *azure.Provider, name string) { p.Cluster.ResourceGroup = name },
		"cluster.compute.identity": func(p *azure.Provider, name string) { p.Cluster.Compute.Identity = name },
		"image.id":                 func(p *azure.Provider, name string) { p.Image.ID = "/resourceGroups/g/" + name },
	} {
		for _, name := range []string{"..", "a/../b", "example.com/x?", "a#b", "a%2Fb"} {
			p := provider(azure.Pool{})
			spoil(&p, name)
			assert.Equal(t, []string{path}, refused(t, p), name)
		}
	}
}

func TestAZoneWithoutUltraDisksDoesNotStopTheOthers(t *testing.T) {
	p := provider(azure.Pool{InstanceType: d8, UltraSSDCapability: "Enabled"})
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: d8, NoUltraDisksIn: []string{"2"}}}
	result := build(t, worker, p)
	assert.Equal(t, []string{inPool + "ultraSSDCapability"}, fieldtest.Warned(result))
	assert.Equal(t, []string{"2"}, fieldtest.Restricted(result))
}

func TestLetterCaseGivesAWarningAndTheSpecAsItWasTyped(t *testing.T) {
	p := provider(azure.Pool{
		UserTags:        map[string]string{"team": "ml", "env": "test"},
		BootDiagnostics: &azure.BootDiagnostics{Type: "UserManaged", ResourceGroup: "g", StorageAccountName: "BootLogs"},
	})
	p.Cluster.UserTags = map[string]string{"Team": "platform", "env": "prod", "Cost": "1", "cost": "1"}
	p.Cluster.Compute.Subnets, p.Cluster.Compute.ApplicationSecurityGroups = []string{"a", "A"}, []string{"web", "web"}
	assert.ElementsMatch(t, []string{
		inPool + "userTags[team]", inPool + "bootDiagnostics.storageAccountName",
		"cluster.userTags[cost]", "cluster.compute.subnets[1]", "cluster.compute.applicationSecurityGroups[1]",
	}, fieldtest.Warned(build(t, worker, p)))

	spec := first(t, p)
	assert.Equal(t, map[string]string{"Team": "platform", "team": "ml", "env": "test", "Cost": "1", "cost": "1"}, spec.Tags)
	assert.Equal(t, []string{"web", "web"}, spec.ApplicationSecurityGroups)
	assert.Contains(t, spec.Diagnostics.Boot.CustomerManaged.StorageAccountURI, "//BootLogs.")
}

func TestAPoolsOwnNetwork(t *testing.T) {
	p := provider(azure.Pool{Subnets: []string{"db"}, SecurityGroup: "db-nsg", ApplicationSecurityGroups: []string{"db-asg"}})
	p.Cluster.Zones[0].ComputeSubnets = []string{"shared"}
	assert.Equal(t, []string{"1:db", "2:db", "3:db"}, subnets(t, p))
	assert.Equal(t, []string{"db-asg", "db-nsg"}, append(first(t, p).ApplicationSecurityGroups, first(t, p).SecurityGroup))
}

// These names are stored in users' clusters.
func TestWindowsSetsHaveShortNames(t *testing.T) {
	pool := machineset.Pool{Name: "win", OperatingSystem: machineset.Windows}
	_, err := machineset.Build(pool, provider(azure.Pool{}), machineset.Options{})
	assert.Equal(t, []string{inPool + "osImage"}, fieldtest.Fields(t, err))

	p := provider(azure.Pool{Zones: []string{"1", "2"}, OSImage: &azure.OSImage{Publisher: "p", Offer: "o", SKU: "s", Version: "latest"}})
	result := build(t, pool, p)
	assert.Equal(t, map[string]int32{"win-1": 2, "win-2": 1}, fieldtest.Replicas(result))
	assert.Equal(t, "Windows", fieldtest.Specs[spec](t, result)[0].OSDisk.OSType)

	pool.Name = "windows-2022"
	assert.Equal(t, map[string]int32{"wind32cfe": 2, "wind4a347": 1}, fieldtest.Replicas(build(t, pool, p)))
}

func TestARunningPoolBehindNATGatewaysOutlivesTheRegionsZones(t *testing.T) {
	p := provider(azure.Pool{Zones: []string{"1", "2"}})
	p.Cluster.Zones, p.Cluster.OutboundType = nil, azure.NATGatewayMultiZone
	result := fieldtest.Tolerated(t, worker, p, running, "cluster.outboundType")
	assert.Equal(t, []string{"1", "2"}, fieldtest.Restricted(result))
	assert.Contains(t, result.Sets[1].Defaulted, "subnet")
}
