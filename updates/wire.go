package updates

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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
	From string     `json:"from"`
	To   wireTarget `json:"to"`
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

// noNode stands for an edge's target that is not one integer.
const noNode = -1

// UnmarshalJSON fails only when the edge has no origin, and so no version that could take the blame.
func (e *wireEdge) UnmarshalJSON(data []byte) error {
	if !e.read(bytes.TrimSuffix(data, []byte("]"))) {
		return fmt.Errorf("the edge %.64q is not a pair of node indices", data)
	}
	return nil
}

// read takes an edge without its closing bracket, and says whether it has an origin.
func (e *wireEdge) read(text []byte) bool {
	items, isList := bytes.CutPrefix(text, []byte("["))
	first, rest, _ := bytes.Cut(items, []byte(","))
	from, fromErr := strconv.Atoi(string(bytes.TrimSpace(first)))
	to, toErr := strconv.Atoi(string(bytes.TrimSpace(rest)))
	if toErr != nil {
		to = noNode
	}
	*e = wireEdge{from, to}
	return isList && (fromErr == nil || errors.Is(fromErr, strconv.ErrRange))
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
		if !e.read(item) || e.to == noNode {
			return slowly()
		}
		*l = append(*l, e)
	}
	return nil
}

// wireTarget is the version at which a conditional edge arrives.
type wireTarget string

// UnmarshalJSON keeps anything but a string as it is written. That names no node, so only the edge's origin fails.
func (t *wireTarget) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) && bytes.ContainsRune(data, '\\') {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = wireTarget(bytes.Trim(data, `"`))
	return nil
}
