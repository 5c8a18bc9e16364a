package machineset

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
)

const (
	defaultReplicas  = 3
	workerRole       = "worker"
	controlPlaneRole = "master"
	machineAPIV1Beta = "machine.openshift.io/v1beta1"
)

// ErrNoProvider is the answer to a nil Provider.
var ErrNoProvider = errors.New("the provider is nil; pass one, such as aws.Provider")

// Options adjusts a build. The zero value is ready to use.
type Options struct {
	// Path is where the pool is in your resource, such as spec.pool. Field errors
	// start with it. The default is "pool".
	Path *field.Path

	// Running says that the pool already has machines. What the facts object to,
	// such as a zone that has dropped out of them or a size that has become
	// restricted, is then a warning and a [Set.Restriction] instead of an error,
	// so that the pool can still shrink, and scale elsewhere.
	Running bool
	// Lenient turns the installer's advice, such as its smallest sizes and its
	// reserved tag prefixes, from errors into warnings. What no machine could
	// start with is still an error.
	Lenient bool
}

// Build returns a pool's MachineSets, one per failure domain, and its
// MachineAutoscalers if it has bounds. A set is named infraID-pool-suffix; a
// name over 63 characters is shortened with a stable hash.
//
// A bad pool gives [FieldErrors] and no objects. So does a pool whose management
// is ClusterAPI: package clusterapi builds pools of both kinds.
func Build(pool Pool, provider Provider, options Options) (Result, error) {
	if isNil(provider) {
		return Result{}, ErrNoProvider
	}
	request := newRequest(pool, options)
	errs := check.Errors(pool.Validate(request.Path))
	if pool.Management == ClusterAPI {
		errs.Invalid(request.Path, "management", pool.Management, "machineset.Build makes Machine API objects only; call clusterapi.Build")
	} else {
		pool.Deletion.refuseTimeLimits(&errs, request.Path)
		pool.refuseBootstrap(&errs, request.Path)
	}
	layout, problems := provider.Place(request)
	if len(problems) == 0 {
		problems = layout.validate(request)
	}
	if len(problems) == 0 {
		problems = layout.validateNames(request)
	}
	pool = request.Pool
	pool.Role = cmp.Or(pool.Role, layout.DefaultRole, workerRole)
	if pool.Role == controlPlaneRole {
		errs.Invalid(request.Path, "role", pool.Role, "the ControlPlaneMachineSet would take these machines for its own; choose another role, or call BuildControlPlane")
	}
	if errs = append(errs, problems...); len(errs) == 0 {
		errs.Syntax(request.Path, "role", pool.Role, validation.IsValidLabelValue(pool.Role))
	}
	if len(errs) > 0 {
		return Result{}, FieldErrors(errs)
	}
	if pool.Replicas == nil && pool.Autoscaling == nil {
		pool.Replicas = new(cmp.Or(max(layout.DefaultReplicas, 0), defaultReplicas))
	}
	result := newResult(pool, layout)
	if request.Pool.Role == "" {
		for i := range result.Sets {
			result.Sets[i].UnstatedInSet = append(result.Sets[i].UnstatedInSet, roleLabelPaths...)
		}
	}
	return result, nil
}

var roleLabelPaths = []string{
	"metadata.labels[" + names.RoleLabel + "]", "metadata.labels[" + names.TypeLabel + "]",
	"spec.template.metadata.labels[" + names.RoleLabel + "]", "spec.template.metadata.labels[" + names.TypeLabel + "]",
}

