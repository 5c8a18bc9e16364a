package azure

import (
	"regexp"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/learn"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
)

// Learned is a pool and its provider, as read from live MachineSets.
type Learned struct {
	Pool     machineset.Pool
	Provider Provider
	// Dropped lists the paths at which building them differs from the live sets.
	Dropped []string
}

var (
	encryptionSetID = regexp.MustCompile(`(?i)^/subscriptions/([^/]+)/resourceGroups/([^/]+)/providers/Microsoft\.Compute/diskEncryptionSets/([^/]+)$`)
	blobEndpoint    = regexp.MustCompile(`^https://([^./]+)\.blob\.([^/]+)/?$`)
)

// Learn reads a pool from a cluster's live MachineSets, for making "one like this,
// but with another size". The first set is the model, and the others of its pool
// add their zones, subnets and replicas. No set holds the subscription ID.
//
// To choose the pool by name, call platform.LearnPool. A pool that breaks the
// installer's advice builds only with machineset.Options.Lenient.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	live, err := learn.Read(sets, providerspec.AzureKind, func(spec *providerSpec) learn.Domain {
		return learn.Domain{Key: spec.Zone + "/" + spec.Subnet, NameSuffix: spec.Location + spec.Zone}
	})
	if err != nil {
		return Learned{}, err
	}
	model := live.Model.Spec
	provider := Provider{Cluster: learnCluster(live.InfraID, model), Image: learnImage(model.Image), Pool: learnPool(model)}
	provider.Image.Architecture = live.Pool.Architecture
	if live.Windows() {
		provider.Cluster.Compute.UserDataSecret, provider.Pool.OSImage = "", ownImage(provider.Image.Marketplace)
	}
	learnDiagnostics(&provider, model)
	if !provider.Cluster.Zoneless {
		learnZones(&provider, live.Members)
	}
	dropped, err := live.Finish(provider)
	if err != nil {
		return Learned{}, err
	}
	return Learned{Pool: live.Pool, Provider: provider, Dropped: dropped}, nil
}

func learnCluster(infraID string, spec *providerSpec) Cluster {
	cluster := Cluster{
		InfraID:              infraID,
		Region:               spec.Location,
		Zoneless:             spec.Zone == "",
		ResourceGroup:        spec.ResourceGroup,
		NetworkResourceGroup: spec.NetworkResourceGroup,
		VirtualNetwork:       spec.Vnet,
		CredentialsSecret:    ptr.Deref(spec.CredentialsSecret, corev1.SecretReference{}).Name,
		Compute: Resources{
			Identity:                  spec.ManagedIdentity,
			PublicLoadBalancer:        spec.PublicLoadBalancer,
			InternalLoadBalancer:      spec.InternalLoadBalancer,
			AvailabilitySet:           spec.AvailabilitySet,
			SecurityGroup:             spec.SecurityGroup,
			ApplicationSecurityGroups: spec.ApplicationSecurityGroups,
			UserDataSecret:            ptr.Deref(spec.UserDataSecret, corev1.SecretReference{}).Name,
		},
	}
	if spec.Subnet != "" {
		cluster.Compute.Subnets = []string{spec.Subnet}
	}
	if spec.PublicLoadBalancer == "" && spec.Vnet != "" {
		cluster.OutboundType = UserDefinedRouting
	}
	return cluster
}

// learnZones ties subnets to zones only if they differ. A subnet that all zones
// share will serve a new zone too.
func learnZones(provider *Provider, members []learn.Set[providerSpec]) {
	subnets, shared := map[string][]string{}, true
	for _, member := range members {
		if zone := member.Spec.Zone; zone != "" && member.Spec.Subnet != "" {
			subnets[zone] = append(subnets[zone], member.Spec.Subnet)
			shared = shared && slices.Contains(provider.Cluster.Compute.Subnets, member.Spec.Subnet)
		}
		if zone := member.Spec.Zone; zone != "" && !slices.Contains(provider.Pool.Zones, zone) {
			provider.Pool.Zones = append(provider.Pool.Zones, zone)
		}
	}
	slices.Sort(provider.Pool.Zones)
	if shared {
		return
	}
	for _, zone := range provider.Pool.Zones {
		provider.Cluster.Zones = append(provider.Cluster.Zones, Zone{Name: zone, ComputeSubnets: slices.Sorted(slices.Values(subnets[zone]))})
	}
}

