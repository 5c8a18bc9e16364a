package conversion_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/poolwright/poolwright/conversion"
)

// This text is in users' clusters: it must be readable by every later release.
const formatOne = `{"saved":{"example.com/v1":{"original":{"spec":{"serverGroup":{"id":"abc","name":"workers"}}},"plain":{"spec":{"serverGroup":{"id":"abc"}}}}},"version":1}`

func TestTheFormatIsPinned(t *testing.T) {
	in := namedGroup()
	in.Spec.ServerGroup.ID = "abc"
	assert.Equal(t, map[string]string{"poolwright.io/conversion-data": formatOne}, through(t, converterA.FromHub, in).Annotations)

	old := annotated[aSpec](formatOne)
	old.Spec.ServerGroupID = "abc"
	assert.Equal(t, in.Spec.ServerGroup, through(t, converterA.ToHub, old).Spec.ServerGroup)
}

func TestNothingToSaveMeansNoAnnotation(t *testing.T) {
	var old oldA
	require.NoError(t, converterA.FromHub(&hub{Spec: hubSpec{Flavor: "small", ServerGroup: &group{ID: "abc"}}}, &old))
	assert.Nil(t, old.Annotations)
}

func TestOtherSavedStateIsPassedOn(t *testing.T) {
	in := namedGroup()
	in.Annotations = map[string]string{
		conversion.AnnotationKey:           `{"saved":{"machine.openshift.io/v1beta1":{"original":{"spec":{"flavor":1}},"plain":{}}},"version":1}`,
		"cluster.x-k8s.io/conversion-data": `{"spec":{}}`,
	}
	old := through(t, converterA.FromHub, in)
	assert.Regexp(t, `"example.com/v1":.*"machine.openshift.io/v1beta1":`, old.Annotations[conversion.AnnotationKey])
	assert.Equal(t, in, through(t, converterA.ToHub, old))
}

func TestADamagedAnnotation(t *testing.T) {
	for name, value := range map[string]string{
		"empty":              "",
		"not JSON":           "{oops",
		"cut short":          formatOne[:40],
		"followed by text":   formatOne + "x",
		"null":               "null",
		"without a version":  `{"saved":{}}`,
		"with a bad entry":   `{"saved":{"example.com/v1":3},"version":1}`,
		"wrongly typed":      `{"saved":{"example.com/v1":{"original":{"spec":{"userData":[]}},"plain":{"spec":{}}}},"version":1}`,
		"past the limit":     formatOne + strings.Repeat(" ", 256<<10),
		"nested without end": strings.Repeat("[", 100_000),
	} {
		old := annotated[aSpec](value)
		old.Spec.Flavor = "small"
		t.Run(name+" is dropped by default", func(t *testing.T) {
			got := through(t, converterA.ToHub, old)
			assert.Equal(t, hubSpec{Flavor: "small"}, got.Spec)
			assert.Empty(t, got.Annotations)
		})
		t.Run(name+" can be refused", func(t *testing.T) {
			pair := pairA()
			pair.OnDamaged = func(obj conversion.Object, err error) error {
				assert.Same(t, old, obj)
				return err
			}
			err := conversion.MustNew(pair).ToHub(old, &hub{})
			assert.ErrorIs(t, err, conversion.ErrDamaged)
			assert.ErrorContains(t, err, "remove the annotation")
		})
	}
}

func TestOneBadValueDoesNotCostTheOthers(t *testing.T) {
	old := annotated[aSpec](`{"saved":{"example.com/v1":{"original":{"spec":{"serial":"x","userData":"kept"}},"plain":{"spec":{}}}},"version":1}`)
	assert.Equal(t, hubSpec{UserData: "kept"}, through(t, converterA.ToHub, old).Spec)
}

func TestANewerFormatIsNeverOverwritten(t *testing.T) {
	assert.ErrorIs(t, converterA.ToHub(annotated[aSpec](`{"version":2}`), &hub{}), conversion.ErrNewerFormat)
}

func TestTheAnnotationCannotChangeIdentity(t *testing.T) {
	old := annotated[aSpec](`{"saved":{"example.com/v1":{"original":{"kind":"Pod","metadata":{"name":"other","finalizers":["f"]}},"plain":{"metadata":{}}}},"version":1}`)
	want := &hub{}
	want.Name = "worker"
	assert.Equal(t, want, through(t, converterA.ToHub, old))
}

func TestTheSizeLimit(t *testing.T) {
	large := strings.Repeat("x", 300_000)
	t.Run("large fields that convert cost nothing", func(t *testing.T) {
		in := namedGroup()
		in.Spec.Tags = []string{large}
		assert.Less(t, len(through(t, converterA.FromHub, in).Annotations[conversion.AnnotationKey]), 200)
	})
	t.Run("a large lost field is refused", func(t *testing.T) {
		assert.ErrorIs(t, converterA.FromHub(&hub{Spec: hubSpec{UserData: large}}, &oldA{}), conversion.ErrTooLarge)
	})
	t.Run("it is the API server's, to the byte", func(t *testing.T) {
		in := namedGroup()
		saved := through(t, converterA.FromHub, in).Annotations[conversion.AnnotationKey]
		room := validation.TotalAnnotationSizeLimitB - len(conversion.AnnotationKey+saved+"note")
		in.Annotations = map[string]string{"note": large[:room]}
		assert.NoError(t, validation.ValidateAnnotationsSize(through(t, converterA.FromHub, in).Annotations))
		in.Annotations["note"] += "x"
		assert.ErrorIs(t, converterA.FromHub(in, &oldA{}), conversion.ErrTooLarge)
	})
}

func FuzzAnnotation(f *testing.F) {
	f.Add(formatOne, "abc")
	f.Add(`{"saved":{"example.com/v1":{"original":{"metadata":null,"spec":{"ports":[{"name":"a","trusted":true}]}},"plain":{"spec":{"ports":[{"name":"a"}]}}}},"version":1}`, "")
	f.Fuzz(func(t *testing.T, annotation, id string) {
		old := annotated[aSpec](annotation)
		old.Spec = aSpec{Flavor: "small", ServerGroupID: strings.ToValidUTF8(id, ""), Ports: []string{"a", "b"}}
		got := &hub{}
		err := converterA.ToHub(old, got)
		if errors.Is(err, conversion.ErrNewerFormat) || errors.Is(err, conversion.ErrTooLarge) {
			return
		}
		require.NoError(t, err)
		plain := &oldA{}
		require.NoError(t, pairA().FromHub(got, plain))
		require.Equal(t, old.Spec, plain.Spec, "no annotation overrides what the object says")
	})
}
