package updates

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"

	configv1 "github.com/openshift/api/config/v1"
)

// wireGraph is a response of the Cincinnati protocol.
type wireGraph struct {
	Nodes            []wireNode  `json:"nodes"`
	Edges            wireEdges   `json:"edges"`
	ConditionalEdges []wireGroup `json:"conditionalEdges"`
}

type wireNode struct {
	Version  *string        `json:"version"`
	Payload  string         `json:"payload"`
	Metadata map[string]any `json:"metadata"`
}

type wireGroup struct {
	Edges []wireConditionalEdge `json:"edges"`
	Risks []wireRisk            `json:"risks"`
}

type wireConditionalEdge struct {
	From wireVersion `json:"from"`
	To   wireVersion `json:"to"`
}

// wireRisk is a configv1.ConditionalUpdateRisk without its conditions, which are not the service's to set.
type wireRisk struct {
	URL           string                      `json:"url"`
	Name          string                      `json:"name"`
	Message       string                      `json:"message"`
	MatchingRules []configv1.ClusterCondition `json:"matchingRules"`
}

// wireEdge is a pair of node indices. A [2]int would read null as node 0 and ignore a third item.
type wireEdge struct{ from, to int }

// noNode stands for an end of an edge that cannot be read.
const noNode = math.MinInt

// UnmarshalJSON never fails. An edge that is not two integers leads to no node, so that its origin takes the blame.
func (e *wireEdge) UnmarshalJSON(data []byte) error {
	if !e.read(bytes.TrimSuffix(data, []byte("]"))) {
		*e = wireEdge{from: originOf(data), to: noNode}
	}
	return nil
}

// read takes an edge without its closing bracket, and says whether it is two integers.
func (e *wireEdge) read(text []byte) bool {
	items, isList := bytes.CutPrefix(text, []byte("["))
	first, rest, _ := bytes.Cut(items, []byte(","))
	from, fromErr := strconv.Atoi(string(bytes.TrimSpace(first)))
	to, toErr := strconv.Atoi(string(bytes.TrimSpace(rest)))
	*e = wireEdge{from, to}
	return isList && fromErr == nil && toErr == nil
}

// originOf finds the node that a malformed edge leaves from, even if it is written as "3" or 3.0.
func originOf(edge []byte) int {
	var first [1]json.Number
	if json.Unmarshal(edge, &first) != nil {
		return noNode
	}
	index, err := first[0].Float64()
	if err != nil || index != math.Trunc(index) {
		return noNode
	}
	return int(min(max(index, -1), maxNodes))
}

type wireEdges []wireEdge

// UnmarshalJSON splits a list of good edges itself, which is much faster than a call by reflection for each.
// At the first surprise it starts again the slow way.
func (l *wireEdges) UnmarshalJSON(data []byte) error {
	slowly := func() error { return json.Unmarshal(data, (*[]wireEdge)(l)) }
	items, isList := bytes.CutPrefix(data, []byte("["))
	if !isList {
		return slowly()
	}
	*l = make(wireEdges, 0, bytes.Count(items, []byte(","))/2+1)
	for item := range bytes.SplitSeq(items, []byte("]")) {
		item = bytes.TrimSpace(bytes.TrimPrefix(bytes.TrimSpace(item), []byte(",")))
		if len(item) == 0 {
			break
		}
		var e wireEdge
		if !e.read(item) {
			return slowly()
		}
		*l = append(*l, e)
	}
	return nil
}

// wireVersion is an end of a conditional edge.
type wireVersion string

// UnmarshalJSON keeps anything but a string as it is written. That names no node, and spares the other edges.
func (t *wireVersion) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) && bytes.ContainsRune(data, '\\') {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = wireVersion(bytes.Trim(data, `"`))
	return nil
}
