package updates

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/blang/semver/v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// ConditionSupportedVersionSkew is the type of the condition that says whether a node pool's version suits its
// control plane's.
const ConditionSupportedVersionSkew = "SupportedVersionSkew"

// Outcome is the result of a skew check.
type Outcome string

// The outcomes of [CheckSkew].
const (
	Supported   Outcome = "Supported"   // With [ReasonAsExpected].
	Unsupported Outcome = "Unsupported" // With [ReasonUnsupportedSkew].
	Unknown     Outcome = "Unknown"     // With [ReasonValidationFailed].
)

// Why a node pool's skew is not known to be supported.
const (
	ReasonUnsupportedSkew  Reason = "UnsupportedSkew"  // The pool is newer than the control plane, or too far behind.
	ReasonValidationFailed Reason = "ValidationFailed" // A version is missing or malformed, or the pool may not have it.
)

const (
	maxMinorSkew = 3
	// minorOfVersion5 is the minor that 5.0 would have had in the series 4.y.
	minorOfVersion5 = 23

	defaultOldestMinor = "4.14"
)

// NodePool is a set of nodes that update together, apart from the control plane.
type NodePool struct {
	// Name names the pool in results.
	Name string
	// Version is the version that its spec asks for.
	Version string
	// CurrentVersion is the version that its nodes run, if that is known.
	CurrentVersion string
}

// SkewOptions say which releases a node pool may have at all.
type SkewOptions struct {
	// OldestMinor and NewestMinor bound the supported releases. The oldest defaults to "4.14". The newest
	// has no default: set it to the last minor that your operator supports.
	OldestMinor, NewestMinor string
	// NetworkType is the cluster's network plugin. With OpenShiftSDN, a pool cannot move to another minor.
	NetworkType string
}

// Skew says whether a node pool's version suits its control plane's.
type Skew struct {
	// Outcome is the answer.
	Outcome Outcome `json:"outcome"`
	// Reason is its cause.
	Reason Reason `json:"reason"`
	// Message says the same to a person.
	Message string `json:"message"`
}

// CheckSkew says whether a node pool is no newer than its control plane, patch included, and at most three minors
// older. Version 5.0 counts as 4.23. The control plane's version is that of its newest completed update, failing
// that its newest update, and failing that its desired release.
//
// The outcome is Unknown if a version is missing or malformed, or if the pool's release is itself invalid: outside
// the supported minors, a minor below its CurrentVersion, or a minor above the control plane's. So a pool that is a
// patch ahead is Unsupported, and one that is a minor ahead is Unknown.
func CheckSkew(controlPlane *Status, pool NodePool, options SkewOptions) Skew {
	planeName := controlPlane.runningVersion()
	plane, planeErr := parseOnOneScale("the control plane's version", planeName)
	nodes, nodesErr := parseOnOneScale("the pool's version", pool.Version)
	err := cmp.Or(planeErr, nodesErr)
	if err == nil {
		err = cmp.Or(options.checkSupported(pool, nodes), options.checkMove(pool, nodes))
	}
	if err == nil && nodes.Minor > plane.Minor {
		err = fmt.Errorf("%s is a later minor than the control plane's %s: update the control plane first", pool.Version, planeName)
	}

	skew := Skew{Outcome: Unsupported, Reason: ReasonUnsupportedSkew}
	switch {
	case err != nil:
		skew = Skew{Unknown, ReasonValidationFailed, err.Error()}
	case nodes.GT(plane):
		skew.Message = fmt.Sprintf("%s is newer than the control plane's %s: update the control plane first", pool.Version, planeName)
	case tooFarBehind(nodes, plane):
		skew.Message = fmt.Sprintf("%s is %d minors behind the control plane's %s, and at most %d are supported: update the pool",
			pool.Version, plane.Minor-nodes.Minor, planeName, maxMinorSkew)
	default:
		skew = Skew{Supported, ReasonAsExpected, fmt.Sprintf("%s is supported with a control plane at %s", pool.Version, planeName)}
	}
	if pool.Name != "" {
		skew.Message = "node pool " + pool.Name + ": " + skew.Message
	}
	return skew
}

// Condition returns the SupportedVersionSkew condition.
func (s Skew) Condition() metav1.Condition {
	statuses := map[Outcome]metav1.ConditionStatus{Supported: metav1.ConditionTrue, Unsupported: metav1.ConditionFalse}
	status := cmp.Or(statuses[s.Outcome], metav1.ConditionUnknown)
	return report.Condition(ConditionSupportedVersionSkew, status, cmp.Or(s.Reason, ReasonValidationFailed), s.Message)
}

func (o SkewOptions) checkSupported(pool NodePool, nodes semver.Version) error {
	oldestName := cmp.Or(o.OldestMinor, defaultOldestMinor)
	oldest, err := parseOnOneScale("", oldestName+".0")
	newest := nodes
	if err == nil && o.NewestMinor != "" {
		newest, err = parseOnOneScale("", o.NewestMinor+".0")
	}
	switch {
	case err != nil:
		return fmt.Errorf("OldestMinor %.64q and NewestMinor %.64q must each be unset or a minor such as 4.20", o.OldestMinor, o.NewestMinor)
	case nodes.Minor < oldest.Minor:
		return fmt.Errorf("%s is not supported: use %s or later", pool.Version, oldestName)
	case nodes.Minor > newest.Minor:
		return fmt.Errorf("%s is not supported: use %s or earlier", pool.Version, o.NewestMinor)
	}
	return nil
}

func (o SkewOptions) checkMove(pool NodePool, nodes semver.Version) error {
	if pool.CurrentVersion == "" {
		return nil
	}
	current, err := parseOnOneScale("the pool's current version", pool.CurrentVersion)
	switch {
	case err != nil:
		return err
	case nodes.Minor < current.Minor:
		return fmt.Errorf("%s is an earlier minor than the current %s, and a pool cannot go back", pool.Version, pool.CurrentVersion)
	case nodes.Minor > current.Minor && o.NetworkType == "OpenShiftSDN":
		return fmt.Errorf("%s is a later minor than the current %s: migrate from OpenShiftSDN first", pool.Version, pool.CurrentVersion)
	default:
		return nil
	}
}

// parseOnOneScale reads 5.y.z as 4.(23+y).z, so that minors can be subtracted.
func parseOnOneScale(what, name string) (semver.Version, error) {
	if name == "" {
		return semver.Version{}, errors.New(what + " is not known yet")
	}
	v, err := semver.Parse(name)
	if err != nil || (v.Major != 4 && v.Major != 5) || v.Minor > math.MaxInt32 {
		return semver.Version{}, fmt.Errorf("%s %.64q is not of the form 4.y.z or 5.y.z", what, name)
	}
	if v.Major == 5 {
		v.Major, v.Minor = 4, v.Minor+minorOfVersion5
	}
	return v, nil
}

func tooFarBehind(nodes, plane semver.Version) bool {
	return nodes.Minor+maxMinorSkew < plane.Minor
}
