// Package providerspec is the one decoder of Machine API provider specs.
package providerspec

import (
	"encoding/json"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/decode"
)

// The kinds of provider spec.
const (
	AWSKind       = "AWSMachineProviderConfig"
	AzureKind     = "AzureMachineProviderSpec"
	OpenStackKind = "OpenstackProviderSpec"
	GCPKind       = "GCPMachineProviderSpec"
	VSphereKind   = "VSphereMachineProviderSpec"
	NutanixKind   = "NutanixMachineProviderConfig"
	IBMCloudKind  = "IBMCloudMachineProviderSpec"
)

// Raw returns a provider spec's JSON, whether it is held as bytes or as a Go
// value. The bytes may be the caller's own.
func Raw(value *runtime.RawExtension, path *field.Path) ([]byte, *field.Error) {
	switch {
	case value != nil && len(value.Raw) > 0 && string(value.Raw) != "null":
		return value.Raw, nil
	case value != nil && value.Object != nil:
		raw, err := json.Marshal(value.Object)
		if err != nil {
			return nil, field.InternalError(path, err)
		}
		return raw, nil
	}
	return nil, field.Required(path, "the object has no provider spec")
}

// Decode reads a provider spec of the given kind into one of openshift/api's
// structs. Any apiVersion, a missing kind, keys in the wrong case and numbers
// for strings are ordinary input. It returns the paths of keys that the struct
// does not know. Another kind, or a wrongly typed value, is an error.
func Decode(raw []byte, kind string, into any, path *field.Path) (unknown []*field.Path, errs field.ErrorList) {
	var header struct {
		Kind string `json:"kind"`
	}
	if json.Unmarshal(raw, &header) == nil && header.Kind != "" && !strings.EqualFold(header.Kind, kind) {
		return nil, field.ErrorList{field.NotSupported(path.Child("kind"), header.Kind, []string{kind})}
	}
	keys, errs := decode.JSON(raw, into, path)
	for _, key := range keys {
		unknown = append(unknown, key.Path)
	}
	return unknown, errs
}
