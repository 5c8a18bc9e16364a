package conversiontest

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	"github.com/poolwright/poolwright/conversion"
)

const (
	nilChance = 0.2
	maxItems  = 3
	// maxDepth counts every pointer, struct and list. It ends recursive types.
	maxDepth = 30
)

func random[T conversion.Object](seed int64, funcs []any) (_ document, err error) {
	defer func() {
		// That is how randfill reports a type it cannot fill, or a bad function.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	obj := newObject[T]()
	randfill.NewWithSeed(seed).NilChance(nilChance).NumElements(0, maxItems).MaxDepth(maxDepth).
		Funcs(withOptionals(slices.Concat(standardFuncs, funcs))...).Fill(obj)
	doc, err := encode(obj)
	if err != nil {
		return nil, err
	}
	return normalize[T](doc)
}

// withOptionals adds a function for *T to each function for T. Without one,
// randfill never leaves a *T nil.
func withOptionals(funcs []any) []any {
	var optionals []any
	for _, f := range funcs {
		t := reflect.TypeOf(f)
		if t.Kind() != reflect.Func || t.NumIn() != 2 || t.In(0).Kind() != reflect.Pointer {
			continue
		}
		signature := reflect.FuncOf([]reflect.Type{reflect.PointerTo(t.In(0)), t.In(1)}, nil, false)
		optionals = append(optionals, reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
			pointer, c := args[0].Elem(), args[1].Interface().(randfill.Continue)
			if pointer.SetZero(); c.Float64() >= nilChance {
				pointer.Set(reflect.New(pointer.Type().Elem()))
				c.Fill(pointer.Interface())
			}
			return nil
		}).Interface())
	}
	return append(optionals, funcs...)
}

// standardFuncs give valid values to the types with JSON rules of their own,
// and make zero values common, since that is where conversions go wrong.
var standardFuncs = []any{
	func(s *string, c randfill.Continue) {
		switch c.Intn(8) {
		case 0, 1:
			*s = ""
		case 2:
			*s = c.String(0)
		default:
			*s = word(c)
		}
	},
	func(n *int, c randfill.Continue) { *n = int(int32(number(c))) },
	func(n *int32, c randfill.Continue) { *n = int32(number(c)) },
	func(n *int64, c randfill.Continue) { *n = number(c) },
	func(meta *metav1.ObjectMeta, c randfill.Continue) {
		*meta = metav1.ObjectMeta{Name: word(c), Namespace: word(c)}
		c.Fill(&meta.Generation)
		c.Fill(&meta.Labels)
		c.Fill(&meta.Annotations)
		c.Fill(&meta.Finalizers)
	},
	func(t *metav1.Time, c randfill.Continue) { *t = metav1.Unix(int64(c.Int31()), 0) },
	func(t *metav1.MicroTime, c randfill.Continue) { t.Time = time.UnixMicro(c.Int63n(1 << 50)) },
	func(d *metav1.Duration, c randfill.Continue) { d.Duration = time.Duration(c.Intn(3600)) * time.Second },
	func(q *resource.Quantity, c randfill.Continue) {
		*q = *resource.NewMilliQuantity(c.Int63n(100_000), resource.DecimalSI)
	},
	func(v *intstr.IntOrString, c randfill.Continue) {
		if *v = intstr.FromInt32(c.Int31n(100)); c.Bool() {
			*v = intstr.FromString(v.String() + "%")
		}
	},
	func(raw *runtime.RawExtension, c randfill.Continue) {
		*raw = runtime.RawExtension{Raw: fmt.Appendf(nil, "{%q:%d}", word(c), number(c))}
	},
}

func word(c randfill.Continue) string {
	const letters = "abcdefgXYZ"
	word := make([]byte, 1+c.Intn(6))
	for i := range word {
		word[i] = letters[c.Intn(len(letters))]
	}
	return string(word)
}

func number(c randfill.Continue) int64 {
	switch c.Intn(4) {
	case 0:
		return 0
	case 1:
		return int64(c.Uint64())
	}
	return c.Int63n(100)
}
