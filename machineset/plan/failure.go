package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/report"
)

// Failure is one cause for which machines do not work, in their provider's words.
//
// +kubebuilder:object:generate=true
type Failure struct {
	Reason string `json:"reason"`
	// Message is that of the oldest such machine, cut to 512 bytes.
	// +optional
	Message string `json:"message,omitempty"`
	// Count is how many machines it befell. It is zero if only their set tells of it.
	// +optional
	Count int32 `json:"count,omitempty"`
	// Machines names the first three.
	// +optional
	// +listType=atomic
	Machines []string `json:"machines,omitempty"`
}

// These keep a pool's status small, however many machines fail.
const (
	maxFailures      = 5
	maxFailureLength = 512
)

// String gives the failure on one line.
func (f Failure) String() string {
	if f.Count == 0 {
		return f.describe()
	}
	return machines(int64(f.Count)) + " failed with " + f.describe()
}

func (f Failure) describe() string {
	return strings.TrimSuffix(cut(f.Reason)+": "+cut(f.Message), ": ")
}

func cut(text string) string { return report.Cut(text, maxFailureLength, "…") }

// requestDetails are the IDs and times in which a cloud's answers to the same request differ.
var requestDetails = regexp.MustCompile(`[0-9a-fA-F]{8,}(-[0-9a-fA-F]{4,})*|\d{4}-\d\d-\d\dT[\d:.]+`)

// failuresOf groups the domains' failures by cause, the commonest first.
func failuresOf(domains []sizedDomain) []Failure {
	var failures []Failure
	byCause := map[[2]string]int{}
	add := func(failure *Failure, name string) *Failure {
		cause := [2]string{failure.Reason, requestDetails.ReplaceAllString(strings.ReplaceAll(failure.Message, name, ""), "")}
		if _, seen := byCause[cause]; !seen {
			byCause[cause], failures = len(failures), append(failures, Failure{Reason: cut(failure.Reason), Message: cut(failure.Message)})
		}
		return &failures[byCause[cause]]
	}
	for _, d := range domains {
		for _, m := range d.machines {
			if m.failure == nil || m.terminating() {
				continue
			}
			group := add(m.failure, m.id.Name)
			if group.Count++; len(group.Machines) < maxNamed {
				group.Machines = append(group.Machines, m.id.Name)
			}
		}
	}
	for _, d := range domains {
		if d.live == nil {
			continue
		}
		if failure := d.live.reportedFailure(); failure != nil {
			add(failure, d.id.Name)
		}
	}
	slices.SortStableFunc(failures, func(a, b Failure) int { return cmp.Compare(b.Count, a.Count) })
	return slices.Clone(failures[:min(len(failures), maxFailures)])
}
