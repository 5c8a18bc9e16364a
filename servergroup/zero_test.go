package servergroup_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/servergroup"
)

func TestZeroValuesAndNil(t *testing.T) {
	var none servergroup.Filter

	t.Run("only a wanted group needs a field", func(t *testing.T) {
		assert.Empty(t, none.Validate(nil))
		assert.Empty(t, servergroup.Policy("").Validate(nil))
		assert.Empty(t, servergroup.References{}.Validate(nil))
		assert.ErrorContains(t, servergroup.Wanted{}.Validate(nil).ToAggregate(), "name: Required")
	})
	t.Run("no filter is no group in every form", func(t *testing.T) {
		assert.Zero(t, servergroup.FilterFromID(""))
		assert.Zero(t, servergroup.FilterFromProviderSpec(nil))
		assert.Zero(t, *none.ToProviderSpec(nil))
		for _, idOf := range []func() (string, error){
			none.ToID,
			func() (string, error) { return none.Resolve("", nil) },
			func() (string, error) { return servergroup.Resolve(none, nil) },
		} {
			id, err := idOf()
			require.NoError(t, err)
			assert.Empty(t, id)
		}
	})
	t.Run("no references change nothing", func(t *testing.T) {
		resolved, changed, err := servergroup.ReferencedResources{}.Resolve(servergroup.References{}, nil)
		require.NoError(t, err)
		assert.False(t, changed)
		assert.Zero(t, resolved)
	})
	t.Run("wanting nothing is ready", func(t *testing.T) {
		plan, err := servergroup.Diff(nil, nil, servergroup.Options{})
		require.NoError(t, err)
		assert.Equal(t, metav1.ConditionTrue, plan.Condition().Status)
		_, err = plan.ID("")
		assert.ErrorIs(t, err, servergroup.ErrNoMatch)
	})
	t.Run("zero items are errors", func(t *testing.T) {
		_, err := servergroup.Diff(wants{{}}, groups{{}}, servergroup.Options{})
		assert.ErrorContains(t, err, "serverGroups[0].name")
		assert.ErrorContains(t, err, "live[0].id")
		_, err = servergroup.InUse([]runtime.Object{nil})
		assert.ErrorContains(t, err, "nil")
	})
	t.Run("they print and copy", func(t *testing.T) {
		assert.Contains(t, servergroup.Plan{}.String(), "OUTCOME")
		assert.Contains(t, new(servergroup.AmbiguousError).Error(), "by ID")
		assert.Nil(t, (*servergroup.Filter)(nil).DeepCopy())
		assert.Nil(t, (*servergroup.Wanted)(nil).DeepCopy())
		assert.Nil(t, (*servergroup.Resource)(nil).DeepCopy())
		assert.Nil(t, (*servergroup.References)(nil).DeepCopy())
		assert.Nil(t, (*servergroup.ReferencedResources)(nil).DeepCopy())
	})
}
