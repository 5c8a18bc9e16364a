package platform

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/nutanix"
)

var nutanixCloud = cloud{
	platform:  configv1.NutanixPlatformType,
	inCluster: func(c Cluster) bool { return c.Nutanix != nil },
	inPool:    func(p Pool) bool { return states(p.Nutanix) },
	facts:     func(c Cluster) (string, []machineset.InstanceType) { return c.Nutanix.InfraID, nil },
	provider: func(p Provider) cloudProvider {
		return nutanix.Provider{Cluster: *p.Cluster.Nutanix, Image: p.Image, Pool: ptr.Deref(p.Pool.Nutanix, nutanix.Pool{})}
	},
	learn: func(sets []machinev1beta1.MachineSet) (Learned, error) {
		learned, err := nutanix.Learn(sets)
		own := learned.Provider
		provider := Provider{Cluster: Cluster{Nutanix: &own.Cluster}, Image: own.Image, Pool: Pool{Nutanix: &own.Pool}}
		return Learned{Pool: learned.Pool, Provider: provider, Dropped: learned.Dropped}, err
	},
	learnCluster: learnNutanixCluster,
}

// learnNutanixCluster needs live sets for the image and for a pool without domains, which the Infrastructure object lacks.
func learnNutanixCluster(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
	type spec = machinev1.NutanixMachineProviderConfig
	cluster := nutanix.Cluster{InfraID: infrastructure.Status.InfrastructureName}
	for _, domain := range ptr.Deref(infrastructure.Spec.PlatformSpec.Nutanix, configv1.NutanixPlatformSpec{}).FailureDomains {
		learned := nutanix.FailureDomain{Name: domain.Name, PrismElement: nutanixIdentifier(domain.Cluster)}
		for _, subnet := range domain.Subnets {
			learned.Subnets = append(learned.Subnets, nutanixIdentifier(subnet))
		}
		cluster.FailureDomains = append(cluster.FailureDomains, learned)
	}
	if specs := readSets[spec](sets, providerspec.NutanixKind).specs; len(specs) > 0 {
		model := specs[0]
		cluster.CredentialsSecret = ptr.Deref(model.CredentialsSecret, corev1.LocalObjectReference{}).Name
		cluster.Compute.UserDataSecret = ptr.Deref(model.UserDataSecret, corev1.LocalObjectReference{}).Name
		unspread := specs[max(slices.IndexFunc(specs, func(s *spec) bool { return s.FailureDomain == nil }), 0)]
		cluster.Observed = nutanix.Observed{Image: model.Image, PrismElement: unspread.Cluster, Subnets: unspread.Subnets}
	}
	return Cluster{Nutanix: &cluster}, nil
}

// nutanixIdentifier respells the type, which is in lower case in a provider spec.
func nutanixIdentifier(id configv1.NutanixResourceIdentifier) machinev1.NutanixResourceIdentifier {
	if id.Type == configv1.NutanixIdentifierName {
		return nutanix.ByName(ptr.Deref(id.Name, ""))
	}
	return nutanix.ByUUID(ptr.Deref(id.UUID, ""))
}
