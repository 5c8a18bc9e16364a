package quota

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
)

var (
	clusterKind  = schema.GroupKind{Group: object.ClusterAPIGroup, Kind: "Cluster"}
	topologyPath = jsonpath.Parse("spec.topology")

	errTopology = fmt.Errorf("the machines of its spec.topology %w; pass the control plane and MachineDeployments "+
		"that Cluster API makes from it, or leave it out", ErrUnsupported)
)

// refuseOtherMachines keeps what asks for machines in a way that is not read, as a
// MachinePool or another provider's control plane does, from passing for no machines.
func refuseOtherMachines(obj runtime.Object, id object.ID) error {
	_, namesake := rank[id.Kind]
	if namesake || strings.HasSuffix(id.Kind, object.MachinePool.Kind) && id.Group != object.InfrastructureGroup || refersToMachines(obj) {
		return fmt.Errorf("a %s of %s %w; check its kind and apiVersion, or leave it out", id.Kind, id.Group, ErrUnsupported)
	}
	return nil
}

var (
	machineTemplatePath = jsonpath.Parse("spec.machineTemplate")
	referredKinds       = jsonpath.AnyOf("spec.infrastructureRef.kind", "spec.scaleTargetRef.kind")
)

func refersToMachines(obj runtime.Object) bool {
	read, err := object.Read(obj)
	return err == nil && (machineTemplatePath.Get(read.Object) != nil || strings.Contains(referredKinds.Text(read.Object), "Machine"))
}
