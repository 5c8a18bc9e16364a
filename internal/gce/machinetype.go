// Package gce holds what Compute Engine's names say: what a machine type's family
// can do, and how images, keys and GPUs are written as paths. Building, planning,
// converting and quota all read it, so that they agree.
package gce

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The disk types that the Machine API webhook accepts.
const (
	StandardDisk  = "pd-standard"
	BalancedDisk  = "pd-balanced"
	SSDDisk       = "pd-ssd"
	HyperdiskDisk = "hyperdisk-balanced"
)

const (
	// MinDiskGiB is the smallest disk that the Machine API webhook accepts.
	MinDiskGiB = 16
	// MaxDiskGiB is the largest.
	MaxDiskGiB = 65536
	// MaxDataDisks is how many disks a machine can have beside its boot disk.
	MaxDataDisks = 127
	// ClusterAPIDiskGiB is the size that CAPG gives a disk that states none.
	ClusterAPIDiskGiB = 30
)

// DiskTypes lists the disk types that the Machine API webhook accepts.
var DiskTypes = []string{StandardDisk, BalancedDisk, SSDDisk, HyperdiskDisk}

var (
	persistentDisks = []string{StandardDisk, BalancedDisk, SSDDisk}
	solidStateDisks = []string{BalancedDisk, SSDDisk}
	mixedDisks      = []string{BalancedDisk, SSDDisk, HyperdiskDisk}
	balancedDisks   = []string{BalancedDisk, HyperdiskDisk}
	hyperdisks      = []string{HyperdiskDisk}
)

// familyDisks has a key for every family that is known.
var familyDisks = map[string][]string{
	"n1": persistentDisks, "n2": persistentDisks, "n2d": persistentDisks, "e2": persistentDisks, "t2a": persistentDisks,
	"t2d": persistentDisks, "c2": persistentDisks, "c2d": persistentDisks, "a2": persistentDisks,
	"g2": solidStateDisks,
	"c3": mixedDisks, "c3d": mixedDisks, "z3": mixedDisks, "m1": mixedDisks, "m2": mixedDisks, "m3": mixedDisks, "a3": mixedDisks,
	"h3": balancedDisks,
	"c4": hyperdisks, "c4a": hyperdisks, "c4d": hyperdisks, "n4": hyperdisks, "n4a": hyperdisks, "n4d": hyperdisks,
	"h4d": hyperdisks, "x4": hyperdisks, "m4": hyperdisks, "a4": hyperdisks, "a4x": hyperdisks, "g4": hyperdisks,
}

var armFamilies = []string{"t2a", "c4a", "n4a", "a4x"}

// A MachineType is a name such as n2-standard-4 or custom-4-16384.
type MachineType string

// Family is the name up to the first dash. Custom types with no family are n1.
func (t MachineType) Family() string {
	family, _, _ := strings.Cut(string(t), "-")
	if family == "custom" {
		return "n1"
	}
	return family
}

// Known says that the family's disks and processor are known. Nothing is held against any other.
func (t MachineType) Known() bool { return familyDisks[t.Family()] != nil }

// Architecture is amd64 or arm64, or empty for a family that is not known.
func (t MachineType) Architecture() string {
	switch {
	case slices.Contains(armFamilies, t.Family()):
		return "arm64"
	case t.Known():
		return "amd64"
	}
	return ""
}

// Disks lists the disk types that can be attached, or is nil if they are not known. Do not change it.
func (t MachineType) Disks() []string {
	if strings.HasPrefix(string(t), "a3-ultra") {
		return hyperdisks
	}
	return familyDisks[t.Family()]
}

// RefusesDisk says that the family is known, and cannot attach this type of disk.
func (t MachineType) RefusesDisk(diskType string) bool {
	return t.Known() && slices.Contains(DiskTypes, diskType) && !slices.Contains(t.Disks(), diskType)
}

// DefaultDisk is pd-ssd where the family is known to take it. Every newer family takes Hyperdisk.
func (t MachineType) DefaultDisk() string {
	if slices.Contains(t.Disks(), SSDDisk) {
		return SSDDisk
	}
	return HyperdiskDisk
}

// IsCustom says that the name gives the size. No zone lists such a type.
func (t MachineType) IsCustom() bool {
	return strings.HasPrefix(string(t), "custom-") || strings.Contains(string(t), "-custom-")
}

// CustomSize reads the size of a custom type, such as n2-custom-6-24576-ext.
// It gives zeros for any other name.
func (t MachineType) CustomSize() (vcpus, memoryMiB int64) {
	if !t.IsCustom() {
		return 0, 0
	}
	_, size, _ := strings.Cut(strings.TrimSuffix(string(t), "-ext"), "custom-")
	cores, memory, _ := strings.Cut(size, "-")
	if cores == "micro" || cores == "small" || cores == "medium" {
		cores = "2" // E2's shared cores show as two
	}
	if vcpus, memoryMiB = count(cores), count(memory); vcpus == 0 || memoryMiB == 0 {
		return 0, 0
	}
	return vcpus, memoryMiB
}

// count gives zero for text that is not a positive number.
func count(text string) int64 {
	number, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0
	}
	return int64(number)
}

// ConfidentialFamilies lists the families that have a confidentialCompute policy.
// It is nil for Disabled, and for a word that is no policy.
func ConfidentialFamilies(policy string) []string { return confidentialFamilies[policy] }

// ConfidentialPolicies lists the values of confidentialCompute that turn it on, sorted.
var ConfidentialPolicies = slices.Sorted(maps.Keys(confidentialFamilies))

var confidentialFamilies = map[string][]string{
	"Enabled":                                {"n2d", "c2d", "c3d"},
	"AMDEncryptedVirtualization":             {"n2d", "c2d", "c3d"},
	"AMDEncryptedVirtualizationNestedPaging": {"n2d"},
	"IntelTrustedDomainExtensions":           {"c3"},
}

// LacksConfidential says that the policy is on, and that the family is not among those that have it.
func (t MachineType) LacksConfidential(policy string) bool {
	families := ConfidentialFamilies(policy)
	return families != nil && !slices.Contains(families, t.Family())
}
