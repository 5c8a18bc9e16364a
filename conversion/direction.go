package conversion

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/lossless"
)

// A direction converts one way. It needs the way back to learn what it loses.
type direction[From, To Object] struct {
	from     version[From]
	to       version[To]
	forward  func(From, To) error
	backward func(To, From) error

	onDamaged, onAmbiguous func(Object, error) error
}

func (d direction[From, To]) convert(in From, out To) error {
	if isNil(in) || isNil(out) {
		return fmt.Errorf("converting from %s to %s: an object is nil", d.from.name, d.to.name)
	}
	result, err := d.converted(in)
	if err != nil {
		return fmt.Errorf("converting %q from %s to %s: %w", in.GetName(), d.from.name, d.to.name, err)
	}
	if kind := cmp.Or(out.GetObjectKind().GroupVersionKind().Kind, in.GetObjectKind().GroupVersionKind().Kind); kind != "" {
		result.GetObjectKind().SetGroupVersionKind(d.to.WithKind(kind))
	}
	reflect.ValueOf(out).Elem().Set(reflect.ValueOf(result).Elem())
	return nil
}

func (d direction[From, To]) converted(in From) (result To, err error) {
	saved, err := lossless.Read(in.GetAnnotations())
	if errors.Is(err, ErrDamaged) {
		err = d.reportDamage(in, err)
	}
	if err != nil {
		return result, err
	}
	original, err := toDocument(in)
	if err != nil {
		return result, err
	}
	doc, err := plainly(d.forward, d.from, original, metaOf(in))
	if err != nil {
		return result, err
	}
	if doc, err = d.restore(in, original, doc, saved[d.to.name]); err != nil {
		return result, err
	}
	roundTrip, err := d.back(doc, in)
	if err != nil {
		return result, err
	}
	if result, err = d.to.object(doc, metaOf(in)); err != nil {
		return result, err
	}
	saved = saved.Without(d.to.name).With(d.from.name, lossless.Save(original, roundTrip, d.from.shape.Units))
	metaOf(result).Annotations, err = saved.Write(result.GetAnnotations())
	return result, err
}

// restore puts state back into plain, the plain conversion of edited, as far as
// the result still converts to edited.
func (d direction[From, To]) restore(in From, edited, plain document, state lossless.State) (document, error) {
	if state.IsZero() {
		return plain, nil
	}
	// A plain result that cannot go back may be mended by the saved state.
	roundTrip, err := d.back(plain, in)
	if err != nil {
		roundTrip = edited
	}
	var damage error
	restored, doubts := state.RestoreChecked(plain, d.to.shape, func(candidate document) bool {
		got, err := d.back(candidate, in)
		if errors.Is(err, errUndecodable) {
			damage = err
		}
		return err == nil && lossless.Agrees(got, edited, roundTrip)
	})
	if len(doubts) > 0 && d.onAmbiguous != nil {
		lists := strings.Join(doubts, ", ")
		if err := d.onAmbiguous(in, fmt.Errorf("%s: %w, so their saved fields are left out; give the list a key", lists, ErrAmbiguous)); err != nil {
			return nil, err
		}
	}
	if damage != nil {
		return restored, d.reportDamage(in, fmt.Errorf("%w: %w; remove the annotation to give up what it saves", ErrDamaged, damage))
	}
	return restored, nil
}

func (d direction[From, To]) back(doc document, in From) (document, error) {
	back, err := plainly(d.backward, d.to, doc, metaOf(in))
	if err != nil {
		return nil, fmt.Errorf("converting the result back: %w", err)
	}
	return back, nil
}

func (d direction[From, To]) reportDamage(in From, err error) error {
	if d.onDamaged == nil {
		return nil
	}
	return d.onDamaged(in, err)
}

var errUndecodable = errors.New("a value does not fit its field")

// plainly runs a caller's conversion function. Its input comes out of JSON, as
// it does in a webhook, so nil against empty in memory decides nothing.
func plainly[From, To Object](convert func(From, To) error, from version[From], doc document, identity *metav1.ObjectMeta) (document, error) {
	in, err := from.object(doc, identity)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errUndecodable, err)
	}
	out := newObject[To]()
	metaOf(in).DeepCopyInto(metaOf(out))
	if err := convert(in, out); err != nil {
		return nil, err
	}
	return toDocument(out)
}
