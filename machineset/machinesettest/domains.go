package machinesettest

import (
	"cmp"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/platform"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

// describeDomains adds the failure domains of the platforms that keep theirs in the Infrastructure object.
func describeDomains(spec *configv1.PlatformSpec, provider machineset.Provider) {
	var cluster platform.Cluster
	switch provider := provider.(type) {
	case platform.Provider:
		cluster = provider.Cluster
	case vsphere.Provider:
		cluster.VSphere = &provider.Cluster
	case nutanix.Provider:
		cluster.Nutanix = &provider.Cluster
	}
	if cluster.VSphere != nil {
		spec.VSphere = vSphereSpec(cluster.VSphere)
	}
	if cluster.Nutanix != nil {
		spec.Nutanix = nutanixSpec(cluster.Nutanix)
	}
}

func vSphereSpec(cluster *vsphere.Cluster) *configv1.VSpherePlatformSpec {
	var spec configv1.VSpherePlatformSpec
	for _, domain := range cluster.FailureDomains {
		topology := domain.Topology
		described := configv1.VSpherePlatformFailureDomainSpec{
			Name: domain.Name, Region: domain.Region, Zone: domain.Zone, Server: domain.Server,
			Topology: configv1.VSpherePlatformTopology{
				Datacenter: topology.Datacenter, ComputeCluster: topology.ComputeCluster, ResourcePool: topology.ResourcePool,
				Datastore: topology.Datastore, Folder: topology.Folder, Template: topology.Template, Networks: topology.Networks,
			},
		}
		if topology.HostGroup != "" {
			group := cmp.Or(topology.VMGroup, cluster.InfraID+"-"+domain.Name)
			described.RegionAffinity = &configv1.VSphereFailureDomainRegionAffinity{Type: domain.RegionType}
			described.ZoneAffinity = &configv1.VSphereFailureDomainZoneAffinity{
				Type: domain.ZoneType, HostGroup: &configv1.VSphereFailureDomainHostGroup{HostGroup: topology.HostGroup, VMGroup: group, VMHostRule: group},
			}
		}
		spec.FailureDomains = append(spec.FailureDomains, described)
	}
	return &spec
}

func nutanixSpec(cluster *nutanix.Cluster) *configv1.NutanixPlatformSpec {
	respell := func(id machinev1.NutanixResourceIdentifier) configv1.NutanixResourceIdentifier {
		if id.Type == machinev1.NutanixIdentifierName {
			return configv1.NutanixResourceIdentifier{Type: configv1.NutanixIdentifierName, Name: id.Name}
		}
		return configv1.NutanixResourceIdentifier{Type: configv1.NutanixIdentifierUUID, UUID: id.UUID}
	}
	spec := configv1.NutanixPlatformSpec{PrismCentral: configv1.NutanixPrismEndpoint{Address: "prism-central.example.com", Port: 9440}}
	for _, domain := range cluster.FailureDomains {
		described := configv1.NutanixFailureDomain{Name: domain.Name, Cluster: respell(domain.PrismElement)}
		for _, subnet := range domain.Subnets {
			described.Subnets = append(described.Subnets, respell(subnet))
		}
		spec.FailureDomains = append(spec.FailureDomains, described)
	}
	return &spec
}
