package bootimage_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/cloud"
)

// clusterAPI returns a live set and template, both owned by their Cluster.
func clusterAPI(kind, templateKind, spec string) (set, template *unstructured.Unstructured) {
	const live = `namespace: openshift-cluster-api, uid: "1", resourceVersion: "7", labels: {team: a},
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo-x1, uid: "2"}]`
	return fromYAML(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: %s
metadata: {name: worker, %s}
spec:
  clusterName: demo-x1
  template:
    spec:
      bootstrap: {dataSecretName: worker-user-data}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: %s, name: worker-0a1b2c3d}`, kind, live, templateKind), fromYAML(`
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: %s
metadata: {name: worker-0a1b2c3d, %s}
spec: {template: {spec: %s}}
status: {capacity: {cpu: "4"}}`, templateKind, live, spec)
}

func machineSpec(template any) map[string]any {
	spec, _, _ := unstructured.NestedMap(template.(*unstructured.Unstructured).Object, "spec", "template", "spec")
	return spec
}

func TestClusterAPIGetsANewTemplateAndARepointedSet(t *testing.T) {
	set, template := clusterAPI("MachineSet", "AWSMachineTemplate", "{ami: {id: ami-old}, future: 0}")
	with(template, "metadata annotations", "{kubectl.kubernetes.io/last-applied-configuration: '{}', note: kept}")

	d := decide(t, release, set, template, cluster())

	const name = "worker-v1f733621b44"
	assert.Equal(t, fromYAML(`
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: %s
  namespace: openshift-cluster-api
  labels: {team: a}
  annotations: {note: kept}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo-x1, uid: "2"}]
