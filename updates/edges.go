package updates

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// A target is an update from some version, with all that does not depend on the cluster already settled.
type target struct {
	node  *node
	group *group // nil for a plain edge
	flaw  *flaw  // set if the update must not be offered
}

var (
	flawNotNewer     = &flaw{ReasonNotNewer, "It is not newer than the current version."}
	flawListedTwice  = &flaw{ReasonListedTwice, "More than one conditional edge leads to it, so its risks are ambiguous."}
	flawAliasOfRisky = &flaw{ReasonListedTwice, "Its image is also that of a conditional update with another version."}
)

// An edge holds indices, not pointers: there are many thousands, and the garbage collector need not look at them.
type edge struct {
	from, to int // nodes
	group    int
}

// plain is the group of an edge that has no risks.
const plain = 0

// A linker turns a response's edges into the targets of each version.
type linker struct {
	graph  *Graph
	nodes  []node
	groups []*group // nil for plain
	edges  []edge
	// conditional counts, for one version at a time, the conditional edges to each image.
	conditional []int
}

func (g *Graph) link(wire *wireGraph, nodes []node) {
	size := len(wire.Edges)
	for _, group := range wire.ConditionalEdges {
		size += len(group.Edges)
	}
	l := linker{graph: g, nodes: nodes, groups: []*group{plain: nil}, edges: make([]edge, 0, size), conditional: make([]int, len(nodes))}
	l.addPlain(wire.Edges)
	for i, group := range wire.ConditionalEdges {
		l.addGroup(i, group)
	}
	newestFirst := countingSort(l.edges, len(nodes)+1, func(e edge) int { return len(nodes) - 1 - l.toRank(e) })
	for edges := range runs(countingSort(newestFirst, len(nodes), l.fromRank), l.fromRank) {
		from := nodes[edges[0].from].version
		from.targets = l.targets(from, edges)
	}
}

func (l *linker) fromRank(e edge) int { return l.nodes[e.from].rank() }
func (l *linker) toRank(e edge) int   { return l.nodes[e.to].rank() }

func (l *linker) addPlain(edges []wireEdge) {
	for i, e := range edges {
		if e.from == noNode && l.graph.stray == nil {
			l.graph.stray = flawf(ReasonInvalidEdge, "An update may be missing: edges[%d] does not say where it leaves from.", i)
		}
		if e.from < 0 || e.from >= len(l.nodes) || l.nodes[e.from].version == nil {
			continue // no cluster can be there
		}
		if e.to >= 0 && e.to < len(l.nodes) {
			l.edges = append(l.edges, edge{e.from, e.to, plain})
		} else if from := l.nodes[e.from].version; from.problem == "" {
			from.problem = fmt.Sprintf("edges[%d] is not a pair of indices of the %d nodes", i, len(l.nodes))
		}
	}
}

func (l *linker) addGroup(index int, wire wireGroup) {
	l.groups = append(l.groups, newGroup(wire.Risks))
	for _, e := range wire.Edges {
		switch from, to := l.graph.node(string(e.From)), l.graph.node(string(e.To)); {
		case from != nil && to != nil:
			l.edges = append(l.edges, edge{from.index, to.index, len(l.groups) - 1})
		case to != nil && to.version.doubt == nil && !isVersion(string(e.From)):
			to.version.doubt = flawf(ReasonInvalidEdge, "It has risks in conditionalEdges[%d], from %.64q, which is no version.", index, e.From)
		case from != nil && from.version.problem == "":
			from.version.problem = fmt.Sprintf("conditionalEdges[%d] leads to %.64q, which has no node", index, e.To)
		}
	}
}

// targets gives one target for each version that the edges from one version reach.
func (l *linker) targets(from *version, edges []edge) []target {
	for _, e := range edges {
		if e.group != plain {
			l.conditional[l.nodes[e.to].image]++
		}
	}
	targets := make([]target, 0, len(edges))
	for parallel := range runs(edges, l.toRank) {
		targets = append(targets, l.target(from, parallel))
	}
	for _, e := range edges {
		l.conditional[l.nodes[e.to].image] = 0
	}
	return targets
}

// target settles the edges between two versions. A conditional edge prevails over a plain one.
func (l *linker) target(from *version, parallel []edge) target {
	e := slices.MaxFunc(parallel, func(a, b edge) int { return cmp.Or(l.gravity(a)-l.gravity(b), b.to-a.to) })
	t := target{node: &l.nodes[e.to], group: l.groups[e.group]}
	toImage := l.conditional[t.node.image]
	isRival := func(other edge) bool { return other.group != plain && other != e }
	switch {
	case t.node.problem != "":
		t.flaw = flawf(ReasonInvalidRelease, "Its release is invalid: %s.", t.node.problem)
	case t.node.rank() <= from.rank:
		t.flaw = flawNotNewer
	case t.node.version.doubt != nil:
		t.flaw = t.node.version.doubt
	case t.group != nil && t.group.flaw != nil:
		t.flaw = t.group.flaw
	case t.group != nil && (toImage > 1 || slices.ContainsFunc(parallel, isRival)):
		t.flaw = flawListedTwice
	case t.group == nil && toImage > 0:
		t.flaw = flawAliasOfRisky
	}
	return t
}

func (l *linker) gravity(e edge) int {
	switch {
	case e.group == plain:
		return 0
	case l.groups[e.group].flaw == nil:
		return 1
	default:
		return 2
	}
}

// countingSort is a stable sort by a key below limit. Comparing edges instead would add a tenth to a parse.
func countingSort(edges []edge, limit int, key func(edge) int) []edge {
	next := make([]int, limit+1)
	for _, e := range edges {
		next[key(e)+1]++
	}
	for k := range limit {
		next[k+1] += next[k]
	}
	sorted := make([]edge, len(edges))
	for _, e := range edges {
		k := key(e)
		sorted[next[k]] = e
		next[k]++
	}
	return sorted
}

// runs yields each stretch of edges that have the same key.
func runs(edges []edge, key func(edge) int) iter.Seq[[]edge] {
	return func(yield func([]edge) bool) {
		for len(edges) > 0 {
			n, k := 1, key(edges[0])
			for n < len(edges) && key(edges[n]) == k {
				n++
			}
			if !yield(edges[:n]) {
				return
			}
			edges = edges[n:]
		}
	}
}
