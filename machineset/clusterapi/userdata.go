package clusterapi

import (
	"bytes"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/names"
)

const machineAPIUserDataKey = "userData"

// ErrNoUserData means that a Secret is not a Machine API user-data Secret.
var ErrNoUserData = errors.New("there is no " + machineAPIUserDataKey + " key; give a Machine API user-data Secret, such as " + names.MachineAPINamespace + "/worker-user-data")

// UserDataSecret returns the Secret that Cluster API machines boot from, given
// the one that Machine API machines do. It has the same name, is in
// options.Namespace, and holds the Ignition config under the key value, beside
// format: ignition. Nothing else is copied, and no other option is read.
//
// OpenShift makes this copy of worker-user-data itself, but of no other Secret.
func UserDataSecret(machineAPI *corev1.Secret, options Options) (*corev1.Secret, error) {
	if machineAPI == nil {
		return nil, fmt.Errorf("the Secret is nil: %w", ErrNoUserData)
	}
	data := bytes.Clone(machineAPI.Data[machineAPIUserDataKey])
	// As on the API server, stringData overrides data.
	if text, ok := machineAPI.StringData[machineAPIUserDataKey]; ok {
		data = []byte(text)
	}
	if len(data) == 0 {
		return nil, fmt.Errorf("in Secret %q: %w", machineAPI.Name, ErrNoUserData)
	}
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: options.namespace(), Name: machineAPI.Name},
		Type:       corev1.SecretTypeOpaque,
		Data:       map[string][]byte{"value": data, "format": []byte("ignition")},
	}, nil
}
