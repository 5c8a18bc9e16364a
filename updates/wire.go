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
	Edges            []wireEdge  `json:"edges"`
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
	items, isList := bytes.CutPrefix(data, []byte("["))
	first, rest, _ := bytes.Cut(bytes.TrimSuffix(items, []byte("]")), []byte(","))
	from, err := strconv.Atoi(string(bytes.TrimSpace(first)))
	if !isList || (err != nil && !errors.Is(err, strconv.ErrRange)) {
		return fmt.Errorf("the edge %.64q is not a pair of node indices", data)
	}
	to, err := strconv.Atoi(string(bytes.TrimSpace(rest)))
	if err != nil {
		to = noNode
	}
	*e = wireEdge{from, to}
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
