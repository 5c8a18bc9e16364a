package conversiontest

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/poolwright/poolwright/conversion"
	"github.com/poolwright/poolwright/internal/lossless"
)

const defaultRuns = 200

// Options tune a check. The zero value is a good one.
type Options struct {
	// Runs is the number of random objects of each version. The default is 200.
	Runs int
	// Seed decides the objects: the first comes from Seed, the next from Seed+1.
	// The same Seed always gives the same result.
	Seed int64
	// Funcs fill types that need valid values. Each has the form
	// func(*T, randfill.Continue), from sigs.k8s.io/randfill. Object metadata,
	// times, durations, quantities, IntOrString and RawExtension are covered.
	Funcs []any
	// Ignore lists paths, written as in a [conversion.Unit], at and below which a
	// difference is expected.
	Ignore []string
}

// RoundTrip fails the test with [Check]'s error, if there is one.
func RoundTrip[Spoke, Hub conversion.Object](t testing.TB, toHub func(Spoke, Hub) error, fromHub func(Hub, Spoke) error, options Options) {
	t.Helper()
	if err := Check(toHub, fromHub, options); err != nil {
		t.Fatal(err)
	}
}

// Check converts random objects of each version to the other and back, through
// JSON at every step as an API server does. Each must return exactly as it was,
// annotations included, and no conversion may fail, panic or change its input.
//
// The first object that breaks this is made as small as possible and returned
// as a *[Failure]. Any other error means that the check could not run.
func Check[Spoke, Hub conversion.Object](toHub func(Spoke, Hub) error, fromHub func(Hub, Spoke) error, options Options) error {
	switch {
	case toHub == nil || fromHub == nil:
		return errors.New("conversiontest: both conversion functions are required")
	case reflect.TypeFor[Spoke]().Kind() != reflect.Pointer || reflect.TypeFor[Hub]().Kind() != reflect.Pointer:
		return errors.New("conversiontest: the functions must take pointers to API structs")
	case options.Runs < 0:
		return fmt.Errorf("conversiontest: Options.Runs is %d; give a positive number, or 0 for the default", options.Runs)
	}
	ignored := make([][]string, len(options.Ignore))
	for i, path := range options.Ignore {
		var err error
		if ignored[i], err = lossless.SplitPath(path); err != nil {
			return fmt.Errorf("conversiontest: Options.Ignore: %w", err)
		}
	}
	for run := range int64(cmp.Or(options.Runs, defaultRuns)) {
		if err := (trip[Hub, Spoke]{fromHub, toHub, ignored}).check(options.Seed+run, options.Funcs); err != nil {
			return err
		}
		if err := (trip[Spoke, Hub]{toHub, fromHub, ignored}).check(options.Seed+run, options.Funcs); err != nil {
			return err
		}
	}
	return nil
}
