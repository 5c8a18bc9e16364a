package sizing

// Machines is what is certain about the machines that make up a set's replicas.
// Those that are neither Ready nor Unready are in doubt: they count as ready when
// they would go, and as unready when they would stay.
type Machines struct {
	Ready, Unready int32
	// First is how many of the Unready go before any ready one, whatever the Order.
	First int32
	Order Order
	// Lingering says that the set's counts still include machines that it has let go.
	// If it grew now, they would pass for its new ones.
	Lingering bool

	// The rest is known only from the Machines themselves, and serves a rollout.

	// Missing is how many of the First have not been created yet.
	Missing int32
	// Outdated is how many are to be replaced. OutdatedUnready of them are among the Unready.
	// OutdatedAiling more are not ready and may come back, so they go only as others take their place.
	Outdated, OutdatedUnready, OutdatedAiling int32
	// Superseded says that the set leaves and is outdated, so the budgets hold for its move.
	Superseded bool
	// Draining is how many more exist that are on their way out. Retiring of them are outdated.
	Draining, Retiring int32
	// Unlisted says that the set counts more Machines than were listed, so how many exist is in doubt.
	Unlisted bool
}

// Order is the order in which a set's controller removes machines, after the First.
type Order int

// The orders.
const (
	UnreadyFirst Order = iota
	// AnyOrder may take ready machines and leave unready ones.
	AnyOrder
	// UntoldOrder is one or the other, by why the machines are unready, which nothing tells.
	UntoldOrder
)

// free returns how many of so many replicas can go without a ready machine among them.
func (m Machines) free(replicas int32) int32 {
	if m.Order == UnreadyFirst || m.Unready == replicas {
		return m.Unready
	}
	return m.First
}

// fewest returns the fewest replicas that lose no ready machine, or else surely keep so many.
func (m Machines) fewest(replicas int32, keep int64) int32 {
	rest := int64(replicas - m.free(replicas))
	if keep > 0 && m.Order != UnreadyFirst {
		keep += rest - int64(m.Ready) // those that may stay in the place of ready ones
	}
	return int32(min(rest, max(keep, 0)))
}

// lose takes away the machines that the controller would, in the worst case.
func (m *Machines) lose(replicas, count int32) {
	free := min(count, m.free(replicas))
	if m.Order == UnreadyFirst {
		m.Ready = min(m.Ready, replicas-count)
	} else {
		m.Ready = max(m.Ready-(count-free), 0)
	}
	m.Unready = min(max(m.Unready-free, 0), replicas-count)
	m.First = max(m.First-free, 0)
	created := max(count-m.Missing, 0)
	m.Missing, m.Draining = m.Missing-(count-created), sum(m.Draining, created)
}
