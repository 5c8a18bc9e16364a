package aws

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// The installer's choices of instance type, best first.
var (
	amd64Types           = []string{"m6i.xlarge", "m5.xlarge", "r5.xlarge", "c5.2xlarge", "m5.2xlarge", "c5d.2xlarge", "r5.2xlarge"}
	amd64SingleNodeTypes = []string{"m6i.2xlarge", "m5.2xlarge", "r5.2xlarge", "c5.2xlarge", "c5d.2xlarge"}
	arm64Types           = []string{"m6g.xlarge"}
	arm64SingleNodeTypes = []string{"m6g.2xlarge"}
)

func (b *builder) candidateTypes() []string {
	singleNode := b.ControlPlane && b.Pool.Replicas != nil && *b.Pool.Replicas == 1
	switch arm64 := b.Pool.Architecture == machineset.ARM64; {
	case b.pool.InstanceType != "":
		return []string{b.pool.InstanceType}
	case arm64 && singleNode:
		return arm64SingleNodeTypes
	case arm64:
		return arm64Types
	case singleNode:
		return amd64SingleNodeTypes
	default:
		return amd64Types
	}
}

// typeChooser gives each zone's type. Edge zones offer so few that each picks its own.
func (b *builder) typeChooser(zones []string) func(zone string) string {
	candidates := b.candidateTypes()
	if b.pool.Edge {
		return func(zone string) string { return b.bestType(candidates, []string{zone}) }
	}
	best := b.bestType(candidates, zones)
	return func(string) string { return best }
}

// bestType is the first candidate offered in all the zones, else in any, else the first.
func (b *builder) bestType(candidates, zones []string) string {
	fallback := ""
	for _, candidate := range candidates {
		offering := 0
		for _, zone := range zones {
			if placement.Offers(b.zone(zone).InstanceTypes, candidate) {
				offering++
			}
		}
		if offering == len(zones) {
			return candidate
		}
		if offering > 0 && fallback == "" {
			fallback = candidate
		}
	}
	return cmp.Or(fallback, candidates[0])
}

// checkEdgeDefaults refuses to drop an edge zone for lacking a type that the pool never chose.
func (b *builder) checkEdgeDefaults(zones []string) {
	if !b.pool.Edge || b.pool.InstanceType != "" {
		return
	}
	candidates := b.candidateTypes()
	for _, zone := range zones {
		offered := b.zone(zone).InstanceTypes
		if !slices.ContainsFunc(candidates, func(name string) bool { return placement.Offers(offered, name) }) {
			b.RestrictZone(zone, field.Required(b.Platform.Child("type"), zone+" offers none of "+strings.Join(candidates, ", ")+"; name a type that it does offer"))
		}
	}
}