func learnImage(image machinev1beta1.Image) machineset.Image {
	if image.ResourceID != "" || image.Publisher == "" {
		return machineset.Image{ID: image.ResourceID}
	}
	return machineset.Image{Marketplace: &machineset.MarketplaceImage{
		Publisher: image.Publisher, Offer: image.Offer, SKU: image.SKU, Version: image.Version,
		PurchasePlan: image.Type == machinev1beta1.AzureImageTypeMarketplaceWithPlan,
	}}
}

func ownImage(market *machineset.MarketplaceImage) *OSImage {
	if market == nil {
		return nil
	}
	own := &OSImage{Publisher: market.Publisher, Offer: market.Offer, SKU: market.SKU, Version: market.Version}
	if !market.PurchasePlan {
		own.Plan = NoPurchasePlan
	}
	return own
}

func learnPool(spec *providerSpec) Pool {
	pool := Pool{
		InstanceType:       spec.VMSize,
		OSDisk:             learnOSDisk(spec.OSDisk),
		UltraSSDCapability: spec.UltraSSDCapability,
		VMNetworkingType:   BasicNetworking,
		SpotVMOptions:      spec.SpotVMOptions,
		UserTags:           spec.Tags,
	}
	if spec.AcceleratedNetworking {
		pool.VMNetworkingType = AcceleratedNetworking
	}
	if spec.ManagedIdentity == "" {
		pool.Identity = &Identity{Type: IdentityNone}
	}
	if profile := spec.SecurityProfile; profile != nil {
		pool.EncryptionAtHost = ptr.Deref(profile.EncryptionAtHost, false)
		if profile.Settings.SecurityType != "" {
			pool.Settings = &profile.Settings
		}
	}
	for _, disk := range spec.DataDisks {
		pool.DataDisks = append(pool.DataDisks, DataDisk{
			NameSuffix: disk.NameSuffix, DiskSizeGB: disk.DiskSizeGB, LUN: new(disk.Lun), CachingType: disk.CachingType,
			ManagedDisk: ManagedDisk{StorageAccountType: disk.ManagedDisk.StorageAccountType, DiskEncryptionSet: disk.ManagedDisk.DiskEncryptionSet},
		})
	}
	return pool
}

func learnOSDisk(live machinev1beta1.OSDisk) OSDisk {
	disk := OSDisk{DiskSizeGB: live.DiskSizeGB, DiskType: live.ManagedDisk.StorageAccountType}
	if set := live.ManagedDisk.DiskEncryptionSet; set != nil {
		disk.DiskEncryptionSet = learnEncryptionSet(set.ID)
	}
	if profile := live.ManagedDisk.SecurityProfile; profile.SecurityEncryptionType != "" {
		disk.SecurityProfile = &DiskSecurityProfile{SecurityEncryptionType: profile.SecurityEncryptionType, DiskEncryptionSet: learnEncryptionSet(profile.DiskEncryptionSet.ID)}
	}
	return disk
}

func learnEncryptionSet(id string) *DiskEncryptionSet {
	parts := encryptionSetID.FindStringSubmatch(id)
	if parts == nil {
		return nil
	}
	return &DiskEncryptionSet{SubscriptionID: parts[1], ResourceGroup: parts[2], Name: parts[3]}
}

func learnDiagnostics(provider *Provider, spec *providerSpec) {
	switch boot := spec.Diagnostics.Boot; {
	case boot == nil:
	case boot.CustomerManaged == nil:
		provider.Pool.BootDiagnostics = &BootDiagnostics{Type: DiagnosticsManaged}
	default:
		if parts := blobEndpoint.FindStringSubmatch(boot.CustomerManaged.StorageAccountURI); parts != nil {
			// The account's group is required but reaches no MachineSet, so the cluster's stands in.
			provider.Pool.BootDiagnostics = &BootDiagnostics{Type: DiagnosticsUserManaged, ResourceGroup: provider.Cluster.resourceGroup(), StorageAccountName: parts[1]}
			provider.Cluster.StorageSuffix = parts[2]
		}
	}
}
