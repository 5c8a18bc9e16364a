package servergroup_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/servergroup"
)

var errOffline = errors.New("offline")

func offline(servergroup.Kind, string) ([]servergroup.Resource, error) { return nil, errOffline }

// findAs finds every name, and gives it an ID that shows which look-up found it.
func findAs(prefix string) servergroup.Lookup {
	return func(kind servergroup.Kind, name string) ([]servergroup.Resource, error) {
		return []servergroup.Resource{{ID: prefix + "/" + string(kind) + "/" + name, Name: name}}, nil
	}
}

func TestResolve(t *testing.T) {
	groups := []servergroup.Group{
		{ID: "3", Name: "dup"}, {ID: "1", Name: "dup"}, {ID: "2", Name: "DUP"},
		{ID: "4", Name: "repeated"}, {ID: "4", Name: "repeated"}, {ID: "5"},
	}

	for name, tc := range map[string]struct {
		filter servergroup.Filter
		want   string
	}{
		"an empty filter means no group":     {servergroup.Filter{}, ""},
		"an ID need not be listed":           {servergroup.Filter{ID: "9"}, "9"},
		"an ID wins over a name":             {servergroup.Filter{ID: "3", Name: "dup"}, "3"},
		"letter case matters":                {servergroup.Filter{Name: "DUP"}, "2"},
		"a group listed twice is still once": {servergroup.Filter{Name: "repeated"}, "4"},
	} {
		t.Run(name, func(t *testing.T) {
			id, err := servergroup.Resolve(tc.filter, groups)
			require.NoError(t, err)
			assert.Equal(t, tc.want, id)
		})
	}

	t.Run("a prefix is no match", func(t *testing.T) {
		_, err := servergroup.Resolve(servergroup.Filter{Name: "du"}, groups)
		assert.ErrorIs(t, err, servergroup.ErrNoMatch)
	})

	t.Run("several matches are listed, and none is taken", func(t *testing.T) {
		id, err := servergroup.Resolve(servergroup.Filter{Name: "dup"}, groups)
		var ambiguous *servergroup.AmbiguousError
		require.ErrorAs(t, err, &ambiguous)
		assert.Equal(t, &servergroup.AmbiguousError{Kind: servergroup.KindServerGroup, Name: "dup", IDs: []string{"1", "3"}}, ambiguous)
		assert.NotErrorIs(t, err, servergroup.ErrNoMatch)
		assert.Empty(t, id)
	})

	t.Run("only a name is looked up", func(t *testing.T) {
		for _, filter := range []servergroup.Filter{{}, {ID: "1"}, {ID: "1", Name: "a"}} {
			_, err := filter.Resolve(servergroup.KindImage, offline)
			assert.NoError(t, err)
		}
	})

	t.Run("a failed look-up is not a miss", func(t *testing.T) {
		_, err := servergroup.Filter{Name: "a"}.Resolve(servergroup.KindImage, offline)
		assert.ErrorIs(t, err, errOffline)
		assert.NotErrorIs(t, err, servergroup.ErrNoMatch)
	})

	t.Run("a nil look-up finds nothing", func(t *testing.T) {
		_, err := servergroup.Filter{Name: "a"}.Resolve("", nil)
		assert.ErrorIs(t, err, servergroup.ErrNoMatch)
	})
}

var everyKind = servergroup.References{
	ServerGroup:    servergroup.Filter{Name: "workers"},
	Flavor:         servergroup.Filter{Name: "large"},
	Image:          servergroup.Filter{Name: "rhcos"},
	Networks:       []servergroup.Filter{{Name: "a"}, {Name: "b"}},
	SecurityGroups: []servergroup.Filter{{ID: "sg-1"}, {Name: "web"}},
}

func TestReferencedResources(t *testing.T) {
	stored, changed, err := servergroup.ReferencedResources{}.Resolve(everyKind, findAs("old"))
	require.NoError(t, err)
	require.True(t, changed)
	require.Equal(t, servergroup.ReferencedResources{
		ServerGroup:    servergroup.Resource{ID: "old/ServerGroup/workers", Name: "workers"},
		Flavor:         servergroup.Resource{ID: "old/Flavor/large", Name: "large"},
		Image:          servergroup.Resource{ID: "old/Image/rhcos", Name: "rhcos"},
		Networks:       []servergroup.Resource{{ID: "old/Network/a", Name: "a"}, {ID: "old/Network/b", Name: "b"}},
		SecurityGroups: []servergroup.Resource{{ID: "sg-1"}, {ID: "old/SecurityGroup/web", Name: "web"}},
	}, stored)

	t.Run("unchanged filters are never looked up again", func(t *testing.T) {
		again, changed, err := stored.Resolve(everyKind, offline)
		require.NoError(t, err)
		assert.False(t, changed)
		assert.Equal(t, stored, again)
		assert.NotSame(t, &stored.Networks[0], &again.Networks[0])
	})

	type (
		spec   = servergroup.References
		status = servergroup.ReferencedResources
	)
	for name, edit := range map[string]func(*spec, *status){
		"a new name is resolved alone": func(refs *spec, want *status) {
			refs.ServerGroup.Name = "gpu"
			want.ServerGroup = servergroup.Resource{ID: "new/ServerGroup/gpu", Name: "gpu"}
		},
		"an ID replaces a name": func(refs *spec, want *status) {
			refs.Image.ID = "7"
			want.Image = servergroup.Resource{ID: "7"}
		},
		"a removed filter is forgotten": func(refs *spec, want *status) {
			refs.Flavor, want.Flavor = servergroup.Filter{}, servergroup.Resource{}
		},
		"a name keeps its ID when it moves in a list": func(refs *spec, want *status) {
			refs.Networks = []servergroup.Filter{{Name: "b"}, {}, {Name: "c"}}
			want.Networks = []servergroup.Resource{{ID: "old/Network/b", Name: "b"}, {ID: "new/Network/c", Name: "c"}}
		},
		"a name is not shared between kinds": func(refs *spec, want *status) {
			refs.SecurityGroups = []servergroup.Filter{{Name: "a"}}
			want.SecurityGroups = []servergroup.Resource{{ID: "new/SecurityGroup/a", Name: "a"}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			refs, want := everyKind.DeepCopy(), stored.DeepCopy()
			edit(refs, want)
			got, changed, err := stored.Resolve(*refs, findAs("new"))
			require.NoError(t, err)
			assert.True(t, changed)
			assert.Equal(t, *want, got)
		})
	}

	t.Run("a failure reports every filter and loses nothing", func(t *testing.T) {
		got, changed, err := stored.Resolve(spec{Flavor: servergroup.Filter{Name: "tiny"}, Image: servergroup.Filter{Name: "gone"}}, nil)
		assert.ErrorIs(t, err, servergroup.ErrNoMatch)
		assert.ErrorContains(t, err, `Flavor "tiny"`)
		assert.ErrorContains(t, err, `Image "gone"`)
		assert.False(t, changed)
		assert.Equal(t, stored, got)
	})

	t.Run("an empty list is the same as none", func(t *testing.T) {
		_, changed, err := status{Networks: []servergroup.Resource{}}.Resolve(spec{}, nil)
		require.NoError(t, err)
		assert.False(t, changed)
	})
}