func isNil(provider Provider) bool {
	value := reflect.ValueOf(provider)
	return provider == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

var defaultPath = field.NewPath("pool")

// newRequest copies the pool, so that nothing later can reach the caller's.
func newRequest(pool Pool, options Options) Request {
	pool = *pool.DeepCopy()
	pool.Architecture = cmp.Or(pool.Architecture, AMD64)
	pool.Management = cmp.Or(pool.Management, MachineAPI)
	return Request{Pool: pool, Path: cmp.Or(options.Path, defaultPath), Running: options.Running, Lenient: options.Lenient}
}

func newResult(pool Pool, layout Layout) Result {
	result := Result{
		Cluster:  layout.Cluster,
		Pool:     pool,
		Sets:     make([]Set, len(layout.Placements)),
		Scope:    Scope{Zones: slices.Clone(layout.Scope.Zones), Exact: layout.Scope.Exact},
		OwnImage: layout.OwnImage,
		Secrets:  layout.secrets(),
		Warnings: slices.Clone(layout.Warnings),
	}
	result.ProviderPath = layout.ProviderPath
	layout.Cluster.Platform.DeepCopyInto(&result.Cluster.Platform)
	for i, placement := range layout.Placements {
		set := Set{
			FailureDomain: placement.FailureDomain,
			InstanceType:  *placement.InstanceType.DeepCopy(),
			Defaulted:     slices.Clone(placement.Defaulted),
			Unstated:      slices.Clone(placement.Unstated),
			FromFacts:     slices.Clone(placement.FromFacts),
			Cleared:       slices.Clone(placement.Cleared),
			UnstatedInSet: slices.Clone(placement.UnstatedInSet),
			SharesSite:    placement.SharesSite,
			Restriction:   placement.Restriction,
		}
		var most int32
		if bounds := pool.Autoscaling; bounds != nil {
			set.Replicas, most = share(bounds.Min, len(result.Sets), i), share(bounds.Max, len(result.Sets), i)
			set.Autoscaling = &Autoscaling{Min: set.Replicas, Max: most}
		} else {
			set.Replicas = share(*pool.Replicas, len(result.Sets), i)
			most = set.Replicas
		}
		machineSet := newMachineSet(pool, layout, placement, set.Replicas)
		layout.Description.annotate(&machineSet.ObjectMeta)
		set.Object = machineSet
		if set.Autoscaling != nil {
			annotateCapacity(machineSet, pool, placement, int(pool.Autoscaling.Min) < len(result.Sets))
			set.Autoscaler = newAutoscaler(machineSet, *set.Autoscaling)
		}
		result.Sets[i] = set
		result.ServerGroups = joinServerGroup(result.ServerGroups, placement.ServerGroup, most)
	}
	if pool.HealthCheck != nil {
		result.HealthCheck = newHealthCheck(pool, layout.Cluster.InfraID, result.Sets)
	}
	return result
}

func newMachineSet(pool Pool, layout Layout, placement Placement, replicas int32) *machinev1beta1.MachineSet {
	infraID := layout.Cluster.InfraID
	name := layout.setName(pool, placement)

	labels := clusterLabels(infraID, pool)
	labels[PoolLabel] = pool.Name
	if layout.LabelSetsWithRole {
		labels[names.RoleLabel], labels[names.TypeLabel] = pool.Role, pool.Role
	}
	templateLabels := machineLabels(infraID, pool)
	templateLabels[names.MachineSetLabel] = name

	return &machinev1beta1.MachineSet{
		TypeMeta: metav1.TypeMeta{APIVersion: machineAPIV1Beta, Kind: "MachineSet"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:   names.MachineAPINamespace,
			Name:        name,
			Labels:      labels,
			Annotations: map[string]string{FailureDomainAnnotation: placement.FailureDomain.Key},
		},
		Spec: machinev1beta1.MachineSetSpec{
			Replicas:     &replicas,
			DeletePolicy: string(pool.Deletion.Order),
			Selector:     metav1.LabelSelector{MatchLabels: map[string]string{names.ClusterLabel: infraID, names.MachineSetLabel: name}},
			Template: machinev1beta1.MachineTemplateSpec{
				ObjectMeta: machinev1beta1.ObjectMeta{Labels: templateLabels},
				Spec:       machineSpec(pool, placement),
			},
		},
	}
}

func clusterLabels(infraID string, pool Pool) map[string]string {
	labels := map[string]string{names.ClusterLabel: infraID}
	if pool.OSStream != "" {
		labels[names.OSStreamLabel] = pool.OSStream
	}
	return labels
}

func machineLabels(infraID string, pool Pool) map[string]string {
	labels := clusterLabels(infraID, pool)
	labels[names.RoleLabel], labels[names.TypeLabel] = pool.Role, pool.Role
	if pool.OperatingSystem == Windows {
		labels[names.OSLabel] = string(Windows)
	}
	maps.Copy(labels, pool.MachineLabels)
	return labels
}

func machineSpec(pool Pool, placement Placement) machinev1beta1.MachineSpec {
	spec := machinev1beta1.MachineSpec{
		ProviderSpec: machinev1beta1.ProviderSpec{Value: &runtime.RawExtension{Raw: bytes.Clone(placement.ProviderSpec)}},
	}
	if count := len(placement.NodeLabels) + len(pool.NodeLabels); count > 0 || pool.OperatingSystem == Windows {
		spec.Labels = make(map[string]string, count)
		if pool.OperatingSystem == Windows {
			spec.Labels[names.WorkerRoleLabel] = "" // a Linux kubelet adds this itself
		}
		maps.Copy(spec.Labels, placement.NodeLabels)
		maps.Copy(spec.Labels, pool.NodeLabels)
	}
	for _, taints := range [][]corev1.Taint{pool.Taints, placement.Taints} {
		for _, taint := range taints {
			if indexOfTaint(spec.Taints, taint) < 0 {
				spec.Taints = append(spec.Taints, *taint.DeepCopy())
			}
		}
	}
	return spec
}

func (l Layout) secrets() []types.NamespacedName {
	secrets := make([]types.NamespacedName, len(l.Secrets))
	for i, name := range l.Secrets {
		secrets[i] = types.NamespacedName{Namespace: names.MachineAPINamespace, Name: name}
	}
	return secrets
}

func joinServerGroup(groups []ServerGroup, group *ServerGroup, members int32) []ServerGroup {
	if group == nil {
		return groups
	}
	i := slices.IndexFunc(groups, func(other ServerGroup) bool { return other.ID == group.ID && other.Name == group.Name })
	if i < 0 {
		i, groups = len(groups), append(groups, *group)
		groups[i].Members = 0
	}
	groups[i].Members += members
	return groups
}
