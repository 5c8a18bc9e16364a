package jsonpath

import (
	"fmt"
	"strings"
)

// Unquoted carries through JSON a YAML scalar that is a number or a boolean, but that JSON
// would spell otherwise: 004711, 4.20, yes. To any reader it is a string of what was typed. Its
// first character is escaped, by which a reader that wants no text tells it from a quoted one.
func Unquoted(typed string) Raw { return Raw(fmt.Sprintf(`"\u%04x%s"`, typed[0], typed[1:])) }

// IsUnquoted is true for what [Unquoted] returns.
func (v Raw) IsUnquoted() bool { return strings.HasPrefix(string(v), `"\u00`) }

// YAMLBool reads the words that kubectl takes for a boolean, except y and n.
func YAMLBool(word string) (value, ok bool) {
	switch word {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}
