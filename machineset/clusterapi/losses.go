package clusterapi

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// The conversion reports on a Machine API set that the caller never sees. This
// file restates its findings in terms of what the caller wrote.

// Paths in that set.
const (
	inProviderSpec  = "spec.template.spec.providerSpec.value."
	inNodeLabels    = "spec.template.spec.metadata.labels"
	inMachineLabels = "spec.template.metadata.labels"
	inTaints        = "spec.template.spec.taints"
)

const onlyMachineAPI = "works only with management MachineAPI: "

// report refuses the pool for each loss that changes its machines, and warns of
// the others. It returns the node labels that will not reach the Node.
func (b *builder) report(losses []machineapi.Loss, source *machinev1beta1.MachineSet) (unsynced []string) {
	for _, loss := range losses {
		path, message := b.blame(loss.Path, source)
		message += loss.Message
		label, isNodeLabel := subscript(loss.Path, inNodeLabels)
		switch {
		case loss.Kind == machineapi.ChangesBehavior:
			b.refuse(path, onlyMachineAPI+message)
			continue
		case loss.Path == inTaints, isNodeLabel && b.options.syncs(label):
			continue // The options settle these.
		case covers(inProviderSpec+providerSpecUserData, loss.Path) && (b.pool.BootstrapConfigRef != nil || b.options.namespace() != names.ClusterAPINamespace && b.pool.UserDataSecret != ""):
			continue // Nobody expects OpenShift to copy it.
		case isNodeLabel:
			unsynced = append(unsynced, label)
		}
		b.warn(path, message)
	}
	return unsynced
}

// blame finds the field that a path in the Machine API set came from. Where
// there is none it gives the choice of API, and subject says what is meant.
func (b *builder) blame(at string, source *machinev1beta1.MachineSet) (_ *field.Path, subject string) {
	pool, choice := b.options.Path, b.options.Path.Child("management")
	if key, ok := subscript(at, inNodeLabels); ok {
		if _, own := b.pool.NodeLabels[key]; own {
			return pool.Child("nodeLabels").Key(key), ""
		}
		return choice, "node label " + key + ": "
	}
	if key, ok := subscript(at, inMachineLabels); ok {
		if _, own := b.pool.MachineLabels[key]; own {
			return pool.Child("machineLabels").Key(key), ""
		}
		return choice, "machine label " + key + ": "
	}
	if i, _, ok := cutItem(at, inTaints); ok {
		if taints := source.Spec.Template.Spec.Taints; i < len(taints) {
			if own := slices.IndexFunc(b.pool.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&taints[i]) }); own >= 0 {
				return pool.Child("taints").Index(own), ""
			}
			return choice, "taint " + taints[i].ToString() + ": "
		}
	}
	at = strings.TrimPrefix(at, inProviderSpec)
	if b.cloud.itemOrigin != nil {
		providerSpec, _ := jsonpath.ParseRaw(source.Spec.Template.Spec.ProviderSpec.Value.Raw)
		if path := b.cloud.itemOrigin(b.platform, at, providerSpec); path != nil {
			return path, at + ": "
		}
	}
	return b.blameProviderSpec(at)
}

func (b *builder) blameProviderSpec(at string) (_ *field.Path, subject string) {
	if covers(providerSpecUserData, at) {
		if b.pool.UserDataSecret != "" {
			return b.options.Path.Child("userDataSecret"), ""
		}
		return check.Cluster.Child("compute.userDataSecret"), at + ": "
	}
	if from, row, ok := longestPrefix(b.cloud.origins, at); ok {
		path := cmp.Or(from.root, b.platform)
		if from.name != "" {
			path = path.Child(from.name)
		}
		if name := b.cloud.alsoInPool[row]; name != "" {
			at += " (or " + b.platform.Child(name).String() + ", if that is set)"
		}
		return path, at + ": "
	}
	return b.options.Path.Child("management"), at + ": "
}

// subscript returns the k of a path that starts with parent[k].
func subscript(path, parent string) (string, bool) {
	rest, ok := strings.CutPrefix(path, parent+"[")
	key, _, _ := strings.Cut(rest, "]")
	return key, ok
}

// reportErrors passes on what made a conversion fail: a provider spec that
// Cluster API's types cannot hold, or a forbidden field from Options.Customize.
func (b *builder) reportErrors(err error) {
	all := []error{err}
	var problems machineset.FieldErrors
	if errors.As(err, &problems) {
		all = problems.Unwrap()
	}
	for _, err := range all {
		var problem *field.Error
		switch isField := errors.As(err, &problem); {
		case isField && strings.HasPrefix(problem.Field, inProviderSpec):
			path, subject := b.blameProviderSpec(strings.TrimPrefix(problem.Field, inProviderSpec))
			b.refuse(path, onlyMachineAPI+subject+problem.ErrorBody())
		case b.options.Customize != nil:
			b.refuse(optionsPath.Child("customize"), err.Error())
		default:
			b.refuse(b.options.Path.Child("management"), err.Error())
		}
	}
}

func (b *builder) warn(path *field.Path, message string) {
	b.warnings = appendNew(b.warnings, machineset.Warning{Field: path.String(), Message: message})
}

// refuse reports a problem once, however many failure domains have it.
func (b *builder) refuse(path *field.Path, detail string) {
	refusal := field.Forbidden(path, detail)
	if !slices.ContainsFunc(b.errs, func(e *field.Error) bool { return e.Field == refusal.Field && e.Detail == detail }) {
		b.errs = append(b.errs, refusal)
	}
}
