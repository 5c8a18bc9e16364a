package machinesettest

import (
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/poolwright/poolwright/internal/providerspec"
)

// ProviderSpecs is a go-cmp option that compares provider specs as JSON, whether
// they are held as bytes or as Go values. A difference then shows as a field,
// and key order and spacing are none. Bytes that are not JSON compare as text.
func ProviderSpecs() cmp.Option {
	return cmp.Transformer("ProviderSpec", func(value runtime.RawExtension) any {
		raw, _ := providerspec.Raw(&value, nil) // no spec compares as no text
		var fields any
		if utiljson.Unmarshal(raw, &fields) != nil {
			return string(raw)
		}
		return fields
	})
}
