package object

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/names"
)

// The kinds that hold machines or scale them. Templates go by [ID.IsTemplate].
var (
	MachineAPIMachine      = schema.GroupKind{Group: MachineAPIGroup, Kind: "Machine"}
	MachineAPISet          = schema.GroupKind{Group: MachineAPIGroup, Kind: "MachineSet"}
	ControlPlaneMachineSet = schema.GroupKind{Group: MachineAPIGroup, Kind: "ControlPlaneMachineSet"}
	MachineAutoscaler      = schema.GroupKind{Group: AutoscalingGroup, Kind: "MachineAutoscaler"}
	ClusterAPIMachine      = schema.GroupKind{Group: ClusterAPIGroup, Kind: "Machine"}
	ClusterAPISet          = schema.GroupKind{Group: ClusterAPIGroup, Kind: "MachineSet"}
	MachineDeployment      = schema.GroupKind{Group: ClusterAPIGroup, Kind: "MachineDeployment"}
	MachinePool            = schema.GroupKind{Group: ClusterAPIGroup, Kind: "MachinePool"}
	KubeadmControlPlane    = schema.GroupKind{Group: ControlPlaneGroup, Kind: "KubeadmControlPlane"}
)

// An ID names an object, whatever its API version.
type ID struct {
	schema.GroupKind
	Namespace, Name string
}

// String names the object for a message, as in `MachineSet "demo-worker-a"`.
func (id ID) String() string { return id.Kind + " " + strconv.Quote(id.Name) }

// Named returns the ID of another object of the same kind and namespace.
func (id ID) Named(name string) ID {
	id.Name = name
	return id
}

// IsMachine is true for a Machine of either API.
func (id ID) IsMachine() bool {
	return id.GroupKind == MachineAPIMachine || id.GroupKind == ClusterAPIMachine
}

// IsSet is true for a MachineSet of either API, and for a MachineDeployment.
func (id ID) IsSet() bool {
	return id.GroupKind == MachineAPISet || id.GroupKind == ClusterAPISet || id.GroupKind == MachineDeployment
}

// IsControlPlane is true for what runs a control plane's machines in either API.
func (id ID) IsControlPlane() bool {
	return id.GroupKind == ControlPlaneMachineSet || id.GroupKind == KubeadmControlPlane
}

// IsAutoscaler is true for a MachineAutoscaler.
func (id ID) IsAutoscaler() bool { return id.GroupKind == MachineAutoscaler }

// IsTemplate is true for any provider's machine template.
func (id ID) IsTemplate() bool {
	return id.Group == InfrastructureGroup && strings.HasSuffix(id.Kind, "MachineTemplate")
}

// IsInfrastructureMachine is true for what Cluster API makes from a template for each Machine.
func (id ID) IsInfrastructureMachine() bool {
	return id.Group == InfrastructureGroup && strings.HasSuffix(id.Kind, "Machine")
}

// IsClusterAPI is true for the objects of Cluster API and its providers.
func (id ID) IsClusterAPI() bool {
	return id.Group == ClusterAPIGroup || id.Group == InfrastructureGroup || id.Group == ControlPlaneGroup
}

// Twin returns the Machine or MachineSet that OpenShift would mirror this one to, or the zero ID.
func (id ID) Twin() ID {
	switch {
	case !id.IsMachine() && id.Kind != MachineAPISet.Kind:
	case id.Group == MachineAPIGroup && id.Namespace == names.MachineAPINamespace:
		return ID{schema.GroupKind{Group: ClusterAPIGroup, Kind: id.Kind}, names.ClusterAPINamespace, id.Name}
	case id.Group == ClusterAPIGroup && id.Namespace == names.ClusterAPINamespace:
		return ID{schema.GroupKind{Group: MachineAPIGroup, Kind: id.Kind}, names.MachineAPINamespace, id.Name}
	}
	return ID{}
}
