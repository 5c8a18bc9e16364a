package plan

import (
	"slices"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

// A hold says how much of a failure domain a plan leaves as it is.
type hold int

const (
	holdNone       hold = iota
	holdSize            // the set's replicas stay
	holdEverything      // the set, its template and its autoscaler are not written
)

// A domain is one failure domain of a pool: built, live or both.
type domain struct {
	machineset.FailureDomain
	id   object.ID // the one that its set has or will have
	hold hold

	want *builtSet // under the name in id; nil for a set that is kept or leaving
	// leaving says that the pool excludes the domain, or is deleted.
	leaving bool

	live     *item  // nil for a set to create
	template *item  // the one that live refers to, if that exists
	record   record // as stored on live
	now      sizing.Size

	retired retiredIndexes // what the set is to record

	autoscaler *item // ours
	// autoscalerTaken says that someone else's autoscaler has the place or the name of ours.
	autoscalerTaken bool
}

// isAdopted says that someone else may have made the set.
func (d domain) isAdopted() bool { return d.record.Adopted || d.live != nil && d.record.Version == 0 }

// indexOfDomain returns -1 if no domain has the key.
func indexOfDomain(domains []domain, key string) int {
	return slices.IndexFunc(domains, func(d domain) bool { return d.Key == key })
}

// A noteList gathers one pool's notes. The last stage fills in the pool.
type noteList []Note

func (n *noteList) add(outcome Outcome, reason Reason, id object.ID, message string, fields ...string) {
	*n = append(*n, Note{
		Outcome: outcome, Reason: reason, Message: message,
		Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Fields: fields,
	})
}
