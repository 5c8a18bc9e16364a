package conversion_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/conversion"
	"github.com/poolwright/poolwright/conversion/conversiontest"
)

func TestRandomObjectsReturn(t *testing.T) {
	conversiontest.RoundTrip(t, converterA.ToHub, converterA.FromHub, conversiontest.Options{})
	conversiontest.RoundTrip(t, converterB.ToHub, converterB.FromHub, conversiontest.Options{})
}

func TestEditsOnTheOldVersion(t *testing.T) {
	ports := []port{{"a", true}, {"b", false}}
	for name, tc := range map[string]struct {
		start, want func(*hub)
		edit        func(*oldA)
	}{
		"a label keeps the group's name": {
			edit: func(o *oldA) { o.Labels = map[string]string{"tier": "web"} },
			want: func(h *hub) { h.Labels = map[string]string{"tier": "web"} },
		},
		"a flavor keeps the group's name": {
			edit: func(o *oldA) { o.Spec.Flavor = "large" },
			want: func(h *hub) { h.Spec.Flavor = "large" },
		},
		"a first ID replaces the name": {
			edit: func(o *oldA) { o.Spec.ServerGroupID = "new" },
			want: func(h *hub) { h.Spec.ServerGroup = &group{ID: "new"} },
		},
		"a changed ID replaces the name": {
			start: func(h *hub) { h.Spec.ServerGroup.ID = "old" },
			edit:  func(o *oldA) { o.Spec.ServerGroupID = "new" },
			want:  func(h *hub) { h.Spec.ServerGroup = &group{ID: "new"} },
		},
		"a cleared ID removes the group": {
			start: func(h *hub) { h.Spec.ServerGroup.ID = "old" },
			edit:  func(o *oldA) { o.Spec.ServerGroupID = "" },
			want:  func(h *hub) { h.Spec.ServerGroup = nil },
		},
		"an empty list that JSON turns into nil is no edit": {
			start: func(h *hub) { h.Spec.Tags = []string{} },
			edit:  func(o *oldA) { o.Spec.Tags = nil },
			want:  func(h *hub) { h.Spec.Tags = []string{} },
		},
		"a new list item leaves the others their fields": {
			start: func(h *hub) { h.Spec.Ports = ports },
			edit:  func(o *oldA) { o.Spec.Ports = []string{"c", "b", "a"} },
			want:  func(h *hub) { h.Spec.Ports = []port{{"c", false}, ports[1], ports[0]} },
		},
		"a saved field that would override an edit goes, with no unit declared": {
			start: func(h *hub) { h.Spec.FlavorID = "7" },
			edit:  func(o *oldA) { o.Spec.Flavor = "large" },
			want:  func(h *hub) { h.Spec.Flavor, h.Spec.FlavorID = "large", "" },
		},
		"a number keeps every digit": {
			start: func(h *hub) { h.Spec.Serial = 1<<64 - 1 },
			edit:  func(o *oldA) { o.Spec.Flavor = "large" },
			want:  func(h *hub) { h.Spec.Flavor, h.Spec.Serial = "large", 1<<64-1 },
		},
	} {
		t.Run(name, func(t *testing.T) {
			object := namedGroup()
			if tc.start != nil {
				tc.start(object)
			}
			old := through(t, converterA.FromHub, object)
			tc.edit(old)
			tc.want(object)
			assert.Equal(t, object, through(t, converterA.ToHub, old))
		})
	}
}

func TestWithoutAUnitAnEditTouchesOnlyItsField(t *testing.T) {
	pair := pairA()
	pair.HubUnits = nil
	converter := conversion.MustNew(pair)
	old := through(t, converter.FromHub, namedGroup())
	old.Spec.ServerGroupID = "new"
	assert.Equal(t, &group{ID: "new", Name: "workers"}, through(t, converter.ToHub, old).Spec.ServerGroup)
}

func TestAFieldRemovedOnTheHubStaysRemoved(t *testing.T) {
	old := through(t, converterA.FromHub, namedGroup())
	back := through(t, converterA.ToHub, old)
	back.Spec.ServerGroup = nil
	// Even if a client copies the used annotation onto it.
	back.Annotations = old.Annotations

	old = through(t, converterA.FromHub, back)
	assert.Empty(t, old.Annotations)
	assert.Nil(t, through(t, converterA.ToHub, old).Spec.ServerGroup)
}

func TestEachVersionKeepsItsOwnFields(t *testing.T) {
	a := &oldA{Spec: aSpec{Flavor: "small", ServerGroupID: "abc", OnlyA: "a"}}
	b := through(t, converterB.FromHub, through(t, converterA.ToHub, a))
	b.Spec = bSpec{Size: "Large", OnlyB: "b"}

	stored := through(t, converterB.ToHub, b)
	assert.Equal(t, hubSpec{Flavor: "large", ServerGroup: &group{ID: "abc"}}, stored.Spec)
	a = through(t, converterA.FromHub, stored)
	assert.Equal(t, aSpec{Flavor: "large", ServerGroupID: "abc", OnlyA: "a"}, a.Spec)
	assert.Equal(t, stored, through(t, converterA.ToHub, a))
	assert.Equal(t, b, through(t, converterB.FromHub, stored))
}

