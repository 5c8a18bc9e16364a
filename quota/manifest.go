package quota

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/internal/providerspec"
)

const (
	machineKind      = "Machine"
	setKind          = "MachineSet"
	controlPlaneKind = "ControlPlaneMachineSet"
	deploymentKind   = "MachineDeployment"
	autoscalerKind   = "MachineAutoscaler"
)

var readKinds = map[string][]string{
	object.MachineAPIGroup:  {machineKind, setKind, controlPlaneKind},
	object.ClusterAPIGroup:  {machineKind, setKind, deploymentKind},
	object.AutoscalingGroup: {autoscalerKind},
}

// manifest has the fields that matter of every kind that is read, in all their versions.
type manifest struct {
	key   objectKey
	index int
	// machineSpec is all that an infrastructure object is read for.
	machineSpec json.RawMessage

	Metadata metadata `json:"metadata"`
	Spec     struct {
		machine
		Replicas         *int32 `json:"replicas"`
		AuthoritativeAPI string `json:"authoritativeAPI"`
		State            string `json:"state"`
		Selector         struct {
			MatchLabels map[string]string `json:"matchLabels"`
		} `json:"selector"`
		Template struct {
			Metadata     metadata `json:"metadata"`
			Spec         machine  `json:"spec"`
			ControlPlane struct {
				Spec           machine        `json:"spec"`
				FailureDomains failureDomains `json:"failureDomains"`
			} `json:"machines_v1beta1_machine_openshift_io"`
		} `json:"template"`
		Strategy strategy `json:"strategy"`
		Rollout  struct {
			Strategy strategy `json:"strategy"`
		} `json:"rollout"`
		MaxReplicas    int32     `json:"maxReplicas"`
		ScaleTargetRef reference `json:"scaleTargetRef"`
	} `json:"spec"`
	Status struct {
		AuthoritativeAPI string `json:"authoritativeAPI"`
	} `json:"status"`
}

type metadata struct {
	Name            string            `json:"name"`
	Namespace       string            `json:"namespace"`
	Labels          map[string]string `json:"labels"`
	Annotations     map[string]string `json:"annotations"`
	OwnerReferences []reference       `json:"ownerReferences"`
}

type machine struct {
	ProviderSpec struct {
		Value json.RawMessage `json:"value"`
	} `json:"providerSpec"`
	InfrastructureRef reference `json:"infrastructureRef"`
	FailureDomain     string    `json:"failureDomain"`
}

type reference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type strategy struct {
	Type          string `json:"type"`
	RollingUpdate struct {
		MaxSurge *intstr.IntOrString `json:"maxSurge"`
	} `json:"rollingUpdate"`
}

// readManifest returns nil for an object that has nothing to do with machines.
func readManifest(obj runtime.Object) (*manifest, error) {
	kind, err := object.KindOf(obj)
	if err != nil {
		return nil, err
	}
	infrastructure := kind.Group == object.InfrastructureGroup && providerspec.Platform(templateKind(kind.Kind)) != ""
	if !infrastructure && !slices.Contains(readKinds[kind.Group], kind.Kind) {
		return nil, refuseHiddenMachines(obj, kind)
	}
	data, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	var m manifest
	if infrastructure {
		m, err = readInfrastructure(data, kind.Kind)
	} else {
		m, err = decodeAs[manifest](data, nil)
	}
	m.key = keyOf(kind.Group, kind.Kind, m.Metadata.Namespace, m.Metadata.Name)
	return &m, err
}

// templateKind gives AWSMachineTemplate for both that and AWSMachine.
func templateKind(kind string) string { return strings.TrimSuffix(kind, "Template") + "Template" }

func readInfrastructure(data []byte, kind string) (manifest, error) {
	type holder struct {
		Metadata metadata        `json:"metadata"`
		Spec     json.RawMessage `json:"spec"`
	}
	outer, err := decodeAs[holder](data, nil)
	if err != nil || kind != templateKind(kind) {
		return manifest{Metadata: outer.Metadata, machineSpec: outer.Spec}, err
	}
	inner, err := decodeAs[struct {
		Template holder `json:"template"`
	}](outer.Spec, field.NewPath("spec"))
	return manifest{Metadata: outer.Metadata, machineSpec: inner.Template.Spec}, err
}

// decodeAs takes the slow, lenient way only for JSON that needs it. No data is the zero value.
func decodeAs[T any](data []byte, path *field.Path) (T, error) {
	var quick, lenient T
	if len(data) == 0 || json.Unmarshal(data, &quick) == nil {
		return quick, nil
	}
	_, errs := decode.JSON(data, &lenient, path)
	return lenient, check.Join(errs)
}

// yieldsToClusterAPI goes by the status, and during a migration by where it is going.
func (m *manifest) yieldsToClusterAPI() bool {
	now := machinev1beta1.MachineAuthority(m.Status.AuthoritativeAPI)
	if now == machinev1beta1.MachineAuthorityMigrating {
		now = ""
	}
	return cmp.Or(now, machinev1beta1.MachineAuthority(m.Spec.AuthoritativeAPI)) == machinev1beta1.MachineAuthorityClusterAPI
}

func (m *manifest) selects(labels map[string]string) bool {
	if m == nil {
		return false
	}
	for key, value := range m.Spec.Selector.MatchLabels {
		if labels[key] != value {
			return false
		}
	}
	return isControlPlane(labels)
}
