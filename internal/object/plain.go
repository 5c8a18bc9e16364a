package object

// maxPlainDepth stops at a map that holds itself, which encoding/json then reports.
const maxPlainDepth = 100

// isPlain says that a trip through JSON would give value back as it is, so that
// a deep copy, at a fraction of the cost, will do.
func isPlain(value any, depth int) bool {
	switch value := value.(type) {
	case nil, string, bool, int64:
		return true
	case map[string]any:
		for _, item := range value {
			if depth > maxPlainDepth || !isPlain(item, depth+1) {
				return false
			}
		}
		return value != nil
	case []any:
		for _, item := range value {
			if depth > maxPlainDepth || !isPlain(item, depth+1) {
				return false
			}
		}
		return value != nil
	}
	return false
}
