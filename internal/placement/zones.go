// Package placement holds the rules that the clouds' providers share.
package placement

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

// Offers says whether a zone's list of types has this one. A nil list is not known, and allows any.
func Offers(instanceTypes []string, name string) bool {
	return instanceTypes == nil || slices.Contains(instanceTypes, name)
}

// Offering keeps the zones that offer the pool's instance type. A zone that the
// pool named is never dropped: it is an error, as is having none left.
func Offering(errs *check.Errors, path *field.Path, zones []string, named bool, instanceType string, offers func(zone string) bool) []string {
	kept := make([]string, 0, len(zones))
	for i, zone := range zones {
		if offers(zone) {
			kept = append(kept, zone)
		} else if named {
			errs.Invalid(path.Child("zones").Index(i), "", zone, fmt.Sprintf("%s is not available in this zone; remove the zone or choose another type", instanceType))
		}
	}
	if len(kept) == 0 && len(zones) > 0 && !named {
		errs.Invalid(path, "type", instanceType, fmt.Sprintf("not available in any of the zones %s; choose another type", strings.Join(zones, ", ")))
	}
	return kept
}

// Known reports the named zones that the cloud does not have, if its zones are known.
func Known(errs *check.Errors, parent *field.Path, name string, named, known []string) {
	for i, zone := range named {
		if len(known) > 0 && zone != "" && !slices.Contains(known, zone) {
			*errs = append(*errs, field.NotSupported(parent.Child(name).Index(i), zone, slices.Sorted(slices.Values(known))))
		}
	}
}
