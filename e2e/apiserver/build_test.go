package apiserver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
)

func pools() map[string]machineset.Pool {
	return map[string]machineset.Pool{
		"plain": {Name: "worker"},
		"marked and autoscaled, with a long name": {
			Name:          strings.Repeat("long", 15),
			OSStream:      "rhel-10",
			Autoscaling:   &machineset.Autoscaling{Min: 0, Max: 1},
			NodeLabels:    map[string]string{"disk": "ssd"},
			MachineLabels: map[string]string{"team": "web"},
			Taints:        []corev1.Taint{{Key: "a", Effect: "NoSchedule"}, {Key: "a", Value: "b", Effect: "NoExecute"}},
		},
	}
}

func eachPool(t *testing.T, test func(*testing.T, machineset.Pool, machineset.Provider)) {
	for cloud, provider := range computeProviders(t) {
		for name, pool := range pools() {
			t.Run(cloud+"/"+name, func(t *testing.T) { test(t, pool, provider) })
		}
	}
}

func TestMachineAPIPoolsAreStoredUnchanged(t *testing.T) {
	eachPool(t, func(t *testing.T, pool machineset.Pool, provider machineset.Provider) {
		result, err := machineset.Build(pool, provider, machineset.Options{})
		require.NoError(t, err)
		storeAllUnchanged(t, result.Objects())
	})
}

func TestClusterAPIPoolsAreStoredUnchanged(t *testing.T) {
	for name, options := range map[string]clusterapi.Options{
		"sets": {TaintPropagation: true},
		"deployments": {
			TaintPropagation: true, Namespace: metav1.NamespaceDefault, ClusterName: "hosted",
			Deployments: &clusterapi.Rollout{MaxSurge: new(intstr.FromString("25%")), MaxUnavailable: new(intstr.FromInt32(1))},
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachPool(t, func(t *testing.T, pool machineset.Pool, provider machineset.Provider) {
				pool.Management = machineset.ClusterAPI
				result, err := clusterapi.Build(pool, provider, options)
				require.NoError(t, err)
				storeAllUnchanged(t, result.Objects())
			})
		})
	}
}

func TestControlPlanesAreStoredUnchanged(t *testing.T) {
	for cloud, provider := range generalProviders(t) {
		for _, replicas := range []int32{3, 5} {
			t.Run(fmt.Sprint(cloud, "/", replicas), func(t *testing.T) {
				plane, err := machineset.BuildControlPlane(machineset.Pool{Replicas: &replicas, OSStream: "rhel-10"}, provider, machineset.Options{})
				require.NoError(t, err)
				storeAllUnchanged(t, plane.Objects())
			})
		}
	}
}

func TestTheUserDataSecretIsStoredUnchanged(t *testing.T) {
	secret, err := clusterapi.UserDataSecret(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "worker-user-data"},
		StringData: map[string]string{"userData": `{"ignition":{"version":"3.2.0"}}`},
	}, clusterapi.Options{})
	require.NoError(t, err)
	storeUnchanged(t, secret)
}
