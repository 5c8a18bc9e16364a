package machineset

import (
	"fmt"
	"strings"
)

// Architecture is a processor architecture, spelled as Go and Kubernetes do.
//
// +kubebuilder:validation:Enum=amd64;arm64;ppc64le;s390x
type Architecture string

// The architectures that OpenShift runs on.
const (
	AMD64   Architecture = "amd64"
	ARM64   Architecture = "arm64"
	PPC64LE Architecture = "ppc64le"
	S390X   Architecture = "s390x"
)

var architectures = []Architecture{AMD64, ARM64, PPC64LE, S390X}

// ParseArchitecture accepts both spellings, such as amd64 and x86_64, in any letter case.
func ParseArchitecture(name string) (Architecture, error) {
	for _, known := range architectures {
		if strings.EqualFold(name, string(known)) || strings.EqualFold(name, known.RPM()) {
			return known, nil
		}
	}
	return "", fmt.Errorf("unknown architecture %q; use amd64 (x86_64), arm64 (aarch64), ppc64le or s390x", name)
}

// RPM returns the spelling that RPM and CoreOS streams use, such as x86_64.
func (a Architecture) RPM() string {
	switch a {
	case AMD64:
		return "x86_64"
	case ARM64:
		return "aarch64"
	default:
		return string(a)
	}
}
