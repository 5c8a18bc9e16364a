package machineapi

import (
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/lossless"
	"github.com/poolwright/poolwright/machineset"
)

// clouds is the only place in this package that tells platforms apart.
var clouds = map[configv1.PlatformType]*cloud{
	configv1.AWSPlatformType:       &awsCloud,
	configv1.AzurePlatformType:     &azureCloud,
	configv1.GCPPlatformType:       &gcpCloud,
	configv1.OpenStackPlatformType: &openStackCloud,
}

// A cloud is the mapping of one provider's machine spec.
type cloud struct {
	templateKind schema.GroupVersionKind
	template     templateType

	// toClusterAPI reports its own losses.
	toClusterAPI func(c *converter, providerSpec []byte, path *field.Path) MachineSpec
	// toMachineAPI leaves out what it cannot say; comparing finds those losses.
	// So that spelling is not taken for loss, it rewrites spec, which is a copy,
	// into the spelling that toClusterAPI uses.
	toMachineAPI func(c *converter, spec MachineSpec, path *field.Path) (providerSpec any)

	// The fields of each API's saved state that stand or fall together.
	machineAPIUnits, clusterAPIUnits lossless.Units

	// The rest is optional.

	// The fields that identify the items of lists in saved state, if not "name".
	machineAPIKeys, clusterAPIKeys lossless.Keys

	// rejected reports, as losses, what the provider's webhooks or the cloud would refuse
	// in a finished spec. The provider spec that it came from is for naming the fields.
	rejected func(c *converter, spec MachineSpec, providerSpec []byte, path *field.Path)
	// correct edits what toClusterAPI gave, with a note for each edit. Saved states hold
	// differences from toClusterAPI's result, so that must never change: a correction goes here.
	correct func(c *converter, spec MachineSpec, providerSpec []byte, path *field.Path)
	// forbidden lists what OpenShift's admission policy denies in a template.
	forbidden func(spec MachineSpec) present
	// dropGenerated clears what the provider's webhook made up for a live template.
	dropGenerated func(c *converter, spec MachineSpec, templateName string)
	// noteDifferences reports what Machine API will add or lack for a spec that it never ran.
	noteDifferences func(c *converter, spec MachineSpec, path *field.Path)
}

// A templateType gives access to one provider's Go types. Make one with [typedTemplate].
type templateType interface {
	empty() machineset.Object
	// specIn returns a spec that points into template.
	specIn(template machineset.Object) MachineSpec
	setSpec(template machineset.Object, spec MachineSpec)
	clearStatus(template machineset.Object)
	// hasMachineMetadata reports whether a template labels or annotates the machines made from it.
	hasMachineMetadata(template machineset.Object) bool

	// providerPart returns a pointer to this provider's part of spec.
	providerPart(spec MachineSpec) any
	// fits reports whether spec has this provider's part, and no other's.
	fits(spec MachineSpec) bool
	deepCopy(spec MachineSpec) MachineSpec
}

// typedTemplate is the templateType of a template T whose machine spec is an S.
type typedTemplate[T machineset.Object, S any] struct {
	create func() T
	spec   func(T) *S
	// slot is the provider's field of a MachineSpec.
	slot     func(*MachineSpec) **S
	copySpec func(*S) *S
	// The last two are nil if T has no such field.
	resetStatus     func(T)
	machineMetadata func(T) (labels, annotations map[string]string)
}

func (t typedTemplate[T, S]) empty() machineset.Object { return t.create() }

func (t typedTemplate[T, S]) specIn(template machineset.Object) (spec MachineSpec) {
	*t.slot(&spec) = t.spec(template.(T))
	return spec
}

func (t typedTemplate[T, S]) setSpec(template machineset.Object, spec MachineSpec) {
	*t.spec(template.(T)) = valueOf(*t.slot(&spec))
}

func (t typedTemplate[T, S]) clearStatus(template machineset.Object) {
	if t.resetStatus != nil {
		t.resetStatus(template.(T))
	}
}

func (t typedTemplate[T, S]) hasMachineMetadata(template machineset.Object) bool {
	if t.machineMetadata == nil {
		return false
	}
	labels, annotations := t.machineMetadata(template.(T))
	return len(labels)+len(annotations) > 0
}

func (t typedTemplate[T, S]) providerPart(spec MachineSpec) any {
	if part := *t.slot(&spec); part != nil {
		return part
	}
	return &struct{}{}
}

func (t typedTemplate[T, S]) fits(spec MachineSpec) bool {
	own := MachineSpec{FailureDomain: spec.FailureDomain, UserDataSecret: spec.UserDataSecret}
	*t.slot(&own) = *t.slot(&spec)
	return *t.slot(&own) != nil && own == spec
}

func (t typedTemplate[T, S]) deepCopy(spec MachineSpec) MachineSpec {
	slot := t.slot(&spec)
	*slot = t.copySpec(*slot)
	return spec
}
