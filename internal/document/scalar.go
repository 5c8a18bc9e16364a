package document

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A place is the last two keys on the way to a value.
type place struct{ parent, key string }

var (
	// Kubernetes and the machine APIs have text under these keys, and in the maps of these names.
	textKey = regexp.MustCompile(`(?i)(name|id|key|value|tag|version|sku|offer|zone|domain|group|namespace)s?$`)
	textMap = regexp.MustCompile(`(?i)(labels|annotations|tags|metadata|selector)$`)
	// wholeNumber finds the other ways to write a count, such as 120.0 and 3_000.
	wholeNumber = regexp.MustCompile(`^[-+]?(0|[1-9][0-9_]{0,14})(\.0*)?$`)
)

// scalar never loses what was typed where text may be wanted. YAML reads 004711 as
// 2505, 4.20 as 4.2 and no as false, and only the reader of a field knows if that is meant.
func (r *reader) scalar(node *yaml.Node, at place) (any, error) {
	value, err := resolve(node)
	if _, isText := value.(string); isText || value == nil || err != nil {
		return value, err
	}
	if written, _ := json.Marshal(value); string(written) == node.Value || node.Style&yaml.TaggedStyle != 0 {
		return value, nil
	}
	if r.typed {
		return json.RawMessage(jsonpath.Unquoted(node.Value)), nil
	}
	_, isBool := value.(bool)
	if textKey.MatchString(at.key) || textMap.MatchString(at.parent) || !isBool && !wholeNumber.MatchString(node.Value) {
		return node.Value, nil
	}
	return value, nil
}

// resolve reads a value as kubectl does: yes and no are booleans, and dates stay text.
func resolve(node *yaml.Node) (any, error) {
	switch node.ShortTag() {
	case "!!null":
		return nil, nil
	case "!!bool", "!!int", "!!float":
		var value any
		if node.Decode(&value) != nil {
			return nil, fmt.Errorf("line %d: the value is not a valid %s", node.Line, node.ShortTag())
		}
		return asInObjects(value, node.Value), nil
	}
	if node.Style == 0 {
		if value, ok := jsonpath.YAMLBool(node.Value); ok {
			return value, nil
		}
	}
	return node.Value, nil
}

// asInObjects gives a number the type that it has in an unstructured object, or keeps its text if there is none.
func asInObjects(value any, text string) any {
	switch number := value.(type) {
	case int:
		return int64(number)
	case uint64:
		return text
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return text
		}
		if math.Abs(number) < 1<<53 && number == math.Trunc(number) {
			return int64(number)
		}
	}
	return value
}
