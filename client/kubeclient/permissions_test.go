package kubeclient_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

func TestPermissionsAreWhatIsReadAndNoMore(t *testing.T) {
	onAWS := platform.Cluster{AWS: &aws.Cluster{}}
	for _, options := range []kubeclient.Options{
		{Facts: onAWS},
		{Facts: onAWS, Machines: true},
		{Facts: onAWS, HealthChecks: true},
		{Facts: platform.Cluster{AWS: new(machinesettest.AWS().Cluster)}},
	} {
		c := install(t, machinesettest.AWS())
		c.options = options
		var used []string
		use := func(verb string, obj runtime.Object) {
			kind := obj.GetObjectKind().GroupVersionKind()
			used = append(used, verb+" "+kind.Group+"/"+strings.ToLower(strings.TrimSuffix(kind.Kind, "List"))+"s")
		}
		c.calls.Get = func(ctx context.Context, api client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			use("get", obj)
			return api.Get(ctx, key, obj)
		}
		c.calls.List = func(ctx context.Context, api client.WithWatch, list client.ObjectList, _ ...client.ListOption) error {
			use("list", list)
			return api.List(ctx, list)
		}
		c.kube().Prerequisites(t.Context(), c.build("autoscaling: {min: 0, max: 3}"))

		permissions := options.Permissions()
		slices.Sort(used)
		assert.ElementsMatch(t, slices.Compact(used), granted(append(permissions.Cluster, permissions.Secrets...), "get", "list"))
		assert.NotContains(t, granted(permissions.Cluster, "get"), "get /secrets")
		assert.NotContains(t, granted(permissions.Cluster, "delete"), "delete machine.openshift.io/machines")
	}
}

func granted(rules []rbacv1.PolicyRule, verbs ...string) (rights []string) {
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			for _, verb := range verbs {
				if slices.Contains(rule.Verbs, verb) {
					rights = append(rights, verb+" "+rule.APIGroups[0]+"/"+resource)
				}
			}
		}
	}
	return rights
}
