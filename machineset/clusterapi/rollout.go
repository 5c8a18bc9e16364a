package clusterapi

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

// Rollout bounds how fast a pool's MachineDeployments replace machines. It can
// be embedded in a custom resource. The zero value adds one machine in each
// failure domain before it removes one.
//
// A count is for the whole pool and is split over its failure domains. A
// percentage, such as "25%", applies to each. A domain that is left with
// neither gets a MaxSurge of 1, or a MaxUnavailable of 1 if the pool allows no
// surge, and the result has a warning.
//
// +kubebuilder:object:generate=true
type Rollout struct {
	// MaxSurge is how many machines may exist beyond the wanted number. The
	// default is one in each failure domain.
	// +optional
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`

	// MaxUnavailable is how many of the wanted machines may be missing. The default is 0.
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	// Strategy says who replaces outdated machines. The default is RollingUpdate.
	// OnDelete takes neither bound.
	// +optional
	Strategy Strategy `json:"strategy,omitempty"`
}

// Strategy is how a MachineDeployment replaces outdated machines.
//
// +kubebuilder:validation:Enum=RollingUpdate;OnDelete
type Strategy string

const (
	// RollingUpdate replaces them as soon as the template changes.
	RollingUpdate Strategy = "RollingUpdate"
	// OnDelete replaces each one when somebody deletes it.
	OnDelete Strategy = "OnDelete"
)

// Validate checks that each bound is a count or a percentage, that they are not
// both zero, and that the strategy takes them.
func (r Rollout) Validate(path *field.Path) field.ErrorList {
	var errs check.Errors
	check.OneOf(&errs, path, "strategy", r.Strategy, RollingUpdate, OnDelete)
	if r.Strategy == OnDelete {
		const cure = "strategy OnDelete replaces only the machines that somebody deletes; remove this, or use RollingUpdate"
		if r.MaxSurge != nil {
			errs.Forbidden(path, "maxSurge", cure)
		}
		if r.MaxUnavailable != nil {
			errs.Forbidden(path, "maxUnavailable", cure)
		}
		return field.ErrorList(errs)
	}
	surge, surgeOK := amount(r.MaxSurge)
	unavailable, unavailableOK := amount(r.MaxUnavailable)
	const cure = `must be a count such as 2, or a percentage such as "25%", and not negative`
	if !surgeOK {
		errs.Invalid(path, "maxSurge", r.MaxSurge.String(), cure)
	}
	switch {
	case !unavailableOK:
		errs.Invalid(path, "maxUnavailable", r.MaxUnavailable.String(), cure)
	case isPercentage(r.MaxUnavailable) && unavailable > 100:
		errs.Invalid(path, "maxUnavailable", r.MaxUnavailable.String(), "must not be above 100%")
	case surgeOK && r.MaxSurge != nil && surge == 0 && unavailable == 0:
		errs.Invalid(path, "maxSurge", r.MaxSurge.String(), "no machine could be replaced, since maxUnavailable is 0 too; raise one of them")
	}
	return field.ErrorList(errs)
}

var percentage = regexp.MustCompile(`^[0-9]{1,6}%$`)

func isPercentage(bound *intstr.IntOrString) bool { return bound != nil && bound.Type == intstr.String }

// amount is a bound's count, or the number before its percent sign.
func amount(bound *intstr.IntOrString) (n int32, ok bool) {
	switch {
	case bound == nil:
		return 0, true
	case bound.Type == intstr.Int:
		return bound.IntVal, bound.IntVal >= 0
	case !isPercentage(bound) || !percentage.MatchString(bound.StrVal):
		return 0, false
	}
	percent, err := strconv.ParseInt(strings.TrimSuffix(bound.StrVal, "%"), 10, 32)
	return int32(percent), err == nil
}

// strategies gives each set's, and a warning if it had to raise any bound.
func (r Rollout) strategies(sets []machineset.Set, path *field.Path) ([]clusterv1.MachineDeploymentRolloutStrategy, []machineset.Warning, error) {
	if r.Strategy == OnDelete {
		return slices.Repeat([]clusterv1.MachineDeploymentRolloutStrategy{{Type: clusterv1.OnDeleteMachineDeploymentStrategyType}}, len(sets)), nil, nil
	}
	paces, warnings, err := r.split(sets, path)
	strategies := make([]clusterv1.MachineDeploymentRolloutStrategy, len(paces))
	for i, pace := range paces {
		strategies[i].Type = clusterv1.RollingUpdateMachineDeploymentStrategyType
		strategies[i].RollingUpdate.MaxSurge, strategies[i].RollingUpdate.MaxUnavailable = &pace.surge, &pace.unavailable
	}
	return strategies, warnings, err
}

// A pace is one failure domain's share of a Rollout.
type pace struct{ surge, unavailable intstr.IntOrString }

// split gives a pace for each set, and a warning if it had to raise any.
func (r Rollout) split(sets []machineset.Set, path *field.Path) ([]pace, []machineset.Warning, error) {
	one := intstr.FromInt32(1)
	surges, err := spread(cmp.Or(r.MaxSurge, new(intstr.FromInt(len(sets)))), len(sets))
	if err != nil {
		return nil, nil, err
	}
	unavailables, err := spread(cmp.Or(r.MaxUnavailable, &intstr.IntOrString{}), len(sets))
	if err != nil {
		return nil, nil, err
	}
	// The remainders go to opposite ends, which leaves fewest domains with nothing.
	slices.Reverse(unavailables)

	// Splitting by key, not position, keeps each domain's pace when zones are reordered.
	keys := make([]string, len(sets))
	for i, set := range sets {
		keys[i] = set.FailureDomain.Key
	}
	slices.Sort(keys)

	poolSurge, _ := amount(r.MaxSurge)
	paces, raised := make([]pace, len(sets)), 0
	for i, set := range sets {
		rank, _ := slices.BinarySearch(keys, set.FailureDomain.Key)
		paces[i] = pace{surges[rank], unavailables[rank]}
		// A surge is needed at the smallest size. Without one, a percentage that
		// works at the largest is kept: below that, Cluster API removes one machine.
		machines := set.Replicas
		if poolSurge == 0 && set.Autoscaling != nil {
			machines = set.Autoscaling.Max
		}
		if !paces[i].stalls(machines) {
			continue
		}
		if raised++; poolSurge > 0 {
			paces[i].surge = one
		} else {
			paces[i].unavailable = one
		}
	}
	if raised == 0 {
		return paces, nil, nil
	}
	bound := "maxUnavailable"
	if poolSurge > 0 {
		bound = "maxSurge"
	}
	return paces, []machineset.Warning{{
		Field:   path.Child(bound).String(),
		Message: fmt.Sprintf("raised to 1 in %d of %d failure domains, which could otherwise neither add nor remove a machine; the pool as a whole may exceed it", raised, len(sets)),
	}}, nil
}

func spread(bound *intstr.IntOrString, zones int) ([]intstr.IntOrString, error) {
	bounds := slices.Repeat([]intstr.IntOrString{*bound}, zones)
	if isPercentage(bound) {
		return bounds, nil
	}
	shares, err := machineset.Split(bound.IntVal, zones)
	for i, share := range shares {
		bounds[i] = intstr.FromInt32(share)
	}
	return bounds, err
}

// stalls says that both bounds come to zero for so many machines. Cluster API
// rounds a percentage up for the surge and down for unavailability.
func (p pace) stalls(machines int32) bool {
	surge, _ := amount(&p.surge)
	unavailable, _ := amount(&p.unavailable)
	if !isPercentage(&p.unavailable) {
		return surge == 0 && unavailable == 0
	}
	return surge == 0 && int64(unavailable)*int64(max(machines, 1)) < 100
}
