package machineset

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

// Deletion says how a pool's machines leave. The time limits need Cluster API;
// for each, zero means no limit.
//
// +kubebuilder:object:generate=true
type Deletion struct {
	// Order says which machines a shrinking set deletes first, after those that
	// have failed or are marked for deletion. The default is Random.
	// +optional
	Order DeletionOrder `json:"order,omitempty"`

	// NodeDrainTimeoutSeconds limits the time spent draining a Node. The default is no limit.
	// +optional
	// +kubebuilder:validation:Minimum=0
	NodeDrainTimeoutSeconds *int32 `json:"nodeDrainTimeoutSeconds,omitempty"`

	// NodeVolumeDetachTimeoutSeconds limits the wait for a Node's volumes to detach. The default is no limit.
	// +optional
	// +kubebuilder:validation:Minimum=0
	NodeVolumeDetachTimeoutSeconds *int32 `json:"nodeVolumeDetachTimeoutSeconds,omitempty"`

	// NodeDeletionTimeoutSeconds limits the attempts to delete the Node object. The default is 10.
	// +optional
	// +kubebuilder:validation:Minimum=0
	NodeDeletionTimeoutSeconds *int32 `json:"nodeDeletionTimeoutSeconds,omitempty"`
}

// DeletionOrder is the order in which a set deletes machines.
//
// +kubebuilder:validation:Enum=Random;Newest;Oldest
type DeletionOrder string

// The orders, which both APIs have.
const (
	DeleteRandom DeletionOrder = "Random"
	DeleteNewest DeletionOrder = "Newest"
	DeleteOldest DeletionOrder = "Oldest"
)

// timeLimits yields the limits that are set, under their paths in the pool.
func (d Deletion) timeLimits(yield func(name string, seconds int32) bool) {
	for _, limit := range []struct {
		name    string
		seconds *int32
	}{
		{"deletion.nodeDrainTimeoutSeconds", d.NodeDrainTimeoutSeconds},
		{"deletion.nodeVolumeDetachTimeoutSeconds", d.NodeVolumeDetachTimeoutSeconds},
		{"deletion.nodeDeletionTimeoutSeconds", d.NodeDeletionTimeoutSeconds},
	} {
		if limit.seconds != nil && !yield(limit.name, *limit.seconds) {
			return
		}
	}
}

func (d Deletion) validate(errs *check.Errors, pool *field.Path) {
	check.OneOf(errs, pool, "deletion.order", d.Order, DeleteRandom, DeleteNewest, DeleteOldest)
	for name, seconds := range d.timeLimits {
		if seconds < 0 {
			errs.Invalid(pool, name, seconds, "must not be negative")
		}
	}
}

func (d Deletion) refuseTimeLimits(errs *check.Errors, pool *field.Path) {
	for name, seconds := range d.timeLimits {
		if seconds >= 0 { // a negative one is reported already
			errs.Forbidden(pool, name, "Machine API has no such time limit; remove it, or use management ClusterAPI")
		}
	}
}
