package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
)

// Warn notes something that is valid but may surprise. A repeat is left out.
func (b *Builder) Warn(path *field.Path, message string) {
	b.warn(machineset.Warning{Field: path.String(), Message: message})
}

func (b *Builder) warn(warning machineset.Warning) {
	if !slices.Contains(b.Warnings, warning) {
		b.Warnings = append(b.Warnings, warning)
	}
}

// WarnOfRepeats flags each item that the cloud, which ignores letter case, takes for an earlier one.
func (b *Builder) WarnOfRepeats(path *field.Path, items []string) {
	for i, item := range items {
		if first := slices.IndexFunc(items, func(other string) bool { return strings.EqualFold(other, item) }); first < i {
			b.Warn(path.Index(i), fmt.Sprintf("is the same as %q, since letter case does not count; remove one", items[first]))
		}
	}
}

// Advise reports what the installer refuses although machines would start. It is
// an error, or in a lenient build a warning.
func (b *Builder) Advise(problem *field.Error) { b.object(problem, b.Lenient) }

// Restrict reports that the facts allow no new machines in any zone. It is an
// error, or for a running pool a warning and every placement's Restriction. It
// returns whether the pool is running, and so must be placed all the same.
func (b *Builder) Restrict(problem *field.Error) bool {
	if !b.Tolerate(problem) {
		return false
	}
	b.restriction = cmp.Or(b.restriction, problem.Error())
	return true
}

// RestrictZone is Restrict for the placements in one zone.
func (b *Builder) RestrictZone(zone string, problem *field.Error) bool {
	if !b.Tolerate(problem) {
		return false
	}
	b.restrictZone(zone, problem.Error())
	return true
}

// HoldZone is RestrictZone with a warning for any pool, for a caller that has other zones to place it in.
func (b *Builder) HoldZone(zone string, problem *field.Error) {
	b.object(problem, true)
	b.restrictZone(zone, problem.Error())
}

func (b *Builder) restrictZone(zone, why string) {
	if b.zoneRestrictions == nil {
		b.zoneRestrictions = map[string]string{}
	}
	b.zoneRestrictions[zone] = cmp.Or(b.zoneRestrictions[zone], why)
}

// Tolerate is Restrict for a caller that knows which placements are meant, and
// sets their Restriction itself.
func (b *Builder) Tolerate(problem *field.Error) bool {
	return b.object(problem, b.Running && !b.ControlPlane) // a control plane has no set to hold back
}

func (b *Builder) object(problem *field.Error, tolerated bool) bool {
	if tolerated {
		b.warn(machineset.Warning{Field: problem.Field, Message: problem.ErrorBody()})
	} else {
		b.Errs = append(b.Errs, problem)
	}
	return tolerated
}

// Flag reports what a webhook or the cloud would refuse in the provider spec.
// poolField gives the field that a path in the spec came from.
func (b *Builder) Flag(findings refusal.Findings, poolField func(specPath string) *field.Path) {
	for _, problem := range findings.Errors {
		problem.Field = poolField(problem.Field).String()
		b.Errs = append(b.Errs, problem)
	}
	for _, problem := range findings.Warnings {
		b.Warn(poolField(problem.Field), problem.Detail)
	}
}
