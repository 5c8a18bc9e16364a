package cloud

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// Evidence is what may show the architecture of a set's machines.
type Evidence struct {
	// Annotations are the set's own.
	Annotations map[string]string
	// Spec is its provider spec, or the machine spec in its template.
	Spec map[string]any

	// OfType and OfImage are what the caller's facts say of the spec's instance
	// type and image. Where they are empty, the names are read.
	OfType, OfImage machineset.Architecture
}

// Architecture is the one rule for a set's architecture. Its autoscaler annotation,
// its instance type and its image each may show one, and all that do must agree.
// It returns "" if none does. An error, worded to follow "the set cannot be used:",
// means that they conflict or name an unknown one: refuse or skip the set.
func (s *Spec) Architecture(evidence Evidence) (machineset.Architecture, error) {
	type witness struct {
		what, name string
		says       machineset.Architecture
	}
	annotation := witness{what: "its annotation ", name: names.CapacityLabels}
	if name := names.CapacityArchitecture(evidence.Annotations); name != "" {
		var err error
		if annotation.says, err = machineset.ParseArchitecture(name); err != nil {
			return "", fmt.Errorf("its annotation %s has an %w", annotation.name, err)
		}
	}
	typeName := s.InstanceType.Text(evidence.Spec)
	instanceType := witness{"its instance type ", typeName, evidence.OfType}
	if instanceType.says == "" {
		instanceType.says = s.Cloud.ArchitectureOfType(typeName)
	}
	image := witness{"its image", "", evidence.OfImage}
	if image.says == "" {
		image.says = ArchitectureOfImage(s.ImageName.Text(evidence.Spec))
	}

	var first witness
	for _, next := range []witness{annotation, instanceType, image} {
		if first.says == "" {
			first = next
		} else if next.says != "" && next.says != first.says {
			return "", fmt.Errorf("%s is for %s, but %s is for %s; correct the one that is wrong",
				first.what+first.name, first.says, next.what+next.name, next.says)
		}
	}
	return first.says, nil
}

// ArchitectureOfType returns what an instance type's name shows, or "".
func (c *Cloud) ArchitectureOfType(name string) machineset.Architecture {
	for _, pattern := range c.TypeArchitectures {
		if pattern.name.MatchString(name) {
			return pattern.architecture
		}
	}
	return ""
}

var architectureWord = regexp.MustCompile(`(?i)[-_.](x86[-_]64|x64|amd64|aarch64|arm64|arm|ppc64le|s390x)(?:[-_]gen\d)?$`)

// ArchitectureOfImage returns what an image's name shows, or "". Only the ending counts,
// as in rhcos-9-6-gcp-aarch64 or aro_5-0_x64_gen2, since the rest may be a cluster's name.
func ArchitectureOfImage(name string) machineset.Architecture {
	match := architectureWord.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	switch word := strings.ToLower(match[1]); word {
	case "x86-64", "x64":
		return machineset.AMD64
	case "arm":
		return machineset.ARM64
	default:
		architecture, _ := machineset.ParseArchitecture(word)
		return architecture
	}
}
