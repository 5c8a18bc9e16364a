package v1alpha1

import (
	ctrlconversion "sigs.k8s.io/controller-runtime/pkg/conversion"

	"github.com/poolwright/poolwright/conversion"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1beta1"
)

// The units say that a new serverGroupID outdates both the group's name and
// the ID that the name once resolved to. Nothing else needs declaring.
var (
	machines = conversion.MustNew(conversion.Pair[*Machine, *v1beta1.Machine]{
		SpokeVersion: GroupVersion,
		HubVersion:   v1beta1.GroupVersion,
		ToHub:        machineToHub,
		FromHub:      machineFromHub,
		HubUnits:     []conversion.Unit{{"spec.serverGroup", "status.referencedResources.serverGroupID"}},
	})
	clusters = conversion.MustNew(conversion.Pair[*Cluster, *v1beta1.Cluster]{
		SpokeVersion: GroupVersion,
		HubVersion:   v1beta1.GroupVersion,
		ToHub:        clusterToHub,
		FromHub:      clusterFromHub,
		HubUnits:     []conversion.Unit{{"spec.bastion.serverGroup", "status.bastion.referencedResources.serverGroupID"}},
	})
)

// ConvertTo implements controller-runtime's Convertible.
func (m *Machine) ConvertTo(hub ctrlconversion.Hub) error {
	return machines.ToHub(m, hub.(*v1beta1.Machine))
}

// ConvertFrom implements controller-runtime's Convertible.
func (m *Machine) ConvertFrom(hub ctrlconversion.Hub) error {
	return machines.FromHub(hub.(*v1beta1.Machine), m)
}

// ConvertTo implements controller-runtime's Convertible.
func (c *Cluster) ConvertTo(hub ctrlconversion.Hub) error {
	return clusters.ToHub(c, hub.(*v1beta1.Cluster))
}

// ConvertFrom implements controller-runtime's Convertible.
func (c *Cluster) ConvertFrom(hub ctrlconversion.Hub) error {
	return clusters.FromHub(hub.(*v1beta1.Cluster), c)
}
