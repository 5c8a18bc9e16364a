package clusterapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/openstack"
)

func TestZeroValuesAndNilAreErrors(t *testing.T) {
	for _, pool := range []machineset.Pool{{}, {Management: machineset.ClusterAPI}, workers()} {
		for _, options := range []clusterapi.Options{{}, {Deployments: &clusterapi.Rollout{}}} {
			for _, provider := range []machineset.Provider{nil, (*aws.Provider)(nil), (*azure.Provider)(nil), (*openstack.Provider)(nil)} {
				_, err := clusterapi.Build(pool, provider, options)
				assert.ErrorIs(t, err, machineset.ErrNoProvider)
			}
			for _, provider := range []machineset.Provider{aws.Provider{}, azure.Provider{}, &openstack.Provider{}, gcp.Provider{}} {
				assert.Contains(t, refused(t, pool, provider, options), "cluster.infraID")
			}
		}
	}
	_, err := clusterapi.UserDataSecret(nil, clusterapi.Options{})
	assert.ErrorIs(t, err, clusterapi.ErrNoUserData)
	assert.Len(t, clusterapi.Rollout{MaxSurge: &intstr.IntOrString{}, MaxUnavailable: &intstr.IntOrString{}}.Validate(nil), 1)
	assert.Nil(t, (*clusterapi.Rollout)(nil).DeepCopy())
}
