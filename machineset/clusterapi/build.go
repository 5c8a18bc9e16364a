package clusterapi

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

const (
	controlPlaneRole = "control-plane"
	needsTaintGate   = "taints need Cluster API's MachineTaintPropagation feature gate, which this cluster is not known to have; turn it on, or use management MachineAPI"
)

// Build builds a pool for the API that its Management field names. For
// MachineAPI, which is the default, it is machineset.Build.
//
// For ClusterAPI each of the result's sets has a Template, and as its Object a
// *clusterv1.MachineSet or *clusterv1.MachineDeployment. They are not paused.
// An autoscaled set has the cluster autoscaler's annotations and no Autoscaler.
// The result's HealthCheck is a *clusterv1.MachineHealthCheck.
//
// A bad pool gives machineset.FieldErrors and no objects. So does one whose
// machines Cluster API would start differently, such as one with an AMI known
// only by its name. Errors in options start with "options".
func Build(pool machineset.Pool, provider machineset.Provider, options Options) (machineset.Result, error) {
	options = options.withDefaultPaths()
	if pool.Management != machineset.ClusterAPI {
		return buildForMachineAPI(pool, provider, options)
	}
	b := builder{options: options}
	result, err := machineset.Build(machineAPIPart(pool), provider, options.forMachineAPI())
	var problems machineset.FieldErrors
	if err != nil && !errors.As(err, &problems) {
		return machineset.Result{}, err
	}
	b.errs = check.Errors(problems)
	b.validateClusterAPIPart(pool)
	b.errs = append(b.errs, options.validate()...)
	b.warnings = result.Warnings
	convertible := len(b.errs) == 0 && b.chooseCloud(result.Cluster)
	if len(pool.Taints) > 0 && !options.TaintPropagation {
		b.errs.Forbidden(b.options.Path, "taints", needsTaintGate)
	}
	if convertible {
		result.Pool = withClusterAPIPart(result.Pool, pool)
		b.platform = b.providerPath(result)
		b.convert(&result)
		if b.cloud != nil && b.cloud.isMoot != nil {
			result.Warnings = slices.DeleteFunc(result.Warnings, b.cloud.isMoot)
		}
	}
	if len(b.errs) > 0 {
		return machineset.Result{}, machineset.FieldErrors(b.errs)
	}
	return result, nil
}

func buildForMachineAPI(pool machineset.Pool, provider machineset.Provider, options Options) (machineset.Result, error) {
	result, err := machineset.Build(pool, provider, options.forMachineAPI())
	if err == nil && options.Deployments != nil {
		result.Warnings = append(result.Warnings, machineset.Warning{
			Field:   options.DeploymentsPath.String(),
			Message: "has no effect, since Machine API has no MachineDeployments; remove it, or use management ClusterAPI",
		})
	}
	return result, err
}

// A builder turns one pool's Machine API result into its Cluster API one.
type builder struct {
	options  Options
	cloud    *cloud
	platform *field.Path // the root of the cloud's half of the pool
	pool     machineset.Pool
	cluster  machineapi.Cluster
	errs     check.Errors
	warnings []machineset.Warning
}

func (b *builder) chooseCloud(cluster machineset.Cluster) (usable bool) {
	platform := cluster.Platform.Type
	if b.cloud = clouds[platform]; b.cloud == nil {
		b.errs.Invalid(b.options.Path, "management", machineset.ClusterAPI,
			fmt.Sprintf("works on %v, and the platform is %q; use MachineAPI", slices.Sorted(maps.Keys(clouds)), platform))
	} else if b.cloud.checkCluster != nil {
		b.cloud.checkCluster(b, cluster)
	}
	return len(b.errs) == 0
}

// providerPath falls back on install-config's layout, for a provider that does not say.
func (b *builder) providerPath(result machineset.Result) *field.Path {
	if result.ProviderPath != "" {
		return field.NewPath(result.ProviderPath)
	}
	return b.options.Path.Child("platform", strings.ToLower(string(result.Cluster.Platform.Type)))
}

// convert changes result in place, since nobody else has seen it.
func (b *builder) convert(result *machineset.Result) {
	b.pool = result.Pool
	b.cluster = machineapi.Cluster{
		AzureSubscriptionID: result.Cluster.SubscriptionID,
		Infrastructure: &configv1.Infrastructure{Status: configv1.InfrastructureStatus{
			InfrastructureName: result.Cluster.InfraID, PlatformStatus: &result.Cluster.Platform,
		}},
	}
	if b.pool.Role == controlPlaneRole {
		b.errs.Invalid(b.options.Path, "role", b.pool.Role, "it would mark these Nodes as the control plane, which runs on MachineAPI only; choose another role")
	}
	result.Secrets = nil
	for i := range result.Sets {
		set := &result.Sets[i]
		if converted, ok := b.convertSet(set); ok {
			set.Object, set.Template, set.Autoscaler = converted.MachineSet, converted.Template, nil
			result.Secrets = appendNew(result.Secrets, b.secretsOf(converted)...)
		}
	}
	if b.options.Deployments != nil && len(b.errs) == 0 {
		b.makeDeployments(result.Sets)
	}
	if result.HealthCheck != nil && len(b.errs) == 0 {
		result.HealthCheck = b.convertHealthCheck(result.HealthCheck.(*machinev1beta1.MachineHealthCheck), result.Sets[0].Object)
	}
	result.Warnings = b.warnings
}

