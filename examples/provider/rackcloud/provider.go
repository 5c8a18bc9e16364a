// Package rackcloud adds a made-up cloud to poolwright from outside. It imports only
// the library's public packages, so it can be copied into a module of your own.
package rackcloud

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
)

// Provider is the cloud's half of a pool, with the facts that it needs.
type Provider struct {
	InfraID string
	Image   string
	Size    string
	Racks   []string
}

// providerSpec is what the cloud's Machine API controller reads.
type providerSpec struct {
	Kind  string `json:"kind"`
	Rack  string `json:"rack"`
	Size  string `json:"size"`
	Disks []disk `json:"disks"`
}

type disk struct {
	Boot    bool   `json:"boot"`
	Image   string `json:"image"`
	SizeGiB int    `json:"sizeGiB"`
}

var description = machineset.SpecDescription{
	Platform:     "RackCloud",
	InstanceType: "size",
	DiskGiB:      "disks[boot=true].sizeGiB",
	Zone:         "rack",
	Image:        "disks[boot=true].image",
}

// Place gives each rack a set.
func (p Provider) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	if p.Size == "" {
		return machineset.Layout{}, field.ErrorList{field.Required(request.Path.Child("rackcloud", "size"), "name a size, such as large")}
	}
	if slices.Contains(p.Racks, "") {
		return machineset.Layout{}, field.ErrorList{field.Invalid(request.Path.Child("rackcloud", "racks"), p.Racks, "each rack needs a name")}
	}
	layout := machineset.Layout{
		Cluster:     machineset.Cluster{InfraID: p.InfraID},
		Scope:       machineset.Scope{Zones: p.Racks},
		Description: &description,
	}
	for _, rack := range p.Racks {
		spec, err := json.Marshal(providerSpec{
			Kind: "RackCloudProviderSpec", Rack: rack, Size: p.Size, Disks: []disk{{Boot: true, Image: p.Image, SizeGiB: 120}},
		})
		if err != nil {
			return machineset.Layout{}, field.ErrorList{field.InternalError(request.Path, err)}
		}
		layout.Placements = append(layout.Placements, machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: rack, Zone: rack},
			NameSuffix:    rack,
			ProviderSpec:  spec,
			Unstated:      []string{"disks[0].sizeGiB"},
			InstanceType:  machineset.InstanceType{Name: p.Size},
		})
	}
	return layout, nil
}
