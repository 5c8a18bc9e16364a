package quota

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/poolwright/poolwright/internal/awsquota"
)

// Outcome is the verdict on one quota, or on all of them.
type Outcome string

// The outcomes, from best to worst.
const (
	// Fits means that there is enough, with some to spare.
	Fits Outcome = "Fits"
	// Low means that there is enough, but at most a fifth of the limit would be left.
	Low Outcome = "Low"
	// Unknown means that the need, the limit or the usage is not known.
	Unknown Outcome = "Unknown"
	// Short means that there is not enough, whatever else is not known.
	Short Outcome = "Short"
)

// Reason says why an outcome was reached. It fits a status condition.
type Reason string

// The reasons for Fits, Low and Short.
const (
	ReasonWithinLimit Reason = "WithinLimit"
	ReasonNearLimit   Reason = "NearLimit"
	ReasonOverLimit   Reason = "OverLimit"
)

// The reasons for Unknown.
const (
	// ReasonUnknownInstanceType means that a type's size or quota family is not known.
	ReasonUnknownInstanceType Reason = "UnknownInstanceType"
	// ReasonNotChecked means that this package has no rule for something, such as a Dedicated Host.
	ReasonNotChecked Reason = "NotChecked"
	// ReasonNotOffered means that the account cannot have the type at all, or not as spot. No quota cures that.
	ReasonNotOffered Reason = "NotOffered"
	// ReasonNotReported means that the quota is not among the limits.
	ReasonNotReported Reason = "NotReported"
	// ReasonNotReadable means that the cloud would not give the limit or its usage.
	ReasonNotReadable Reason = "NotReadable"
)

// A Row is the verdict on one quota.
type Row struct {
	// Quota, Scope and By are as in [Need], and Need is its Amount.
	Quota Name     `json:"quota"`
	Scope string   `json:"scope,omitempty"`
	Need  int64    `json:"need"`
	By    []string `json:"by,omitempty"`

	// Reported says that the limit is known. Without it, the next three are zero.
	Reported bool  `json:"reported"`
	InUse    int64 `json:"inUse"`
	// Limit can be Unlimited, and Default says that it is the cloud's default.
	Limit   int64 `json:"limit"`
	Default bool  `json:"default,omitempty"`

	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`
	// Message is a sentence for each outcome but Fits. For Short it says what to raise.
	Message string `json:"message,omitempty"`
	// RaiseTo is the lowest limit that would do, if the outcome is Short.
	RaiseTo int64 `json:"raiseTo,omitempty"`
}

// Check compares the machines' [Demand] with limits, and gives a row for each
// quota of which something is needed. Of two limits with one name the later
// wins, so one can be overridden by appending another.
//
// The limits refine the demand: a server group that exists is not counted as
// new, and a quota that only some accounts have is checked if it is listed.
func Check(machines []MachineInfo, limits []Limit, options Options) Report {
	return newDemand(limits, options).check(machines)
}

func (d *demand) check(machines []MachineInfo) Report {
	needs := d.of(machines)
	report := Report{Rows: make([]Row, 0, len(needs))}
	for _, need := range needs {
		if need.Amount > 0 || need.Reason != "" {
			report.Rows = append(report.Rows, judge(need, d.limits))
		}
	}
	return report
}

func judge(need Need, limits limitIndex) Row {
	row := Row{Quota: need.Quota, Scope: need.Scope, Need: need.Amount, By: need.By}
	limit, listed := limits.find(need.Quota)
	if row.Reported = listed && need.Quota != "" && limit.Unknown == ""; row.Reported {
		row.InUse, row.Limit, row.Default = limit.inUse(need.Scope), limit.Max, limit.Default
	} else if !listed {
		limit = limits[""]
	}
	limited := row.Reported && row.Limit != Unlimited
	free := row.Limit - row.InUse

	switch {
	case limited && row.Need > 0 && row.Need > free:
		row.Outcome, row.Reason, row.RaiseTo = Short, ReasonOverLimit, add(row.InUse, row.Need)
		row.Message = row.figures() + "; " + row.cure()
	case need.Reason != "":
		row.Outcome, row.Reason, row.Message = Unknown, need.Reason, need.Message
	case limit.Unknown != "" && !listed:
		row.Outcome, row.Reason, row.Message = Unknown, ReasonNotReadable, "limits could not be read: "+limit.Unknown
	case limit.Unknown != "":
		row.Outcome, row.Reason, row.Message = Unknown, ReasonNotReadable, row.title()+" could not be read: "+limit.Unknown
	case !row.Reported:
		row.Outcome, row.Reason, row.Message = Unknown, ReasonNotReported, row.title()+" is not among the limits"
	case limited && free-row.Need <= divideUp(row.Limit, 5):
		row.Outcome, row.Reason = Low, ReasonNearLimit
		row.Message = fmt.Sprintf("%s; %d would be left", row.figures(), free-row.Need)
	default:
		row.Outcome, row.Reason = Fits, ReasonWithinLimit
	}
	return row
}

// title names the quota for people, to whom AWS's codes mean nothing.
func (r Row) title() string {
	title := cmp.Or(string(r.Quota), "?")
	if words := awsquota.Describe(title).Title; words != "" {
		title += " (" + words + ")"
	}
	switch {
	case r.Scope == "":
		return title
	case r.Quota == "":
		return title + " for " + r.Scope
	}
	return title + " in " + r.Scope
}

func (r Row) figures() string {
	limit := "limit"
	if r.Default {
		limit = "default limit"
	}
	return fmt.Sprintf("%s: %d needed, %d in use, %s %d", r.title(), r.Need, r.InUse, limit, r.Limit)
}

func (r Row) cure() string {
	cure := fmt.Sprintf("raise it to at least %d", r.RaiseTo)
	if strings.HasPrefix(string(r.Quota), "ebs/") {
		cure += fmt.Sprintf(" GiB (%d TiB)", divideUp(r.RaiseTo, awsquota.GiBPerTiB))
	}
	return cure
}

func divideUp(n, by int64) int64 { return n/by + min(n%by, 1) }
