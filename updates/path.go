package updates

import (
	"slices"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Why no path is given, beside the reasons that [Recommend] has.
const (
	ReasonInvalidTargetVersion Reason = "InvalidTargetVersion" // The target is not strict SemVer, or is older than the cluster.
	ReasonNoPath               Reason = "NoPath"               // No updates lead there, not even risky ones.
)

// Channel is a graph with the name of its channel.
type Channel struct {
	// Name is the channel's name, such as eus-4.22.
	Name string
	// Graph is its graph.
	Graph *Graph
}

// Path is a series of updates.
type Path struct {
	// From is the release at which it starts.
	From configv1.Release `json:"from"`
	// Hops are the updates in order. There are none if the cluster is at the target.
	Hops []Hop `json:"hops"`
}

// Hop is one update of a [Path].
type Hop struct {
	// Release is where the update arrives.
	Release configv1.Release `json:"release"`
	// Channel is the channel that the cluster must follow to be offered it.
	Channel string `json:"channel"`
	// Recommended is the update's Recommended condition. It is True for an update that has no risks.
	Recommended metav1.Condition `json:"recommended"`
	// Risks are all the known risks of the update, each with its Applies condition.
	Risks []configv1.ConditionalUpdateRisk `json:"risks,omitempty"`
}

// FindPath returns the best way from a cluster's version to target, over the graphs of one or more channels of one
// architecture.
//
// If there are paths on which every hop is recommended for the cluster, it is the one with the fewest hops.
// Otherwise it is the path with the fewest risks that apply, then the fewest that could not be evaluated, then the
// fewest hops: check [Path.Recommended]. Ties go to the path that reaches newer versions sooner. Risks are evaluated
// against the cluster as it is now, so look again before each hop.
//
// No hop skips a minor, which the cluster-version operator refuses, or leaves from a version at which a graph is
// broken. Where channels disagree about an update, the worst view of it counts; where they agree, the hop names the
// first of them. For a cluster that moves to Multi, that move is the first hop.
//
// The error is an [*Error].
func FindPath(channels []Channel, cluster Cluster, target string, options Options) (Path, error) {
	if err := cluster.checkForGraph(); err != nil {
		return Path{}, err
	}
	goal, err := semver.Parse(target)
	if err != nil {
		return Path{}, failure(ReasonInvalidTargetVersion, "the target %.64q is not a semantic version such as 4.22.3", target)
	}
	s := newSearch(channels, goal, newEvaluator(cluster, options))
	start, channel, err := s.endpoints(cluster.Version, target)
	if err != nil {
		return Path{}, err
	}
	best := s.routeFrom(start)
	if best == nil {
		return Path{}, s.noPath(cluster.Version, target)
	}

	path := Path{From: *start.first.release.DeepCopy()}
	if cluster.movesToMulti() {
		path.From = configv1.Release{Version: cluster.Version} // the graph has only the release that it moves to
		path.Hops = []Hop{s.hop(step{node: start.first, channel: channel})}
	}
	for r := best; r.rest != nil; r = r.rest {
		path.Hops = append(path.Hops, s.hop(r.step))
	}
	return path, nil
}

// Recommended says whether every hop is recommended for the cluster.
func (p Path) Recommended() bool {
	return !slices.ContainsFunc(p.Hops, func(h Hop) bool { return h.Recommended.Status != metav1.ConditionTrue })
}

// endpoints checks both ends of the path, and returns its start with the first channel that has it.
func (s *search) endpoints(from, to string) (*version, string, error) {
	having := func(name string) int {
		return slices.IndexFunc(s.channels, func(c Channel) bool { return c.Graph.version(name) != nil })
	}
	i := having(from)
	if i < 0 {
		return nil, "", failure(ReasonVersionNotFound, "the current version %s is in none of the channels: add one that has it", from)
	}
	start := s.channels[i].Graph.version(from)
	switch {
	case s.goal.LT(start.semver):
		return nil, "", failure(ReasonInvalidTargetVersion, "the target %s is older than the current version %s", to, from)
	case having(to) < 0:
		return nil, "", failure(ReasonVersionNotFound, "the target %s is in none of the channels: add one that has it", to)
	case start.first.problem != "":
		return nil, "", start.check()
	}
	return start, s.channels[i].Name, nil
}

func (s *search) noPath(from, to string) error {
	for _, channel := range s.channels {
		if v := channel.Graph.version(from); v != nil && v.problem != "" {
			return v.check()
		}
	}
	return failure(ReasonNoPath, "no updates lead from %s to %s: add the channels between them, or choose a later target", from, to)
}

func (s *search) hop(taken step) Hop {
	hop := Hop{Release: *taken.node.release.DeepCopy(), Channel: taken.channel}
	if taken.group == nil {
		hop.Recommended = s.evaluator.stamp(exposure{}.condition("", ""))
		return hop
	}
	v := s.evaluator.verdict(taken.group)
	hop.Recommended, hop.Risks = v.recommended, deepCopies(v.risks)
	s.evaluator.setApplies(hop.Risks)
	return hop
}
