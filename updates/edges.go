package updates

import (
	"cmp"
	"fmt"
	"slices"
)

// A target is where an edge arrives.
type target struct {
	node  *node
	group *group // nil for a plain edge
	flaw  *flaw  // set if the update must not be offered
}

var (
	flawNotNewer     = &flaw{ReasonNotNewer, "It is not newer than the current version."}
	flawListedTwice  = &flaw{ReasonListedTwice, "More than one conditional edge leads to its image, so its risks are ambiguous."}
	flawAliasOfRisky = &flaw{ReasonListedTwice, "Its image is also that of a conditional update with another version."}
)

// link gives each version its targets, settling here all that does not depend on the cluster.
func (g *Graph) link(wire *wireGraph, nodes []node, versions []*version) {
	for i, edge := range wire.Edges {
		if edge.from < 0 || edge.from >= len(nodes) || nodes[edge.from].version == nil {
			continue // no cluster can be there
		}
		from := nodes[edge.from].version
		if edge.to >= 0 && edge.to < len(nodes) {
			from.targets = append(from.targets, target{node: &nodes[edge.to]})
		} else if from.problem == "" {
			from.problem = fmt.Sprintf("edges[%d] does not lead to one of the %d nodes", i, len(nodes))
		}
	}
	for i, w := range wire.ConditionalEdges {
		g.linkGroup(i, w)
	}
	conditionalEdges := make([]int, len(nodes))
	for _, v := range versions {
		v.problem = cmp.Or(v.first.problem, v.problem)
		v.settleTargets(conditionalEdges)
	}
}

func (g *Graph) linkGroup(index int, wire wireGroup) {
	risks := newGroup(wire.Risks)
	for _, edge := range wire.Edges {
		from := g.version(edge.From)
		if from == nil {
			continue
		}
		if to := g.node(string(edge.To)); to != nil {
			from.targets = append(from.targets, target{node: to, group: risks, flaw: risks.flaw})
		} else if from.problem == "" {
			from.problem = fmt.Sprintf("conditionalEdges[%d] leads to %.64q, which has no node", index, edge.To)
		}
	}
}

// settleTargets leaves one target for each version, newest first. conditionalEdges is scratch space, indexed by
// image, and is all zeros before and after.
func (v *version) settleTargets(conditionalEdges []int) {
	for _, t := range v.targets {
		if t.group != nil {
			conditionalEdges[t.node.image]++
		}
	}
	slices.SortFunc(v.targets, compareTargets)
	settled := make([]target, 0, len(v.targets))
	for _, t := range v.targets {
		last := len(settled) - 1
		if last < 0 || settled[last].node.version != t.node.version {
			t.flaw = v.flawOf(t, conditionalEdges[t.node.image])
			settled = append(settled, t)
		} else if t.group != nil && settled[last].flaw == nil {
			settled[last].flaw = flawListedTwice // by two nodes of one version
		}
	}
	for _, t := range v.targets {
		conditionalEdges[t.node.image] = 0
	}
	v.targets = settled
}

// compareTargets puts the newest first and, of the edges to one version, the one that must prevail.
func compareTargets(a, b target) int {
	if order := b.node.rank() - a.node.rank(); order != 0 {
		return order
	}
	return cmp.Or(b.gravity()-a.gravity(), a.node.index-b.node.index)
}

func (n *node) rank() int {
	if n.version == nil {
		return -1
	}
	return n.version.rank
}

func (t target) gravity() int {
	switch {
	case t.flaw != nil:
		return 2
	case t.group != nil:
		return 1
	default:
		return 0
	}
}

// flawOf judges t, given the number of conditional edges from v to its image.
func (v *version) flawOf(t target, conditionalEdges int) *flaw {
	switch {
	case t.node.problem != "":
		return flawf(ReasonInvalidRelease, "Its release is invalid: %s.", t.node.problem)
	case t.node.rank() <= v.rank:
		return flawNotNewer
	case t.flaw != nil:
		return t.flaw
	case conditionalEdges > 1:
		return flawListedTwice
	case conditionalEdges == 1 && t.group == nil:
		return flawAliasOfRisky
	default:
		return nil
	}
}
