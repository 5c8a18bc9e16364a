package platform_test

import (
	"fmt"
	"log"

	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

// A spec from a custom resource is built with stored facts and a release's images. No line names a cloud.
func Example() {
	var spec platform.Spec
	if err := yaml.Unmarshal([]byte(`{name: web, replicas: 3, platform: {aws: {type: m6i.2xlarge}}}`), &spec); err != nil {
		log.Fatal(err)
	}
	var facts platform.Cluster
	if err := yaml.Unmarshal([]byte(`aws: {infraID: demo, region: us-east-1, zones: [{name: us-east-1a}]}`), &facts); err != nil {
		log.Fatal(err)
	}
	streams := machinesettest.Streams()

	provider, err := bootimage.Fill(streams, spec.Pool, spec.Provider(facts), bootimage.ResolveOptions{})
	if err != nil {
		log.Fatal(err)
	}
	want, err := machineset.Build(spec.Pool, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(want.Sets[0].Object.GetName(), "boots", provider.Image.ID)
	// Output: demo-web-us-east-1a boots ami-0fedcba9876543210
}
