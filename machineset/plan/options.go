package plan

import (
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/object"
)

// DefaultOwner is the owner of a plan whose options name none.
const DefaultOwner = "poolwright"

// Options adjusts a plan. The zero value is ready to use.
type Options struct {
	// Owner is stored on every object in [OwnerAnnotation], and only objects that
	// carry it are written. Use your operator's name or, to keep two resources from
	// sharing a pool, your resource's. It must never change.
	Owner string

	// Delete names the pools to remove. Leaving a pool out of a plan never does.
	Delete []PoolID

	// Adopt takes over a set that has exactly the name that the pool would give it.
	// It must be in the same cluster and failure domain, with no controller, Hive
	// pool or other owner. The plan then only marks the pool's sets and templates,
	// and notes what the next plan will write.
	Adopt bool
	// AdoptNames lists, by pool name, sets to take over on the same terms whatever
	// they are called. It does not need Adopt.
	AdoptNames map[string][]string

	// KeepImage leaves a live set's boot image to whoever updates boot images. New
	// sets still get the built one, and so does a pool whose architecture changes.
	KeepImage bool
	// HoldGrowth adds no machines, as when quota is short. Everything else goes
	// ahead, except shrinking that waits for the growth.
	HoldGrowth bool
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

// Kinds returns the kinds to list for [Diff] on a platform. List them for both
// APIs, whichever the pool uses, and with no label selector: other people's objects
// hold names and refer to templates. Skip a kind that the cluster does not serve.
func Kinds(platform configv1.PlatformType) []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{
		object.MachineAPISet.WithVersion("v1beta1"),
		object.MachineAutoscaler.WithVersion("v1beta1"),
		object.ClusterAPISet.WithVersion("v1beta2"),
		object.MachineDeployment.WithVersion("v1beta2"),
	}
	if row := cloud.OfPlatform(platform); row.TemplateVersion != "" {
		kinds = append(kinds, schema.GroupVersionKind{Group: object.InfrastructureGroup, Version: row.TemplateVersion, Kind: row.Template.Kind})
	}
	return kinds
}
