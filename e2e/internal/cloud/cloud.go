// Package cloud is what tests and the played cloud agree on. It shares no code with
// the library, so that it can judge it.
package cloud

import (
	"cmp"
	"context"
	"encoding/json"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Fate is what the cloud does with a machine that has not booted yet.
type Fate string

// The fates.
const (
	// Boot gives the machine an instance and a ready Node.
	Boot Fate = ""
	// Stall gives it an instance that does not join the cluster.
	Stall Fate = "stall"
	// Fail refuses the instance, with FailureMessage.
	Fail Fate = "fail"
)

const (
	// FailureMessage is the cloud's own account of a failed machine.
	FailureMessage = "InsufficientInstanceCapacity: the played cloud has none of these"
	// fatesName names the ConfigMap that holds a namespace's fates, by zone or instance type.
	fatesName = "cloud"
	// NamespaceLabel on a Node holds the namespace of its Machine.
	NamespaceLabel = "e2e.poolwright.io/namespace"
)

// Fates maps zones and instance types to fates. Machines that it does not name boot.
type Fates map[string]string

// FateOf reads the fate of an instance in a namespace. Its type counts before its zone.
func FateOf(ctx context.Context, c client.Reader, namespace string, instance Instance) (Fate, error) {
	var stored corev1.ConfigMap
	err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: fatesName}, &stored)
	return Fate(cmp.Or(stored.Data[instance.Type], stored.Data[instance.Zone])), client.IgnoreNotFound(err)
}

// WriteFates replaces a namespace's fates.
func WriteFates(ctx context.Context, c client.Writer, namespace string, fates Fates) error {
	stored := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fatesName}, Data: fates}
	if err := c.Create(ctx, stored.DeepCopy()); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	return c.Update(ctx, stored)
}

// An Instance is what a machine asks the cloud for.
type Instance struct{ Zone, Type string }

// MachineAPIInstance reads a Machine's provider spec.
func MachineAPIInstance(m *machinev1beta1.Machine) (Instance, error) {
	var spec map[string]any
	err := json.Unmarshal(m.Spec.ProviderSpec.Value.Raw, &spec)
	return InstanceOf(spec), err
}

// InstanceOf reads the specs that describe one machine, on either API.
func InstanceOf(specs ...map[string]any) Instance {
	return Instance{
		Zone: firstString(specs, "zone", "availabilityZone", "failureDomain"),
		Type: firstString(specs, "instanceType", "vmSize", "flavor", "machineType", "profile"),
	}
}

// firstString searches breadth first, so that a machine's zone wins over its volume's.
func firstString(objects []map[string]any, keys ...string) string {
	for len(objects) > 0 {
		for _, key := range keys {
			if text, _ := objects[0][key].(string); text != "" {
				return text
			}
		}
		for _, value := range objects[0] {
			if child, ok := value.(map[string]any); ok {
				objects = append(objects, child)
			}
		}
		objects = objects[1:]
	}
	return ""
}

// NodeName names the Node of the Machine with this UID.
func NodeName(machine types.UID) string { return "node-" + string(machine) }

// ProviderID identifies the instance of the Machine with this UID.
func ProviderID(machine types.UID) string { return "played:///" + string(machine) }
