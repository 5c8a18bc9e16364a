package conversion

import (
	"errors"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

// Object is a pointer to a Kubernetes API struct: one that embeds
// metav1.TypeMeta and metav1.ObjectMeta and has a generated DeepCopyObject.
type Object interface {
	runtime.Object
	metav1.Object
	metav1.ObjectMetaAccessor
}

// A Pair describes one kind in two versions. The hub is the version that all
// others convert through; each of the others is a spoke, with a Pair of its own.
type Pair[Spoke, Hub Object] struct {
	// SpokeVersion and HubVersion key the saved state, so they must never
	// change. Both are required.
	SpokeVersion, HubVersion schema.GroupVersion

	// ToHub and FromHub are the plain conversions. Both are required. They get
	// private copies and an out that already has in's metadata, of which they may
	// change labels and annotations. One conversion calls them several times, so
	// their results must depend on in alone.
	ToHub   func(in Spoke, out Hub) error
	FromHub func(in Hub, out Spoke) error

	// SpokeUnits and HubUnits name, in each version's own fields, what stands or
	// falls together.
	SpokeUnits, HubUnits []Unit
	// SpokeKeys and HubKeys name, in each version's own fields, what identifies
	// the items of its lists. Name one for every list whose items have no "name".
	SpokeKeys, HubKeys []ListKey

	// OnDamaged is told when obj's annotation cannot be used, by an error that
	// wraps [ErrDamaged]. If it returns an error, the conversion fails with it.
	// Otherwise, or if OnDamaged is nil, the conversion goes on without the
	// damaged data: in a webhook, one object that fails makes every list fail.
	OnDamaged func(obj Object, err error) error
	// OnAmbiguous is told, by an error that wraps [ErrAmbiguous], when a list was
	// edited so that it is not certain which item is which. Nothing is restored to
	// those items. If it returns an error, the conversion fails with it.
	OnAmbiguous func(obj Object, err error) error
}

// A Converter converts one kind between a spoke version and the hub. Make one
// with [New]. It is safe for concurrent use if its Pair's functions are.
type Converter[Spoke, Hub Object] struct {
	up   direction[Spoke, Hub]
	down direction[Hub, Spoke]
}

// New returns the Converter for a pair, or an error that lists all that is
// wrong with the pair, such as a unit's path that is not a field of its type.
func New[Spoke, Hub Object](pair Pair[Spoke, Hub]) (*Converter[Spoke, Hub], error) {
	spoke, errs := newVersion[Spoke]("Spoke", pair.SpokeVersion, pair.SpokeUnits, pair.SpokeKeys)
	hub, hubErrs := newVersion[Hub]("Hub", pair.HubVersion, pair.HubUnits, pair.HubKeys)
	errs = append(errs, hubErrs...)
	if pair.SpokeVersion == pair.HubVersion && pair.HubVersion.Version != "" {
		errs = append(errs, field.Invalid(field.NewPath("SpokeVersion"), spoke.name, "must differ from HubVersion"))
	}
	if pair.ToHub == nil {
		errs = append(errs, field.Required(field.NewPath("ToHub"), "give the plain conversion to the hub"))
	}
	if pair.FromHub == nil {
		errs = append(errs, field.Required(field.NewPath("FromHub"), "give the plain conversion from the hub"))
	}
	if len(errs) > 0 {
		return nil, check.Join(errs)
	}
	return &Converter[Spoke, Hub]{
		up:   direction[Spoke, Hub]{spoke, hub, pair.ToHub, pair.FromHub, pair.OnDamaged, pair.OnAmbiguous},
		down: direction[Hub, Spoke]{hub, spoke, pair.FromHub, pair.ToHub, pair.OnDamaged, pair.OnAmbiguous},
	}, nil
}

// MustNew is [New] for a package variable. It panics if the pair is not valid,
// which depends on the program alone and never on an object.
func MustNew[Spoke, Hub Object](pair Pair[Spoke, Hub]) *Converter[Spoke, Hub] {
	converter, err := New(pair)
	if err != nil {
		panic("conversion.MustNew: " + err.Error())
	}
	return converter
}

var errNotMade = errors.New("the Converter was not made by conversion.New")

// ToHub replaces *out with in, converted to the hub version. It is the body of
// controller-runtime's ConvertTo.
//
// What in carries for the hub version is restored, except where in was edited
// since, and then dropped. What the hub cannot say is saved. State for other
// versions is passed on. Converting out back gives in again, as JSON.
//
// out gets the hub's apiVersion if either object has a kind. It shares no
// memory with in, which is never changed; after an error out is unchanged too.
func (c *Converter[Spoke, Hub]) ToHub(in Spoke, out Hub) error {
	if c == nil || c.up.forward == nil {
		return errNotMade
	}
	return c.up.convert(in, out)
}

// FromHub is [Converter.ToHub] in the other direction. It is the body of
// controller-runtime's ConvertFrom.
func (c *Converter[Spoke, Hub]) FromHub(in Hub, out Spoke) error {
	if c == nil || c.down.forward == nil {
		return errNotMade
	}
	return c.down.convert(in, out)
}

func isNil(obj Object) bool { return reflect.ValueOf(obj).IsNil() }
