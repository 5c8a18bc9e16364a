package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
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

// A reader turns YAML into values. It follows a file's aliases within a budget of bytes:
// the YAML library's own guard counts nodes, so it lets many aliases of one long string through.
type reader struct {
	// typed says that the values are for [One].
	typed  bool
	values allowance
	budget int
	// aliases counts those that are being followed. Only what they reach is charged.
	aliases int
	// anchors counts the anchored nodes around the one at hand, which an alias may read again.
	anchors int
}

func newReader(fileSize int, values allowance, typed bool) *reader {
	return &reader{typed: typed, values: values, budget: min(minBudget+2*nodeCost*fileSize, maxBudget)}
}

func (r *reader) documents(text []byte) ([]any, error) {
	var documents []any
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, withLikelyCause(err, text)
		}
		value, err := r.value(&root, place{}, 0)
		if err != nil {
			return nil, err
		}
		if value != nil {
			documents = append(documents, value)
		}
	}
}

func (r *reader) charge(node *yaml.Node) {
	r.budget -= nodeCost + len(node.Value)
}

func (r *reader) value(node *yaml.Node, at place, depth int) (any, error) {
	if r.aliases > 0 {
		r.charge(node)
		r.values.left--
	}
	if node.Anchor != "" {
		r.anchors++
		defer func() { r.anchors-- }()
	}
	if r.budget < 0 || r.values.left < 0 || depth > maxDepth {
		return nil, fmt.Errorf("line %d: aliases or nesting expand too far; write the values out", node.Line)
	}
	switch node.Kind {
	case yaml.DocumentNode:
		if len(node.Content) == 0 {
			return nil, nil
		}
		return r.value(node.Content[0], at, depth)
	case yaml.AliasNode:
		r.aliases++
		defer func() { r.aliases-- }()
		return r.value(node.Alias, at, depth+1)
	case yaml.MappingNode:
		return r.mapping(node, at, depth)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			var err error
			if items[i], err = r.value(item, at, depth+1); err != nil {
				return nil, err
			}
			if r.anchors == 0 {
				node.Content[i] = nil // so that a long list's nodes and values are not all in memory at once
			}
		}
		return items, nil
	default:
		return r.scalar(node, at)
	}
}

func (r *reader) mapping(node *yaml.Node, at place, depth int) (map[string]any, error) {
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
		if r.aliases > 0 || key != node.Content[i] {
			r.charge(key)
		}
		value, err := r.value(node.Content[i+1], place{parent: at.key, key: key.Value}, depth+1)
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
			return nil, repeatedKey(key, node.Content[i+1])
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

// repeatedKey names no key that lacks a value: it may be part of an unquoted password in braces.
func repeatedKey(key, value *yaml.Node) error {
	if value.ShortTag() == "!!null" {
		return fmt.Errorf("line %d: a key is given twice; remove one, or put text that starts with { in quotes", key.Line)
	}
	return fmt.Errorf("line %d: key %.60q is given twice; remove one", key.Line, key.Value)
}
