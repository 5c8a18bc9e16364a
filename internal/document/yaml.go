package document

import (
	"fmt"
	"math"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// nodeCost is what a node weighs beside its text, so that aliases of empty values count too.
	nodeCost = 8
	maxDepth = 200
	// The budget grows with the file, but only so far: padding must not buy a bomb time.
	minBudget, maxBudget = 1 << 20, 8 << 20
)

// An expansion follows a file's aliases within a budget of bytes. The YAML
// library's own guard counts nodes, so it lets many aliases of one long string through.
type expansion struct {
	budget int
	// aliases counts those that are being followed. Only what they reach is charged.
	aliases int
}

func newExpansion(fileSize int) *expansion {
	return &expansion{budget: min(minBudget+2*nodeCost*fileSize, maxBudget)}
}

func (e *expansion) charge(node *yaml.Node) {
	e.budget -= nodeCost + len(node.Value)
}

func (e *expansion) value(node *yaml.Node, depth int) (any, error) {
	if e.aliases > 0 {
		e.charge(node)
	}
	if e.budget < 0 || depth > maxDepth {
		return nil, fmt.Errorf("line %d: aliases or nesting expand too far; write the values out", node.Line)
	}
	switch node.Kind {
	case yaml.DocumentNode:
		if len(node.Content) == 0 {
			return nil, nil
		}
		return e.value(node.Content[0], depth)
	case yaml.AliasNode:
		e.aliases++
		defer func() { e.aliases-- }()
		return e.value(node.Alias, depth+1)
	case yaml.MappingNode:
		return e.mapping(node, depth)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if items[i], err = e.value(item, depth+1); err != nil {
				return nil, err
			}
		}
		return items, nil
	default:
		return scalar(node)
	}
}

func (e *expansion) mapping(node *yaml.Node, depth int) (map[string]any, error) {
	fields := make(map[string]any, len(node.Content)/2)
	var merged []any
	for i := 0; i+1 < len(node.Content); i += 2 {
		key := node.Content[i]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("line %d: a key must be plain text", key.Line)
		}
		if key.Style == 0 && strings.HasPrefix(key.Value, noBreakSpace) {
			// It looks indented but is not, so the key would land in another section and be ignored.
			return nil, fmt.Errorf("line %d is indented with no-break spaces; replace them with spaces", key.Line)
		}
		if e.aliases > 0 || key != node.Content[i] {
			e.charge(key)
		}
		value, err := e.value(node.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		if key.ShortTag() == "!!merge" {
			if list, ok := value.([]any); ok {
				merged = append(merged, list...)
			} else {
				merged = append(merged, value)
			}
			continue
		}
		if _, repeated := fields[key.Value]; repeated {
			return nil, fmt.Errorf("line %d: key %.60q is given twice; remove one", key.Line, key.Value)
		}
		fields[key.Value] = value
	}
	for _, source := range merged {
		inherited, ok := source.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("line %d: << merges mappings only", node.Line)
		}
		for key, value := range inherited {
			if _, own := fields[key]; !own {
				fields[key] = value
			}
		}
	}
	return fields, nil
}

// scalar reads a value as kubectl does: yes and no are booleans, and dates stay text.
func scalar(node *yaml.Node) (any, error) {
	switch node.ShortTag() {
	case "!!null":
		return nil, nil
	case "!!bool", "!!int", "!!float":
		var value any
		if node.Decode(&value) != nil {
			return nil, fmt.Errorf("line %d: the value is not a valid %s", node.Line, node.ShortTag())
		}
		if number, ok := value.(float64); ok && (math.IsInf(number, 0) || math.IsNaN(number)) {
			return node.Value, nil
		}
		return value, nil
	}
	if node.Style == 0 {
		switch node.Value {
		case "yes", "Yes", "YES", "on", "On", "ON":
			return true, nil
		case "no", "No", "NO", "off", "Off", "OFF":
			return false, nil
		}
	}
	return node.Value, nil
}
