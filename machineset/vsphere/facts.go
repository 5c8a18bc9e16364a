package vsphere

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/internal/vcenter"
	"github.com/poolwright/poolwright/machineset"
)

// LearnCluster reads a cluster's facts from its Infrastructure object and its live
// MachineSets, and needs no vCenter login.
//
// A domain's template is that of its first live set, since releases have named
// templates differently and the Infrastructure object may be out of date; but a pool's
// own template never wins over that object's. Where it has no failure domains, as on
// old clusters, each site with a set becomes one. Windows sets, other clusters' sets
// and sets that cannot be read are passed over.
func LearnCluster(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
	if infrastructure == nil || infrastructure.Status.InfrastructureName == "" {
		return Cluster{}, errors.New("the Infrastructure object has no status.infrastructureName; pass the one named cluster, with its status")
	}
	cluster := Cluster{InfraID: infrastructure.Status.InfrastructureName}
	if platform := infrastructure.Spec.PlatformSpec.VSphere; platform != nil {
		for _, domain := range platform.FailureDomains {
			cluster.FailureDomains = append(cluster.FailureDomains, domainOf(domain))
		}
	}
	live := linuxSets(cluster.InfraID, sets)
	if len(cluster.FailureDomains) == 0 {
		cluster.makeUpDomains(live)
	}
	if len(live) > 0 {
		cluster.learnSecrets(live[0].spec)
	}
	for _, set := range live {
		fits := cluster.fitting(set)
		if len(fits) != 1 || fits[0].Observed.Template != "" {
			continue
		}
		poolsOwn := set.mark != "" && !strings.HasPrefix(path.Base(set.spec.Template), names.ImportedImage(cluster.InfraID))
		if !poolsOwn || fits[0].Topology.Template == "" || fits[0].Topology.Template == set.spec.Template {
			fits[0].observe(set.spec)
		}
	}
	return cluster, nil
}

// makeUpDomains starts with the marked sets, so that their domains keep their names.
func (c *Cluster) makeUpDomains(live []placedSet) {
	for _, set := range live {
		if set.mark != "" && c.indexOf(set.mark) < 0 {
			c.FailureDomains = append(c.FailureDomains, c.domainAround(set))
		}
	}
	for _, set := range live {
		if len(c.fitting(set)) == 0 {
			c.FailureDomains = append(c.FailureDomains, c.domainAround(set))
		}
	}
	slices.SortFunc(c.FailureDomains, func(a, b FailureDomain) int { return cmp.Compare(a.Name, b.Name) })
}

func (d *FailureDomain) observe(spec *providerSpec) {
	d.Topology.Template = ""
	d.Observed = Observed{Template: spec.Template, Folder: spec.Workspace.Folder, Networks: networksOf(spec)}
}

func domainOf(spec configv1.VSpherePlatformFailureDomainSpec) FailureDomain {
	topology := spec.Topology
	domain := FailureDomain{Name: spec.Name, Region: spec.Region, Zone: spec.Zone, Server: spec.Server, Topology: Topology{
		Datacenter: topology.Datacenter, ComputeCluster: topology.ComputeCluster, ResourcePool: topology.ResourcePool,
		Datastore: topology.Datastore, Folder: topology.Folder, Template: topology.Template, Networks: slices.Clone(topology.Networks),
	}}
	if zone := spec.ZoneAffinity; zone != nil && zone.HostGroup != nil {
		domain.RegionType, domain.ZoneType = configv1.ComputeClusterFailureDomainRegion, configv1.HostGroupFailureDomainZone
		domain.Topology.HostGroup, domain.Topology.VMGroup = zone.HostGroup.HostGroup, zone.HostGroup.VMGroup
	}
	return domain
}

// A placedSet is a live set whose spec has a workspace.
type placedSet struct {
	spec *providerSpec
	// mark is the name of the failure domain that a pool of ours gave it.
	mark string
}

