package updates

// deepCopies copies a list of API values. An empty list gives nil.
func deepCopies[T any, P interface {
	*T
	DeepCopyInto(*T)
}](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	copies := make([]T, len(items))
	for i := range items {
		P(&items[i]).DeepCopyInto(&copies[i])
	}
	return copies
}
