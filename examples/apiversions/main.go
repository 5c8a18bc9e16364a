// Command apiversions converts the objects of a small made-up API between its
// two versions, as its conversion webhook would. The part to copy is
// api/v1alpha1/conversion.go.
package main

import (
	_ "embed"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	ctrlconversion "sigs.k8s.io/controller-runtime/pkg/conversion"

	"github.com/poolwright/poolwright/examples/apiversions/api/v1alpha1"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1beta1"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/internal/decode"
)

const usage = `Usage: apiversions [OBJECTS]

Prints each compute.example.com Machine or Cluster in its other version, v1alpha1
or v1beta1. Edit the output and feed it back to see what returns:

  apiversions | sed s/m1.large/m1.xlarge/ | apiversions -`

//go:embed sample.yaml
var sample []byte

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	file, err := cli.Parse(s.Flags(usage), args)
	if err != nil {
		return err
	}
	objects, err := s.ReadObjects(file, sample)
	if err != nil {
		return err
	}
	if len(objects) == 0 {
		return fmt.Errorf("%s holds no objects", cli.Label(file))
	}
	for i, obj := range objects {
		if objects[i], err = convert(obj); err != nil {
			return fmt.Errorf("%s: object %d: %w", cli.Label(file), i+1, err)
		}
	}
	return cli.PrintObjects(s, objects)
}

func convert(obj runtime.Object) (runtime.Object, error) {
	var old ctrlconversion.Convertible
	var hub ctrlconversion.Hub
	kind := obj.GetObjectKind().GroupVersionKind()
	switch kind.Kind {
	case "Machine":
		old, hub = &v1alpha1.Machine{}, &v1beta1.Machine{}
	case "Cluster":
		old, hub = &v1alpha1.Cluster{}, &v1beta1.Cluster{}
	default:
		return nil, fmt.Errorf("kind is %q; give a Machine or a Cluster", kind.Kind)
	}
	switch kind.GroupVersion() {
	case v1alpha1.GroupVersion:
		if err := fill(old, obj); err != nil {
			return nil, err
		}
		return hub, old.ConvertTo(hub)
	case v1beta1.GroupVersion:
		if err := fill(hub, obj); err != nil {
			return nil, err
		}
		return old, old.ConvertFrom(hub)
	}
	return nil, fmt.Errorf("apiVersion is %q; give %s or %s", kind.GroupVersion(), v1alpha1.GroupVersion, v1beta1.GroupVersion)
}

func fill(typed, untyped runtime.Object) error {
	data, err := json.Marshal(untyped)
	if err != nil {
		return err
	}
	return decode.Strict(data, typed, nil).ToAggregate()
}
