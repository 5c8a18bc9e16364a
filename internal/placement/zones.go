// Package placement holds the rules that the clouds' providers share.
package placement

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Offers says whether a zone's list of types has this one. A nil list is not known, and allows any.
func Offers(instanceTypes []string, name string) bool {
	return instanceTypes == nil || slices.Contains(instanceTypes, name)
}

// Offering keeps the zones that offer the pool's instance type. A zone that the
// pool named is never dropped, nor are all the zones: those are restricted instead.
func (b *Builder) Offering(zones []string, named bool, instanceType string, offers func(zone string) bool) []string {
	kept := make([]string, 0, len(zones))
	for i, zone := range zones {
		if offers(zone) {
			kept = append(kept, zone)
		} else if named && b.RestrictZone(zone, field.Invalid(b.Platform.Child("zones").Index(i), zone,
			instanceType+" is not available in this zone; remove the zone or choose another type")) {
			kept = append(kept, zone)
		}
	}
	if len(kept) == 0 && len(zones) > 0 && !named && b.Restrict(field.Invalid(b.Platform.Child("type"), instanceType,
		fmt.Sprintf("not available in any of the zones %s; choose another type", strings.Join(zones, ", ")))) {
		return append(kept, zones...)
	}
	return kept
}

// NoZones reports that neither the pool nor the facts have a zone. A running pool gets
// one without a name, which is restricted, so that a plan can still shrink its live sets.
func (b *Builder) NoZones(problem *field.Error) []string {
	if b.Restrict(problem) {
		return []string{""}
	}
	return nil
}

// Known restricts the zones in the pool's field of this name that the cloud does
// not have, if its zones are known.
func (b *Builder) Known(name string, named, known []string) {
	for i, zone := range named {
		if problem := b.Unknown(name, i, zone, known); problem != nil {
			b.RestrictZone(zone, problem)
		}
	}
}

// Unknown is the objection to item i of the pool's field of this name, or nil if the facts have none.
func (b *Builder) Unknown(name string, i int, item string, known []string) *field.Error {
	if len(known) == 0 || item == "" || slices.Contains(known, item) {
		return nil
	}
	return field.NotSupported(b.Platform.Child(name).Index(i), item, slices.Sorted(slices.Values(known)))
}

// Unavailable restricts those of the pool's zones that take no new machines for
// now. That is no mistake of the pool's, so even a new one gets only a warning.
func (b *Builder) Unavailable(zones, unavailable []string) {
	for _, zone := range zones {
		if slices.Contains(unavailable, zone) {
			b.restrictZone(zone, b.WarnUnavailable(b.Platform.Child("zones"), zone))
		}
	}
}

// WarnUnavailable gives the warning of Unavailable, and returns it for a placement's Restriction.
func (b *Builder) WarnUnavailable(path *field.Path, zone string) string {
	message := "zone " + zone + " is unavailable for now; wait for it, or choose other zones"
	b.Warn(path, message)
	return path.String() + ": " + message
}
