package updates

import (
	"cmp"
	"slices"

	"github.com/blang/semver/v4"
)

// A search finds the cheapest route to a goal. Every edge leads to a newer version, so there are no cycles, and the
// best route from a version is one step and then the best route from there.
type search struct {
	channels  []Channel
	goal      semver.Version
	evaluator *evaluator
	routes    map[string]*route // by version; nil for a dead end
}

// A step is an edge in one channel.
type step struct {
	node    *node
	group   *group
	channel string
	omitted bool
}

// A route is its first step and the rest. The route from the goal has neither.
type route struct {
	step step
	rest *route
	cost cost
}

type cost struct {
	exposure
	hops int
}

func (x exposure) compare(y exposure) int {
	return cmp.Or(x.applying-y.applying, x.unknown-y.unknown)
}

func (c cost) less(d cost) bool {
	return cmp.Or(c.compare(d.exposure), c.hops-d.hops) < 0
}

func (c cost) after(x exposure) cost {
	return cost{exposure{c.applying + x.applying, c.unknown + x.unknown}, c.hops + 1}
}

func newSearch(channels []Channel, goal semver.Version, e *evaluator) *search {
	return &search{channels: channels, goal: goal, evaluator: e, routes: map[string]*route{}}
}

func (s *search) routeFrom(from *version) *route {
	if from.semver.Equals(s.goal) {
		return &route{}
	}
	name := withoutBuild(from.first.release.Version)
	best, known := s.routes[name]
	if known {
		return best
	}
	for _, views := range s.steps(name, from.semver) {
		if best != nil && best.cost == (cost{hops: 1}) {
			break // nothing beats it, so spare the queries
		}
		rest := s.routeFrom(views[0].node.version)
		if rest == nil || (best != nil && !rest.cost.after(exposure{}).less(best.cost)) {
			continue
		}
		worst := slices.MaxFunc(views, func(a, b step) int {
			return cmp.Or(s.exposure(a).compare(s.exposure(b)), a.riskCount()-b.riskCount())
		})
		if total := rest.cost.after(s.exposure(worst)); best == nil || total.less(best.cost) {
			best = &route{step: worst, rest: rest, cost: total}
		}
	}
	s.routes[name] = best
	return best
}

// steps returns the updates that may be taken from a version, newest first, each as every channel has it.
func (s *search) steps(name string, from semver.Version) [][]step {
	var updates [][]step
	places := map[string]int{}
	for _, channel := range s.channels {
		v := channel.Graph.version(name)
		if v == nil {
			continue
		}
		if v.problem != "" {
			return nil
		}
		for _, t := range v.targets {
			if t.node.version == nil || t.node.version.semver.GT(s.goal) || !isAllowedHop(from, t.node.version.semver) {
				continue
			}
			to := withoutBuild(t.node.release.Version)
			if _, seen := places[to]; !seen {
				places[to], updates = len(updates), append(updates, nil)
			}
			updates[places[to]] = append(updates[places[to]], step{t.node, t.group, channel.Name, t.flaw != nil})
		}
	}
	updates = slices.DeleteFunc(updates, func(views []step) bool {
		return slices.ContainsFunc(views, func(view step) bool { return view.omitted })
	})
	slices.SortFunc(updates, func(a, b []step) int { return b[0].node.version.semver.Compare(a[0].node.version.semver) })
	return updates
}

// isAllowedHop says whether the cluster-version operator lets a cluster go that far in one update.
func isAllowedHop(from, to semver.Version) bool {
	if from.Major == to.Major {
		return to.Minor-from.Minor <= 1
	}
	return from.Major == 4 && to.Major == 5 && to.Minor == 0
}

func (s *search) exposure(taken step) exposure {
	if taken.group == nil {
		return exposure{}
	}
	return s.evaluator.verdict(taken.group).exposure
}

func (s step) riskCount() int {
	if s.group == nil {
		return 0
	}
	return len(s.group.risks)
}
