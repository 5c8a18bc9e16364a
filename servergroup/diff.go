package servergroup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

// Options are the optional inputs of [Diff]. At the zero value nothing is ever
// deleted.
type Options struct {
	// Created are the IDs of the groups that the caller has created. Nova cannot
	// mark an owner, so only a group in this record is ever deleted.
	Created []string

	// InUse are the filters of live machines and sets; see [InUse]. A group that one
	// of them names is not deleted, even if it is empty.
	InUse []Filter

	// Hosts is how many compute hosts a group's servers can be placed on, or 0
	// if that is not known.
	Hosts int32

	// Path is the root of the paths in errors about the wanted groups. The
	// default is serverGroups.
	Path *field.Path
}

// Diff decides which groups to create, keep and delete so that the wanted ones
// exist. live must hold all the groups of the project. The order of the inputs
// does not matter.
//
// Wanted groups of one name count as one, and their members add up. A live
// group with another policy is a conflict and is left alone, since Nova cannot
// change a policy.
//
// If several groups have a wanted name, every caller picks the same one to use:
// first one with members, then one with the wanted policy, then the lowest ID.
// Only among groups with members does one that the caller knows by ID come
// first, so that running machines never part from their group. Each other group
// of that name is deleted if it may be, and is otherwise a conflict.
//
// A group may be deleted only if its ID is in [Options.Created], it is empty,
// and nothing wanted or in use needs it.
//
// The error joins a [field.Error] for each bad input.
func Diff(wanted []Wanted, live []Group, options Options) (Plan, error) {
	byName, errs := merge(wanted, cmp.Or(options.Path, field.NewPath("serverGroups")))
	if options.Hosts < 0 {
		errs = append(errs, field.Invalid(field.NewPath("hosts"), options.Hosts, "must not be negative; 0 means not known"))
	}
	liveByName, invalid := index(live)
	if errs = append(errs, invalid...); len(errs) > 0 {
		return Plan{}, check.Join(errs)
	}

	d := newDiffer(options)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		d.decideWanted(byName[name], liveByName[name])
		d.checkHosts(byName[name], options.Hosts)
		delete(liveByName, name)
	}
	for _, name := range slices.Sorted(maps.Keys(liveByName)) {
		for _, g := range liveByName[name] {
			d.decideUnwanted(g)
		}
	}
	return Plan{Decisions: d.decisions}, nil
}

// index returns the groups by name, each list sorted by ID.
func index(live []Group) (map[string][]Group, field.ErrorList) {
	var errs field.ErrorList
	seen := make(sets.Set[string], len(live))
	byName := make(map[string][]Group, len(live))
	for i, g := range live {
		switch {
		case g.ID == "":
			errs = append(errs, field.Required(field.NewPath("live").Index(i).Child("id"), "a group that exists has an ID"))
		case seen.Has(g.ID):
			errs = append(errs, field.Duplicate(field.NewPath("live").Index(i).Child("id"), g.ID))
		}
		seen.Insert(g.ID)
		byName[g.Name] = append(byName[g.Name], g)
	}
	for _, groups := range byName {
		slices.SortFunc(groups, func(a, b Group) int { return cmp.Compare(a.ID, b.ID) })
	}
	return byName, errs
}

type differ struct {
	created, usedIDs, usedNames sets.Set[string]
	decisions                   []Decision
}

func newDiffer(options Options) *differ {
	d := &differ{
		created:   sets.New(options.Created...),
		usedIDs:   sets.New[string](),
		usedNames: sets.New[string](),
		decisions: []Decision{},
	}
	for _, f := range options.InUse {
		d.usedIDs.Insert(f.ID)
		d.usedNames.Insert(f.Name)
	}
	return d
}

func (d *differ) add(outcome Outcome, reason Reason, g Group, format string, args ...any) {
	g.Members = slices.Clone(g.Members)
	d.decisions = append(d.decisions, Decision{Outcome: outcome, Reason: reason, Message: fmt.Sprintf(format, args...), Group: g})
}

func (d *differ) decideWanted(w Wanted, namesakes []Group) {
	if len(namesakes) == 0 {
		d.add(Create, ReasonMissing, w.group(), "is wanted as %s, and does not exist", w.placement())
		return
	}
	// MaxFunc returns the first of equals, which has the lowest ID.
	winner := slices.MaxFunc(namesakes, func(a, b Group) int { return cmp.Compare(d.claim(w, a), d.claim(w, b)) })
	if winner.placement() == w.placement() {
		d.add(Keep, ReasonAsWanted, winner, "exists as %s", w.placement())
	} else {
		d.add(Conflict, ReasonPolicyDiffers, winner, "is %s, not %s; Nova cannot change that, so ask for its policy or use a new name",
			winner.placement(), w.placement())
	}
	for _, g := range namesakes {
		if g.ID != winner.ID {
			d.decideDuplicate(g, winner)
		}
	}
}

// claim ranks the groups that have a wanted name. What only this caller knows
// counts only for groups with members: racing callers, whose groups are still
// empty, must all reach the same ranking.
func (d *differ) claim(w Wanted, g Group) int {
	const hasPolicy, isKnown, hasMembers = 1, 2, 4
	claim := 0
	if g.placement() == w.placement() {
		claim += hasPolicy
	}
	if len(g.Members) > 0 {
		claim += hasMembers
		if d.created.Has(g.ID) || d.usedIDs.Has(g.ID) {
			claim += isKnown
		}
	}
	return claim
}

// decideDuplicate ignores filters that use the name, as the winner serves them.
func (d *differ) decideDuplicate(g, winner Group) {
	var obstacle string
	switch {
	case len(g.Members) > 0:
		obstacle = "has members; replace those servers"
	case d.usedIDs.Has(g.ID):
		obstacle = "is in use by ID; point those objects at the first"
	case !d.created.Has(g.ID):
		obstacle = "was created elsewhere; its creator must delete it"
	default:
		d.add(Delete, ReasonDuplicate, g, "is an empty duplicate of %s", winner.ID)
		return
	}
	d.add(Conflict, ReasonNameShared, g, "exists as both %s and %s; the second %s", winner.ID, g.ID, obstacle)
}

func (d *differ) decideUnwanted(g Group) {
	switch {
	case !d.created.Has(g.ID):
	case len(g.Members) > 0:
		d.add(Keep, ReasonHasMembers, g, "is no longer wanted, but still has members")
	case d.usedIDs.Has(g.ID) || g.Name != "" && d.usedNames.Has(g.Name):
		d.add(Keep, ReasonInUse, g, "is no longer wanted, but a live object names it")
	default:
		d.add(Delete, ReasonUnwanted, g, "is no longer wanted, and is empty")
	}
}

// checkHosts judges anti-affinity only: whether one host can hold an affinity
// group depends on its size, not on a count.
func (d *differ) checkHosts(w Wanted, hosts int32) {
	room := int64(hosts) * int64(w.placement().perHost)
	if w.Policy != AntiAffinity || hosts == 0 || int64(w.Members) <= room {
		return
	}
	d.add(Conflict, ReasonTooFewHosts, w.group(), "has room for %d of %d members on %d hosts; use %s or allow more per host",
		room, w.Members, hosts, SoftAntiAffinity)
}
