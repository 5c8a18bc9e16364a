package quota

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// A batch is some machines of one name. Its count is negative for those that already run.
type batch struct {
	name  string
	count int64
}

// A ledger adds up what is asked of each quota.
type ledger map[accountKey]*account

type accountKey struct{ quota, scope string }

type account struct {
	quota Name
	// asked and running are kept apart so that a sum that overflows stays large.
	asked, running int64
	by             map[string]int64
	// gaps counts the machines that could not be counted, by cause.
	gaps map[gap]int64
}

type gap struct {
	reason  Reason
	message string
}

func (l ledger) account(quota Name, scope string) *account {
	key := accountKey{strings.ToLower(string(quota)), scope}
	if l[key] == nil {
		l[key] = &account{quota: quota, by: map[string]int64{}, gaps: map[gap]int64{}}
	}
	return l[key]
}

// charge books an amount for each of the batch's machines.
func (l ledger) charge(who batch, quota Name, scope string, each int64) {
	a := l.account(quota, scope)
	if who.count < 0 {
		amount := multiply(-who.count, each)
		a.running = add(a.running, amount)
		a.by[who.name] -= amount
		return
	}
	amount := multiply(who.count, each)
	a.asked = add(a.asked, amount)
	a.by[who.name] = add(a.by[who.name], amount)
}

// uncounted books machines whose amount is not known. As many running ones of the same sort cancel them.
func (l ledger) uncounted(who batch, quota Name, scope string, reason Reason, message string) {
	a := l.account(quota, scope)
	a.gaps[gap{reason, message}] += who.count
	a.by[who.name] = add(a.by[who.name], who.count)
}

func (l ledger) needs() []Need {
	keys := slices.SortedFunc(maps.Keys(l), func(a, b accountKey) int {
		return cmp.Or(cmp.Compare(a.quota, b.quota), cmp.Compare(a.scope, b.scope))
	})
	needs := make([]Need, 0, len(keys))
	for _, key := range keys {
		if need := l[key].need(key.scope); need.Quota != "" || need.Reason != "" {
			needs = append(needs, need)
		}
	}
	return needs
}

func (a *account) need(scope string) Need {
	need := Need{Quota: a.quota, Scope: scope, Amount: max(a.asked-a.running, 0)}
	if a.asked == math.MaxInt64 {
		need.Amount = a.asked
	}
	for cause, machines := range a.gaps {
		if machines > 0 && (need.Reason == "" || cause.message < need.Message) {
			need.Reason, need.Message = cause.reason, cause.message
		}
	}
	if need.Amount == 0 && need.Reason == "" {
		return need
	}
	for name, amount := range a.by {
		if amount > 0 {
			need.By = append(need.By, name)
		}
	}
	slices.Sort(need.By)
	slices.SortStableFunc(need.By, func(x, y string) int { return cmp.Compare(a.by[y], a.by[x]) })
	return need
}

// add and multiply stop at the largest number, so that an absurd amount is short and not negative.
func add(a, b int64) int64 {
	if b > 0 && a > math.MaxInt64-b {
		return math.MaxInt64
	}
	return a + b
}

func multiply(count, each int64) int64 {
	if each > 0 && count > math.MaxInt64/each {
		return math.MaxInt64
	}
	return count * max(each, 0)
}
