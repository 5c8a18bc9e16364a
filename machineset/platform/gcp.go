package platform

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
)

type gcpSpec = machinev1beta1.GCPMachineProviderSpec

var gcpCloud = cloud{
	platform:  configv1.GCPPlatformType,
	inCluster: func(c Cluster) bool { return c.GCP != nil },
	inPool:    func(p Pool) bool { return states(p.GCP) },
	facts:     func(c Cluster) (string, []machineset.InstanceType) { return c.GCP.InfraID, c.GCP.InstanceTypes },
	provider: func(p Provider) cloudProvider {
		return gcp.Provider{Cluster: *p.Cluster.GCP, Image: p.Image, Pool: ptr.Deref(p.Pool.GCP, gcp.Pool{})}
	},
	learn: func(sets []machinev1beta1.MachineSet) (Learned, error) {
		learned, err := gcp.Learn(sets)
		own := learned.Provider
		provider := Provider{Cluster: Cluster{GCP: &own.Cluster}, Image: own.Image, Pool: Pool{GCP: &own.Pool}}
		return Learned{Pool: learned.Pool, Provider: provider, Dropped: learned.Dropped}, err
	},
	learnCluster: learnGCPCluster,
}

func learnGCPCluster(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
	cluster := gcp.Cluster{InfraID: infrastructure.Status.InfrastructureName}
	if live := readSets[gcpSpec](sets, providerspec.GCPKind); len(live.sets) > 0 {
		learned, err := gcp.Learn(live.sets)
		if err != nil {
			return Cluster{}, err
		}
		cluster = learned.Provider.Cluster
		cluster.Zones = gcpZones(cluster.Region, live.specs)
		cluster.UserTags = sharedItems(live.peers, func(s *gcpSpec) []machinev1beta1.ResourceManagerTag { return s.ResourceManagerTags })
		cluster.Compute.TargetPools = sharedItems(live.peers, func(s *gcpSpec) []string { return s.TargetPools })
		cluster.Compute.ServiceAccount = usualName(live.peers, gce.InstallerAccount(cluster.InfraID, cluster.ProjectID, false), func(s *gcpSpec) string {
			if len(s.ServiceAccounts) == 0 {
				return ""
			}
			return s.ServiceAccounts[0].Email
		})
	}
	if status := infrastructure.Status.PlatformStatus.GCP; status != nil {
		cluster.ProjectID, cluster.Region = cmp.Or(status.ProjectID, cluster.ProjectID), cmp.Or(status.Region, cluster.Region)
		for _, label := range status.ResourceLabels {
			cluster.UserLabels = append(cluster.UserLabels, gcp.Label(label))
		}
		for _, tag := range status.ResourceTags {
			if !slices.ContainsFunc(cluster.UserTags, func(own machinev1beta1.ResourceManagerTag) bool { return own.Key == tag.Key }) {
				cluster.UserTags = append(cluster.UserTags, machinev1beta1.ResourceManagerTag(tag))
			}
		}
	}
	return Cluster{GCP: &cluster}, nil
}

// gcpZones lists the zones of the region that have a set.
func gcpZones(region string, specs []*gcpSpec) []gcp.Zone {
	var zones []gcp.Zone
	for _, spec := range specs {
		if gce.Region(spec.Zone) == region && gce.IsName(spec.Zone) {
			zones = append(zones, gcp.Zone{Name: spec.Zone})
		}
	}
	slices.SortFunc(zones, func(a, b gcp.Zone) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(zones, func(a, b gcp.Zone) bool { return a.Name == b.Name })
}
