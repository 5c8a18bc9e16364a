package vsphere

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/vcenter"
)

const (
	maxDataDisks   = 29
	maxDataDiskGiB = 16384
	maxNetworks    = 10
	maxTags        = 10
	// maxName is vCenter's limit for the name of a template, a group or a disk.
	maxName = 80
)

var (
	diskName = regexp.MustCompile(`^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$`)
	tagURN   = regexp.MustCompile(`^urn:vmomi:InventoryServiceTag:[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}:GLOBAL$`)
)

// validate checks all that does not depend on a failure domain.
func (b *builder) validate() {
	b.Errs.InfraID(b.cluster.InfraID)
	b.OnlyAMD64("vSphere")
	b.validateSizes()
	b.validateDataDisks()
	b.validateDevices()
	b.validateHosts()
	checkTags(&b.Errs, b.Platform, b.pool.TagIDs)
	if b.pool.Template != "" {
		checkTemplate(&b.Errs, b.Platform, "template", b.pool.Template)
	} else {
		checkTemplate(&b.Errs, check.Image, "name", b.image.Name)
	}
	if b.ControlPlane {
		b.validateControlPlane()
	}
}

// validateControlPlane refuses what a ControlPlaneMachineSet would undo, since it
// takes a machine's place and template from the Infrastructure object.
func (b *builder) validateControlPlane() {
	const cure = "a ControlPlaneMachineSet takes this from the failure domain, and would replace the machines; set it there"
	if b.pool.ResourcePool != "" {
		b.Errs.Forbidden(b.Platform, "resourcePool", cure)
	}
	if b.pool.Template != "" {
		b.Errs.Forbidden(b.Platform, "template", cure)
	} else if b.image.Name != "" {
		b.Errs.Forbidden(check.Image, "name", cure)
	}
	for i, device := range b.pool.NetworkDevices {
		if i > 0 || device.NetworkName != "" {
			b.Errs.Forbidden(b.Platform.Child("networkDevices").Index(i), "", "a ControlPlaneMachineSet keeps only the addresses of the first device; remove the rest")
		}
	}
}

func (b *builder) validateSizes() {
	pool := b.pool
	b.NotNegative("cpus", int64(pool.CPUs))
	b.NotNegative("coresPerSocket", int64(pool.CoresPerSocket))
	b.NotNegative("memoryMB", pool.MemoryMiB)
	b.NotNegative("osDisk.diskSizeGB", int64(pool.OSDisk.SizeGiB))

	switch cpus, cores := cmp.Or(pool.CPUs, defaultCPUs), cmp.Or(pool.CoresPerSocket, defaultCoresPerSocket); {
	case cpus < 0 || cores < 0 || cpus%cores == 0:
	case pool.CPUs == 0:
		b.Errs.Invalid(b.Platform, "coresPerSocket", cores, fmt.Sprintf("must divide cpus, which defaults to %d; set cpus too", cpus))
	default:
		b.Errs.Invalid(b.Platform, "cpus", cpus, fmt.Sprintf("must be a multiple of coresPerSocket, which is %d; change one of them", cores))
	}

	warnUnder := func(name string, value, least int64) {
		if value > 0 && value < least {
			b.Warn(b.Platform.Child(name), fmt.Sprintf("is under %d, so the machines may not become Nodes", least))
		}
	}
	warnUnder("cpus", int64(pool.CPUs), 2)
	warnUnder("memoryMB", pool.MemoryMiB, 2048)
	warnUnder("osDisk.diskSizeGB", int64(pool.OSDisk.SizeGiB), defaultDiskGiB)
}

func (b *builder) validateDataDisks() {
	disks := b.pool.DataDisks
	if !b.Errs.AtMost(b.Platform, "dataDisks", len(disks), maxDataDisks) {
		return
	}
	for i, disk := range disks {
		at := b.Platform.Child("dataDisks").Index(i)
		if len(disk.Name) > maxName || !diskName.MatchString(disk.Name) {
			b.Errs.Invalid(at, "name", disk.Name, fmt.Sprintf("must be 1 to %d letters and digits, with - and _ only between them", maxName))
		} else if slices.ContainsFunc(disks[:i], func(other machinev1beta1.VSphereDisk) bool { return other.Name == disk.Name }) {
			b.Errs = append(b.Errs, field.Duplicate(at.Child("name"), disk.Name))
		}
		if disk.SizeGiB < 1 || disk.SizeGiB > maxDataDiskGiB {
			b.Errs.Invalid(at, "sizeGiB", disk.SizeGiB, validation.InclusiveRangeError(1, maxDataDiskGiB))
		}
		check.OneOf(&b.Errs, at, "provisioningMode", disk.ProvisioningMode,
			machinev1beta1.ProvisioningModeThin, machinev1beta1.ProvisioningModeThick, machinev1beta1.ProvisioningModeEagerlyZeroed)
	}
}

func (b *builder) validateDevices() {
	if !b.Errs.AtMost(b.Platform, "networkDevices", len(b.pool.NetworkDevices), maxNetworks) {
		return
	}
	for i, device := range b.pool.NetworkDevices {
		at := b.Platform.Child("networkDevices").Index(i)
		checkNetworkName(&b.Errs, at.Child("networkName"), device.NetworkName)
		b.validateRouting(at, device.Gateway, device.Nameservers)
		for k, pool := range device.AddressesFromPools {
			if pool.Group == "" || pool.Resource == "" || pool.Name == "" {
				b.Errs.Required(at.Child("addressesFromPools").Index(k), "", "give the IPAM pool's group, its kind as resource, and its name")
			}
		}
	}
}

// checkPoolFits holds the rules between the pool and one of its domains.
func (b *builder) checkPoolFits(domain *FailureDomain) {
	if pool, cluster := b.pool.ResourcePool, domain.Topology.ComputeCluster; pool != "" && cluster != "" && !vcenter.Below(pool, cluster) {
		b.Errs.Invalid(b.Platform, "resourcePool", pool,
			fmt.Sprintf("is not under %s, the compute cluster of failure domain %q; change it, or name zones that have it", cluster, domain.Name))
	}
	for i := len(domain.networks()); i < min(len(b.pool.NetworkDevices), maxNetworks); i++ {
		if b.pool.NetworkDevices[i].NetworkName == "" {
			b.Errs.Required(b.Platform.Child("networkDevices").Index(i), "networkName",
				fmt.Sprintf("failure domain %q has no network in this position; name one", domain.Name))
		}
	}
}

func checkTags(errs *check.Errors, parent *field.Path, tags []string) {
	errs.Distinct(parent, "tagIDs", tags, maxTags)
	for i, tag := range tags[:min(len(tags), maxTags)] {
		if tag != "" && !tagURN.MatchString(tag) {
			errs.Invalid(parent.Child("tagIDs").Index(i), "", tag, "must be a tag's URN, urn:vmomi:InventoryServiceTag:UUID:GLOBAL")
		}
	}
}

func checkTemplate(errs *check.Errors, parent *field.Path, name, template string) {
	if len(path.Base(template)) > maxName {
		errs.Invalid(parent, name, template, fmt.Sprintf("a template's name has at most %d characters; name one that is shorter", maxName))
	}
}

func checkNetworkName(errs *check.Errors, at *field.Path, name string) {
	if strings.HasPrefix(name, "/") {
		errs.Invalid(at, "", name, fmt.Sprintf("Machine API finds a network by its bare name; write %q", path.Base(name)))
	}
}