func (b *builder) convertSet(set *machineset.Set) (machineapi.ClusterAPISet, bool) {
	source := set.Object.(*machinev1beta1.MachineSet)
	if len(b.pool.Taints) == 0 && len(source.Spec.Template.Spec.Taints) > 0 && !b.options.TaintPropagation {
		b.refuse(b.options.Path.Child("management"), "this pool's Nodes get the taint "+source.Spec.Template.Spec.Taints[0].ToString()+", and "+needsTaintGate)
	}
	b.relabel(source)
	var spec specDocuments
	converted, losses, err := machineapi.ToClusterAPI(source, b.cluster, machineapi.Options{
		OneWay:      true,
		Unpaused:    true,
		AllowLoss:   true, // report makes field errors of the losses.
		Namespace:   b.options.Namespace,
		ClusterName: b.options.ClusterName,
		Customize:   func(machine *machineapi.MachineSpec) { spec = b.customize(machine) },
	})
	if err != nil {
		b.reportErrors(err)
		return converted, false
	}
	if source.Spec.DeletePolicy == "" {
		converted.MachineSet.Spec.Deletion.Order = "" // The pool has no opinion, so an administrator may.
	}
	b.setClusterAPIPart(&converted.MachineSet.Spec.Template.Spec)
	b.translatePaths(set, source.Spec.Template.Spec.ProviderSpec.Value.Raw, spec)
	if _, stated := b.pool.NodeLabels[names.WorkerRoleLabel]; !stated && (b.pool.Role != "worker" || len(set.UnstatedInSet) > 0) {
		set.UnstatedInSet = append(set.UnstatedInSet, "spec.template.metadata.labels["+names.WorkerRoleLabel+"]")
	}
	unsynced := b.report(losses, source)
	if set.Autoscaling != nil {
		b.annotateForAutoscaler(converted.MachineSet, *set.Autoscaling, source, unsynced)
	}
	return converted, true
}

// relabel trades the labels by which Machine API finds a set's machines for
// Cluster API's. A conversion keeps them, for the machines that already exist.
func (b *builder) relabel(set *machinev1beta1.MachineSet) {
	for _, key := range []string{names.ClusterLabel, names.RoleLabel, names.TypeLabel} {
		delete(set.Labels, key)
	}
	identity := b.options.identityLabel()
	set.Spec.Selector.MatchLabels = map[string]string{
		names.ClusterAPIClusterLabel: b.cluster.Infrastructure.Status.InfrastructureName,
		identity:                     set.Name,
	}
	labels := set.Spec.Template.Labels
	delete(labels, names.ClusterLabel)
	delete(labels, names.MachineSetLabel)
	labels[identity] = set.Name

	nodeLabels := map[string]string{names.NodeRolePrefix + "worker": ""}
	maps.Copy(nodeLabels, set.Spec.Template.Spec.Labels)
	set.Spec.Template.Spec.Labels = nodeLabels
}

// customize lets the cloud, and then the caller, set what a conversion does not.
func (b *builder) customize(spec *machineapi.MachineSpec) specDocuments {
	if b.cloud.complete != nil {
		b.cloud.complete(b, spec)
	}
	built := b.cloud.document(spec)
	if b.options.Customize == nil {
		return specDocuments{built: built, customized: built}
	}
	b.options.Customize(spec)
	return specDocuments{built: built, customized: b.cloud.document(spec)}
}

func (b *builder) makeDeployments(sets []machineset.Set) {
	strategies, warnings, err := b.options.Deployments.strategies(sets, b.options.DeploymentsPath)
	if err != nil {
		b.reportErrors(err)
		return
	}
	b.warnings = append(b.warnings, warnings...)
	for i, strategy := range strategies {
		set := sets[i].Object.(*clusterv1.MachineSet)
		deployment := &clusterv1.MachineDeployment{
			ObjectMeta: set.ObjectMeta,
			Spec: clusterv1.MachineDeploymentSpec{
				ClusterName: set.Spec.ClusterName,
				Replicas:    set.Spec.Replicas,
				Selector:    set.Spec.Selector,
				Template:    set.Spec.Template,
				Deletion:    clusterv1.MachineDeploymentDeletionSpec{Order: set.Spec.Deletion.Order},
				Rollout:     clusterv1.MachineDeploymentRolloutSpec{Strategy: strategy},
			},
		}
		deployment.SetGroupVersionKind(clusterv1.GroupVersion.WithKind("MachineDeployment"))
		sets[i].Object = deployment
		if *b.options.Deployments == (Rollout{}) {
			sets[i].UnstatedInSet = append(sets[i].UnstatedInSet, "spec.rollout.strategy")
		}
	}
}

// secretsOf lists what a set refers to. Most clouds keep their credentials on the cluster's own object.
func (b *builder) secretsOf(converted machineapi.ClusterAPISet) []types.NamespacedName {
	var secrets []types.NamespacedName
	set := converted.MachineSet
	if name := set.Spec.Template.Spec.Bootstrap.DataSecretName; name != nil && *name != "" {
		secrets = append(secrets, types.NamespacedName{Namespace: set.Namespace, Name: *name})
	}
	if b.cloud.secrets != nil {
		for _, name := range b.cloud.secrets(converted.Template) {
			secrets = append(secrets, types.NamespacedName{Namespace: set.Namespace, Name: name})
		}
	}
	return secrets
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
