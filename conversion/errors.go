package conversion

import (
	"errors"

	"github.com/poolwright/poolwright/internal/lossless"
)

// AnnotationKey is poolwright.io/conversion-data, the annotation in which a
// converted object carries what its version cannot say. An object with nothing
// to save does not have it.
const AnnotationKey = lossless.AnnotationKey

// Conversion errors wrap these, for [errors.Is].
var (
	// ErrDamaged means that the annotation is not valid, or holds values that do
	// not fit their fields. See [Pair.OnDamaged].
	ErrDamaged = lossless.ErrDamaged
	// ErrAmbiguous means that saved fields were left out, since it is not certain
	// which items of an edited list they belong to. See [Pair.OnAmbiguous].
	ErrAmbiguous = errors.New("it is not certain which edited item is which")
	// ErrNewerFormat means that a later release of this package wrote the
	// annotation. Converting would destroy what it saves.
	ErrNewerFormat = lossless.ErrNewerFormat
	// ErrTooLarge means that what must be saved would take the object's
	// annotations past the API server's limit.
	ErrTooLarge = lossless.ErrTooLarge
)
