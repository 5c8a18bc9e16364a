package plan

import "github.com/poolwright/poolwright/machineset"

// DefaultOwner is the owner of a plan whose options name none.
const DefaultOwner = "poolwright"

// Options adjusts a plan. The zero value is ready to use.
type Options struct {
	// Owner is stored on every object in [OwnerAnnotation], and only objects that
	// carry it are written. Use your operator's name or, to keep two resources from
	// sharing a pool, your resource's. To change it, see [Takeover.FormerOwners].
	Owner string

	// Delete names the pools to remove. Leaving a pool out of a plan never does.
	Delete []PoolID

	// Adopt takes over a set that has the name that the pool would give it, with any index.
	// It must be in the same cluster and failure domain, with no controller, Hive
	// pool or other owner. The plan then only marks the pool's sets and templates,
	// and notes what the next plan will write.
	Adopt bool
	// AdoptNames lists, by pool name, sets to take over on the same terms whatever
	// they are called. It does not need Adopt.
	AdoptNames map[string][]string
	// Takeover is for a fleet that your own operator made before it used this library.
	Takeover Takeover

	// Pools has the options of single pools, by name: a rollout, the pool that one
	// replaces, and the switches below.
	Pools map[string]PoolOptions

	// KeepImage leaves a live set's boot image to whoever updates boot images. New
	// sets still get the built one, and so does a pool whose architecture or OS stream changes.
	// Set it wherever the Machine Config Operator manages images, or each plan undoes its update.
	KeepImage bool
	// HoldReplacements replaces no machine, as outside a maintenance window. Rollouts
	// pause, and so do changes that would make a MachineDeployment roll. Scaling,
	// labels and health checks go ahead.
	HoldReplacements bool
	// HoldGrowth adds no machines, not even a rollout's. Everything else goes ahead,
	// except shrinking that waits for the growth.
	HoldGrowth bool
	// Admit is asked about each pool that would grow. It is given that growth and all
	// that it has admitted before, as in [Plan.Growth], and must not change them. An
	// error holds that pool's growth, and is quoted in the note. quota.Budget has such a function.
	Admit func(growth []machineset.Object) error
	// ShrinkAtOnce removes machines that move to another zone without waiting for
	// the new ones to be ready. Growth is still written first, so growth that is
	// held or refused still holds them.
	ShrinkAtOnce bool
}

// PoolID names a pool.
type PoolID struct {
	// Cluster is the value of the sets' cluster label: the infrastructure ID, unless
	// a Cluster API build was given another name.
	Cluster string `json:"cluster"`
	Name    string `json:"name"`
	// Namespace tells apart clusters of one name. Empty means any.
	Namespace string `json:"namespace,omitempty"`
}
