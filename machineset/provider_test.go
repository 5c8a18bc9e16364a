package machineset_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
)

// racks is a made-up cloud, and all that it takes to add one.
type racks []string

func (r racks) Place(machineset.Request) (machineset.Layout, field.ErrorList) {
	layout := machineset.Layout{Cluster: machineset.Cluster{InfraID: "demo"}}
	for _, rack := range r {
		layout.Placements = append(layout.Placements, machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: rack, Zone: rack},
			NameSuffix:    rack,
			ProviderSpec:  json.RawMessage(`{"rack":"` + rack + `"}`),
		})
	}
	return layout, nil
}

func (r racks) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	layout, errs := r.Place(request)
	return machineset.ControlPlaneLayout{Layout: layout, ProviderSpec: json.RawMessage(`{}`)}, errs
}

// edited is a provider whose answer a test has changed.
type edited func(*machineset.Layout)

func (edit edited) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	layout, errs := racks{"a", "b"}.Place(request)
	edit(&layout)
	return layout, errs
}

func TestAProvidersMistakeNeverBecomesAnObject(t *testing.T) {
	for name, mistake := range map[string]edited{
		"no failure domains":     func(l *machineset.Layout) { l.Placements = nil },
		"too many":               func(l *machineset.Layout) { l.Placements = make([]machineset.Placement, 101) },
		"one key twice":          func(l *machineset.Layout) { l.Placements[1].FailureDomain.Key = "a" },
		"one name twice":         func(l *machineset.Layout) { l.Placements[1].NameSuffix = "a" },
		"a malformed name":       func(l *machineset.Layout) { l.Placements[1].NameSuffix = "Rack 1" },
		"no provider spec":       func(l *machineset.Layout) { l.Placements[1].ProviderSpec = nil },
		"a spec that is a list":  func(l *machineset.Layout) { l.Placements[1].ProviderSpec = json.RawMessage(`[]`) },
		"a malformed node label": func(l *machineset.Layout) { l.Placements[1].NodeLabels = map[string]string{"a b": ""} },
		"a description of nothing": func(l *machineset.Layout) {
			l.Description = &machineset.SpecDescription{Platform: "Racks", Zone: "rack"}
		},
		"one with no platform": func(l *machineset.Layout) {
			l.Description = &machineset.SpecDescription{InstanceType: "size", Zone: "rack"}
		},
		"one with no zone": func(l *machineset.Layout) {
			l.Description = &machineset.SpecDescription{Platform: "Racks", InstanceType: "size"}
		},
		"one with a malformed path": func(l *machineset.Layout) {
			l.Description = &machineset.SpecDescription{Platform: "Racks", InstanceType: "sizes[].name", Zone: "rack"}
		},
		"a malformed role":     func(l *machineset.Layout) { l.DefaultRole = "a b" },
		"a malformed infra ID": func(l *machineset.Layout) { l.Cluster.InfraID = "Demo_1" },
	} {
		t.Run(name, func(t *testing.T) {
			result, err := machineset.Build(machineset.Pool{Name: "worker"}, mistake, machineset.Options{})
			assert.Len(t, fieldtest.Fields(t, err), 1)
			assert.Empty(t, result.Objects())
		})
	}
}
