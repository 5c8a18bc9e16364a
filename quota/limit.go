package quota

import "strings"

// Name is a quota as its cloud knows it: service and code on AWS
// (ec2/L-1216C47A), the usage API's name.value on Azure (cores), the metric on GCP
// (N2_CPUS, or with a family CPUS_PER_VM_FAMILY/N4), and the key of the quota set
// on OpenStack (ram). Names are compared without regard to case.
type Name string

// Unlimited is the Max of a quota that has no limit. Zero means that none is allowed.
const Unlimited = -1

// Limit is what a cloud reports about one quota. The packages under client look
// limits up. Amounts are in the quota's own unit, except that storage is always in GiB.
type Limit struct {
	Quota Name `json:"quota"`
	// Max is the most that may be in use, or Unlimited.
	Max int64 `json:"limit"`
	// InUse includes what is reserved, and can exceed a Max that was lowered.
	InUse int64 `json:"inUse,omitempty"`
	// InUseBy replaces InUse for a quota that holds for each zone or each server
	// group separately. A server group is listed under both its name and its ID,
	// even when it is empty.
	InUseBy map[string]int64 `json:"inUseBy,omitempty"`
	// Default says that Max is the cloud's default, which would not show an increase.
	Default bool `json:"default,omitempty"`
	// Unknown says why the limit or its usage could not be read, such as a denied
	// permission. If it is set, the numbers mean nothing. With an empty Quota, it
	// speaks for every quota that is not listed.
	Unknown string `json:"unknown,omitempty"`
}

// limitIndex finds limits by name. Of two with one name, the later wins.
type limitIndex map[string]Limit

func indexLimits(limits []Limit) limitIndex {
	index := make(limitIndex, len(limits))
	for _, limit := range limits {
		if limit.Unknown == "" && limit.Quota != "" && !limit.isSensible() {
			limit.Unknown = "it has a negative number; only the limit can be -1, which means unlimited"
		}
		index[strings.ToLower(string(limit.Quota))] = limit
	}
	return index
}

func (l limitIndex) find(name Name) (Limit, bool) {
	limit, ok := l[strings.ToLower(string(name))]
	return limit, ok
}

func (l limitIndex) lists(name Name) bool {
	_, ok := l.find(name)
	return ok
}

func (l Limit) isSensible() bool {
	for _, used := range l.InUseBy {
		if used < 0 {
			return false
		}
	}
	return l.Max >= Unlimited && l.InUse >= 0
}

func (l Limit) inUse(scope string) int64 {
	if scope != "" && l.InUseBy != nil {
		return l.InUseBy[scope]
	}
	return l.InUse
}
