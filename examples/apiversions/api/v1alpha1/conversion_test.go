package v1alpha1

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/conversion/conversiontest"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1beta1"
)

func TestRoundTripsLoseNothing(t *testing.T) {
	conversiontest.RoundTrip(t, machines.ToHub, machines.FromHub, conversiontest.Options{})
	conversiontest.RoundTrip(t, clusters.ToHub, clusters.FromHub, conversiontest.Options{})
}

// A field that the plain functions forgot would travel in the annotation, where
// no client of the other version sees it.
func TestOnlyTheNewFieldsNeedSaving(t *testing.T) {
	conversiontest.RoundTrip(t, machineToHub, machineFromHub, conversiontest.Options{
		Ignore: []string{"metadata", "spec.serverGroup.name", "status.referencedResources"},
	})
	conversiontest.RoundTrip(t, clusterToHub, clusterFromHub, conversiontest.Options{
		Ignore: []string{"metadata", "spec.bastion.serverGroup.name", "status.bastion.referencedResources"},
	})
}

func hubCluster() *v1beta1.Cluster {
	return &v1beta1.Cluster{
		Spec: v1beta1.ClusterSpec{Bastion: &v1beta1.MachineSpec{Flavor: "small", ServerGroup: &v1beta1.ServerGroup{Name: "bastions"}}},
		Status: v1beta1.ClusterStatus{Bastion: &v1beta1.MachineStatus{
			InstanceID: "i-1", ReferencedResources: v1beta1.ReferencedResources{ServerGroupID: "resolved"},
		}},
	}
}

func TestEditsToTheBastionOnTheOldVersion(t *testing.T) {
	for name, tc := range map[string]struct {
		edit func(*Cluster)
		want func(*v1beta1.Cluster)
	}{
		"a new flavor keeps the group's name": {
			func(c *Cluster) { c.Spec.Bastion.Flavor = "large" },
			func(c *v1beta1.Cluster) { c.Spec.Bastion.Flavor = "large" },
		},
		"a new group ID outdates the name and the resolved ID": {
			func(c *Cluster) { c.Spec.Bastion.ServerGroupID = "new" },
			func(c *v1beta1.Cluster) {
				c.Spec.Bastion.ServerGroup = &v1beta1.ServerGroup{ID: "new"}
				c.Status.Bastion.ReferencedResources = v1beta1.ReferencedResources{}
			},
		},
		"a removed bastion stays removed": {
			func(c *Cluster) { c.Spec.Bastion = nil },
			func(c *v1beta1.Cluster) { c.Spec.Bastion = nil },
		},
		"a removed bastion status stays removed": {
			func(c *Cluster) { c.Status.Bastion = nil },
			func(c *v1beta1.Cluster) { c.Status.Bastion = nil },
		},
	} {
		t.Run(name, func(t *testing.T) {
			old, got, want := &Cluster{}, &v1beta1.Cluster{}, hubCluster()
			require.NoError(t, old.ConvertFrom(hubCluster()))
			tc.edit(old)
			require.NoError(t, old.ConvertTo(got))
			tc.want(want)
			assert.Equal(t, want, got)
		})
	}
}
