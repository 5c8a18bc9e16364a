package conversiontest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/poolwright/poolwright/conversion"
	"github.com/poolwright/poolwright/internal/lossless"
)

type document = map[string]any

// A trip takes objects of one version to the other and back.
type trip[From, Via conversion.Object] struct {
	there   func(From, Via) error
	back    func(Via, From) error
	ignored [][]string
}

func (t trip[From, Via]) check(seed int64, funcs []any) error {
	input, err := random[From](seed, funcs)
	if err != nil {
		return fmt.Errorf("conversiontest: cannot make a random %s: %w; add a function for the type to Options.Funcs", typeName[From](), err)
	}
	failure := t.run(input)
	if failure == nil {
		return nil
	}
	fault := failure.fault()
	shrink(input, func() bool {
		smaller := t.run(input)
		if smaller == nil || smaller.fault() != fault {
			return false
		}
		failure = smaller
		return true
	})
	failure.From, failure.Via, failure.Seed = typeName[From](), typeName[Via](), seed
	return failure
}

func (t trip[From, Via]) run(input document) *Failure {
	want, err := normalize[From](input)
	if err != nil {
		return nil //nolint:nilerr // Only shrinking makes input that does not decode.
	}
	failure := &Failure{Input: text(input)}
	var via, got document
	if via, failure.Err = convert(t.there, want); failure.Err != nil {
		return failure
	}
	failure.Intermediate = text(via)
	if got, failure.Err = convert(t.back, via); failure.Err != nil {
		return failure
	}
	for _, path := range t.ignored {
		omit(want, path)
		omit(got, path)
	}
	differences := lossless.Diff(want, got)
	if len(differences) == 0 {
		return nil
	}
	failure.Path, failure.Want, failure.Got = differences[0].Path, differences[0].A, differences[0].B
	return failure
}

// omit removes what lies at path, and each object that held nothing else.
func omit(value any, path []string) (gone bool) {
	if len(path) == 0 {
		return true
	}
	switch v := value.(type) {
	case document:
		if omit(v[path[0]], path[1:]) {
			delete(v, path[0])
		}
		return len(v) == 0
	case []any:
		if path[0] != lossless.EachItem {
			return false
		}
		for _, item := range v {
			omit(item, path[1:])
		}
		return len(path) == 1
	}
	return false
}

var (
	errPanicked     = errors.New("the conversion panicked")
	errChangedInput = errors.New("the conversion changed its input")
	listIndex       = regexp.MustCompile(`\[\d+\]`)
)

// fault is what must stay the same while the input shrinks. An error's text
// must, or removing a required field would pass for the fault that was found.
func (f *Failure) fault() string {
	if f.Err != nil {
		return f.Err.Error()
	}
	return listIndex.ReplaceAllString(f.Path, lossless.EachItem)
}

func convert[From, To conversion.Object](function func(From, To) error, doc document) (_ document, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanicked, cause)
		}
	}()
	in, err := decode[From](doc)
	if err != nil {
		return nil, err
	}
	before, err := encode(in)
	if err != nil {
		return nil, err
	}
	out := newObject[To]()
	if err := function(in, out); err != nil {
		return nil, err
	}
	after, err := encode(in)
	if err != nil {
		return nil, err
	}
	if changes := lossless.Diff(before, after); len(changes) > 0 {
		return nil, fmt.Errorf("%w at %s", errChangedInput, changes[0].Path)
	}
	return encode(out)
}

// encode leaves out apiVersion and kind, which the server sets.
func encode(obj conversion.Object) (document, error) {
	data, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	doc, err := lossless.Decode(data)
	delete(doc, "apiVersion")
	delete(doc, "kind")
	return doc, err
}

func decode[T conversion.Object](doc document) (T, error) {
	obj := newObject[T]()
	return obj, utiljson.Unmarshal(lossless.Append(nil, doc), obj)
}

// normalize gives a document as its Go type writes it.
func normalize[T conversion.Object](doc document) (document, error) {
	obj, err := decode[T](doc)
	if err != nil {
		return nil, err
	}
	return encode(obj)
}

func text(doc document) string { return string(lossless.Append(nil, doc)) }

func newObject[T conversion.Object]() T {
	return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T)
}

func typeName[T conversion.Object]() string { return reflect.TypeFor[T]().Elem().String() }
