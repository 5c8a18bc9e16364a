package kubeclient

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan"
)

// Permissions are the rights that a [Client] needs, and no more.
type Permissions struct {
	// Cluster is for a ClusterRole.
	Cluster []rbacv1.PolicyRule
	// Secrets is for a Role in each namespace that holds machines. Without it,
	// [Client.Prerequisites] cannot tell whether their Secrets exist, and says so.
	Secrets []rbacv1.PolicyRule
}

// Permissions returns the RBAC rules for a Client with these options. They cover
// the cloud that [Options.Facts] names, or else every cloud.
func (o Options) Permissions() Permissions {
	var owned, machines, providerMachines []schema.GroupVersionKind
	for _, known := range cloud.All() {
		if only := o.Facts.Type(); only == "" || only == known.Platform {
			owned = append(owned, o.ownedKinds(known.Platform)...)
			for _, kind := range plan.MachineKinds(known.Platform) {
				if kind.Group == object.InfrastructureGroup {
					providerMachines = append(providerMachines, kind)
				} else {
					machines = append(machines, kind)
				}
			}
		}
	}
	rules := rulesFor(owned, "list", "watch", "create", "update", "delete")
	if o.Machines {
		rules = slices.Concat(rules, rulesFor(machines, "list", "update"), rulesFor(providerMachines, "list"))
	}
	read := []singleton{bootImagesObject, machineConfigurationObject, clusterAutoscalerObject}
	if o.Facts.InfraID() == "" {
		read = append(read, infrastructureObject)
	}
	for _, one := range read {
		rule := rulesFor([]schema.GroupVersionKind{one.kind}, "get")[0]
		rule.ResourceNames = []string{one.key.Name}
		rules = append(rules, rule)
	}
	return Permissions{Cluster: rules, Secrets: rulesFor([]schema.GroupVersionKind{secretKind}, "get")}
}

// rulesFor gives a rule for each API group.
func rulesFor(kinds []schema.GroupVersionKind, verbs ...string) []rbacv1.PolicyRule {
	var rules []rbacv1.PolicyRule
	for _, kind := range kinds {
		i := slices.IndexFunc(rules, func(rule rbacv1.PolicyRule) bool { return rule.APIGroups[0] == kind.Group })
		if i < 0 {
			i, rules = len(rules), append(rules, rbacv1.PolicyRule{APIGroups: []string{kind.Group}, Verbs: slices.Clone(verbs)})
		}
		plural, _ := meta.UnsafeGuessKindToResource(kind) // all these kinds have regular plurals
		rules[i].Resources = slices.Compact(slices.Sorted(slices.Values(append(rules[i].Resources, plural.Resource))))
	}
	return rules
}
