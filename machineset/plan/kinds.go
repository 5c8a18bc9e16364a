package plan

import (
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/object"
)

// Kinds returns the kinds to list for [Diff] on a platform. List them for both
// APIs, whichever the pool uses, and with no label selector: other people's objects
// hold names and refer to templates. Skip a kind that the cluster does not serve.
func Kinds(platform configv1.PlatformType) []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{
		object.MachineAPISet.WithVersion("v1beta1"),
		object.MachineAutoscaler.WithVersion("v1beta1"),
		object.ClusterAPISet.WithVersion("v1beta2"),
		object.MachineDeployment.WithVersion("v1beta2"),
	}
	if template, ok := templateKind(platform); ok {
		kinds = append(kinds, template)
	}
	return kinds
}

// MachineKinds returns the further kinds that let a plan see single machines: to
// say why they fail, to count the ready ones, and to replace the outdated ones.
// Only Machines are ever written, and only by [Update].
func MachineKinds(platform configv1.PlatformType) []schema.GroupVersionKind {
	kinds := []schema.GroupVersionKind{object.MachineAPIMachine.WithVersion("v1beta1"), object.ClusterAPIMachine.WithVersion("v1beta2")}
	if kind, ok := templateKind(platform); ok {
		kind.Kind = strings.TrimSuffix(kind.Kind, "Template")
		kinds = append(kinds, kind)
	}
	return kinds
}

// HealthCheckKinds returns the further kinds to list if a pool has a health check, or has had one.
func HealthCheckKinds() []schema.GroupVersionKind {
	return []schema.GroupVersionKind{
		{Group: object.MachineAPIGroup, Version: "v1beta1", Kind: healthCheckKind},
		{Group: object.ClusterAPIGroup, Version: "v1beta2", Kind: healthCheckKind},
	}
}

func templateKind(platform configv1.PlatformType) (kind schema.GroupVersionKind, ok bool) {
	row := cloud.OfPlatform(platform)
	if row.TemplateVersion == "" {
		return kind, false
	}
	return schema.GroupVersionKind{Group: object.InfrastructureGroup, Version: row.TemplateVersion, Kind: row.Template.Kind}, true
}
