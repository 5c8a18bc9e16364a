package installconfig_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/installconfig"
)

func Example() {
	file := []byte(`
compute:
- name: worker
  replicas: 3
platform:
  aws:
    region: eu-west-1
    defaultMachinePlatform:
      type: m7i.2xlarge
`)
	config, err := installconfig.Parse(file, installconfig.Options{InfraID: "demo-x7k2p"})
	if err != nil {
		log.Fatal(err)
	}
	config.AWS.Zones = []aws.Zone{{Name: "eu-west-1a"}, {Name: "eu-west-1b"}}
	image := machineset.Image{ID: "ami-0123456789abcdef0"}

	for _, pool := range config.Compute() {
		result, err := machineset.Build(pool.Spec, pool.Provider(image), pool.Options)
		if err != nil {
			log.Fatal(err)
		}
		for _, set := range result.Sets {
			fmt.Println(set.Object.GetName(), set.Replicas, set.InstanceType.Name)
		}
	}
	// Output:
	// demo-x7k2p-worker-eu-west-1a 2 m7i.2xlarge
	// demo-x7k2p-worker-eu-west-1b 1 m7i.2xlarge
}
