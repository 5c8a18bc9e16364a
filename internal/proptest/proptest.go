// Package proptest runs property tests with a fixed seed, so that a commit
// passes or fails the same way every time. Pass -rapid.seed to explore further.
package proptest

import (
	"flag"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

var setDefaults = sync.OnceValue(func() error {
	defaults := map[string]string{"rapid.seed": "20260101", "rapid.nofailfile": "true"}
	flag.Visit(func(given *flag.Flag) { delete(defaults, given.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			return err
		}
	}
	return nil
})

// Check is [rapid.Check] with the fixed seed.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if err := setDefaults(); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, property)
}
