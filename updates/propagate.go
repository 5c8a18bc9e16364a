package updates

import (
	"cmp"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// The types of the conditions that come up from a guest's ClusterVersion.
const (
	ConditionClusterVersionAvailable        = "ClusterVersionAvailable"
	ConditionClusterVersionProgressing      = "ClusterVersionProgressing"
	ConditionClusterVersionFailing          = "ClusterVersionFailing"    // Only on a control plane.
	ConditionClusterVersionSucceeding       = "ClusterVersionSucceeding" // Its opposite, only on a hosted cluster.
	ConditionClusterVersionUpgradeable      = "ClusterVersionUpgradeable"
	ConditionClusterVersionReleaseAccepted  = "ClusterVersionReleaseAccepted"
	ConditionClusterVersionRetrievedUpdates = "ClusterVersionRetrievedUpdates"
)

// ConditionUpdatesTruncated is the type of a condition that is present, and True with [ReasonTooManyUpdates], only
// while a list of updates has been cut to fit a CRD. Its message gives the counts.
const ConditionUpdatesTruncated = "UpdatesTruncated"

// Reasons of the conditions that come up from a ClusterVersion, beside its own.
const (
	ReasonFromClusterVersion Reason = "FromClusterVersion" // The ClusterVersion gives no valid reason.
	ReasonStatusUnknown      Reason = "StatusUnknown"      // The level below does not report the condition.
)

const guestConditionPrefix = "ClusterVersion"

var controlPlaneConditions = []string{
	ConditionClusterVersionAvailable, ConditionClusterVersionProgressing, ConditionClusterVersionFailing,
	ConditionClusterVersionUpgradeable, ConditionClusterVersionReleaseAccepted, ConditionClusterVersionRetrievedUpdates,
}

// Observed is the part of a resource's status that [ToControlPlane], [ToHostedCluster] and [FromRetrieval] read and
// write.
type Observed struct {
	// Status is the version status. It is nil until one is known, and on a control plane too old to report it.
	Status *Status
	// Conditions are all of the object's conditions. Those of other types pass through untouched.
	Conditions []metav1.Condition
	// Version and ReleaseImage are a control plane's deprecated status.version and status.releaseImage.
	Version, ReleaseImage string
}

// PropagateOptions describe the object whose status is being written.
type PropagateOptions struct {
	// Generation is its metadata.generation, which the conditions get as their observedGeneration.
	Generation int64
	// Now is the time of whatever changes. If it is zero, the start of 1970 is written.
	Now time.Time
	// MaxUpdates is the most items that its CRD allows in each list of updates. The default is 100, as in [Status].
	MaxUpdates int
	// ReleaseImage is the release in a hosted cluster's spec. [ToHostedCluster] records it in the history for as long
	// as the control plane reports no Status.
	ReleaseImage string
}

// ToControlPlane returns a hosted control plane's status, given its current one and the guest's ClusterVersion.
//
// The version status is copied, with lists that are too long cut to their newest items (see
// [ConditionUpdatesTruncated]), and with an empty availableUpdates as [] so that a merge patch can write it.
// Conditions get the prefix ClusterVersion. One that is missing is Unknown, except Upgradeable, which a
// ClusterVersion only reports when something is in the way: it is then True.
//
// Pass a nil guest if it could not be read: the version status then stays, and every condition counts as missing.
func ToControlPlane(current Observed, guest *configv1.ClusterVersion, options PropagateOptions) Observed {
	next := current.clone()
	for _, kind := range controlPlaneConditions {
		next.set(guestCondition(guest, kind), options)
	}
	if guest != nil {
		from := guest.Status
		next.Version, next.ReleaseImage = from.Desired.Version, from.Desired.Image
		next.setStatus(&Status{
			Desired: from.Desired, History: from.History, ObservedGeneration: from.ObservedGeneration,
			AvailableUpdates: from.AvailableUpdates, ConditionalUpdates: from.ConditionalUpdates,
		}, nil, options)
	}
	return next
}

// ToHostedCluster returns a hosted cluster's status, given its current one and its control plane's, which is the
// zero value if there is no control plane yet.
//
// The version status is copied as by [ToControlPlane]. If the control plane has none, the cluster keeps a history of
// its own: options.ReleaseImage is Partial until the control plane reports that image, and then Completed.
//
// Conditions are copied, with Failing turned into its opposite, Succeeding. One that is missing is Unknown, except
// RetrievedUpdates: older control planes never report it, so it is removed whenever its reason is StatusUnknown.
func ToHostedCluster(current, controlPlane Observed, options PropagateOptions) Observed {
	next := current.clone()
	for _, kind := range controlPlaneConditions {
		condition := hostedCondition(controlPlane.Conditions, kind)
		if kind == ConditionClusterVersionRetrievedUpdates && condition.Reason == string(ReasonStatusUnknown) {
			meta.RemoveStatusCondition(&next.Conditions, kind)
		} else {
			next.set(condition, options)
		}
	}
	if controlPlane.Status == nil {
		next.Status = ownHistory(next.Status, controlPlane, options)
		if next.Status == nil || len(next.Status.AvailableUpdates)+len(next.Status.ConditionalUpdates) == 0 {
			meta.RemoveStatusCondition(&next.Conditions, ConditionUpdatesTruncated)
		}
		return next
	}
	var cutBelow []string
	if cut := meta.FindStatusCondition(controlPlane.Conditions, ConditionUpdatesTruncated); cut != nil && cut.Status == metav1.ConditionTrue {
		cutBelow = []string{"On the control plane: " + cut.Message}
	}
	next.setStatus(controlPlane.Status, cutBelow, options)
	return next
}

// FromRetrieval returns the status of a resource whose operator retrieves updates itself, given its current one.
//
// It sets the RetrievedUpdates condition and both lists of updates, which are made to fit as by [ToControlPlane].
// The desired release is filled in if it has neither a version nor an image. All else stays.
func FromRetrieval(current Observed, retrieval Retrieval, options PropagateOptions) Observed {
	next, found := current.clone(), retrieval.Recommendation
	next.set(retrieval.Condition(), options)
	status := cmp.Or(next.Status, &Status{})
	if status.Desired.Version == "" && status.Desired.Image == "" {
		status.Desired = found.Current
	}
	status.AvailableUpdates, status.ConditionalUpdates = found.AvailableUpdates, found.ConditionalUpdates
	next.setStatus(status, nil, options)
	return next
}

func guestCondition(guest *configv1.ClusterVersion, kind string) metav1.Condition {
	guestKind := strings.TrimPrefix(kind, guestConditionPrefix)
	message := "The ClusterVersion could not be read."
	if guest != nil {
		for _, c := range guest.Status.Conditions {
			if string(c.Type) == guestKind {
				return copiedCondition(kind, metav1.ConditionStatus(c.Status), c.Reason, c.Message)
			}
		}
		message = "The ClusterVersion has no " + guestKind + " condition."
	}
	if kind == ConditionClusterVersionUpgradeable {
		return report.Condition(kind, metav1.ConditionTrue, ReasonFromClusterVersion, message)
	}
	return report.Condition(kind, metav1.ConditionUnknown, ReasonStatusUnknown, message)
}

func hostedCondition(controlPlane []metav1.Condition, kind string) metav1.Condition {
	condition := report.Condition(kind, metav1.ConditionUnknown, ReasonStatusUnknown, "The control plane has no "+kind+" condition.")
	if c := meta.FindStatusCondition(controlPlane, kind); c != nil {
		condition = copiedCondition(kind, c.Status, c.Reason, c.Message)
	}
	if kind == ConditionClusterVersionFailing {
		condition.Type = ConditionClusterVersionSucceeding
		switch condition.Status {
		case metav1.ConditionTrue:
			condition.Status = metav1.ConditionFalse
		case metav1.ConditionFalse:
			condition.Status = metav1.ConditionTrue
		case metav1.ConditionUnknown:
		}
	}
	return condition
}

// copiedCondition is always valid, although a ClusterVersion's conditions have a looser schema than metav1's.
func copiedCondition(kind string, status metav1.ConditionStatus, reason, message string) metav1.Condition {
	if status != metav1.ConditionTrue && status != metav1.ConditionFalse {
		status = metav1.ConditionUnknown
	}
	return report.Condition(kind, status, reasonOr(reason, ReasonFromClusterVersion), message)
}

// ownHistory updates status, which may be nil, from the little that an old or absent control plane tells.
func ownHistory(status *Status, controlPlane Observed, options PropagateOptions) *Status {
	if status == nil {
		if options.ReleaseImage == "" {
			return nil
		}
		status = &Status{}
	}
	now := timestamp(options.Now)
	completeLatest(status, controlPlane, now)
	if options.ReleaseImage != "" && (len(status.History) == 0 || status.History[0].Image != options.ReleaseImage) {
		entry := configv1.UpdateHistory{State: configv1.PartialUpdate, StartedTime: now, Image: options.ReleaseImage}
		status = &Status{ // without the updates, which were those of another release
			Desired:            configv1.Release{Image: options.ReleaseImage},
			History:            slices.Insert(status.History, 0, entry),
			ObservedGeneration: options.Generation,
			AvailableUpdates:   []configv1.Release{},
		}
		completeLatest(status, controlPlane, now)
	}
	return status
}

func completeLatest(status *Status, controlPlane Observed, now metav1.Time) {
	if len(status.History) == 0 || controlPlane.ReleaseImage == "" {
		return
	}
	if latest := &status.History[0]; latest.State != configv1.CompletedUpdate && latest.Image == controlPlane.ReleaseImage {
		latest.State, latest.Version, latest.CompletionTime = configv1.CompletedUpdate, controlPlane.Version, &now
		status.Desired.Version = controlPlane.Version
	}
}

func (o Observed) clone() Observed {
	o.Status, o.Conditions = o.Status.DeepCopy(), slices.Clone(o.Conditions)
	return o
}

func (o *Observed) set(condition metav1.Condition, options PropagateOptions) {
	condition.ObservedGeneration, condition.LastTransitionTime = options.Generation, timestamp(options.Now)
	meta.SetStatusCondition(&o.Conditions, condition)
}

func (o *Observed) setStatus(status *Status, cutBelow []string, options PropagateOptions) {
	o.Status = status.DeepCopy()
	cuts := append(o.Status.fit(options.MaxUpdates), cutBelow...)
	if len(cuts) == 0 {
		meta.RemoveStatusCondition(&o.Conditions, ConditionUpdatesTruncated)
		return
	}
	o.set(report.Condition(ConditionUpdatesTruncated, metav1.ConditionTrue, ReasonTooManyUpdates, strings.Join(cuts, " ")), options)
}
