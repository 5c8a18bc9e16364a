package machineapi_test

import (
	"errors"
	"fmt"
	"log"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

var cluster = machineapi.Cluster{Infrastructure: &configv1.Infrastructure{Status: configv1.InfrastructureStatus{
	InfrastructureName: "demo-x7k2p",
	PlatformStatus:     &configv1.PlatformStatus{Type: configv1.AWSPlatformType},
}}}

func Example() {
	set := &machinev1beta1.MachineSet{}
	set.Name = "demo-x7k2p-worker-a"
	set.Spec.Template.Spec.Labels = map[string]string{"disk": "ultra"}
	set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{
		Raw: []byte(`{"instanceType": "m6i.xlarge", "ami": {"id": "ami-0abc"}, "spotMarketOptions": {"maxPrice": 0.03}}`),
	}

	converted, losses, err := machineapi.ToClusterAPI(set, cluster, machineapi.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(converted.Template.GetName())
	fmt.Println(losses[0].Kind, losses[0].Path)

	converted.MachineSet.Spec.Replicas = new(int32(5))
	back, _, err := machineapi.ToMachineAPI(converted.MachineSet, converted.Template, cluster, machineapi.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*back.Spec.Replicas, back.Spec.Template.Spec.Labels)
	fmt.Println(string(back.Spec.Template.Spec.ProviderSpec.Value.Raw))
	// Output:
	// demo-x7k2p-worker-a-v122ec1d08c4
	// Note spec.template.spec.metadata.labels[disk]
	// 5 map[disk:ultra]
	// {"ami":{"id":"ami-0abc"},"instanceType":"m6i.xlarge","spotMarketOptions":{"maxPrice":0.03}}
}

func ExampleToMachineSpec() {
	spec := machinev1beta1.ProviderSpec{Value: &runtime.RawExtension{
		Raw: []byte(`{"instanceType": "m6i.xlarge", "ami": {"id": "ami-0abc"}, "placement": {"availabilityZone": "eu-west-1a"}, "deviceIndex": 1}`),
	}}

	_, losses, err := machineapi.ToMachineSpec(spec, cluster, machineapi.Options{})
	fmt.Println(errors.Is(err, machineapi.ErrLoss), losses[0])

	machine, _, err := machineapi.ToMachineSpec(spec, cluster, machineapi.Options{AllowLoss: true})
	fmt.Println(machine.AWS.InstanceType, machine.FailureDomain, err)
	// Output:
	// true ChangesBehavior: value.deviceIndex: the other API has no such field
	// m6i.xlarge eu-west-1a <nil>
}
