package canonical

// Trim returns a spec without the empty values that mean the same as no value.
// Unlike [Rules.Form] it keeps defaults and the order of lists, so what is left is what
// the spec's author asked for. The result shares no memory with spec.
func (r Rules) Trim(spec map[string]any) map[string]any {
	return r.root().trimObject(spec)
}

func (r *rule) trim(value any) any {
	switch v := value.(type) {
	case map[string]any:
		return r.trimObject(v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = r.item().trim(item)
		}
		return list
	}
	return value
}

func (r *rule) trimObject(object map[string]any) map[string]any {
	trimmed := make(map[string]any, len(object))
	for key, value := range object {
		_, child := r.field(key)
		if value = child.trim(value); value != nil && (r.verbatim || child.meaningful || child.required || !isEmpty(value)) {
			trimmed[key] = value
		}
	}
	return trimmed
}
