package aws_test

import (
	"fmt"
	"log"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
)

// A pool that names no zones goes wherever its instance type is sold.
func ExampleProvider() {
	provider := aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo-x7k2p", Region: "eu-west-1", Zones: []aws.Zone{
			{Name: "eu-west-1a", InstanceTypes: []string{"m6i.xlarge"}},
			{Name: "eu-west-1b", InstanceTypes: []string{"m6i.xlarge", "g5.2xlarge"}},
			{Name: "eu-west-1c", InstanceTypes: []string{"m6i.xlarge", "g5.2xlarge"}},
		}},
		Image: machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:  aws.Pool{InstanceType: "g5.2xlarge", SpotMarketOptions: &machinev1beta1.SpotMarketOptions{}},
	}
	pool := machineset.Pool{Name: "gpu", Autoscaling: &machineset.Autoscaling{Min: 0, Max: 9}}
	result, err := machineset.Build(pool, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.Object.GetName(), "up to", set.Autoscaling.Max)
	}
	// Output:
	// demo-x7k2p-gpu-eu-west-1b up to 5
	// demo-x7k2p-gpu-eu-west-1c up to 4
}

const liveSets = `
items:
- metadata:
    name: old-9fk2c-worker-eu-west-1a
    namespace: openshift-machine-api
    labels: {machine.openshift.io/cluster-api-cluster: old-9fk2c}
  spec:
    replicas: 2
    selector:
      matchLabels: &selector
        machine.openshift.io/cluster-api-cluster: old-9fk2c
        machine.openshift.io/cluster-api-machineset: old-9fk2c-worker-eu-west-1a
    template:
      metadata:
        labels:
          <<: *selector
          machine.openshift.io/cluster-api-machine-role: worker
          machine.openshift.io/cluster-api-machine-type: worker
      spec:
        providerSpec:
          value:
            kind: AWSMachineProviderConfig
            ami: {id: ami-0123456789abcdef0}
            instanceType: m5.large
            networkInterfaceType: EFA
            placement: {region: eu-west-1, availabilityZone: eu-west-1a}
            subnet: {id: subnet-0a1b2c3d}
            securityGroups: [{id: sg-0a1b2c3d}]
            iamInstanceProfile: {id: old-9fk2c-worker-profile}
            blockDevices: [{ebs: {encrypted: true, volumeSize: 120, volumeType: gp2}}]
            tags: [{name: kubernetes.io/cluster/old-9fk2c, value: owned}]
            credentialsSecret: {name: aws-cloud-credentials}
            userDataSecret: {name: worker-user-data}
`

// A new pool like that of one set, but with GPUs.
func ExampleLearn() {
	var live machinev1beta1.MachineSetList
	if err := yaml.Unmarshal([]byte(liveSets), &live); err != nil {
		log.Fatal(err)
	}
	like, err := aws.Learn(live.Items)
	if err != nil {
		log.Fatal(err)
	}
	like.Pool.Name, like.Provider.Pool.InstanceType = "gpu", "g5.2xlarge"
	result, err := machineset.Build(like.Pool, like.Provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sets[0].Object.GetName(), result.Sets[0].InstanceType.Name)
	fmt.Println("not carried:", like.Dropped)
	// Output:
	// old-9fk2c-gpu-eu-west-1a g5.2xlarge
	// not carried: [spec.template.spec.providerSpec.value.networkInterfaceType]
}
