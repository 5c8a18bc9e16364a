package machineapi

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"
)

var openStackCloud = cloud{
	templateKind: capo.SchemeGroupVersion.WithKind("OpenStackMachineTemplate"),
	template: typedTemplate[*capo.OpenStackMachineTemplate, capo.OpenStackMachineSpec]{
		create:      func() *capo.OpenStackMachineTemplate { return &capo.OpenStackMachineTemplate{} },
		spec:        func(t *capo.OpenStackMachineTemplate) *capo.OpenStackMachineSpec { return &t.Spec.Template.Spec },
		slot:        func(m *MachineSpec) **capo.OpenStackMachineSpec { return &m.OpenStack },
		copySpec:    (*capo.OpenStackMachineSpec).DeepCopy,
		resetStatus: func(t *capo.OpenStackMachineTemplate) { t.Status = capo.OpenStackMachineTemplateStatus{} },
	},
	toClusterAPI:    (*converter).openStackMachineSpec,
	toMachineAPI:    (*converter).openStackProviderSpec,
	machineAPIUnits: unitsAt(savedProviderSpec, []string{"serverGroupID", "serverGroupName"}),
	clusterAPIUnits: unitsAt(savedMachineSpec, []string{"image"}, []string{"flavor", "flavorID"}, []string{"serverGroup"}),
	rejected:        (*converter).rejectedOnOpenStack,
	noteDifferences: (*converter).noteOpenStackDifferences,
}

// The keys and values of a port's binding profile that Cluster API has a field for.
const (
	profileCapabilities = "capabilities"
	profileSwitchdev    = "switchdev"
	profileTrusted      = "trusted"
)

// virtualIPs returns the address pairs that Machine API gives the ports of
// "networks", so that a machine may answer for the API and ingress addresses.
func (c *converter) virtualIPs() []capo.AddressPair {
	status := valueOf(c.platform.OpenStack)
	if valueOf(status.LoadBalancer).Type == configv1.LoadBalancerTypeUserManaged {
		return nil
	}
	var pairs []capo.AddressPair
	//nolint:staticcheck // Clusters from before 4.12 have only the single addresses.
	for _, ip := range slices.Concat(status.APIServerInternalIPs, []string{status.APIServerInternalIP}, status.IngressIPs, []string{status.IngressIP}) {
		if pair := (capo.AddressPair{IPAddress: ip}); ip != "" && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// eachVolume visits a spec's Cinder volumes, whose paths are the same in both APIs.
// For a device that has no volume settings it visits an empty one.
func eachVolume(spec *capo.OpenStackMachineSpec, path *field.Path, visit func(*capo.BlockDeviceVolume, *field.Path)) {
	if spec.RootVolume != nil {
		visit(&spec.RootVolume.BlockDeviceVolume, path.Child("rootVolume"))
	}
	for i, device := range spec.AdditionalBlockDevices {
		if device.Storage.Type == capo.VolumeBlockDevice {
			visit(cmp.Or(device.Storage.Volume, &capo.BlockDeviceVolume{}), path.Child("additionalBlockDevices").Index(i).Child("storage", "volume"))
		}
	}
}

func negated(value *bool) *bool {
	if value == nil {
		return nil
	}
	return new(!*value)
}

// distinct returns a copy of values without repeats, which CAPO's lists of tags refuse.
func distinct[T ~string](values []string) []T {
	var kept []T
	seen := make(map[string]bool, len(values))
	for _, value := range values {
		if value != "" && !seen[value] {
			kept, seen[value] = append(kept, T(value)), true
		}
	}
	return kept
}
