package azure

import (
	"slices"
	"strings"

	"github.com/poolwright/poolwright/machineset"
)

func (b *builder) defaultSize() string {
	compute, controlPlane := "Standard_D4as_v5", "Standard_D8as_v5"
	if b.cluster.isStack() {
		compute, controlPlane = "Standard_DS3_v2", "Standard_DS4_v2"
	} else if b.Pool.Architecture == machineset.ARM64 {
		compute, controlPlane = "Standard_D4ps_v5", "Standard_D8ps_v5"
	}
	if b.ControlPlane {
		return controlPlane
	}
	return compute
}

// describe returns the facts about a size, under the name as it was given. Azure
// takes a size's name in any letter case.
func (c Cluster) describe(name string) (size machineset.InstanceType) {
	i := slices.IndexFunc(c.InstanceTypes, func(size machineset.InstanceType) bool { return strings.EqualFold(size.Name, name) })
	if i >= 0 {
		size = c.InstanceTypes[i]
	}
	size.Name = name
	return size
}

func (z Zone) offers(size string) bool {
	return z.InstanceTypes == nil || slices.ContainsFunc(z.InstanceTypes, func(name string) bool { return strings.EqualFold(name, size) })
}
