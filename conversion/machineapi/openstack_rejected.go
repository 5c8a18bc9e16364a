package machineapi

import (
	"slices"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"
)

// What CAPO's CRDs and webhooks refuse, in a template or only in the machines made from it.

const maxServerMetadataLength = 255

func (c *converter) rejectedOnOpenStack(machine MachineSpec, providerSpec []byte, path *field.Path) {
	spec := machine.OpenStack
	for i, device := range spec.AdditionalBlockDevices {
		repeated := slices.ContainsFunc(spec.AdditionalBlockDevices[:i], func(other capo.AdditionalBlockDevice) bool { return other.Name == device.Name })
		if repeated || device.Name == "root" && spec.RootVolume != nil {
			c.lose(indexIn(providerSpec, path, "additionalBlockDevices", "name", device.Name).Child("name"),
				"each device needs a name of its own, and the root volume's is root; rename it")
		}
	}
	for _, entry := range spec.ServerMetadata {
		if max(utf8.RuneCountInString(entry.Key), utf8.RuneCountInString(entry.Value)) > maxServerMetadataLength {
			c.lose(path.Child("serverMetadata").Key(entry.Key), "a key and a value each have at most 255 characters")
		}
	}
}
