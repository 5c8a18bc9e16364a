package gcp

import (
	"cmp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/gce"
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

type liveSet = learn.Set[providerSpec]

// Learn reads a pool from a cluster's live MachineSets, for making "one like this,
// but with another machine type". The first set is the model, and the others of its
// pool add their zones and replicas. A set that does not state its architecture has
// that of its machine type's family, or else amd64.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	live, err := learn.Read(sets, providerspec.GCPKind, domainOf)
	if err != nil {
		return Learned{}, err
	}
	model := live.Model.Spec
	provider := Provider{Cluster: learnCluster(live.InfraID, model), Pool: learnPool(model)}
	learnDisks(&provider, model)
	learnNetworkTags(&provider, model.Tags)
	provider.Image.Architecture = live.Pool.Architecture
	// The first zones get the spare machines, so the fullest go first.
	slices.SortStableFunc(live.Members, func(a, b liveSet) int { return cmp.Compare(b.Replicas, a.Replicas) })
	for _, member := range live.Members {
		provider.Pool.Zones = append(provider.Pool.Zones, member.Spec.Zone)
	}
	dropped, err := live.Finish(provider)
	if err != nil {
		return Learned{}, err
	}
	return Learned{Pool: live.Pool, Provider: provider, Dropped: dropped}, nil
}

func domainOf(spec *providerSpec) learn.Domain {
	return learn.Domain{Key: spec.Zone, NameSuffix: nameSuffix(spec.Zone)}
}

func learnCluster(infraID string, spec *providerSpec) Cluster {
	cluster := Cluster{
		InfraID:           infraID,
		ProjectID:         spec.ProjectID,
		Region:            cmp.Or(spec.Region, gce.Region(spec.Zone)),
		UserTags:          spec.ResourceManagerTags,
		CredentialsSecret: ptr.Deref(spec.CredentialsSecret, corev1.LocalObjectReference{}).Name,
		Compute: Resources{
			TargetPools:    spec.TargetPools,
			UserDataSecret: ptr.Deref(spec.UserDataSecret, corev1.LocalObjectReference{}).Name,
		},
	}
	if len(spec.NetworkInterfaces) > 0 && spec.NetworkInterfaces[0] != nil {
		first := spec.NetworkInterfaces[0]
		cluster.Network, cluster.NetworkProjectID, cluster.Compute.Subnet = first.Network, first.ProjectID, first.Subnetwork
	}
	if len(spec.ServiceAccounts) > 0 {
		cluster.Compute.ServiceAccount, cluster.Compute.Scopes = spec.ServiceAccounts[0].Email, spec.ServiceAccounts[0].Scopes
	}
	// A spec may leave the project to the credentials.
	cluster.ProjectID = cmp.Or(cluster.ProjectID, gce.AccountProject(cluster.Compute.ServiceAccount))
	return cluster
}

func learnPool(spec *providerSpec) Pool {
	pool := Pool{InstanceType: spec.MachineType, OnHostMaintenance: spec.OnHostMaintenance, ConfidentialCompute: spec.ConfidentialCompute}
	if spec.ShieldedInstanceConfig.SecureBoot == machinev1beta1.SecureBootPolicyEnabled {
		pool.SecureBoot = machinev1beta1.SecureBootPolicyEnabled
	}
	if ptr.Deref(spec.ProvisioningModel, "") == machinev1beta1.GCPSpotInstance {
		pool.ProvisioningModel = Spot
	} else if spec.Preemptible {
		pool.ProvisioningModel = Preemptible
	}
	for _, gpu := range spec.GPUs {
		pool.GPUs = append(pool.GPUs, GPU{Type: gpu.Type, Count: gpu.Count})
	}
	for _, key := range check.SortedKeys(spec.Labels) {
		label := Label{Key: key, Value: spec.Labels[key]}
		if labelKeySyntax.matches(key) && labelValueSyntax.matches(label.Value) && !label.isReserved() && len(pool.UserLabels) < maxLabels {
			pool.UserLabels = append(pool.UserLabels, label)
		}
	}
	return pool
}

// learnNetworkTags takes all tags for the cluster's unless the installer's is among
// them, since any could be the one that the firewall knows.
func learnNetworkTags(provider *Provider, tags []string) {
	installers := provider.Cluster.InfraID + "-worker"
	into := &provider.Cluster.Compute.Tags
	if slices.Contains(tags, installers) {
		into = &provider.Pool.Tags
	}
	for _, tag := range tags {
		if tag != installers && !slices.Contains(*into, tag) {
			*into = append(*into, tag)
		}
	}
}

func learnDisks(provider *Provider, spec *providerSpec) {
	for _, disk := range spec.Disks {
		switch {
		case disk == nil:
		case disk.Boot && provider.Image.ID == "":
			provider.Image.ID, provider.Pool.OSDisk = disk.Image, learnDisk(disk)
		case !disk.Boot && disk.SizeGB != 0:
			data := DataDisk{Disk: learnDisk(disk), Image: learnDataImage(gce.ImagePath(provider.Cluster.ProjectID, disk.Image))}
			provider.Pool.DataDisks = append(provider.Pool.DataDisks, data)
		}
	}
}

// learnDataImage gives nil for the image that the webhook fills in, which nobody chose.
func learnDataImage(path string) *OSImage {
	project, name, found := strings.Cut(strings.TrimPrefix(path, "projects/"), "/global/images/")
	if !found || gce.IsCoreOSImage(path) {
		return nil
	}
	return &OSImage{Project: project, Name: name}
}

func learnDisk(live *machinev1beta1.GCPDisk) Disk {
	disk := Disk{DiskSizeGB: live.SizeGB, DiskType: live.Type}
	if key := live.EncryptionKey; key != nil && key.KMSKey != nil {
		disk.EncryptionKey = &EncryptionKey{
			KMSKeyServiceAccount: key.KMSKeyServiceAccount,
			KMSKey:               KMSKey{Name: key.KMSKey.Name, KeyRing: key.KMSKey.KeyRing, Location: key.KMSKey.Location, ProjectID: key.KMSKey.ProjectID},
		}
	}
	return disk
}
