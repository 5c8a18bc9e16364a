package servergroup

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Policy says how Nova places the servers of a group on compute hosts. Empty
// means [SoftAntiAffinity]. A group's policy is fixed when it is created.
//
// +kubebuilder:validation:Enum=affinity;soft-affinity;anti-affinity;soft-anti-affinity
type Policy string

// The policies, as Nova spells them.
const (
	// Affinity puts all servers on one host, and fails when it is full.
	Affinity Policy = "affinity"
	// SoftAffinity puts servers on one host while it has room.
	SoftAffinity Policy = "soft-affinity"
	// AntiAffinity puts servers on different hosts, and fails when none is left.
	AntiAffinity Policy = "anti-affinity"
	// SoftAntiAffinity spreads servers over hosts as far as it can.
	SoftAntiAffinity Policy = "soft-anti-affinity"
)

// Validate refuses anything but the four policies and the empty one.
func (p Policy) Validate(path *field.Path) field.ErrorList {
	policies := []Policy{Affinity, SoftAffinity, AntiAffinity, SoftAntiAffinity}
	if p == "" || slices.Contains(policies, p) {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, string(p), policies)}
}

// placement is a policy and its rule with the defaults filled in, so that two
// which mean the same are equal.
type placement struct {
	policy  Policy
	perHost int32
}

func placementOf(policy Policy, maxServersPerHost int32) placement {
	return placement{cmp.Or(policy, SoftAntiAffinity), max(maxServersPerHost, 1)}
}

func (p placement) String() string {
	if p.perHost > 1 {
		return fmt.Sprintf("%s (%d per host)", p.policy, p.perHost)
	}
	return string(p.policy)
}
