package object

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The API groups that hold machines.
const (
	MachineAPIGroup     = "machine.openshift.io"
	ClusterAPIGroup     = "cluster.x-k8s.io"
	InfrastructureGroup = "infrastructure.cluster.x-k8s.io"
	AutoscalingGroup    = "autoscaling.openshift.io"
	ControlPlaneGroup   = "controlplane.cluster.x-k8s.io"
)

// groupsByPackage is in order of precedence; it stands in for a scheme, which
// would mean importing every provider.
var groupsByPackage = []struct{ prefix, group string }{
	{"github.com/openshift/api/machine/", MachineAPIGroup},
	{"github.com/openshift/api/config/", "config.openshift.io"},
	{"github.com/openshift/api/operator/", "operator.openshift.io"},
	{"github.com/openshift/cluster-autoscaler-operator/", AutoscalingGroup},
	{"sigs.k8s.io/cluster-api-provider-", InfrastructureGroup},
	{"sigs.k8s.io/cluster-api/api/controlplane/", ControlPlaneGroup},
	{"sigs.k8s.io/cluster-api/api/", ClusterAPIGroup},
	{"k8s.io/api/core/", ""},
}

// KindOf returns an object's group, version and kind. Clients return typed
// objects with an empty TypeMeta; for those it goes by the Go type.
func KindOf(obj runtime.Object) (schema.GroupVersionKind, error) {
	if IsNil(obj) {
		return schema.GroupVersionKind{}, ErrNil
	}
	if kind := obj.GetObjectKind().GroupVersionKind(); kind.Kind != "" && kind.Version != "" {
		return kind, nil
	}
	if _, ok := obj.(runtime.Unstructured); ok {
		return schema.GroupVersionKind{}, errors.New("the object lacks apiVersion or kind; set both")
	}
	goType := reflect.Indirect(reflect.ValueOf(obj)).Type()
	for _, known := range groupsByPackage {
		if strings.HasPrefix(goType.PkgPath(), known.prefix) {
			return schema.GroupVersionKind{Group: known.group, Version: path.Base(goType.PkgPath()), Kind: goType.Name()}, nil
		}
	}
	return schema.GroupVersionKind{}, fmt.Errorf("the kind of a %T is not known; set its apiVersion and kind", obj)
}
