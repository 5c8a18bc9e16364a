package gcp

import (
	"slices"
	"strconv"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
)

type providerSpec = machinev1beta1.GCPMachineProviderSpec

// sharedSpec is the provider spec without its zone. It shares memory with the
// inputs, and leaves the package only as JSON.
func (b *builder) sharedSpec() *providerSpec {
	labels := b.labels()
	spec := &providerSpec{
		TypeMeta:          metav1.TypeMeta{APIVersion: "machine.openshift.io/v1beta1", Kind: providerspec.GCPKind},
		UserDataSecret:    &corev1.LocalObjectReference{Name: b.UserDataSecret(b.resources.UserDataSecret)},
		CredentialsSecret: &corev1.LocalObjectReference{Name: b.Fact("credentialsSecret.name", b.cluster.CredentialsSecret, "gcp-cloud-credentials")},

		ProjectID:           b.cluster.ProjectID,
		Region:              b.cluster.Region,
		MachineType:         string(b.machineType),
		Disks:               b.disks(labels),
		GPUs:                b.gpus(),
		OnHostMaintenance:   b.onHostMaintenance(),
		ConfidentialCompute: b.pool.ConfidentialCompute,

		NetworkInterfaces: []*machinev1beta1.GCPNetworkInterface{b.networkInterface()},
		Tags:              b.networkTags(),
		TargetPools:       placement.ChooseList(&b.Builder, "targetPools", nil, b.resources.TargetPools),
		ServiceAccounts:   []machinev1beta1.GCPServiceAccount{b.serviceAccount()},

		Labels:              labels,
		ResourceManagerTags: b.cluster.UserTags,
	}
	b.Unstated("canIPForward", "deletionProtection") // written as false, since the API's struct always does
	if spec.TargetPools == nil {
		b.Defaulted("targetPools")
	}
	b.noteLabels(len(spec.Disks))
	b.setSecureBoot(spec)
	b.setProvisioningModel(spec)
	return spec
}

func (b *builder) setSecureBoot(spec *providerSpec) {
	switch b.pool.SecureBoot {
	case machinev1beta1.SecureBootPolicyEnabled:
		spec.ShieldedInstanceConfig.SecureBoot = b.pool.SecureBoot
	case machinev1beta1.SecureBootPolicyDisabled:
		b.Cleared("shieldedInstanceConfig.secureBoot")
	}
}

func (b *builder) setProvisioningModel(spec *providerSpec) {
	switch b.pool.ProvisioningModel {
	case Spot:
		spec.ProvisioningModel = new(machinev1beta1.GCPSpotInstance)
		b.Cleared("preemptible")
	case Preemptible:
		spec.Preemptible = true
		b.Cleared("provisioningModel")
	case Standard:
		b.Cleared("preemptible", "provisioningModel")
	}
}

func (b *builder) gpus() []machinev1beta1.GCPGPUConfig {
	if b.pool.GPUs != nil && len(b.pool.GPUs) == 0 {
		b.Cleared("gpus")
	}
	var gpus []machinev1beta1.GCPGPUConfig
	for _, gpu := range b.pool.GPUs {
		gpus = append(gpus, machinev1beta1.GCPGPUConfig{Type: gpu.Type, Count: gpu.count()})
	}
	return gpus
}

// networkInterface lets a running set keep a subnet that nobody names any more, since
// the installer's may not be in the set's network.
func (b *builder) networkInterface() *machinev1beta1.GCPNetworkInterface {
	if b.cluster.Network == "" {
		b.Defaulted("networkInterfaces[0].projectID") // a network that stays keeps its project
	}
	subnet := b.pool.Subnet
	if subnet == "" {
		subnet = b.Fact("networkInterfaces[0].subnetwork", b.resources.Subnet, b.cluster.InfraID+"-"+b.Kind()+"-subnet")
	}
	return &machinev1beta1.GCPNetworkInterface{
		ProjectID:  b.Choose("networkInterfaces[0].projectID", "", b.cluster.NetworkProjectID, ""),
		Network:    b.Fact("networkInterfaces[0].network", b.cluster.Network, b.cluster.installerNetwork()),
		Subnetwork: subnet,
	}
}

func (c Cluster) installerNetwork() string { return c.InfraID + "-network" }

// firewallTags are the network tags that the cluster's firewall rules know these machines by.
func (b *builder) firewallTags() []string {
	switch {
	case len(b.resources.Tags) > 0:
		return b.resources.Tags
	case b.ControlPlane:
		return []string{b.cluster.InfraID + "-control-plane", b.cluster.InfraID}
	default:
		return []string{b.cluster.InfraID + "-worker"}
	}
}

func (b *builder) networkTags() []string {
	firewall := b.firewallTags()
	own := slices.DeleteFunc(slices.Clone(b.pool.Tags), func(tag string) bool { return slices.Contains(firewall, tag) })
	if len(b.resources.Tags) == 0 {
		for i, tag := range firewall {
			b.Fact("tags["+strconv.Itoa(len(own)+i)+"]", "", tag)
		}
	} else if len(b.pool.Tags) == 0 {
		b.FromFacts("tags")
	}
	return append(own, firewall...)
}

func (b *builder) serviceAccount() machinev1beta1.GCPServiceAccount {
	installers := gce.InstallerAccount(b.cluster.InfraID, b.cluster.ProjectID, b.ControlPlane)
	account := machinev1beta1.GCPServiceAccount{
		Email:  b.Choose("serviceAccounts[0].email", b.pool.ServiceAccount, b.resources.ServiceAccount, installers),
		Scopes: b.resources.Scopes,
	}
	if len(account.Scopes) == 0 {
		account.Scopes = []string{gce.CloudPlatformScope}
		b.Unstated("serviceAccounts[0].scopes")
		b.Defaulted("serviceAccounts[0].scopes")
	} else {
		b.FromFacts("serviceAccounts[0].scopes")
	}
	return account
}
