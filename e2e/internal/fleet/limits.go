package fleet

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
)

// A limit must hold at every moment from a revision on.
type limit struct {
	from  int64
	text  string
	holds func(Machines) bool
}

// NeverFewerReady fails the test if, at any moment from now on, fewer machines are ready.
func (f *Fleet) NeverFewerReady(least int) {
	f.limit(fmt.Sprintf("at least %d ready", least), func(all Machines) bool { return len(all.Ready()) >= least })
}

// NeverMoreThan fails the test if, at any moment from now on, more machines exist.
func (f *Fleet) NeverMoreThan(most int) {
	f.limit(fmt.Sprintf("at most %d machines", most), func(all Machines) bool { return len(all) <= most })
}

func (f *Fleet) limit(text string, holds func(Machines) bool) {
	f.limits = append(f.limits, limit{from: f.history.now().revision, text: text, holds: holds})
}

// CheckLimits checks the limits and lifts them. The end of the test calls it too.
func (f *Fleet) CheckLimits() {
	f.t.Helper()
	// A watch that lags can show a Machine leaving before its successor's Node arrives. A real breach stays.
	breaches := f.breaches()
	for deadline := time.Now().Add(20 * time.Second); len(breaches) > 0 && time.Now().Before(deadline); breaches = f.breaches() {
		time.Sleep(time.Second)
	}
	assert.Empty(f.t, breaches)
	f.limits = nil
}

func (f *Fleet) breaches() (found []string) {
	for _, l := range f.limits {
		for at := range f.history.moments() {
			if at.revision >= l.from && !l.holds(at.list()) {
				found = append(found, fmt.Sprintf("revision %d does not have %s", at.revision, l.text))
				break
			}
		}
	}
	return found
}
