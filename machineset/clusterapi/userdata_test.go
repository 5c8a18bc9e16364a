package clusterapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/machineset/clusterapi"
)

func TestUserDataSecret(t *testing.T) {
	live := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "gpu-user-data", Namespace: "openshift-machine-api", UID: "1", ResourceVersion: "2"},
		Data:       map[string][]byte{"userData": []byte("{}"), "disableTemplating": []byte("true")},
	}
	t.Run("is ready to create", func(t *testing.T) {
		got, err := clusterapi.UserDataSecret(live, clusterapi.Options{})
		require.NoError(t, err)
		assert.Equal(t, &corev1.Secret{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
			ObjectMeta: metav1.ObjectMeta{Name: "gpu-user-data", Namespace: "openshift-cluster-api"},
			Type:       corev1.SecretTypeOpaque,
			Data:       map[string][]byte{"value": []byte("{}"), "format": []byte("ignition")},
		}, got)
		got.Data["value"][0] = 'x'
		assert.Equal(t, "{}", string(live.Data["userData"]))
	})
	t.Run("takes stringData and a namespace", func(t *testing.T) {
		got, err := clusterapi.UserDataSecret(&corev1.Secret{StringData: map[string]string{"userData": "{}"}}, clusterapi.Options{Namespace: "hosted"})
		require.NoError(t, err)
		assert.Equal(t, "hosted {}", got.Namespace+" "+string(got.Data["value"]))
	})
	t.Run("needs user data", func(t *testing.T) {
		for _, secret := range []*corev1.Secret{nil, {}, {Data: map[string][]byte{"value": []byte("{}")}}} {
			_, err := clusterapi.UserDataSecret(secret, clusterapi.Options{})
			assert.ErrorIs(t, err, clusterapi.ErrNoUserData)
		}
	})
}
