package conversion

import (
	"encoding/json"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/lossless"
)

// A version is one side of a Pair.
type version[T Object] struct {
	schema.GroupVersion
	name  string
	shape lossless.Shape
}

func newVersion[T Object](side string, groupVersion schema.GroupVersion, units []Unit, keys []ListKey) (version[T], field.ErrorList) {
	v := version[T]{GroupVersion: groupVersion, name: groupVersion.String()}
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || metaOf(newObject[T]()) == nil {
		return v, field.ErrorList{field.Invalid(field.NewPath(side), t.String(), "must be a pointer to a struct that embeds metav1.ObjectMeta")}
	}
	var errs, keyErrs field.ErrorList
	v.shape.Units, errs = parseUnits(units, t, field.NewPath(side+"Units"))
	v.shape.Keys, keyErrs = parseKeys(keys, t, field.NewPath(side+"Keys"))
	errs = append(errs, keyErrs...)
	if groupVersion.Version == "" {
		errs = append(errs, field.Required(field.NewPath(side+"Version"), "give the API group and version"))
	}
	return v, errs
}

func newObject[T Object]() T {
	return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T)
}

func metaOf(obj Object) *metav1.ObjectMeta {
	meta, _ := obj.GetObjectMeta().(*metav1.ObjectMeta)
	return meta
}

// A document is the part of an object that conversion may change, as decoded
// JSON: all but its type and its metadata other than labels and annotations.
type document = map[string]any

var convertibleMetadata = []string{"labels", "annotations"}

func toDocument(obj Object) (document, error) {
	data, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	doc, err := lossless.Decode(data)
	if err != nil {
		return nil, err
	}
	all, _ := doc["metadata"].(document)
	metadata := document{}
	for _, key := range convertibleMetadata {
		// Always an object, so that each entry is compared by itself.
		if metadata[key] = all[key]; all[key] == nil {
			metadata[key] = document{}
		}
	}
	delete(metadata["annotations"].(document), AnnotationKey)
	delete(doc, "apiVersion")
	delete(doc, "kind")
	doc["metadata"] = metadata
	return doc, nil
}

// object makes a new object of a document. The rest of its metadata is always
// identity's, so no annotation can rename an object or give it an owner.
func (v version[T]) object(doc document, identity *metav1.ObjectMeta) (T, error) {
	obj := newObject[T]()
	if err := utiljson.Unmarshal(lossless.Append(nil, doc), obj); err != nil {
		return obj, err
	}
	meta := metaOf(obj)
	labels, annotations := meta.Labels, meta.Annotations
	identity.DeepCopyInto(meta)
	meta.Labels, meta.Annotations = nil, lossless.Strip(annotations)
	if len(labels) > 0 {
		meta.Labels = labels
	}
	obj.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
	return obj, nil
}
