package clusterapi

import (
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
)

// clouds is the only place in this package that tells platforms apart.
var clouds = map[configv1.PlatformType]*cloud{
	configv1.AWSPlatformType:       &awsCloud,
	configv1.AzurePlatformType:     &azureCloud,
	configv1.GCPPlatformType:       &gcpCloud,
	configv1.OpenStackPlatformType: &openStackCloud,
}

// A cloud is what Build knows of a platform, beyond its conversion. Only spec is required.
type cloud struct {
	// spec returns the provider's part of a machine spec.
	spec func(*machineapi.MachineSpec) any

	// templatePaths says where a provider spec's path, and all below it, is in the
	// template's machine spec. A path that no row covers keeps its name.
	templatePaths map[string][]string
	// movedItem does the same for one item of a list or a map, whose place no
	// table can know. It returns "" for any other path.
	movedItem func(path string, providerSpec jsonpath.Raw, machineSpec map[string]any) string
	// fillers are the values that a template has even though the pool says nothing.
	fillers []filler
	// origins says which of the caller's fields a provider spec's path comes from.
	origins map[string]origin
	// isMoot says that a warning of the provider's is about Machine API alone.
	isMoot func(machineset.Warning) bool
	// alsoInPool names, for some of those rows, a field of the pool that overrides the fact.
	alsoInPool map[string]string
	// itemOrigin is origins for one item of a list. It returns nil for any other path.
	itemOrigin func(platform *field.Path, path string, providerSpec jsonpath.Raw) *field.Path

	// checkCluster reports facts that Cluster API needs and Machine API does not.
	checkCluster func(*builder, machineset.Cluster)
	// lackingFacts lists the paths in a machine spec that such facts would fill, if they are missing.
	lackingFacts func(platform *configv1.PlatformStatus, providerSpec jsonpath.Raw, machineSpec map[string]any) []string
	// fromFacts returns the template's paths that follow from a fact which the provider spec
	// does not hold there. The set still has the provider spec's paths.
	fromFacts func(set *machineset.Set, machineSpec map[string]any) []string
	// complete adds what the installer sets and a conversion does not.
	complete func(*builder, *machineapi.MachineSpec)
	// secrets names the Secrets that a template refers to.
	secrets func(template machineset.Object) []string
}

// A filler is a path in the template's machine spec that holds a default for as
// long as the provider spec has nothing at source. No source means always.
type filler struct{ path, source string }

// An origin is a field that the caller wrote.
type origin struct {
	// root is nil for the cloud's half of the pool.
	root *field.Path
	// name is empty for the root itself.
	name string
}
