package machineset

import (
	"maps"
	"regexp"
	"slices"
	"time"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
)

// HealthCheck says when a machine is unhealthy, and so is deleted and made anew.
//
// +kubebuilder:object:generate=true
type HealthCheck struct {
	// UnhealthyConditions each make a machine unhealthy once its Node has had them
	// for their timeout. The default is Ready being False or Unknown for five minutes.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	UnhealthyConditions []machinev1beta1.UnhealthyCondition `json:"unhealthyConditions,omitempty"`

	// MaxUnhealthy stops replacements while more of the pool's machines than this
	// are unhealthy. It is a count or a percentage, and the default is 100%.
	// +optional
	// +kubebuilder:validation:XIntOrString
	MaxUnhealthy *intstr.IntOrString `json:"maxUnhealthy,omitempty"`

	// NodeStartupTimeout is how long a machine may go without a Node. The default
	// is ten minutes, and zero sets no limit.
	// +optional
	NodeStartupTimeout *metav1.Duration `json:"nodeStartupTimeout,omitempty"`
}

const (
	maxUnhealthyConditions  = 100
	defaultUnhealthyTimeout = 5 * time.Minute
	// minNodeStartupTimeout is the least that Cluster API takes. No machine boots faster.
	minNodeStartupTimeout = 30 * time.Second
)

var percentage = regexp.MustCompile(`^(100|[0-9]{1,2})%$`)

func (h *HealthCheck) validate(errs *check.Errors, pool *field.Path) {
	if h == nil {
		return
	}
	path := pool.Child("healthCheck")
	if most := h.MaxUnhealthy; most != nil && (most.IntVal < 0 || most.Type != intstr.Int && !percentage.MatchString(most.StrVal)) {
		errs.Invalid(path, "maxUnhealthy", most.String(), "must be a count of zero or more, or a percentage from 0% to 100%")
	}
	if timeout := h.NodeStartupTimeout; timeout != nil && timeout.Duration != 0 && timeout.Duration < minNodeStartupTimeout {
		errs.Invalid(path, "nodeStartupTimeout", timeout.Duration.String(), "must be at least 30s, or 0 for no limit")
	}
	if !errs.AtMost(path, "unhealthyConditions", len(h.UnhealthyConditions), maxUnhealthyConditions) {
		return
	}
	for i, condition := range h.UnhealthyConditions {
		path := path.Child("unhealthyConditions").Index(i)
		if condition.Type == "" {
			errs.Required(path, "type", "name a Node condition, such as Ready")
		}
		check.RequiredOneOf(errs, path, "status", condition.Status, corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown)
		if condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue {
			errs.Invalid(path, "status", condition.Status, "would delete every machine whose Node is ready; use False or Unknown")
		}
		if condition.Timeout.Duration < 0 {
			errs.Invalid(path, "timeout", condition.Timeout.Duration.String(), "must not be negative")
		}
	}
}

// newHealthCheck selects machines by their sets' names, since they carry no label of their pool.
func newHealthCheck(pool Pool, infraID string, sets []Set) *machinev1beta1.MachineHealthCheck {
	setNames := make([]string, len(sets))
	for i, set := range sets {
		setNames[i] = set.Object.GetName()
	}
	slices.Sort(setNames)
	health := pool.HealthCheck.DeepCopy()
	if len(health.UnhealthyConditions) == 0 {
		timeout := metav1.Duration{Duration: defaultUnhealthyTimeout}
		health.UnhealthyConditions = []machinev1beta1.UnhealthyCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionFalse, Timeout: timeout},
			{Type: corev1.NodeReady, Status: corev1.ConditionUnknown, Timeout: timeout},
		}
	}
	return &machinev1beta1.MachineHealthCheck{
		TypeMeta: metav1.TypeMeta{APIVersion: machineAPIV1Beta, Kind: "MachineHealthCheck"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: names.MachineAPINamespace,
			Name:      names.Set(infraID, pool.Name, "", 0),
			Labels:    maps.Clone(sets[0].Object.GetLabels()),
		},
		Spec: machinev1beta1.MachineHealthCheckSpec{
			Selector: metav1.LabelSelector{
				MatchLabels:      map[string]string{names.ClusterLabel: infraID},
				MatchExpressions: []metav1.LabelSelectorRequirement{{Key: names.MachineSetLabel, Operator: metav1.LabelSelectorOpIn, Values: setNames}},
			},
			UnhealthyConditions: health.UnhealthyConditions,
			MaxUnhealthy:        health.MaxUnhealthy,
			NodeStartupTimeout:  health.NodeStartupTimeout,
		},
	}
}