func linuxSets(infraID string, sets []machinev1beta1.MachineSet) []placedSet {
	var live []placedSet
	for i := range sets {
		template := &sets[i].Spec.Template
		raw, missing := providerspec.Raw(template.Spec.ProviderSpec.Value, nil)
		if missing != nil || strings.EqualFold(template.Labels[names.OSLabel], string(machineset.Windows)) ||
			cmp.Or(template.Labels[names.ClusterLabel], infraID) != infraID {
			continue
		}
		spec := new(providerSpec)
		if _, errs := providerspec.Decode(raw, providerspec.VSphereKind, spec, nil); len(errs) == 0 && spec.Workspace != nil && spec.Template != "" {
			live = append(live, placedSet{spec, sets[i].Annotations[machineset.FailureDomainAnnotation]})
		}
	}
	return live
}

func (c *Cluster) learnSecrets(spec *providerSpec) {
	c.CredentialsSecret = ptr.Deref(spec.CredentialsSecret, corev1.LocalObjectReference{}).Name
	c.Compute.UserDataSecret = ptr.Deref(spec.UserDataSecret, corev1.LocalObjectReference{}).Name
}

// fitting returns the domains that a set could be in: the one that it is marked
// with, or else those at its site. Among several of those, its networks decide.
func (c Cluster) fitting(set placedSet) []*FailureDomain {
	if i := c.indexOf(set.mark); i >= 0 {
		return []*FailureDomain{&c.FailureDomains[i]}
	}
	var atSite, onNetworks []*FailureDomain
	for i := range c.FailureDomains {
		domain := &c.FailureDomains[i]
		if vcenter.SiteOf(new(domain.workspace(c.InfraID))) != vcenter.SiteOf(set.spec.Workspace) {
			continue
		}
		if atSite = append(atSite, domain); slices.Equal(domain.networks(), networksOf(set.spec)) {
			onNetworks = append(onNetworks, domain)
		}
	}
	if len(onNetworks) > 0 {
		return onNetworks
	}
	return atSite
}

// domainAround makes up the failure domain of a set that is in none. The name is
// its mark, or what the installer put after the default template's name, or else
// follows from its place alone.
func (c Cluster) domainAround(set placedSet) FailureDomain {
	workspace := set.spec.Workspace
	domain := FailureDomain{Server: workspace.Server, Topology: Topology{
		Datacenter: workspace.Datacenter, Datastore: workspace.Datastore, ResourcePool: workspace.ResourcePool, VMGroup: workspace.VMGroup,
	}}
	if cluster, _, found := strings.Cut(vcenter.Clean(workspace.ResourcePool)+"/", rootResourcePool+"/"); found && path.IsAbs(cluster) {
		domain.Topology.ComputeCluster = cluster
	}
	inTemplate, found := strings.CutPrefix(path.Base(set.spec.Template), names.ImportedImage(c.InfraID))
	if inTemplate == "" {
		inTemplate = "-" + vcenter.GeneratedDomain // from before clusters had failure domains
	}
	if domain.Name = set.mark; domain.Name == "" && found {
		domain.Name = strings.TrimPrefix(inTemplate, "-")
	}
	if domain.Name == "" || c.indexOf(domain.Name) >= 0 {
		domain.Name = fmt.Sprintf("site-%.4x", sha256.Sum256([]byte(placeOf(set.spec))))
	}
	return domain
}

func networksOf(spec *providerSpec) []string {
	var networks []string
	for _, device := range spec.Network.Devices {
		networks = append(networks, device.NetworkName)
	}
	return networks
}

// placeOf is equal for sets that have the same site and networks.
func placeOf(spec *providerSpec) string {
	site := vcenter.SiteOf(spec.Workspace)
	return strings.Join(append([]string{site.Server, site.Datacenter, site.Datastore, site.ResourcePool, site.VMGroup}, networksOf(spec)...), "\n")
}
