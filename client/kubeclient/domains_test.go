package kubeclient_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

func TestStoredFactsHideNoNewFailureDomain(t *testing.T) {
	vSphere, nutanix := machinesettest.VSphere(), machinesettest.Nutanix()
	vSphere.Cluster.FailureDomains[0].Topology.Template = "the-installers"
	grown := vSphere
	vSphere.Cluster.FailureDomains = vSphere.Cluster.FailureDomains[:1]
	nutanix.Cluster.FailureDomains, nutanix.Pool.FailureDomains = nutanix.Cluster.FailureDomains[:2], nutanix.Pool.FailureDomains[:2]
	for name, c := range map[string]struct {
		installed, later machineset.Provider
		own, plain, want string
	}{
		"vsphere": {vSphere, grown, "platform: {vsphere: {template: own}}", "", "(?s)the-installers.*cluster3"},
		"nutanix": {nutanix, machinesettest.Nutanix(), "platform: {nutanix: {image: own}}", "platform: {nutanix: {failureDomains: [pe-3]}}", "pe-3"},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := install(t, c.installed)
			cluster.settle(c.own)
			cluster.remove(cluster.objectsOf("")...)
			later, err := machinesettest.Installed(c.later)
			require.NoError(t, err)
			cluster.patch(cluster.object(infrastructure), cluster.text(map[string]any{"spec": later[0].(*unstructured.Unstructured).Object["spec"]}))

			var built string
			for _, set := range cluster.build(c.plain).MachineSets() {
				built += cluster.text(set.Spec)
			}
			assert.NotRegexp(t, `\bown\b`, built, "the pool's own image did not become a fact")
			assert.Regexp(t, c.want, built)
		})
	}
}
