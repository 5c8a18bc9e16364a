package canonical

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// bytesOf returns a Kubernetes quantity as a number, and any other text as it is.
func bytesOf(text string) any {
	if len(text) > 20 || strings.ContainsAny(text, "eE") { // a large exponent takes very long to expand
		return text
	}
	quantity, err := resource.ParseQuantity(text)
	if count, exact := quantity.AsInt64(); err == nil && exact {
		return count
	}
	return text
}
