package bootimage_test

import (
	"fmt"
	"log"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	operatorv1 "github.com/openshift/api/operator/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
)

const streamJSON = `{"stream": "rhcos-4.21", "architectures": {"aarch64": {"images": {"aws": {"regions": {
	"us-east-1": {"release": "9.6.20260110-0", "image": "ami-0bbb"}}}}}}}`

// liveSet stands for a MachineSet that a client returned.
func liveSet(name, ami string) *machinev1beta1.MachineSet {
	set := &machinev1beta1.MachineSet{}
	set.Name = name
	set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{
		Raw: fmt.Appendf(nil, `{"kind": "AWSMachineProviderConfig", "ami": {"id": %q}, "placement": {"region": "us-east-1"}}`, ami),
	}
	return set
}

func ExampleResolve() {
	streams, err := bootimage.Parse([]byte(streamJSON))
	if err != nil {
		log.Fatal(err)
	}
	for _, region := range []string{"us-east-1", "eu-west-1"} {
		// A Provider's ImageQuery method makes this query from a pool.
		query := machineset.ImageQuery{Platform: configv1.AWSPlatformType, Region: region, Architecture: machineset.ARM64}
		resolved, err := bootimage.Resolve(streams, query, bootimage.ResolveOptions{})
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(resolved.Image.ID, resolved.Release, resolved.Source)
	}
	// Output:
	// ami-0bbb 9.6.20260110-0 Stream
	// stream "rhcos-4.21" has no AMI for aarch64 in region "eu-west-1"; copy one into the region and name it
}

func ExampleUpdate() {
	streams, err := bootimage.Parse([]byte(streamJSON))
	if err != nil {
		log.Fatal(err)
	}
	decision, err := bootimage.Update(streams, liveSet("worker-a", "ami-0aaa"), bootimage.Options{
		Architecture: machineset.ARM64,
		AMIOwners:    map[string]string{"ami-0aaa": "531415883065"}, // Red Hat
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Outcome, decision.Message)
	fmt.Println(string(decision.Patch))
	// Output:
	// Updated MachineSet "worker-a" moves from ami-0aaa to ami-0bbb; running machines are kept
	// {"spec":{"template":{"spec":{"providerSpec":{"value":{"ami":{"id":"ami-0bbb"}}}}}}}
}

func ExampleUpdateAll() {
	streams, err := bootimage.Parse([]byte(streamJSON))
	if err != nil {
		log.Fatal(err)
	}
	sets := []*machinev1beta1.MachineSet{liveSet("worker-a", "ami-0bbb"), liveSet("hardened", "ami-0ccc")}
	options := bootimage.Options{Architecture: machineset.ARM64, AMIOwners: map[string]string{"ami-0ccc": "111122223333"}}

	sets, err = bootimage.Enrolled(&operatorv1.MachineConfiguration{}, sets, options)
	if err != nil {
		log.Fatal(err)
	}
	decisions, err := bootimage.UpdateAll(streams, sets, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(decisions)
	condition := decisions.Condition()
	fmt.Println(condition.Status, condition.Message)
	// Output:
	// NAME      OUTCOME  REASON       MESSAGE
	// worker-a  Current  UpToDate     MachineSet "worker-a" already boots ami-0bbb
	// hardened  Skipped  CustomImage  MachineSet "hardened" boots ami-0ccc, a custom image of account 111122223333
	// False 1 of 2 boot images are up to date; CustomImage: MachineSet/hardened
}

func ExampleStubTooOld() {
	fmt.Println(bootimage.StubTooOld([]byte(`{"ignition": {"version": "2.2.0"}}`)))
	// Output: true <nil>
}
