package machineset

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/names"
)

// A SpecDescription says where the provider spec of a cloud that this library does not
// know has the things that plans and quota checks need. Give it in [Layout.Description].
// It is stored in an annotation of each set, so that whoever reads a set needs nothing else.
//
// Its paths start at the provider spec, as in "placement.zone". A list's item is chosen
// by its place, as in "disks[0].image", or by one of its values, as in "disks[boot=true].image".
type SpecDescription struct {
	// Platform names the cloud in quota reports. It is required.
	Platform string `json:"platform"`

	// InstanceType has the name of the machine's size. Where sizes have no names, give
	// VCPUs and MemoryMiB instead. Several paths in VCPUs are multiplied, as sockets and
	// cores are. Memory and disk may also be Kubernetes quantities, such as "16Gi".
	InstanceType string   `json:"instanceType,omitempty"`
	VCPUs        []string `json:"vCPUs,omitempty"`
	MemoryMiB    string   `json:"memoryMiB,omitempty"`
	DiskGiB      string   `json:"diskGiB,omitempty"`

	// Zone has the zone, and Site whatever else makes two failure domains differ.
	// Adoption finds a set's failure domain by them. Several domains need at least one of the two.
	Zone string   `json:"zone,omitempty"`
	Site []string `json:"site,omitempty"`
	// Image has the whole reference to the boot image, which KeepImage leaves alone.
	Image string `json:"image,omitempty"`
	// Filled names what the cloud's webhook or controller writes into a single Machine
	// whose set leaves it out. A rollout does not take that for an outdated machine.
	Filled []string `json:"filled,omitempty"`

	// The rest say when two specs mean the same. In their paths "[]" stands for
	// every item of a list, as in "disks[].encrypted".

	// Unordered names the lists whose order means nothing.
	Unordered []string `json:"unordered,omitempty"`
	// KeepEmpty names the fields where false, 0, "" or {} differs from no value.
	KeepEmpty []string `json:"keepEmpty,omitempty"`
}

const (
	pathKey        = `[\w$-]+`
	maxPathLength  = 256
	maxPathsInList = 100
)

var (
	pathToOne  = regexp.MustCompile(`^` + pathKey + `(\.` + pathKey + `|\[(\d+|` + pathKey + `=[^\]]*)\])*$`)
	pathToEach = regexp.MustCompile(`^` + pathKey + `(\[\])?(\.` + pathKey + `(\[\])?)*$`)
)

// validate reports the provider's own mistakes, so its errors are internal ones.
func (d *SpecDescription) validate(path *field.Path, domains int) (errs field.ErrorList) {
	if d == nil {
		return nil
	}
	fail := func(format string, args ...any) {
		errs = append(errs, field.InternalError(path, fmt.Errorf("the provider's description "+format, args...)))
	}
	if d.Platform == "" || len(d.Platform) > maxPathLength {
		fail("needs a short Platform, such as the cloud's name")
	}
	if d.InstanceType == "" && len(d.VCPUs) == 0 {
		fail("needs an InstanceType or VCPUs, or no change of size could be seen")
	}
	if domains > 1 && d.Zone == "" && len(d.Site) == 0 {
		fail("needs a Zone or a Site, or its failure domains could not be told apart")
	}
	checkPaths := func(syntax *regexp.Regexp, example string, paths []string) {
		if len(paths) > maxPathsInList {
			fail("has %d paths where %d are allowed", len(paths), maxPathsInList)
		} else if i := slices.IndexFunc(paths, func(p string) bool { return len(p) > maxPathLength || !syntax.MatchString(p) }); i >= 0 {
			fail("has the path %.80q; write it as in %q", paths[i], example)
		}
	}
	given := slices.DeleteFunc([]string{d.InstanceType, d.MemoryMiB, d.DiskGiB, d.Zone, d.Image}, func(p string) bool { return p == "" })
	checkPaths(pathToOne, "disks[0].image", slices.Concat(given, d.VCPUs, d.Site, d.Filled))
	checkPaths(pathToEach, "disks[].encrypted", slices.Concat(d.Unordered, d.KeepEmpty))
	return errs
}

// annotate stores the description, if there is one, on an object that holds a provider spec.
func (d *SpecDescription) annotate(metadata *metav1.ObjectMeta) {
	if d != nil {
		encoded, _ := json.Marshal(d) // strings never fail
		metav1.SetMetaDataAnnotation(metadata, names.DescriptionAnnotation, string(encoded))
	}
}
