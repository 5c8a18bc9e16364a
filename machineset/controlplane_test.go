package machineset_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
)

func TestControlPlaneMachinesAreDealtInTurn(t *testing.T) {
	plane, err := machineset.BuildControlPlane(machineset.Pool{Replicas: new(int32(5))}, racks{"a", "b"}, machineset.Options{})
	require.NoError(t, err)

	var got []string
	for _, machine := range plane.Machines {
		got = append(got, machine.Name+string(machine.Spec.ProviderSpec.Value.Raw))
		assert.Subset(t, machine.Labels, plane.Set.Spec.Selector.MatchLabels)
	}
	assert.Equal(t, []string{`demo-master-0{"rack":"a"}`, `demo-master-1{"rack":"b"}`, `demo-master-2{"rack":"a"}`, `demo-master-3{"rack":"b"}`, `demo-master-4{"rack":"a"}`}, got)
	assert.Equal(t, int32(5), *plane.Set.Spec.Replicas)
	assert.Len(t, plane.Objects(), 6)
}

func TestASingleMachineHasNoSet(t *testing.T) {
	plane, err := machineset.BuildControlPlane(machineset.Pool{Replicas: new(int32(1))}, racks{"a"}, machineset.Options{})
	require.NoError(t, err)
	assert.Nil(t, plane.Set)
	assert.Len(t, plane.Objects(), 1)
}

func TestAShortenedMachineNameKeepsItsIndex(t *testing.T) {
	plane, err := machineset.BuildControlPlane(machineset.Pool{Name: strings.Repeat("p", 63)}, racks{"a"}, machineset.Options{})
	require.NoError(t, err)
	assert.Regexp(t, `^.{61}-2$`, plane.Machines[2].Name)
}

func TestBadControlPlanes(t *testing.T) {
	for _, replicas := range []int32{-1, 0, 2, 4, 7} {
		_, err := machineset.BuildControlPlane(machineset.Pool{Replicas: &replicas}, racks{"a"}, machineset.Options{})
		assert.Equal(t, []string{"pool.replicas"}, fieldtest.Fields(t, err))
	}
	pool := machineset.Pool{Role: "worker", Management: machineset.ClusterAPI, Autoscaling: &machineset.Autoscaling{Min: 3, Max: 5}}
	_, err := machineset.BuildControlPlane(pool, racks{}, machineset.Options{})
	assert.Equal(t, []string{"pool.autoscaling", "pool.management", "pool.role", "pool"}, fieldtest.Fields(t, err))
}
