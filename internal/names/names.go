// Package names holds the namespaces, label keys and naming rules that several
// packages must agree on. All of them end up in users' clusters, so none may change.
package names

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// The namespaces where OpenShift keeps each API's objects.
const (
	MachineAPINamespace = "openshift-machine-api"
	ClusterAPINamespace = "openshift-cluster-api"
)

// Labels of Machine API objects.
const (
	ClusterLabel    = "machine.openshift.io/cluster-api-cluster"
	MachineSetLabel = "machine.openshift.io/cluster-api-machineset"
	RoleLabel       = "machine.openshift.io/cluster-api-machine-role"
	TypeLabel       = "machine.openshift.io/cluster-api-machine-type"
	OSStreamLabel   = "machineconfiguration.openshift.io/osstream"
	// OSLabel is Windows on the machines that the Windows Machine Config Operator sets up.
	OSLabel = "machine.openshift.io/os-id"
)

// Labels of Cluster API objects and of Nodes.
const (
	ClusterAPIClusterLabel          = "cluster.x-k8s.io/cluster-name"
	ClusterAPISetLabel              = "cluster.x-k8s.io/set-name"
	ClusterAPIDeploymentLabel       = "cluster.x-k8s.io/deployment-name"
	ClusterAPIControlPlaneLabel     = "cluster.x-k8s.io/control-plane"
	ClusterAPIControlPlaneNameLabel = "cluster.x-k8s.io/control-plane-name"
	ClusterAPITopologyLabel         = "topology.cluster.x-k8s.io/owned"
	NodeRolePrefix                  = "node-role.kubernetes.io/"
	WorkerRoleLabel                 = NodeRolePrefix + "worker"
	ArchitectureLabel               = "kubernetes.io/arch"
)

// Annotations that tell the cluster autoscaler what a set's next Node would be like.
const (
	CapacityCPU     = "capacity.cluster-autoscaler.kubernetes.io/cpu"
	CapacityMemory  = "capacity.cluster-autoscaler.kubernetes.io/memory"
	CapacityGPUs    = "capacity.cluster-autoscaler.kubernetes.io/gpu-count"
	CapacityGPUType = "capacity.cluster-autoscaler.kubernetes.io/gpu-type"
	CapacityDisk    = "capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk"
	CapacityLabels  = "capacity.cluster-autoscaler.kubernetes.io/labels"
	CapacityTaints  = "capacity.cluster-autoscaler.kubernetes.io/taints"

	MachineAPICPU    = "machine.openshift.io/vCPU"
	MachineAPIMemory = "machine.openshift.io/memoryMb"
	MachineAPIGPUs   = "machine.openshift.io/GPU"
)

// Annotations that hold an autoscaled set's bounds.
const (
	MachineAPIMinSize = "machine.openshift.io/cluster-api-autoscaler-node-group-min-size"
	MachineAPIMaxSize = "machine.openshift.io/cluster-api-autoscaler-node-group-max-size"
	ClusterAPIMinSize = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"
	ClusterAPIMaxSize = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"
)

// WindowsUserData is the Secret that the Windows Machine Config Operator writes.
const WindowsUserData = "windows-user-data"

// Prefix starts every label and annotation of our own.
const Prefix = "poolwright.io/"

// DescriptionAnnotation holds an outside provider's description of its provider spec, as JSON.
const DescriptionAnnotation = Prefix + "spec-description"

// MaxLabelValue is the longest label value, and so the longest name of a set.
const MaxLabelValue = 63

const hashLength = 8

// Fit returns name if it is at most limit bytes long. Otherwise it keeps the
// start and ends in a dash and 8 hex digits of the whole name's SHA-256, so that
// long names still differ. The limit must leave room for that ending.
func Fit(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	start := strings.TrimRight(name[:max(limit-hashLength-1, 0)], "-.")
	return start + "-" + hex.EncodeToString(sum[:hashLength/2])
}

const shortHashLength = 5

// Set names a pool's set: infraID-pool-suffix, where the suffix may be empty. With
// a limit above zero there is no infra ID, and a name that is still too long
// keeps its start and ends in 5 hex digits of its SHA-256.
func Set(infraID, pool, suffix string, limit int) string {
	switch {
	case limit <= 0 && suffix == "":
		return Fit(infraID+"-"+pool, MaxLabelValue)
	case limit <= 0:
		return Fit(infraID+"-"+pool+"-"+suffix, MaxLabelValue)
	}
	name := strings.TrimSuffix(pool+"-"+suffix, "-")
	if limit = min(limit, MaxLabelValue); len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	kept := max(limit-shortHashLength, 0)
	return name[:kept] + hex.EncodeToString(sum[:])[:limit-kept]
}

// CapacityArchitecture returns the architecture in a set's CapacityLabels
// annotation, or "" if it names none.
func CapacityArchitecture(annotations map[string]string) string {
	for label := range strings.SplitSeq(annotations[CapacityLabels], ",") {
		if value, ok := strings.CutPrefix(strings.TrimSpace(label), ArchitectureLabel+"="); ok {
			return value
		}
	}
	return ""
}

// IsGeneratedLabel says that the builders set this label on machines themselves.
func IsGeneratedLabel(key string) bool {
	switch key {
	case ClusterLabel, MachineSetLabel, RoleLabel, TypeLabel, OSStreamLabel,
		ClusterAPIClusterLabel, ClusterAPISetLabel, ClusterAPIDeploymentLabel:
		return true
	}
	return strings.HasPrefix(key, Prefix)
}
