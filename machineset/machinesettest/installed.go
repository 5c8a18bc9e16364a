package machinesettest

import (
	_ "embed"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

//go:embed stream.json
var streamJSON string

// Streams returns a release's boot images, for amd64 on every fixture's cloud.
// None is the image that a fixture's provider has.
func Streams() *bootimage.Streams {
	streams, _ := bootimage.FromConfigMap(bootImages()) // the tests read it
	return streams
}

func bootImages() *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: "openshift-machine-config-operator", Name: "coreos-bootimages"},
		Data:       map[string]string{"stream": streamJSON},
	}
}

// Infrastructure returns the Infrastructure object of the cluster that a pool was built
// for. That of [Installed] also has the failure domains of vSphere and Nutanix.
func Infrastructure(cluster machineset.Cluster) *configv1.Infrastructure {
	return &configv1.Infrastructure{
		TypeMeta:   metav1.TypeMeta{APIVersion: configv1.GroupVersion.String(), Kind: "Infrastructure"},
		ObjectMeta: metav1.ObjectMeta{Name: "cluster"},
		Spec:       configv1.InfrastructureSpec{PlatformSpec: configv1.PlatformSpec{Type: cluster.Platform.Type}},
		Status:     configv1.InfrastructureStatus{InfrastructureName: cluster.InfraID, PlatformStatus: cluster.Platform.DeepCopy()},
	}
}

// Installed returns what the installer leaves in a provider's cluster: the
// [Infrastructure], the worker MachineSets and their Secrets, the ConfigMap of
// [Streams], and a MachineConfiguration with the default boot image updates. The
// objects are unstructured, so a fake client takes them with any scheme.
func Installed(provider machineset.Provider) ([]runtime.Object, error) {
	workers, err := machineset.Build(Pool(), provider, machineset.Options{})
	if err != nil {
		return nil, err
	}
	infrastructure := Infrastructure(workers.Cluster)
	describeDomains(&infrastructure.Spec.PlatformSpec, provider)
	objects := []runtime.Object{
		infrastructure,
		bootImages(),
		&operatorv1.MachineConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}},
	}
	for _, key := range workers.Secrets {
		objects = append(objects, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}})
	}
	for _, set := range workers.MachineSets() {
		delete(set.Labels, machineset.PoolLabel)
		delete(set.Annotations, machineset.FailureDomainAnnotation)
		objects = append(objects, set)
	}
	for i, typed := range objects {
		if objects[i], err = object.Read(typed); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// Limits returns quotas that leave so many vCPUs free for the default instance
// type of each fixture's cloud. Other quotas are not listed, and so hold nothing back.
func Limits(vcpus int64) []quota.Limit {
	return []quota.Limit{
		{Quota: "ec2/L-1216C47A", Max: vcpus},
		{Quota: "cores", Max: vcpus},     // Azure and OpenStack
		{Quota: quota.VCPUs, Max: vcpus}, // vSphere, Nutanix and IBM Cloud
		{Quota: "standardDASv5Family", Max: vcpus},
		{Quota: "N2_CPUS", Max: vcpus},
	}
}