spec: {template: {spec: {ami: {id: ami-9}, future: 0}}}`, name), d.Template)
	assert.Equal(t, with(set, "spec template spec infrastructureRef name", name), d.Object)
	assert.Equal(t, "worker-user-data", d.UserDataSecret)
}

func TestTheNewTemplateIsNamedAsAFreshBuildWouldBe(t *testing.T) {
	set, template := clusterAPI("MachineSet", "AzureMachineTemplate", "{image: {id: "+gallery+"}}")
	built := cloud.OfKind("AzureMachineTemplate").Canonical.TemplateName("worker", machineSpec(template))
	with(set, "spec template spec infrastructureRef name", built)
	with(with(template, "metadata name", built), "spec template spec sshPublicKey", "from-a-webhook")

	d := decide(t, release, set, template, cluster())

	spec := machineSpec(d.Template)
	assert.Equal(t, "from-a-webhook", spec["sshPublicKey"])
	delete(spec, "sshPublicKey")
	assert.Equal(t, cloud.OfKind("AzureMachineTemplate").Canonical.TemplateName("worker", spec), d.Template.GetName())
}

func TestEachProvidersTemplate(t *testing.T) {
	const unpaid = "{image: {marketplace: {publisher: azureopenshift, offer: aro4, sku: 420-v2, version: 9.6.20251015}}}"
	paid := func(version string) string {
		return "{image: {marketplace: {publisher: redhat, offer: rh-ocp-worker, sku: rh-ocp-worker, thirdPartyImage: true, version: " + version + "}}}"
	}
	for name, test := range map[string]struct{ kind, before, after string }{
		"Azure by ID":      {"AzureMachineTemplate", "{image: {id: /subscriptions/S" + gallery + "-gen2}}", unpaid},
		"Azure by gallery": {"AzureMachineTemplate", "{image: {computeGallery: {resourceGroup: rg, gallery: gallery_demo_x1, name: demo-x1-gen2, version: latest}}}", unpaid},
		"Azure, paid":      {"AzureMachineTemplate", paid("4.8.2021122100"), paid("4.18.2025031114")},
		"GCP":              {"GCPMachineTemplate", "{image: " + gcpOld + "}", "{image: " + gcpNew + "}"},
		"OpenStack":        {"OpenStackMachineTemplate", "{image: {filter: {name: demo-x1-rhcos}}}", "{image: {filter: {name: fresh}}}"},
	} {
		t.Run(name, func(t *testing.T) {
			set, template := clusterAPI("MachineDeployment", test.kind, test.before)
			options := cluster()
			options.GlanceImage = "fresh"
			d := decide(t, release, set, template, options)
			require.Equal(t, bootimage.Updated, d.Outcome, d.Message)
			assert.Equal(t, fromYAML("%s", test.after).Object, machineSpec(d.Template))
		})
	}
}

func TestClusterAPIDecisions(t *testing.T) {
	set, template := clusterAPI("MachineSet", "AWSMachineTemplate", "{ami: {id: ami-old}}")
	owned := func(obj *unstructured.Unstructured, apiVersion, kind string) *unstructured.Unstructured {
		return with(obj.DeepCopy(), "metadata ownerReferences", "[{apiVersion: "+apiVersion+", kind: "+kind+", name: worker}]")
	}
	other := func(kind, spec string, reason bootimage.Reason) scenario {
		set, template := clusterAPI("MachineSet", kind, spec)
		return scenario{set: set, template: template, options: uploaded("fresh"), skipped: reason}
	}
	const paused = "metadata annotations cluster.x-k8s.io/paused"
	runScenarios(t, map[string]scenario{
		"a deployment's set, even with no template": {set: owned(set, "cluster.x-k8s.io/v1beta2", "MachineDeployment"), skipped: bootimage.ReasonOwned},
		"a template that an operator owns":          {set: set, template: owned(template, "example.com/v1", "Cluster"), skipped: bootimage.ReasonOwned},
		"a template that the set owns":              {set: set, template: owned(template, "cluster.x-k8s.io/v1beta2", "MachineSet"), to: "ami-9"},
		"a managed topology":                        {set: with(set.DeepCopy(), "metadata labels topology.cluster.x-k8s.io/owned", `""`), skipped: bootimage.ReasonOwned},
		"the mirror of a Machine API set":           {set: with(set.DeepCopy(), paused, `""`), template: template, skipped: bootimage.ReasonNotAuthoritative},
		"the failure domain tells the region":       {set: with(set.DeepCopy(), "spec template spec failureDomain", "eu-west-1b"), template: template, to: "ami-9-eu"},
		"or the caller does":                        {set: set, template: template, options: func(o *bootimage.Options) { o.Region = "eu-west-1" }, to: "ami-9-eu"},
		"an AMI that the provider looks up":         other("AWSMachineTemplate", "{imageLookupOrg: '1'}", bootimage.ReasonUnknownOrigin),
		"a community gallery":                       other("AzureMachineTemplate", "{image: {computeGallery: {gallery: capi, name: ubuntu}}}", bootimage.ReasonCustomImage),
		"a Glance image by tags":                    other("OpenStackMachineTemplate", "{image: {filter: {name: demo-x1-rhcos, tags: [a]}}}", bootimage.ReasonUnknownOrigin),
		"another provider":                          other("DockerMachineTemplate", "{}", bootimage.ReasonUnsupportedPlatform),
	})
}

func TestASetNeedsItsOwnTemplate(t *testing.T) {
	set, template := clusterAPI("MachineSet", "AWSMachineTemplate", "{ami: {id: ami-old}}")

	_, err := bootimage.Update(release, set, cluster())
	assert.ErrorContains(t, err, "give this AWSMachineTemplate together with the set")
	_, err = bootimage.UpdateWithTemplate(release, set, with(template.DeepCopy(), "metadata name", "other"), cluster())
	assert.ErrorContains(t, err, `not AWSMachineTemplate "other"`)
	_, err = bootimage.UpdateWithTemplate(release, set, with(template, "spec", "null"), cluster())
	assert.ErrorContains(t, err, "AWSMachineTemplate.spec.template.spec: Required")
}

func TestTypedClusterAPIObjectsKeepTheirTypes(t *testing.T) {
	untypedSet, untypedTemplate := clusterAPI("MachineDeployment", "AWSMachineTemplate", "{ami: {id: ami-old}, instanceType: m6i.large}")
	set, template := typed[clusterv1.MachineDeployment](untypedSet), typed[capa.AWSMachineTemplate](untypedTemplate)
	set.TypeMeta, template.TypeMeta = metav1.TypeMeta{}, metav1.TypeMeta{}

	d := decide(t, release, set, template, cluster())

	want := decide(t, release, untypedSet, untypedTemplate, cluster())
	assert.Equal(t, typed[clusterv1.MachineDeployment](want.Object.(*unstructured.Unstructured)), d.Object)
	assert.Equal(t, typed[capa.AWSMachineTemplate](want.Template.(*unstructured.Unstructured)), d.Template)
}