func TestInputIsNeitherChangedNorShared(t *testing.T) {
	in := namedGroup()
	in.Annotations, in.Finalizers, in.Spec.Tags = map[string]string{"a": "b"}, []string{"f"}, []string{"t"}
	before := in.DeepCopyObject()
	var out oldA
	require.NoError(t, converterA.FromHub(in, &out))
	out.Annotations["a"], out.Finalizers[0], out.Spec.Tags[0] = "x", "x", "x"
	assert.Equal(t, before, in)
}

func TestOutputIsReplacedAndTyped(t *testing.T) {
	out := &oldA{TypeMeta: metav1.TypeMeta{Kind: "Machine"}, Spec: aSpec{OnlyA: "left over"}}
	require.NoError(t, converterA.FromHub(namedGroup(), out))
	assert.Equal(t, aSpec{Flavor: "small"}, out.Spec)
	assert.Equal(t, metav1.TypeMeta{APIVersion: "example.com/v1alpha1", Kind: "Machine"}, out.TypeMeta)
	assert.Equal(t, metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Machine"}, through(t, converterA.ToHub, out).TypeMeta)
}

func TestAFunctionsErrorIsReturnedAndChangesNothing(t *testing.T) {
	refused := errors.New("refused")
	pair := pairA()
	pair.ToHub = func(_ *oldA, out *hub) error { out.Spec.Flavor = "half done"; return refused }
	converter := conversion.MustNew(pair)
	out := namedGroup()
	assert.ErrorIs(t, converter.ToHub(&oldA{}, out), refused)
	assert.Equal(t, namedGroup(), out)
	assert.ErrorContains(t, converter.FromHub(out, &oldA{}), `converting "worker" from example.com/v1 to example.com/v1alpha1: converting the result back: refused`)
}

func TestNewListsEveryMistake(t *testing.T) {
	_, err := conversion.New(conversion.Pair[*oldA, *hub]{
		SpokeUnits: []conversion.Unit{{"spec.flavor.name"}, {"spec..x"}, {"metadata.labels[a.b/c]"}},
		HubUnits:   []conversion.Unit{{"spec.servergroup"}, {"spec.ports.name"}, {"spec.ports[*].name", "spec.flavor"}, {"spec.ports[*].name"}},
	})
	for _, want := range []string{
		"SpokeVersion: Required", "HubVersion: Required", "ToHub: Required", "FromHub: Required",
		`a string has no "name"`, "is not a path", "ports, serial, serverGroup", "put [*] before it", "not in the same list item",
	} {
		assert.ErrorContains(t, err, want)
	}
	assert.NotContains(t, err.Error(), "SpokeUnits[2]")
	assert.NotContains(t, err.Error(), "HubUnits[3]")

	same := pairA()
	same.SpokeVersion = same.HubVersion
	assert.Panics(t, func() { conversion.MustNew(same) })
	_, err = conversion.New(conversion.Pair[conversion.Object, *hub]{})
	assert.ErrorContains(t, err, "must be a pointer to a struct")
}

func TestNilAndZeroValuesAreErrors(t *testing.T) {
	for _, converter := range []*conversion.Converter[*oldA, *hub]{nil, {}} {
		assert.Error(t, converter.ToHub(&oldA{}, &hub{}))
		assert.Error(t, converter.FromHub(&hub{}, &oldA{}))
	}
	assert.Error(t, converterA.ToHub(nil, &hub{}))
	assert.Error(t, converterA.FromHub(&hub{}, nil))

	pair := pairA()
	pair.HubUnits = []conversion.Unit{nil, {""}}
	_, err := conversion.New(pair)
	assert.ErrorContains(t, err, "HubUnits[1]")
	_, err = conversion.New(conversion.Pair[*oldA, *hub]{})
	assert.Error(t, err)
}

func TestOneConverterServesManyGoroutines(t *testing.T) {
	old := through(t, converterA.FromHub, namedGroup())
	var all sync.WaitGroup
	for range 32 {
		all.Go(func() {
			got := &hub{}
			assert.NoError(t, converterA.ToHub(old, got))
			assert.Equal(t, namedGroup(), got)
		})
	}
	all.Wait()
}

func BenchmarkConvert(b *testing.B) {
	in := namedGroup()
	old := through(b, converterA.FromHub, in)
	for name, convert := range map[string]func() error{
		"save":    func() error { return converterA.FromHub(in, &oldA{}) },
		"restore": func() error { return converterA.ToHub(old, &hub{}) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := convert(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
