package openstack

import (
	"cmp"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/learn"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/servergroup"
)

// Learned is a pool and its provider, as read from live MachineSets.
type Learned struct {
	Pool     machineset.Pool
	Provider Provider
	// Dropped lists the paths at which building them differs from the live sets.
	Dropped []string
}

type liveSet = learn.Set[providerSpec]

// Learn reads a pool from a cluster's live MachineSets, for making "one like this,
// but with another flavor". The first set is the model, and the others of its pool
// add their zones and replicas. No set holds the server group policy or the virtual IPs.
//
// To choose the pool by name, call platform.LearnPool. A pool that breaks the
// installer's advice builds only with machineset.Options.Lenient.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	live, err := learn.Read(sets, providerspec.OpenStackKind, func(spec *providerSpec) learn.Domain {
		return learn.Domain{Key: siteOf(spec).key()}
	})
	if err != nil {
		return Learned{}, err
	}
	model := live.Model.Spec
	provider := Provider{
		Cluster: Cluster{
			InfraID:           live.InfraID,
			Networks:          model.Networks,
			PrimarySubnet:     model.PrimarySubnet,
			ConfigDrive:       ptr.Deref(model.ConfigDrive, false),
			Trunk:             model.Trunk,
			CloudName:         model.CloudName,
			CredentialsSecret: ptr.Deref(model.CloudsSecret, corev1.SecretReference{}).Name,
			Compute:           Resources{SecurityGroups: model.SecurityGroups, UserDataSecret: ptr.Deref(model.UserDataSecret, corev1.SecretReference{}).Name},
		},
		Image: machineset.Image{Name: model.Image, Architecture: live.Pool.Architecture},
		Pool:  learnPool(live),
	}
	if model.RootVolume != nil {
		provider.Image.Name = cmp.Or(model.RootVolume.SourceUUID, model.Image)
	}
	dropped, err := live.Finish(provider)
	if err != nil {
		return Learned{}, err
	}
	return Learned{Pool: live.Pool, Provider: provider, Dropped: dropped}, nil
}

func siteOf(spec *providerSpec) site {
	if spec.RootVolume == nil {
		return site{zone: spec.AvailabilityZone}
	}
	return site{zone: spec.AvailabilityZone, volumeZone: spec.RootVolume.Zone, volumeType: spec.RootVolume.VolumeType}
}

func learnPool(live learn.Cluster[providerSpec]) Pool {
	model := live.Model.Spec
	pool := Pool{InstanceType: model.Flavor, AdditionalPorts: model.Ports}
	if model.ServerGroupID != "" {
		pool.ServerGroup = &servergroup.Filter{ID: model.ServerGroupID}
	} else if model.ServerGroupName != defaultGroupName(live.InfraID, live.Pool.Name, model.AvailabilityZone) {
		pool.ServerGroup = &servergroup.Filter{Name: model.ServerGroupName}
	}
	for _, tag := range model.Tags {
		if tag != "" && isUserTag(tag) && !slices.Contains(pool.Tags, tag) && len(pool.Tags) < maxTags {
			pool.Tags = append(pool.Tags, tag)
		}
	}
	for key, value := range model.ServerMetadata {
		if key != clusterIDKey && (key != nameKey || value != live.InfraID+"-worker") {
			pool.ServerMetadata = learn.With(pool.ServerMetadata, key, value)
		}
	}

	// All of a pool's sets have a zone or none does, and likewise a root volume.
	members := slices.DeleteFunc(slices.Clone(live.Members), func(member liveSet) bool {
		return (member.Spec.AvailabilityZone == "") != (model.AvailabilityZone == "") || (member.Spec.RootVolume == nil) != (model.RootVolume == nil)
	})
	learn.SortByIndex(members)
	pool.Zones = column(members, func(s site) string { return s.zone })
	if model.RootVolume != nil {
		pool.RootVolume = &RootVolume{
			SizeGiB: learn.Int32(int64(model.RootVolume.Size)),
			Zones:   column(members, func(s site) string { return s.volumeZone }),
			Types:   column(members, func(s site) string { return s.volumeType }),
		}
		pool.RootVolume.AllowDefaults = slices.ContainsFunc(members, func(member liveSet) bool {
			at := siteOf(member.Spec)
			return at.volumeType == "" || at.volumeZone == "" && (at.zone != "" || pool.RootVolume.Zones != nil)
		})
	}
	return pool
}

// column lists one part of each set's site, or nothing if no set has that part.
func column(members []liveSet, part func(site) string) []string {
	values := make([]string, len(members))
	for i, member := range members {
		values[i] = part(siteOf(member.Spec))
	}
	if slices.Max(values) == "" {
		return nil
	}
	return values
}
