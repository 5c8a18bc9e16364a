package machineset

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
)

// ControlPlane is a built control plane.
type ControlPlane struct {
	Machines []*machinev1beta1.Machine
	// Set is nil where no ControlPlaneMachineSet can manage the machines: for a single one, and on IBM Cloud.
	Set *machinev1.ControlPlaneMachineSet

	// Secrets, ServerGroups and Warnings are as in [Result].
	Secrets      []types.NamespacedName
	ServerGroups []ServerGroup
	Warnings     []Warning
}

// Objects returns the Machines, and then the ControlPlaneMachineSet if there is one.
func (c ControlPlane) Objects() []Object {
	objects := make([]Object, 0, len(c.Machines)+1)
	for _, machine := range c.Machines {
		objects = append(objects, machine)
	}
	if c.Set != nil {
		objects = append(objects, c.Set)
	}
	return objects
}

// BuildControlPlane returns 1, 3 or 5 Machines, assigned to the failure domains in
// turn, and the ControlPlaneMachineSet that manages them. The zero Pool is the
// usual control plane: three machines named infraID-master-index. A bad pool
// gives [FieldErrors] and no objects.
func BuildControlPlane(pool Pool, provider ControlPlaneProvider, options Options) (ControlPlane, error) {
	if isNil(provider) {
		return ControlPlane{}, ErrNoProvider
	}
	pool.Name, pool.Role = cmp.Or(pool.Name, controlPlaneRole), cmp.Or(pool.Role, controlPlaneRole)
	if pool.Replicas == nil && pool.Autoscaling == nil {
		pool.Replicas = new(int32(defaultReplicas))
	}
	request := newRequest(pool, options)
	layout, problems := provider.PlaceControlPlane(request)
	if len(problems) == 0 {
		problems = layout.validate(request)
	}
	if errs := append(pool.validateAsControlPlane(request.Path), problems...); len(errs) > 0 {
		return ControlPlane{}, FieldErrors(errs)
	}

	plane := ControlPlane{Secrets: layout.secrets(), Warnings: slices.Clone(layout.Warnings)}
	for i := range int(*pool.Replicas) {
		placement := layout.Placements[i%len(layout.Placements)]
		plane.Machines = append(plane.Machines, &machinev1beta1.Machine{
			TypeMeta: metav1.TypeMeta{APIVersion: machineAPIV1Beta, Kind: "Machine"},
			ObjectMeta: metav1.ObjectMeta{
				Namespace: names.MachineAPINamespace,
				Name:      controlPlaneMachineName(layout.Cluster.InfraID, pool.Name, i),
				Labels:    machineLabels(layout.Cluster.InfraID, pool),
			},
			Spec: machineSpec(pool, placement),
		})
		layout.Description.annotate(&plane.Machines[i].ObjectMeta)
		plane.ServerGroups = joinServerGroup(plane.ServerGroups, placement.ServerGroup, 1)
	}
	if len(plane.Machines) > 1 && !layout.MachinesOnly {
		plane.Set = newControlPlaneSet(pool, layout)
		layout.Description.annotate(&plane.Set.ObjectMeta)
	}
	return plane, nil
}

// controlPlaneMachineName keeps the index last even in a shortened name, since
// the ControlPlaneMachineSet controller reads it from there.
func controlPlaneMachineName(infraID, pool string, index int) string {
	suffix := "-" + strconv.Itoa(index)
	return names.Fit(infraID+"-"+pool, names.MaxLabelValue-len(suffix)) + suffix
}

func (p Pool) validateAsControlPlane(path *field.Path) field.ErrorList {
	errs := check.Errors(p.Validate(path))
	if p.Replicas != nil && *p.Replicas >= 0 && !slices.Contains([]int32{1, 3, 5}, *p.Replicas) {
		errs.Invalid(path, "replicas", *p.Replicas, "a control plane has 1, 3 or 5 machines")
	}
	if p.Autoscaling != nil {
		errs.Forbidden(path, "autoscaling", "a control plane cannot autoscale; set replicas")
	}
	if p.Management == ClusterAPI {
		errs.Invalid(path, "management", p.Management, "a control plane runs on MachineAPI only")
	}
	check.OneOf(&errs, path, "role", p.Role, controlPlaneRole)
	if p.OperatingSystem == Windows {
		errs.Invalid(path, "operatingSystem", p.OperatingSystem, "a control plane runs on Linux only")
	}
	const computeOnly = "is for compute pools only; remove it"
	if p.HealthCheck != nil {
		errs.Forbidden(path, "healthCheck", computeOnly)
	}
	if p.Deletion != (Deletion{}) {
		errs.Forbidden(path, "deletion", computeOnly)
	}
	p.refuseBootstrap(&errs, path)
	if p.SetNames != nil && p.SetNames.Pool == p.Name {
		errs.Forbidden(path, "setNames", computeOnly)
	}
	return field.ErrorList(errs)
}

func (l ControlPlaneLayout) validate(request Request) field.ErrorList {
	errs := l.Layout.validate(request)
	if !l.MachinesOnly && !isJSONObject(l.ProviderSpec) {
		errs = append(errs, field.InternalError(request.Path, fmt.Errorf("the provider's control plane template %w", errNoProviderSpec)))
	}
	return errs
}

func newControlPlaneSet(pool Pool, layout ControlPlaneLayout) *machinev1.ControlPlaneMachineSet {
	infraID := layout.Cluster.InfraID
	return &machinev1.ControlPlaneMachineSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "machine.openshift.io/v1", Kind: "ControlPlaneMachineSet"},
		ObjectMeta: metav1.ObjectMeta{Namespace: names.MachineAPINamespace, Name: "cluster", Labels: clusterLabels(infraID, pool)},
		Spec: machinev1.ControlPlaneMachineSetSpec{
			State:    machinev1.ControlPlaneMachineSetStateActive,
			Replicas: new(*pool.Replicas),
			Strategy: machinev1.ControlPlaneMachineSetStrategy{Type: machinev1.RollingUpdate},
			Selector: metav1.LabelSelector{MatchLabels: map[string]string{
				names.ClusterLabel: infraID, names.RoleLabel: controlPlaneRole, names.TypeLabel: controlPlaneRole,
			}},
			Template: machinev1.ControlPlaneMachineSetTemplate{
				MachineType: machinev1.OpenShiftMachineV1Beta1MachineType,
				OpenShiftMachineV1Beta1Machine: &machinev1.OpenShiftMachineV1Beta1MachineTemplate{
					FailureDomains: layout.FailureDomains.DeepCopy(),
					ObjectMeta:     machinev1.ControlPlaneMachineSetTemplateObjectMeta{Labels: machineLabels(infraID, pool)},
					Spec:           machineSpec(pool, Placement{ProviderSpec: layout.ProviderSpec}),
				},
			},
		},
	}
}
