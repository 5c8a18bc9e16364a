package installconfig

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

const defaultsKey = "defaultMachinePlatform"

// mergedByField names the boot disk, and GCP's key for it.
var mergedByField = []string{"rootVolume", "osDisk", "bootVolume", "encryptionKey", "kmsKey"}

// inherit fills what is empty in a pool's cloud half from defaultMachinePlatform.
// Lists and blocks are taken whole, except for those in mergedByField.
func inherit[CloudPool any](pool *Pool, own, defaults *CloudPool, cloud string) {
	pool.inheritFields(reflect.ValueOf(own).Elem(), reflect.ValueOf(defaults).Elem(),
		pool.Options.Path.Child("platform", cloud), field.NewPath("platform", cloud, defaultsKey))
}

func (p *Pool) inheritFields(own, defaults reflect.Value, ownPath, defaultsPath *field.Path) {
	for i := range own.NumField() {
		key, option, _ := strings.Cut(own.Type().Field(i).Tag.Get("json"), ",")
		switch mine, theirs := own.Field(i), defaults.Field(i); {
		case isEmpty(theirs):
		case option == "omitzero" && mine.Kind() == reflect.Slice && !mine.IsNil(): // such a list says "none" by being empty
		case isEmpty(mine):
			mine.Set(theirs)
			p.origins = append(p.origins, origin{ownPath.Child(key).String(), defaultsPath.Child(key).String()})
		case slices.Contains(mergedByField, key) && mine.Kind() != reflect.String: // IBM Cloud's key is one value
			p.inheritFields(reflect.Indirect(mine), reflect.Indirect(theirs), ownPath.Child(key), defaultsPath.Child(key))
		}
	}
}

func isEmpty(value reflect.Value) bool {
	return value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
}
