package kubeclient

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
	"github.com/poolwright/poolwright/machineset"
)

// ConditionPrerequisitesMet is the type of the condition that [Client.Prerequisites] gives.
const ConditionPrerequisitesMet = "PrerequisitesMet"

// Reason is the reason of that condition.
type Reason string

// The reasons.
const (
	// ReasonMet goes with True.
	ReasonMet Reason = "Met"
	// ReasonSecretMissing means that machines refer to a Secret that does not exist.
	ReasonSecretMissing Reason = "SecretMissing"
	// ReasonNoClusterAutoscaler means that the pool has bounds, but nothing scales it.
	ReasonNoClusterAutoscaler Reason = "NoClusterAutoscaler"
	// ReasonImageManaged means that the pool names an image, but the Machine Config Operator may replace it.
	ReasonImageManaged Reason = "ImageManaged"
	// ReasonNotChecked goes with Unknown: the client may not, or cannot, look something up.
	ReasonNotChecked Reason = "NotChecked"
)

var secretKind = corev1.SchemeGroupVersion.WithKind("Secret")

type finding struct {
	reason  Reason
	message string
}

// Prerequisites says whether the cluster has what a pool relies on: its Secrets, a
// ClusterAutoscaler if it has bounds, and boot image updates turned off if it names
// its image. The condition has the reason of the first thing that is missing, and a
// line for each. A call that fails makes it Unknown, and need not hold up a plan.
func (c Client) Prerequisites(ctx context.Context, want Built) metav1.Condition {
	var findings []finding
	for _, key := range want.Secrets {
		switch _, err := c.get(ctx, secretKind, key); {
		case apierrors.IsNotFound(err):
			findings = append(findings, finding{ReasonSecretMissing, fmt.Sprintf("machines cannot start without the Secret %s; create it", key)})
		case err != nil:
			findings = append(findings, unchecked("the Secret "+key.String(), err))
		}
	}
	if want.Pool.Autoscaling != nil {
		findings = append(findings, c.checkAutoscaler(ctx, want.Pool.Management)...)
	}
	if len(want.managedSets) > 0 {
		findings = append(findings, finding{ReasonImageManaged, fmt.Sprintf(
			"the Machine Config Operator updates the boot image of MachineSet %s, so only new sets get the image that the pool names; "+
				"name none, or in the MachineConfiguration \"cluster\" give spec.managedBootImages a Partial selector that leaves out %s=%s",
			want.managedSets[0], machineset.PoolLabel, want.Pool.Name)})
	}
	return conditionOf(append(findings, checkServerGroups(want.Result)...))
}

func (c Client) checkAutoscaler(ctx context.Context, management machineset.Management) []finding {
	_, err := c.get(ctx, clusterAutoscalerObject.kind, clusterAutoscalerObject.key)
	switch {
	case err == nil:
		return nil
	case management == machineset.ClusterAPI && (meta.IsNoMatchError(err) || c.options.Namespace != ""):
		return []finding{{ReasonNotChecked, "the cluster autoscaler is not run by a ClusterAutoscaler here; make sure that one runs"}}
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		return []finding{{ReasonNoClusterAutoscaler, `nothing scales the pool within its bounds; create a ClusterAutoscaler named "default"`}}
	}
	return []finding{unchecked("the ClusterAutoscaler", err)}
}

// checkServerGroups passes the groups that Machine API makes by itself.
func checkServerGroups(want machineset.Result) []finding {
	for _, group := range want.ServerGroups {
		if group.ID == "" && (want.Pool.Management == machineset.ClusterAPI || group.Policy != "soft-anti-affinity") {
			return []finding{{ReasonNotChecked, fmt.Sprintf(
				"only the cloud knows whether the pool's server groups, such as %s, exist; create them with the policy %s", group.Name, group.Policy)}}
		}
	}
	return nil
}

func unchecked(what string, err error) finding {
	return finding{ReasonNotChecked, fmt.Sprintf("%s could not be checked: %.500s", what, err)}
}

func conditionOf(findings []finding) metav1.Condition {
	if len(findings) == 0 {
		return report.Condition(ConditionPrerequisitesMet, metav1.ConditionTrue, ReasonMet, "nothing is missing")
	}
	status, reason := metav1.ConditionUnknown, ReasonNotChecked
	lines := make([]string, len(findings))
	for i, found := range findings {
		if lines[i] = found.message; reason == ReasonNotChecked && found.reason != ReasonNotChecked {
			status, reason = metav1.ConditionFalse, found.reason
		}
	}
	return report.Condition(ConditionPrerequisitesMet, status, reason, strings.Join(lines, "\n"))
}
