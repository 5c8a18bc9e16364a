package vsphere

import (
	"strconv"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/internal/vcenter"
	"github.com/poolwright/poolwright/machineset"
)

type providerSpec = machinev1beta1.VSphereMachineProviderSpec

const (
	defaultCPUs           = 4
	defaultCoresPerSocket = 4
	defaultMemoryMiB      = 16384
	defaultDiskGiB        = 120
)

// sharedSpec is the part of the provider spec that is the same in every domain.
// It shares memory with the inputs, and leaves the package only as JSON.
func (b *builder) sharedSpec() providerSpec {
	base := &b.Builder
	placement.ClearedIfNone(base, "dataDisks", b.pool.DataDisks)
	placement.ClearedIfNone(base, "tagIDs", b.pool.TagIDs)
	for i, device := range b.pool.NetworkDevices {
		placement.ClearedIfNone(base, devicePath(i, "addressesFromPools"), device.AddressesFromPools)
	}
	credentials := b.Fact("credentialsSecret.name", b.cluster.CredentialsSecret, "vsphere-cloud-credentials")
	return providerSpec{
		TypeMeta:          metav1.TypeMeta{APIVersion: "machine.openshift.io/v1beta1", Kind: providerspec.VSphereKind},
		UserDataSecret:    &corev1.LocalObjectReference{Name: b.UserDataSecret(b.resources.UserDataSecret)},
		CredentialsSecret: &corev1.LocalObjectReference{Name: credentials},
		NumCPUs:           placement.Or(base, "numCPUs", b.pool.CPUs, defaultCPUs),
		NumCoresPerSocket: placement.Or(base, "numCoresPerSocket", b.pool.CoresPerSocket, defaultCoresPerSocket),
		MemoryMiB:         placement.Or(base, "memoryMiB", b.pool.MemoryMiB, defaultMemoryMiB),
		DiskGiB:           placement.Or(base, "diskGiB", b.pool.OSDisk.SizeGiB, defaultDiskGiB),
		DataDisks:         b.pool.DataDisks,
	}
}

// at completes the shared spec for one site, and notes where its values came from.
func (b *builder) at(spec providerSpec, site site, placed *machineset.Placement) *providerSpec {
	domain, infraID := site.domain, b.cluster.InfraID
	if domain == nil {
		placed.Defaulted = []string{"template", "workspace", "network", "tagIDs"}
		return &spec
	}
	spec.Template = b.image.Name
	if spec.Template == "" {
		spec.Template = preferTopology(placed, "template", domain.Topology.Template, domain.Observed.Template, defaultTemplate(infraID, domain))
	}

	workspace := domain.workspace(infraID)
	workspace.Folder = preferTopology(placed, "workspace.folder", domain.Topology.Folder, domain.Observed.Folder,
		vcenter.Root(workspace.Datacenter, vcenter.VMs)+"/"+infraID)
	switch {
	case b.pool.ResourcePool != "":
		workspace.ResourcePool = vcenter.Clean(b.pool.ResourcePool)
	case domain.Topology.ResourcePool != "":
		placed.FromFacts = append(placed.FromFacts, "workspace.resourcePool")
	default:
		placed.Unstated = append(placed.Unstated, "workspace.resourcePool")
	}
	spec.Workspace = &workspace

	if spec.TagIDs = b.pool.TagIDs; spec.TagIDs == nil && len(domain.Topology.TagIDs) > 0 {
		spec.TagIDs, placed.FromFacts = domain.Topology.TagIDs, append(placed.FromFacts, "tagIDs")
	}
	if site.host != nil && len(b.pool.NetworkDevices) == 0 {
		placed.FromFacts = append(placed.FromFacts, devicePath(0, "addressesFromPools"), devicePath(0, "nameservers"))
	}

	networks := domain.networks()
	spec.Network.Devices = make([]machinev1beta1.NetworkDeviceSpec, max(len(networks), len(b.pool.NetworkDevices)))
	for i := range spec.Network.Devices {
		device := b.device(site, i)
		if device.NetworkName == "" {
			device.NetworkName = networks[i]
			if len(domain.Topology.Networks) == 0 {
				placed.Defaulted = append(placed.Defaulted, devicePath(i, "networkName"))
			} else {
				placed.FromFacts = append(placed.FromFacts, devicePath(i, "networkName"))
			}
		}
		spec.Network.Devices[i] = device
	}
	return &spec
}

func defaultTemplate(infraID string, domain *FailureDomain) string {
	return names.ImportedImage(infraID) + "-" + domain.Name
}

func devicePath(i int, key string) string { return "network.devices[" + strconv.Itoa(i) + "]." + key }

// device is what the pool or the site's host says about network device i.
func (b *builder) device(site site, i int) machinev1beta1.NetworkDeviceSpec {
	if i < len(b.pool.NetworkDevices) {
		own := b.pool.NetworkDevices[i]
		return machinev1beta1.NetworkDeviceSpec{
			NetworkName: own.NetworkName, AddressesFromPools: own.AddressesFromPools, Gateway: own.Gateway, Nameservers: own.Nameservers,
		}
	}
	if i == 0 && site.host != nil {
		return site.host.device()
	}
	return machinev1beta1.NetworkDeviceSpec{}
}

// preferTopology is [placement.PreferStated] for a value that the facts state, and not the pool.
func preferTopology(placed *machineset.Placement, path, inTopology, observed, byDefault string) string {
	if inTopology != "" {
		placed.FromFacts = append(placed.FromFacts, path)
	}
	return placement.PreferStated(placed, path, inTopology, observed, byDefault)
}
