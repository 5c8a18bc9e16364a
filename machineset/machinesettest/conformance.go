package machinesettest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

// Conformance checks that a Provider works with the rest of the library. Every cloud
// of the library passes it. Give each of the three providers the same failure
// domains, at least two if the cloud can have several.
type Conformance struct {
	Provider machineset.Provider
	// Resized is Provider with another instance type or size, and Reimaged with another boot image.
	Resized, Reimaged machineset.Provider

	// Build defaults to machineset.Build with no options.
	Build func(machineset.Pool, machineset.Provider) (machineset.Result, error)
	// Learn, if the cloud has one, reads a pool back from its sets.
	Learn func([]machinev1beta1.MachineSet) (machineset.Pool, machineset.Provider, error)
}

// Check returns a line for each of these that fails, or nil. Later releases may check more.
//
//   - build: the objects are valid, and the same each time.
//   - settle: a plan creates the pool, and the next one is empty.
//   - resize: another size reaches every set, also with KeepImage.
//   - keep the image: KeepImage holds back another image, which is otherwise written.
//   - adopt: sets with other names and another size are adopted into the right failure domains.
//   - roll: a rollout replaces every Machine for another size, and none for another image.
//   - quota: a plan's growth can be counted, and shows the size.
//   - learn: what Learn gives builds the same machines.
func (c Conformance) Check() error {
	if c.Provider == nil || c.Resized == nil || c.Reimaged == nil {
		return errors.New("the check needs Provider, Resized and Reimaged; set all three")
	}
	pools, err := c.buildAll()
	if err != nil {
		return fmt.Errorf("build: %w", err)
	}
	var errs []error
	for _, step := range []struct {
		name  string
		check func() error
	}{
		{"settle", pools.settle}, {"resize", pools.resize}, {"keep the image", pools.keepImage},
		{"adopt", pools.adopt}, {"roll", pools.roll},
		{"quota", pools.readForQuota}, {"learn", func() error { return c.learn(pools.plain) }},
	} {
		if err := step.check(); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", step.name, err))
		}
	}
	return errors.Join(errs...)
}

func (c Conformance) build(pool machineset.Pool, provider machineset.Provider) (machineset.Result, error) {
	if c.Build != nil {
		return c.Build(pool, provider)
	}
	return machineset.Build(pool, provider, machineset.Options{})
}

func (c Conformance) buildAll() (conformingPools, error) {
	var errs []error
	build := func(name string, provider machineset.Provider) machineset.Result {
		pool := Pool()
		pool.Name = name
		result, err := c.build(pool, provider)
		errs = append(errs, cmp.Or(err, Validate(result.Objects())))
		return result
	}
	name := Pool().Name
	pools := conformingPools{
		plain: build(name, c.Provider), resized: build(name, c.Resized), reimaged: build(name, c.Reimaged), former: build("former", c.Resized),
	}
	if err := cmp.Or(errs...); err != nil {
		return pools, err
	}
	const repeats = 10 // to catch the order of a map
	for range repeats {
		if !reflect.DeepEqual(pools.plain, build(name, c.Provider)) {
			return pools, errors.New("the same pool gives different results; Place must be pure")
		}
	}
	return pools, nil
}

func (c Conformance) learn(built machineset.Result) error {
	if c.Learn == nil {
		return nil
	}
	var sets []machinev1beta1.MachineSet
	for _, set := range built.MachineSets() {
		sets = append(sets, *set.DeepCopy())
	}
	pool, provider, err := c.Learn(sets)
	if err != nil {
		return err
	}
	learned, err := c.build(pool, provider)
	if err != nil {
		return err
	}
	changes, err := replan(built, learned, plan.Options{})
	if err == nil && (changesSpec(changes) > 0 || changes.Added+changes.Removed > 0) {
		err = fmt.Errorf("the learned pool would change the sets that it was learned from:\n%s", changes)
	}
	return err
}
