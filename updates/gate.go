package updates

import (
	"cmp"
	"fmt"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ForceUpgradeAnnotation on a hosted cluster names the one release image that [CheckRelease] lets through although
// the cluster is not upgradeable.
const ForceUpgradeAnnotation = "hypershift.openshift.io/force-upgrade-to"

// The reasons of [CheckRelease], beside [ReasonAsExpected] and [ReasonValidationFailed].
const (
	ReasonControlPlaneRelease Reason = "ControlPlaneRelease" // Allowed: the control plane has a release of its own.
	ReasonForced              Reason = "Forced"              // Allowed: the annotation names the image.
	ReasonPatchUpdate         Reason = "PatchUpdate"         // Allowed: the minor stays the same.
	ReasonForcedOtherImage    Reason = "ForcedOtherImage"    // Blocked: the annotation names something else.
	ReasonNotUpgradeable      Reason = "NotUpgradeable"      // Blocked: the minor would change.
)

// ReleaseRequest is what a hosted cluster asks for.
type ReleaseRequest struct {
	// Release is the image in its spec, with that image's version.
	Release configv1.Release
	// HasControlPlaneRelease says that its spec.controlPlaneRelease is set.
	HasControlPlaneRelease bool
	// Annotations are its annotations, of which only [ForceUpgradeAnnotation] is read.
	Annotations map[string]string
}

// ReleaseDecision says whether a release may go down to the control plane.
type ReleaseDecision struct {
	// Allowed is the answer.
	Allowed bool `json:"allowed"`
	// Reason is its cause.
	Reason Reason `json:"reason"`
	// Message says the same to a person.
	Message string `json:"message"`
}

// CheckRelease is HyperShift's gate on a new release. It takes the hosted cluster's status, from [ToHostedCluster].
//
// Any release is allowed unless ClusterVersionUpgradeable is present and not True. Then the first of these decides: a
// control plane release of its own allows it; [ForceUpgradeAnnotation] allows the image that it names, and blocks every
// other; a patch update is allowed. A change of minor is blocked, and so is a version that cannot be read.
//
// The first release and the one that the cluster already desires are no updates, and are always allowed. The gate does
// not ask whether an update is recommended: see [Recommend].
func CheckRelease(cluster Observed, request ReleaseRequest) ReleaseDecision {
	if cluster.Status == nil || request.Release.Image != "" && request.Release.Image == cluster.Status.Desired.Image {
		return ReleaseDecision{true, ReasonAsExpected, "the release is not an update"}
	}
	upgradeable := meta.FindStatusCondition(cluster.Conditions, ConditionClusterVersionUpgradeable)
	if upgradeable == nil || upgradeable.Status == metav1.ConditionTrue {
		return ReleaseDecision{true, ReasonAsExpected, "nothing stands in the way of an update"}
	}
	decision := request.whileNotUpgradeable(cluster.Status.Desired.Version)
	decision.Message += fmt.Sprintf(". %s is %s: %.2000s", upgradeable.Type, upgradeable.Status, cmp.Or(upgradeable.Message, upgradeable.Reason))
	return decision
}

func (r ReleaseRequest) whileNotUpgradeable(current string) ReleaseDecision {
	forcedImage, isForced := r.Annotations[ForceUpgradeAnnotation]
	from, fromErr := semver.Parse(current)
	to, toErr := semver.Parse(r.Release.Version)
	switch {
	case r.HasControlPlaneRelease:
		return ReleaseDecision{true, ReasonControlPlaneRelease, "the control plane has a release of its own"}
	case isForced && forcedImage != "" && forcedImage == r.Release.Image:
		return ReleaseDecision{true, ReasonForced, "the annotation " + ForceUpgradeAnnotation + " forces the update"}
	case isForced:
		return ReleaseDecision{false, ReasonForcedOtherImage,
			fmt.Sprintf("the annotation %s is %.300q: remove it, or set it to %.300q", ForceUpgradeAnnotation, forcedImage, r.Release.Image)}
	case fromErr != nil || toErr != nil:
		return ReleaseDecision{false, ReasonValidationFailed,
			fmt.Sprintf("the cluster's version %.64q and the release's %.64q must both be of the form x.y.z", current, r.Release.Version)}
	case from.Major == to.Major && from.Minor == to.Minor:
		return ReleaseDecision{true, ReasonPatchUpdate, fmt.Sprintf("%s to %s is a patch update", from, to)}
	}
	return ReleaseDecision{false, ReasonNotUpgradeable,
		fmt.Sprintf("%s to %s changes the minor: remove the obstacle, or set the annotation %s to the image", from, to, ForceUpgradeAnnotation)}
}
