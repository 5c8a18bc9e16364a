package clusterapi

import (
	"cmp"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// Options adjusts a build. The zero value gives MachineSets for an OpenShift
// cluster that lacks taint propagation. A Machine API pool reads only Path,
// Running and Lenient.
type Options struct {
	// Path is where the pool is in your resource, such as spec.pool. Field errors
	// start with it. The default is "pool".
	Path *field.Path
	// Running and Lenient are those of [machineset.Options].
	Running, Lenient bool

	// Namespace holds the objects and their Secrets. The default is openshift-cluster-api.
	Namespace string
	// ClusterName names the Cluster that owns the machines. The default is the infra ID.
	ClusterName string

	// TaintPropagation says that Cluster API runs with its MachineTaintPropagation
	// feature gate on. Without it a pool with taints, or an edge pool, is refused.
	TaintPropagation bool
	// SyncedLabels are the expressions in Cluster API's
	// --additional-sync-machine-labels flag. A node label that neither they nor
	// Cluster API's own rules pass on to the Node gets a warning.
	SyncedLabels []*regexp.Regexp

	// Deployments, if set, asks for MachineDeployments in place of MachineSets.
	// They replace running machines whenever the template changes. On a Machine API
	// pool it gives a warning.
	Deployments *Rollout
	// DeploymentsPath is where Deployments is in your resource. The default is
	// rollout under Path.
	DeploymentsPath *field.Path

	// Customize sets provider fields that only Cluster API has. It is called once
	// for each failure domain, before the template's name is hashed. Leave what
	// the pool can say to the pool: the rest of the result does not follow it.
	Customize func(*machineapi.MachineSpec)
}

// optionsPath is the root of errors in Options, which are not the pool author's.
var optionsPath = field.NewPath("options")

func (o Options) withDefaultPaths() Options {
	if o.Path == nil {
		o.Path = field.NewPath("pool")
	}
	if o.DeploymentsPath == nil {
		o.DeploymentsPath = o.Path.Child("rollout")
	}
	return o
}

func (o Options) namespace() string { return cmp.Or(o.Namespace, names.ClusterAPINamespace) }

func (o Options) forMachineAPI() machineset.Options {
	return machineset.Options{Path: o.Path, Running: o.Running, Lenient: o.Lenient}
}

func (o Options) validate() check.Errors {
	var errs check.Errors
	if o.Namespace != "" {
		errs.Syntax(optionsPath, "namespace", o.Namespace, validation.IsDNS1123Label(o.Namespace))
	}
	if o.ClusterName != "" {
		errs.Syntax(optionsPath, "clusterName", o.ClusterName,
			append(validation.IsDNS1123Subdomain(o.ClusterName), validation.IsValidLabelValue(o.ClusterName)...))
	}
	if o.Deployments != nil {
		errs = append(errs, o.Deployments.Validate(o.DeploymentsPath)...)
	}
	return errs
}

func (o Options) syncs(label string) bool {
	return slices.ContainsFunc(o.SyncedLabels, func(synced *regexp.Regexp) bool { return synced != nil && synced.MatchString(label) })
}

// identityLabel is the label by which a Machine names its set.
func (o Options) identityLabel() string {
	if o.Deployments != nil {
		return names.ClusterAPIDeploymentLabel
	}
	return names.ClusterAPISetLabel
}
