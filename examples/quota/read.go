package main

import (
	_ "embed"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/verdict"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

var (
	//go:embed sample/objects.yaml
	sampleObjects []byte
	//go:embed sample/types.yaml
	sampleTypes []byte
	//go:embed sample/limits.yaml
	sampleLimits []byte
)

type input struct {
	machines []quota.MachineInfo
	limits   []quota.Limit
	options  quota.Options
}

func (a arguments) read(s cli.Streams) (in input, err error) {
	in.options = a.options
	if in.machines, err = readMachines(s, a.objects); err != nil {
		return in, err
	}
	if len(in.machines) == 0 {
		return in, fmt.Errorf("%s holds no Machine, MachineSet, ControlPlaneMachineSet or MachineDeployment", cli.Label(a.objects))
	}
	if a.running != "" {
		if in.options.Running, err = readMachines(s, a.running); err != nil {
			return in, err
		}
	}
	if in.options.InstanceTypes, err = readTypes(s, a.types); err != nil {
		return in, err
	}
	var fallback []byte
	if a.objects == "" {
		fallback = sampleLimits
	}
	in.limits, err = verdict.ReadLimits(s, a.limits, fallback)
	return in, err
}

func readTypes(s cli.Streams, file string) ([]machineset.InstanceType, error) {
	var types []machineset.InstanceType
	if err := s.ReadInto(file, sampleTypes, &types); err != nil {
		return nil, err
	}
	var errs field.ErrorList
	seen := map[string]machineset.InstanceType{}
	for i, size := range types {
		path := field.NewPath("types").Index(i).Child("name")
		if first, repeated := seen[size.Name]; size.Name == "" {
			errs = append(errs, field.Required(path, "name the instance type"))
		} else if repeated && !reflect.DeepEqual(first, size) {
			errs = append(errs, field.Invalid(path, size.Name, "is listed twice with different sizes; keep one"))
		}
		seen[size.Name] = size
	}
	if len(errs) > 0 {
		return nil, fmt.Errorf("%s: %w", cli.Label(file), errs.ToAggregate())
	}
	return types, nil
}
