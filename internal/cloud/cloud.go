// Package cloud says what each cloud's JSON means. A cloud is one file here, its
// row, and this is the only place that tells clouds apart.
package cloud

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
)

// A Cloud is one row.
type Cloud struct {
	Platform configv1.PlatformType
	// ProviderSpec is how Machine API describes a machine.
	ProviderSpec *Spec
	// Template is how Cluster API does, and is nil if we know no provider for it.
	Template *Spec
	// TemplateVersion is the API version of the templates that we build, if we build any.
	TemplateVersion string
	ControlPlane    ControlPlaneDomains

	// TypeArchitectures tell an architecture from an instance type's name. The first match counts.
	TypeArchitectures []Pattern
}

// ControlPlaneDomains says how a ControlPlaneMachineSet lists a cloud's failure domains.
type ControlPlaneDomains struct {
	// Key holds the list, under failureDomains.
	Key string
	// Zone is where an item has its zone or its name.
	Zone jsonpath.Places
}

// A Pattern gives the architecture of the names that it matches.
type Pattern struct {
	name         *regexp.Regexp
	architecture machineset.Architecture
}

// Matching returns the pattern for a regular expression.
func Matching(expression string, architecture machineset.Architecture) Pattern {
	return Pattern{regexp.MustCompile(expression), architecture}
}

// rows is complete once the package is initialized, and never changes after that.
var rows []*Cloud

func register(row Cloud) *Cloud {
	linked := link(row)
	rows = append(rows, linked)
	return linked
}

func link(row Cloud) *Cloud {
	row.ProviderSpec.Cloud = &row
	if row.Template != nil {
		row.Template.Cloud = &row
	}
	return &row
}

// All returns the rows, sorted by platform.
func All() []*Cloud {
	return slices.SortedFunc(slices.Values(rows), func(a, b *Cloud) int { return cmp.Compare(a.Platform, b.Platform) })
}

// OfPlatform returns a platform's row, or that of [Unknown].
func OfPlatform(platform configv1.PlatformType) *Cloud {
	for _, row := range rows {
		if row.Platform == platform {
			return row
		}
	}
	return Unknown.Cloud
}

// OfKind returns the meaning of a provider spec's kind, which may be in any letter
// case, or of the kind of a machine template or its machines. Failing that, it returns [Unknown].
func OfKind(kind string) *Spec {
	for _, row := range rows {
		if strings.EqualFold(kind, row.ProviderSpec.Kind) {
			return row.ProviderSpec
		}
		if template := row.Template; template != nil && (kind == template.Kind || kind == strings.TrimSuffix(template.Kind, "Template")) {
			return template
		}
	}
	return Unknown
}

var kindPath = jsonpath.Keys("kind").AnyCase()

// OfProviderSpec returns the meaning of a provider spec, or [Unknown]. Specs often
// lack their kind, and are then known by their keys, if those point to one cloud.
func OfProviderSpec(spec map[string]any) *Spec {
	kind, match := kindPath.Text(spec), Unknown
	for _, row := range rows {
		if kind != "" {
			if strings.EqualFold(kind, row.ProviderSpec.Kind) {
				return row.ProviderSpec
			}
		} else if _, found := row.ProviderSpec.Telltales.Find(spec); found {
			if match != Unknown {
				return Unknown
			}
			match = row.ProviderSpec
		}
	}
	return match
}
