package ibmcloud

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/ibmvpc"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
)

type providerSpec = ibmvpc.ProviderSpec

const (
	subnetPath = "primaryNetworkInterface.subnet"
	groupsPath = "primaryNetworkInterface.securityGroups"
)

// sharedSpec is the provider spec before it is moved to a zone. It shares memory
// with the inputs, and leaves the package only as JSON.
func (b *builder) sharedSpec() *providerSpec {
	infraID := b.cluster.InfraID
	placement.ClearedIfNone(&b.Builder, "dedicatedHost", b.pool.DedicatedHosts)
	spec := &providerSpec{
		TypeMeta:             metav1.TypeMeta{APIVersion: ibmvpc.APIVersion, Kind: providerspec.IBMCloudKind},
		Profile:              b.size.Name,
		Region:               b.cluster.Region,
		VPC:                  b.Fact("vpc", b.cluster.VPC, defaultVPC(infraID)),
		ResourceGroup:        b.Fact("resourceGroup", b.cluster.ResourceGroup, infraID),
		NetworkResourceGroup: b.Fact("networkResourceGroup", b.cluster.NetworkResourceGroup, ""),
		BootVolume:           ibmvpc.BootVolume(b.pool.BootVolume),
	}
	spec.UserDataSecret.Name = b.UserDataSecret(b.resources.UserDataSecret)
	spec.CredentialsSecret.Name = b.Fact("credentialsSecret.name", b.cluster.CredentialsSecret, "ibmcloud-credentials")
	spec.PrimaryNetworkInterface.SecurityGroups = b.securityGroups()
	return spec
}

func defaultVPC(infraID string) string { return infraID + "-vpc" }

func defaultSubnet(infraID, role, zone string) string {
	return infraID + "-subnet-" + role + "-" + zone
}

func (b *builder) securityGroups() []string {
	if len(b.resources.SecurityGroups) > 0 {
		b.FromFacts(groupsPath)
		return b.resources.SecurityGroups
	}
	b.Unstated(groupsPath)
	b.Defaulted(groupsPath)
	prefix := b.cluster.InfraID + "-sg-"
	groups := []string{prefix + "cluster-wide", prefix + "openshift-net"}
	if b.ControlPlane {
		groups = append(groups, prefix+"control-plane", prefix+"cp-internal")
	}
	return groups
}

// moveTo puts the spec in the pool's zone i, and notes where its values came from.
func (b *builder) moveTo(spec *providerSpec, i int, placed *machineset.Placement) {
	spec.Zone = placed.FailureDomain.Zone
	spec.Image = placement.PreferStated(placed, "image", b.image.Name, b.cluster.Observed.Image, names.ImportedImage(b.cluster.InfraID))
	spec.PrimaryNetworkInterface.Subnet = b.subnet(spec.Zone, placed)
	if i < len(b.pool.DedicatedHosts) {
		spec.DedicatedHost = b.host(i, spec.Zone, placed)
	}
}
