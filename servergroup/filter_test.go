package servergroup_test

import (
	"encoding/json"
	"strings"
	"testing"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/servergroup"
)

// problems reduces errors to their field and kind, leaving the wording free.
func problems(errs field.ErrorList) []string {
	var found []string
	for _, err := range errs {
		found = append(found, err.Field+" "+strings.TrimPrefix(string(err.Type), "FieldValue"))
	}
	return found
}

func TestValidate(t *testing.T) {
	type validator interface {
		Validate(*field.Path) field.ErrorList
	}
	for name, tc := range map[string]struct {
		value validator
		want  []string
	}{
		"an empty filter is valid":       {servergroup.Filter{}, nil},
		"an ID need not be a UUID":       {servergroup.Filter{ID: "1"}, nil},
		"a name may hold spaces":         {servergroup.Filter{Name: "größe 2"}, nil},
		"length counts characters":       {servergroup.Filter{Name: strings.Repeat("é", 255)}, nil},
		"an ID and a name are refused":   {servergroup.Filter{ID: "1", Name: "a"}, []string{"spec.name Forbidden"}},
		"a long name is refused":         {servergroup.Filter{Name: strings.Repeat("a", 256)}, []string{"spec.name TooLong"}},
		"a leading space is refused":     {servergroup.Filter{Name: " a"}, []string{"spec.name Invalid"}},
		"a pasted line end is refused":   {servergroup.Filter{ID: "1\n"}, []string{"spec.id Invalid"}},
		"an invisible rune is refused":   {servergroup.Filter{Name: "a\u200bb"}, []string{"spec.name Invalid"}},
		"broken UTF-8 is refused":        {servergroup.Filter{Name: "a\xffb"}, []string{"spec.name Invalid"}},
		"an empty policy is valid":       {servergroup.Policy(""), nil},
		"a policy is spelt as in Nova":   {servergroup.Policy("AntiAffinity"), []string{"spec NotSupported"}},
		"a wanted group needs a name":    {servergroup.Wanted{}, []string{"spec.name Required"}},
		"anti-affinity takes a rule":     {servergroup.Wanted{Name: "a", Policy: servergroup.AntiAffinity, MaxServersPerHost: 2}, nil},
		"a soft policy takes no rule":    {servergroup.Wanted{Name: "a", MaxServersPerHost: 2}, []string{"spec.maxServersPerHost Forbidden"}},
		"references may all be left out": {servergroup.References{}, nil},
		"all problems of a group come at once": {
			servergroup.Wanted{Name: "a ", Policy: "near", MaxServersPerHost: -1, Members: -1},
			[]string{"spec.name Invalid", "spec.policy NotSupported", "spec.maxServersPerHost Invalid", "spec.members Invalid"},
		},
		"every reference is checked": {
			servergroup.References{
				ServerGroup:    servergroup.Filter{ID: "1", Name: "a"},
				Flavor:         servergroup.Filter{Name: " "},
				Image:          servergroup.Filter{ID: " "},
				Networks:       []servergroup.Filter{{Name: "a"}, {}},
				SecurityGroups: []servergroup.Filter{{ID: "1", Name: "a"}},
			},
			[]string{
				"spec.serverGroup.name Forbidden", "spec.flavor.name Invalid", "spec.image.id Invalid",
				"spec.networks[1] Required", "spec.securityGroups[0].name Forbidden",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, tc.want, problems(tc.value.Validate(field.NewPath("spec"))))
			assert.Len(t, tc.value.Validate(nil), len(tc.want), "with no root path")
		})
	}
}

func TestPlainID(t *testing.T) {
	for _, id := range []string{"", "0ebc0073"} {
		back, err := servergroup.FilterFromID(id).ToID()
		require.NoError(t, err)
		assert.Equal(t, id, back)
	}

	id, err := servergroup.Filter{ID: "1", Name: "a"}.ToID()
	require.NoError(t, err)
	assert.Equal(t, "1", id)

	_, err = servergroup.Filter{Name: "a"}.ToID()
	assert.ErrorIs(t, err, servergroup.ErrUnresolved)
}

func TestProviderSpec(t *testing.T) {
	for _, filter := range []servergroup.Filter{{}, {ID: "1"}, {Name: "a"}, {ID: "1", Name: "a"}} {
		base := &machinev1alpha1.OpenstackProviderSpec{Flavor: "m1.large", ServerGroupID: "old", ServerGroupName: "old"}
		before := base.DeepCopy()

		spec := filter.ToProviderSpec(base)

		assert.Equal(t, &machinev1alpha1.OpenstackProviderSpec{Flavor: "m1.large", ServerGroupID: filter.ID, ServerGroupName: filter.Name}, spec)
		assert.Equal(t, filter, servergroup.FilterFromProviderSpec(spec))
		assert.Equal(t, filter, servergroup.FilterFromProviderSpec(filter.ToProviderSpec(nil)))
		assert.Equal(t, before, base)
	}
	assert.Zero(t, servergroup.FilterFromProviderSpec(nil))
}

func TestStoredFormIsPinned(t *testing.T) {
	stored, err := json.Marshal([]any{
		servergroup.References{},
		servergroup.ReferencedResources{},
		servergroup.Wanted{Name: "a", Policy: servergroup.AntiAffinity, MaxServersPerHost: 2, Members: 3},
		everyKind,
		servergroup.ReferencedResources{
			ServerGroup:    servergroup.Resource{ID: "1", Name: "a"},
			Flavor:         servergroup.Resource{ID: "2"},
			Image:          servergroup.Resource{ID: "3"},
			Networks:       []servergroup.Resource{{ID: "4"}},
			SecurityGroups: []servergroup.Resource{{ID: "5"}},
		},
	})
	require.NoError(t, err)
	assert.JSONEq(t, `[{}, {},
		{"name": "a", "policy": "anti-affinity", "maxServersPerHost": 2, "members": 3},
		{"serverGroup": {"name": "workers"}, "flavor": {"name": "large"}, "image": {"name": "rhcos"},
		 "networks": [{"name": "a"}, {"name": "b"}], "securityGroups": [{"id": "sg-1"}, {"name": "web"}]},
		{"serverGroup": {"id": "1", "name": "a"}, "flavor": {"id": "2"}, "image": {"id": "3"},
		 "networks": [{"id": "4"}], "securityGroups": [{"id": "5"}]}]`, string(stored))
}
