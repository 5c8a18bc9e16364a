package cloud

import (
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
)

// A Spec gives the meaning of one kind of machine spec: a Machine API provider spec,
// or the spec.template.spec of a Cluster API machine template. Paths start there.
type Spec struct {
	// Cloud is the row that holds it, and is filled in for the row.
	Cloud *Cloud
	Kind  string
	// Telltales are keys that no other cloud's provider spec has.
	Telltales jsonpath.Places

	// InstanceType has the name of the machine's size. A cloud without such names has Sizes.
	InstanceType jsonpath.Places
	Sizes        Sizes
	// BootDiskGiB has the boot disk's size, if Sizes does not.
	BootDiskGiB jsonpath.Places
	// FollowsType lists the defaults that depend on the instance type, and so move with it.
	FollowsType jsonpath.Places

	// Zone has the zone, or the name of the failure domain.
	Zone jsonpath.Places
	// Site lists what else makes two sets' failure domains differ.
	Site []jsonpath.Places
	// SiteAlone says that nothing but Site tells a spec's failure domain, and not its
	// set's name either. Such a site has several spellings, and is read from the canonical form.
	SiteAlone bool
	// Subnet tells sets apart only where nothing else does.
	Subnet jsonpath.Places

	// Image has the whole reference to the boot image.
	Image jsonpath.Places
	// ImageName has the part of it that may end in an architecture.
	ImageName jsonpath.Places
	// OperatingSystem has Linux or Windows, on a cloud that must be told.
	OperatingSystem jsonpath.Places

	// Filled lists what a webhook or the provider writes into a single machine whose set
	// leaves it out, beyond the image and the defaults in Canonical.
	Filled jsonpath.Places

	Canonical canonical.Rules
	Merge     merge.Rules
}

// Sizes says where a spec has its machine's size in numbers. Memory and disk may
// also be Kubernetes quantities, such as "16Gi".
type Sizes struct {
	// VCPUs are multiplied, as sockets and cores are. A factor that is absent is 1.
	VCPUs     []jsonpath.Places
	MemoryMiB jsonpath.Places
	DiskGiB   jsonpath.Places
	// GPUs has a list with an item for each.
	GPUs jsonpath.Places
	// Name has a type whose name gives the size away, and FromName reads that.
	Name     jsonpath.Places
	FromName func(name string) (vcpus, memoryMiB, gpus int64)
}

// A Size is a machine's size in numbers. Zero is unknown.
type Size struct{ VCPUs, MemoryMiB, DiskGiB, GPUs int64 }

// Of reads a spec's size.
func (s Sizes) Of(spec map[string]any) Size {
	size := Size{MemoryMiB: amount(s.MemoryMiB, spec, 1<<20), DiskGiB: amount(s.DiskGiB, spec, 1<<30)}
	for _, factor := range s.VCPUs {
		if count := amount(factor, spec, 1); count > 0 {
			size.VCPUs = min(max(size.VCPUs, 1)*count, maxAmount)
		}
	}
	if place, found := s.GPUs.Find(spec); found {
		size.GPUs = int64(len(place.List(spec)))
	}
	if s.FromName != nil {
		size.VCPUs, size.MemoryMiB, size.GPUs = s.FromName(s.Name.Text(spec))
	}
	return size
}

// maxAmount keeps a product of two amounts from overflowing.
const maxAmount = 1<<31 - 1

// amount reads a number of units, or a quantity, which it rounds up to whole units.
func amount(places jsonpath.Places, spec map[string]any, unit int64) int64 {
	place, found := places.Find(spec)
	if !found {
		return 0
	}
	if count, ok := place.Count(spec); ok {
		return int64(count)
	}
	text, _ := place.Get(spec).(string)
	if len(text) > 20 || strings.ContainsAny(text, "eE") {
		return 0 // a large exponent takes very long to expand
	}
	quantity, err := resource.ParseQuantity(text)
	if err != nil || quantity.Sign() <= 0 || quantity.CmpInt64(maxAmount*unit) > 0 {
		return 0
	}
	return (quantity.Value() + unit - 1) / unit
}

// Known is false for [Unknown], whose paths are guesses.
func (s *Spec) Known() bool { return s != Unknown }

// TypeOf returns a spec's instance type or, where sizes have no names, one made
// from them, such as "4 vCPUs, 16384 MiB". It is "" if the spec has neither.
func (s *Spec) TypeOf(spec map[string]any) string {
	if name := s.InstanceType.Text(spec); name != "" {
		return name
	}
	if size := s.Sizes.Of(spec); size.VCPUs > 0 || size.MemoryMiB > 0 {
		return names.Size(size.VCPUs, size.MemoryMiB)
	}
	return ""
}

// BootDiskOf returns the size of a spec's boot disk in GiB, or 0.
func (s *Spec) BootDiskOf(spec map[string]any) int64 {
	return max(amount(s.BootDiskGiB, spec, 1<<30), s.Sizes.Of(spec).DiskGiB)
}

// A Site is where a spec puts its machines. Sites of one kind of spec compare with ==.
type Site struct {
	// Zone is overridden by a Cluster API set's failureDomain.
	Zone   string
	Subnet string
	// Rest has the values of [Spec.Site].
	Rest string
}

// SiteOf reads a spec's site.
func (s *Spec) SiteOf(spec map[string]any) Site {
	if s.SiteAlone {
		spec = s.Canonical.Form(spec)
	}
	rest := make([]string, len(s.Site))
	for i, places := range s.Site {
		// Inventory paths are written with doubled and trailing slashes too.
		if rest[i] = places.Text(spec); strings.HasPrefix(rest[i], "/") {
			rest[i] = path.Clean(rest[i])
		}
	}
	return Site{Zone: s.Zone.Text(spec), Subnet: s.Subnet.Text(spec), Rest: strings.Join(rest, "\n")}
}

// envelope is what no Machine API provider reads: each has had several
// apiVersions for one schema, and an ObjectMeta that nothing uses.
var envelope = []string{"apiVersion", "kind", "metadata"}
