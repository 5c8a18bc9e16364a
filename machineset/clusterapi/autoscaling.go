package clusterapi

import (
	"slices"
	"strconv"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// annotateForAutoscaler writes a set's bounds. Its capacity came with the
// conversion, but must list just the labels that the Node will get: for any
// other, the autoscaler would add machines that the waiting pods cannot use.
func (b *builder) annotateForAutoscaler(set *clusterv1.MachineSet, bounds machineset.Autoscaling, source *machinev1beta1.MachineSet, unsynced []string) {
	set.Annotations[names.ClusterAPIMinSize] = strconv.Itoa(int(bounds.Min))
	set.Annotations[names.ClusterAPIMaxSize] = strconv.Itoa(int(bounds.Max))
	if _, known := set.Annotations[names.CapacityLabels]; !known {
		return
	}
	// Those that are not node labels come from the kubelet or the cloud, whatever the API.
	labels, nodeLabels := map[string]string{}, source.Spec.Template.Spec.Labels
	for entry := range strings.SplitSeq(set.Annotations[names.CapacityLabels], ",") {
		key, value, _ := strings.Cut(entry, "=")
		if _, isNodeLabel := nodeLabels[key]; !isNodeLabel {
			labels[key] = value
		}
	}
	for key, value := range set.Spec.Template.Labels {
		_, forNode := nodeLabels[key]
		if forNode && !slices.Contains(unsynced, key) || strings.HasPrefix(key, names.NodeRolePrefix) || b.options.syncs(key) {
			labels[key] = value
		}
	}
	labels[names.ArchitectureLabel] = string(b.pool.Architecture)
	entries := check.SortedKeys(labels)
	for i, key := range entries {
		entries[i] = key + "=" + labels[key]
	}
	set.Annotations[names.CapacityLabels] = strings.Join(entries, ",")
}
