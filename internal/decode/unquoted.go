package decode

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// leadingZero finds whole numbers that YAML reads as octal, or would but for an 8 or a 9.
var leadingZero = regexp.MustCompile(`^[-+]?0[0-9_]+$`)

// meaning gives the number or boolean that an unquoted scalar stands for. One that
// has two meanings, as 0120 has 80 and 120, stays text and so is refused.
func meaning(unquoted jsonpath.Raw) jsonpath.Raw {
	text := strings.ReplaceAll(unquoted.Text(), "_", "")
	if value, ok := jsonpath.YAMLBool(text); ok {
		return jsonpath.Raw(strconv.FormatBool(value))
	}
	whole, wholeErr := strconv.ParseInt(text, 0, 64)
	decimal, decimalErr := strconv.ParseFloat(text, 64)
	switch {
	case wholeErr == nil && leadingZero.MatchString(text) && float64(whole) != decimal:
	case wholeErr == nil:
		return jsonpath.Raw(strconv.FormatInt(whole, 10))
	case decimalErr == nil:
		if written, err := json.Marshal(decimal); err == nil {
			return jsonpath.Raw(written)
		}
	}
	return unquoted
}
