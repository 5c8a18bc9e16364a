package conversion

import (
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/lossless"
)

// A ListKey lists the JSON paths of the fields that together identify an item of
// one list, as in ListKey{"spec.disks[*].device"}. An item keeps its saved fields
// for as long as it keeps its key, and one with a new key is a new item.
//
// The other version must be able to say the key. Paths are written as in a [Unit].
type ListKey []string

func parseKeys(keys []ListKey, root reflect.Type, path *field.Path) (parsed lossless.Keys, errs field.ErrorList) {
	for i, key := range keys {
		switch one, err := lossless.ParseKeys(key); {
		case err != nil:
			errs = append(errs, field.Invalid(path.Index(i), []string(key), err.Error()))
		case parsed.Has(one):
			errs = append(errs, field.Invalid(path.Index(i), []string(key), "this list has a key already; put all its fields in one ListKey"))
		default:
			parsed = append(parsed, one...)
			errs = append(errs, findFields(root, key, path.Index(i))...)
		}
	}
	return parsed, errs
}
