package clusterapi

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// Some of a pool's fields have no place in a Machine API set, so they go around the conversion.

// machineAPIPart returns the pool without those fields.
func machineAPIPart(pool machineset.Pool) machineset.Pool {
	pool.Management = machineset.MachineAPI
	pool.Deletion = machineset.Deletion{Order: pool.Deletion.Order}
	pool.KubernetesVersion, pool.BootstrapConfigRef = "", nil
	return pool
}

// withClusterAPIPart returns built with copies of those fields of whole.
func withClusterAPIPart(built, whole machineset.Pool) machineset.Pool {
	built.Management = machineset.ClusterAPI
	whole.Deletion.DeepCopyInto(&built.Deletion)
	built.KubernetesVersion, built.BootstrapConfigRef = whole.KubernetesVersion, whole.BootstrapConfigRef.DeepCopy()
	return built
}

func (b *builder) validateClusterAPIPart(pool machineset.Pool) {
	for _, problem := range pool.Validate(b.options.Path) {
		if !slices.ContainsFunc(b.errs, func(known *field.Error) bool { return known.Field == problem.Field }) {
			b.errs = append(b.errs, problem)
		}
	}
	if pool.KubernetesVersion != "" && b.options.namespace() == names.ClusterAPINamespace {
		b.errs.Forbidden(b.options.Path, "kubernetesVersion",
			"OpenShift forbids it in "+names.ClusterAPINamespace+", where machines run the cluster's version; remove it, or build for another namespace")
	}
}

func (b *builder) setClusterAPIPart(machine *clusterv1.MachineSpec) {
	var limits machineset.Deletion
	b.pool.Deletion.DeepCopyInto(&limits)
	machine.Deletion = clusterv1.MachineDeletionSpec{
		NodeDrainTimeoutSeconds:        limits.NodeDrainTimeoutSeconds,
		NodeVolumeDetachTimeoutSeconds: limits.NodeVolumeDetachTimeoutSeconds,
		NodeDeletionTimeoutSeconds:     limits.NodeDeletionTimeoutSeconds,
	}
	machine.Version = b.pool.KubernetesVersion
	if ref := b.pool.BootstrapConfigRef; ref != nil {
		machine.Bootstrap = clusterv1.Bootstrap{ConfigRef: clusterv1.ContractVersionedObjectReference{APIGroup: ref.APIGroup, Kind: ref.Kind, Name: ref.Name}}
	}
}
