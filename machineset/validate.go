package machineset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
)

const maxTaints = 100

// Validate checks the rules that need no cloud. Build applies them too.
func (p Pool) Validate(path *field.Path) field.ErrorList {
	var errs check.Errors
	if p.Name == "" {
		errs.Required(path, "name", "name the pool, for example worker")
	} else {
		errs.Syntax(path, "name", p.Name, isPoolName(p.Name))
	}
	errs.Syntax(path, "role", p.Role, validation.IsValidLabelValue(p.Role))
	errs.Syntax(path, "osStream", p.OSStream, validation.IsValidLabelValue(p.OSStream))
	check.OneOf(&errs, path, "management", p.Management, MachineAPI, ClusterAPI)
	check.OneOf(&errs, path, "architecture", p.Architecture, architectures...)
	p.validateSize(&errs, path)
	errs.Labels(path, "nodeLabels", p.NodeLabels)
	errs.Labels(path, "machineLabels", p.MachineLabels)
	for _, key := range check.SortedKeys(p.MachineLabels) {
		if names.IsGeneratedLabel(key) {
			errs = append(errs, field.Forbidden(path.Child("machineLabels").Key(key), "this label is set from the pool's other fields; remove it"))
		}
	}
	validateTaints(&errs, path, p.Taints)
	p.validateOperatingSystem(&errs, path)
	if p.UserDataSecret != "" {
		errs.Syntax(path, "userDataSecret", p.UserDataSecret, validation.IsDNS1123Subdomain(p.UserDataSecret))
	}
	p.HealthCheck.validate(&errs, path)
	p.Deletion.validate(&errs, path)
	p.validateBootstrap(&errs, path)
	p.SetNames.validate(&errs, path)
	return field.ErrorList(errs)
}

func (p Pool) validateOperatingSystem(errs *check.Errors, path *field.Path) {
	check.OneOf(errs, path, "operatingSystem", p.OperatingSystem, Linux, Windows)
	windows := p.OperatingSystem == Windows
	if label, ok := p.MachineLabels[names.OSLabel]; ok && p.OperatingSystem != "" && (label == string(Windows)) != windows {
		errs.Invalid(path.Child("machineLabels").Key(names.OSLabel), "", label, "contradicts operatingSystem; remove the label")
	}
	if windows && p.OSStream != "" {
		errs.Forbidden(path, "osStream", "names a CoreOS stream, which Windows machines do not boot; remove it")
	}
	if windows && p.Architecture != "" && p.Architecture != AMD64 {
		errs.Invalid(path, "architecture", p.Architecture, "Windows nodes run on amd64 only")
	}
}

// isPoolName holds names to what fits both an object's name and a label's value.
func isPoolName(name string) []string {
	if len(name) > names.MaxLabelValue {
		return []string{validation.MaxLenError(names.MaxLabelValue)}
	}
	return validation.IsDNS1123Subdomain(name)
}

func (p Pool) validateSize(errs *check.Errors, path *field.Path) {
	if p.Replicas != nil && *p.Replicas < 0 {
		errs.Invalid(path, "replicas", *p.Replicas, "must not be negative")
	}
	bounds := p.Autoscaling
	if bounds == nil {
		return
	}
	if p.Replicas != nil {
		errs.Forbidden(path, "replicas", "set replicas or autoscaling, not both")
	}
	if bounds.Min < 0 {
		errs.Invalid(path, "autoscaling.min", bounds.Min, "must not be negative")
	}
	if bounds.Max < max(bounds.Min, 0) {
		errs.Invalid(path, "autoscaling.max", bounds.Max, fmt.Sprintf("must be at least %d", max(bounds.Min, 0)))
	}
}

func validateTaints(errs *check.Errors, parent *field.Path, taints []corev1.Taint) {
	if !errs.AtMost(parent, "taints", len(taints), maxTaints) {
		return
	}
	for i, taint := range taints {
		validateTaint(errs, parent.Child("taints").Index(i), taint, taints[:i])
	}
}

func validateTaint(errs *check.Errors, path *field.Path, taint corev1.Taint, earlier []corev1.Taint) {
	errs.Syntax(path, "key", taint.Key, validation.IsQualifiedName(taint.Key))
	errs.Syntax(path, "value", taint.Value, validation.IsValidLabelValue(taint.Value))
	check.RequiredOneOf(errs, path, "effect", taint.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	if i := indexOfTaint(earlier, taint); i >= 0 && earlier[i].Value != taint.Value {
		errs.Invalid(path, "value", taint.Value, fmt.Sprintf("an earlier taint with this key and effect has the value %q; keep one", earlier[i].Value))
	}
}

func indexOfTaint(taints []corev1.Taint, taint corev1.Taint) int {
	return slices.IndexFunc(taints, func(other corev1.Taint) bool { return other.MatchTaint(&taint) })
}

// validate guards against a Provider's mistakes, and holds the rules that need both halves of a pool.
func (l Layout) validate(request Request) field.ErrorList {
	var errs check.Errors
	errs.InfraID(l.Cluster.InfraID)
	if count := len(l.Placements); count == 0 || count > MaxFailureDomains {
		errs.Invalid(request.Path, "", field.OmitValueType{}, fmt.Sprintf("has %d failure domains; it needs 1 to %d", count, MaxFailureDomains))
		return field.ErrorList(errs)
	}
	architecture := request.Pool.Architecture
	if l.ImageArchitecture != "" && l.ImageArchitecture != architecture {
		errs.Invalid(request.Path, "architecture", architecture, fmt.Sprintf("the boot image is for %s; give an image for %s", l.ImageArchitecture, architecture))
	}
	if i := slices.IndexFunc(l.Placements, func(p Placement) bool {
		return p.InstanceType.Architecture != "" && p.InstanceType.Architecture != architecture
	}); i >= 0 {
		size := l.Placements[i].InstanceType
		errs.Invalid(request.Path, "architecture", architecture, fmt.Sprintf("instance type %s is %s; change one of them", size.Name, size.Architecture))
	}
	errs = append(errs, l.Description.validate(request.Path, len(l.Placements))...)
	for i, placement := range l.Placements {
		if err := placement.validate(l.Placements[:i]); err != nil {
			errs = append(errs, field.InternalError(request.Path, fmt.Errorf("the provider's failure domain %q %w", placement.FailureDomain.Key, err)))
		}
	}
	return field.ErrorList(errs)
}

func (p Placement) validate(earlier []Placement) error {
	if slices.ContainsFunc(earlier, func(other Placement) bool {
		return other.FailureDomain.Key == p.FailureDomain.Key || other.NameSuffix == p.NameSuffix
	}) {
		return errRepeatedDomain
	}
	if !isJSONObject(p.ProviderSpec) {
		return errNoProviderSpec
	}
	if p.NameSuffix != "" && len(validation.IsDNS1123Subdomain(p.NameSuffix)) > 0 {
		return fmt.Errorf("has the name suffix %q, which cannot be part of an object's name", p.NameSuffix)
	}
	var marks check.Errors
	marks.Labels(nil, "nodeLabels", p.NodeLabels)
	validateTaints(&marks, nil, p.Taints)
	if len(marks) > 0 {
		return fmt.Errorf("marks its nodes wrongly: %w", marks[0])
	}
	return nil
}

var (
	errRepeatedDomain = errors.New("repeats another's key or name suffix")
	errNoProviderSpec = errors.New("has a provider spec that is not a JSON object")
)

func isJSONObject(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && json.Valid(data)
}
