package updates

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
)

// MaxGraphSize is the size in bytes of the largest graph that [Parse] reads: 64 MiB.
const MaxGraphSize = 64 << 20

const (
	maxNodes = 100_000
	// maxValues bounds the memory that decoding takes: "{}," is three bytes on the wire and a whole struct after it.
	// A large channel has about 50,000.
	maxValues = 1_000_000
)

// Graph is the update graph of one channel and architecture. It is immutable: one Graph serves any number of
// clusters at the same time. A nil or zero Graph has no versions.
type Graph struct {
	nodes map[string]*node // by version, with and without build metadata
	stray *flaw            // set if a plain edge has no origin, so that any version may lack an update
}

// A version stands for all the nodes whose versions are equal as SemVer, of which there should be one.
type version struct {
	semver  semver.Version
	rank    int // place in the graph, oldest first
	first   *node
	targets []target // newest first
	problem string   // why no updates can be given from here
	doubt   *flaw    // why no update may arrive here
}

// Parse reads a response of the Cincinnati protocol.
//
// A fault stays as local as it can. A bad edge fails only the version that it leaves from; a bad risk or a bad
// release only removes the updates that involve it. Parse itself fails, with an [*Error] of reason ResponseInvalid,
// for data that is too large or is not JSON of the protocol's shape, and for a version that is not SemVer.
//
// An edge that does not say where it leaves from fails no version, and is reported as an [Omission]. If it is
// conditional, its risks could be anyone's, so its target is offered to nobody.
func Parse(data []byte) (*Graph, error) {
	wire, err := decode(data)
	if err != nil {
		return nil, invalidGraph(err)
	}
	nodes, err := newNodes(wire.Nodes)
	if err != nil {
		return nil, invalidGraph(err)
	}
	rankVersions(nodes)
	graph := &Graph{nodes: indexByVersion(nodes)}
	graph.link(wire, nodes)
	return graph, nil
}

func decode(data []byte) (*wireGraph, error) {
	if len(data) > MaxGraphSize {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxGraphSize>>20)
	}
	if bytes.Count(data, []byte(","))+bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxValues {
		return nil, fmt.Errorf("it has more than %d values", maxValues)
	}
	var wire wireGraph
	if err := json.Unmarshal(data, &wire); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
		}
		return nil, err
	}
	if len(wire.Nodes) > maxNodes {
		return nil, fmt.Errorf("it has more than %d nodes", maxNodes)
	}
	if len(wire.Edges) > 0 && !slices.ContainsFunc(wire.Edges, func(e wireEdge) bool { return e.from != noNode }) {
		return nil, errors.New("none of its edges is a pair of node indices")
	}
	return &wire, nil
}

func invalidGraph(cause error) error {
	return &Error{Reason: ReasonResponseInvalid, Message: "not a valid update graph: " + cause.Error(), Err: cause}
}

// rankVersions numbers the versions, oldest first, and gives nodes of equal versions the same one.
func rankVersions(nodes []node) {
	var sorted []*node
	for i := range nodes {
		if nodes[i].version != nil {
			sorted = append(sorted, &nodes[i])
		}
	}
	slices.SortStableFunc(sorted, func(a, b *node) int { return a.version.semver.Compare(b.version.semver) })

	var previous *version
	for rank, n := range sorted {
		if previous != nil && previous.semver.Equals(n.version.semver) {
			n.version = previous
			continue
		}
		n.version.rank, n.version.first, n.version.problem = rank, n, n.problem
		previous = n.version
	}
}

// indexByVersion prefers the first node with exactly a name to the first that has it with build metadata added.
func indexByVersion(nodes []node) map[string]*node {
	index := make(map[string]*node, len(nodes))
	add := func(name string, n *node) {
		if name != "" && index[name] == nil {
			index[name] = n
		}
	}
	for i := range nodes {
		add(nodes[i].release.Version, &nodes[i])
	}
	for i := range nodes {
		add(withoutBuild(nodes[i].release.Version), &nodes[i])
	}
	return index
}

// withoutBuild gives equal text for equal versions, since strict SemVer has one spelling for the rest.
func withoutBuild(name string) string {
	name, _, _ = strings.Cut(name, "+")
	return name
}

func isVersion(name string) bool {
	_, err := semver.Parse(name)
	return err == nil
}

func (g *Graph) node(name string) *node {
	if g == nil {
		return nil
	}
	if n := g.nodes[name]; n != nil {
		return n
	}
	return g.nodes[withoutBuild(name)]
}

func (g *Graph) version(name string) *version {
	if n := g.node(name); n != nil {
		return n.version
	}
	return nil
}

// check says why no updates can be given from v.
func (v *version) check() error {
	if v.problem != "" {
		return failure(ReasonResponseInvalid, "the update graph is broken at %s: %s", v.first.release.Version, v.problem)
	}
	return nil
}
