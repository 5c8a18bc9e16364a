package updates

import (
	"cmp"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
)

// PoolMove is an update of a node pool that must finish before the control plane takes a hop.
type PoolMove struct {
	// Pool is the pool's name.
	Pool string `json:"pool"`
	// BeforeHop is the index in [Path.Hops] of the hop that would leave the pool too far behind.
	BeforeHop int `json:"beforeHop"`
	// From is the pool's version until then.
	From string `json:"from"`
	// To is the release that the control plane runs just before that hop: the newest that the pool may have, and so
	// the one that leads to the fewest moves.
	To configv1.Release `json:"to"`
}

// PoolMoves returns the updates that keep every pool within three minors of the control plane along the path,
// ordered by hop and then as pools is. A pool moves as late as it can, and not at all if it can wait until the end,
// as from one EUS release to the next. It starts at the older of its Version and CurrentVersion.
//
// The error is an [*Error]: ValidationFailed for a version that is not 4.y.z or 5.y.z, or UnsupportedSkew for a hop
// so long that no pool could follow it.
func (p Path) PoolMoves(pools []NodePool) ([]PoolMove, error) {
	if len(pools) == 0 {
		return nil, nil
	}
	positions := make([]position, len(pools))
	for i, pool := range pools {
		var err error
		if positions[i], err = pool.position(); err != nil {
			return nil, failure(ReasonValidationFailed, "node pool %s: %v", pool.Name, err)
		}
	}
	var moves []PoolMove
	release := p.From
	for h, hop := range p.Hops {
		before, after, err := hopVersions(release, hop.Release)
		if err != nil {
			return nil, err
		}
		for i, at := range positions {
			if tooFarBehind(at.version, after) {
				moves = append(moves, PoolMove{Pool: pools[i].Name, BeforeHop: h, From: at.name, To: *release.DeepCopy()})
				positions[i] = position{release.Version, before}
			}
		}
		release = hop.Release
	}
	return moves, nil
}

// A position is a pool's version, as written and on one scale.
type position struct {
	name    string
	version semver.Version
}

func (p NodePool) position() (position, error) {
	wantedName, currentName := cmp.Or(p.Version, p.CurrentVersion), cmp.Or(p.CurrentVersion, p.Version)
	wanted, wantedErr := parseOnOneScale("its version", wantedName)
	current, currentErr := parseOnOneScale("its current version", currentName)
	if wanted.LT(current) {
		return position{wantedName, wanted}, cmp.Or(wantedErr, currentErr)
	}
	return position{currentName, current}, cmp.Or(wantedErr, currentErr)
}

func hopVersions(from, to configv1.Release) (before, after semver.Version, err error) {
	before, beforeErr := parseOnOneScale("the control plane's version", from.Version)
	after, afterErr := parseOnOneScale("the control plane's version", to.Version)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return before, after, failure(ReasonValidationFailed, "%v", err)
	}
	if tooFarBehind(before, after) {
		return before, after, failure(ReasonUnsupportedSkew,
			"the hop from %s to %s spans more than %d minors, so no node pool can follow it", from.Version, to.Version, maxMinorSkew)
	}
	return before, after, nil
}
