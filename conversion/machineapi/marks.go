package machineapi

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
)

// "Marks" are labels and annotations. This file has what both directions know about them.

const clusterAPIDomain = "cluster.x-k8s.io"

// renamedAnnotations mean the same under another key.
var renamedAnnotations = enum[string, string]{
	names.MachineAPIMinSize:               names.ClusterAPIMinSize,
	names.MachineAPIMaxSize:               names.ClusterAPIMaxSize,
	"machine.openshift.io/delete-machine": clusterv1.DeleteMachineAnnotation,
}

// ownedMarks are written by a controller or by kubectl about one object, and
// would be untrue of its counterpart.
var ownedMarks = []string{
	"machine.openshift.io/instance-type", "machine.openshift.io/region", "machine.openshift.io/zone",
	"machine.openshift.io/instance-state", corev1.LastAppliedConfigAnnotation,
}

var roleLabels = []string{names.RoleLabel, names.TypeLabel}

func inDomain(key, domain string) bool {
	prefix, _, found := strings.Cut(key, "/")
	rest, ok := strings.CutSuffix(prefix, domain)
	return found && ok && (rest == "" || strings.HasSuffix(rest, "."))
}

// annotationReachesNode reports whether Cluster API copies it to the Node by default.
func annotationReachesNode(key string) bool {
	return inDomain(key, clusterv1.ManagedNodeLabelDomain)
}

// labelReachesNode reports whether Cluster API copies it to the Node by default.
func labelReachesNode(key string) bool {
	return key == clusterv1.NodeRoleLabelPrefix || strings.HasPrefix(key, names.NodeRolePrefix) ||
		inDomain(key, clusterv1.NodeRestrictionLabelDomain) || inDomain(key, clusterv1.ManagedNodeLabelDomain)
}

// isClusterAPIKey reports whether a mark is Cluster API's own bookkeeping.
func isClusterAPIKey(key string) bool {
	return inDomain(key, clusterAPIDomain) && !annotationReachesNode(key)
}

func selects(selector *metav1.LabelSelector, key string) bool {
	_, matched := selector.MatchLabels[key]
	return matched || hasExpression(selector, key)
}

func hasExpression(selector *metav1.LabelSelector, key string) bool {
	return selector != nil && slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool { return e.Key == key })
}

// with sets a key in marks, which it makes if need be.
func with(marks map[string]string, key, value string) map[string]string {
	if marks == nil {
		marks = map[string]string{}
	}
	marks[key] = value
	return marks
}

// withDefault is with, unless the key is there.
func withDefault(marks map[string]string, key, value string) map[string]string {
	if _, ok := marks[key]; ok {
		return marks
	}
	return with(marks, key, value)
}
