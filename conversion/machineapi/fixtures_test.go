package machineapi_test

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/google/go-cmp/cmp"
	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

const (
	savedKey  = "poolwright.io/conversion-data"
	pausedKey = "cluster.x-k8s.io/paused"

	uuidA = "aaaaaaaa-0000-4000-8000-000000000001"
	uuidB = "bbbbbbbb-0000-4000-8000-000000000002"
)

var lossy = machineapi.Options{AllowLoss: true}

// A fixture is a cluster, and the smallest specs that convert there in silence.
type fixture struct {
	name, templateAPI, templateKind string
	cluster                         machineapi.Cluster
	providerSpec, machineSpec       string
	// nativeSet is what a Cluster API set needs beyond the usual.
	nativeSet string
}

var (
	aws = fixture{
		name: "AWS", templateAPI: "v1beta2", templateKind: "AWSMachineTemplate",
		cluster:      clusterOn(configv1.PlatformStatus{Type: "AWS", AWS: &configv1.AWSPlatformStatus{Region: "eu-west-1"}}),
		providerSpec: `kind: AWSMachineProviderConfig, instanceType: m6i.xlarge, ami: {id: ami-1}`,
		machineSpec:  `instanceType: m6i.xlarge, ami: {id: ami-1}, ignition: {storageType: UnencryptedUserData}`,
	}
	azure = fixture{
		name: "Azure", templateAPI: "v1beta1", templateKind: "AzureMachineTemplate",
		cluster: clusterOn(configv1.PlatformStatus{Type: "Azure", Azure: &configv1.AzurePlatformStatus{ResourceGroupName: "rg", NetworkResourceGroupName: "net"}}),
		providerSpec: `kind: AzureMachineProviderSpec, vmSize: D4, image: {resourceID: /resourceGroups/rg/i}, osDisk: {diskSizeGB: 128},
 publicLoadBalancer: demo`,
		machineSpec: `vmSize: D4, image: {id: /subscriptions/sub/resourceGroups/rg/i}, osDisk: {osType: Linux, diskSizeGB: 128},
 networkInterfaces: [{acceleratedNetworking: true}]`,
	}
	openStack = fixture{
		name: "OpenStack", templateAPI: "v1beta1", templateKind: "OpenStackMachineTemplate",
		cluster: clusterOn(configv1.PlatformStatus{Type: "OpenStack", OpenStack: &configv1.OpenStackPlatformStatus{
			APIServerInternalIPs: []string{"192.0.2.5"}, IngressIPs: []string{"192.0.2.7"},
		}}),
		providerSpec: `kind: OpenstackProviderSpec, flavor: large, image: rhcos, cloudName: openstack, cloudsSecret: {name: creds},
 networks: [{filter: {name: nodes}}]`,
		machineSpec: `flavor: large, image: {filter: {name: rhcos}}, ports: [{network: {filter: {name: nodes}}}]`,
	}
	gcp = fixture{
		name: "GCP", templateAPI: "v1beta1", templateKind: "GCPMachineTemplate",
		cluster: clusterOn(configv1.PlatformStatus{Type: "GCP", GCP: &configv1.GCPPlatformStatus{ProjectID: "shop", Region: "us-east1"}}),
		providerSpec: `kind: GCPMachineProviderSpec, machineType: n2-standard-4, zone: us-east1-b, serviceAccounts: [{email: w@shop, scopes: [s]}],
 disks: [{` + gcpBootDisk + `}]`,
		machineSpec: `instanceType: n2-standard-4, image: projects/p/global/images/i, subnet: nodes, additionalNetworkTags: [demo-worker]`,
		nativeSet:   `spec: {template: {spec: {failureDomain: us-east1-b}}}`,
	}
	fixtures = []fixture{aws, azure, gcp, openStack}
)

func clusterOn(platform configv1.PlatformStatus) machineapi.Cluster {
	return machineapi.Cluster{
		Infrastructure:      &configv1.Infrastructure{Status: configv1.InfrastructureStatus{InfrastructureName: "demo", PlatformStatus: &platform}},
		AzureSubscriptionID: "sub",
	}
}

// fields reads the inside of a YAML flow mapping. Later texts replace top-level keys of earlier ones.
func fields(t require.TestingT, texts ...string) map[string]any {
	merged := map[string]any{}
	for _, text := range texts {
		var one map[string]any
		text = strings.NewReplacer("\t", " ", "$A", uuidA, "$B", uuidB).Replace(text)
		require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &one))
		maps.Copy(merged, one)
	}
	return merged
}

// overlay merges objects key by key, at any depth.
func overlay(base, top map[string]any) map[string]any {
	for key, value := range top {
		below, bothObjects := base[key].(map[string]any)
		if above, ok := value.(map[string]any); ok && bothObjects {
			value = overlay(below, above)
		}
		base[key] = value
	}
	return base
}

// as converts through JSON, as a trip to an API server does.
func as[T any](t require.TestingT, value any) (converted T) {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &converted))
	return converted
}

func requireSameJSON(t require.TestingT, want, got any) {
	if diff := cmp.Diff(as[any](t, want), as[any](t, got)); diff != "" {
		require.Fail(t, "-want +got", diff)
	}
}

func (f fixture) provider(t require.TestingT, more string) machinev1beta1.ProviderSpec {
	return as[machinev1beta1.ProviderSpec](t, map[string]any{"value": fields(t, f.providerSpec, more)})
}

// manifest is a Machine API set with more provider fields, and more of its own.
func (f fixture) manifest(t require.TestingT, provider, set string) *unstructured.Unstructured {
	object := fields(t, `apiVersion: machine.openshift.io/v1beta1, kind: MachineSet,
		metadata: {name: demo-a, namespace: openshift-machine-api},
		spec: {replicas: 2, selector: {matchLabels: {set: a}}, template: {metadata: {labels: {set: a}}}}`)
	require.NoError(t, unstructured.SetNestedField(object, fields(t, f.providerSpec, provider), "spec", "template", "spec", "providerSpec", "value"))
	return &unstructured.Unstructured{Object: overlay(object, fields(t, set))}
}

func (f fixture) set(t require.TestingT, provider, set string) *machinev1beta1.MachineSet {
	return as[*machinev1beta1.MachineSet](t, f.manifest(t, provider, set))
}

// native is a running Cluster API set that was never converted.
func (f fixture) native(t require.TestingT, machine, set string) (machineSet, template *unstructured.Unstructured) {
	machineSet = &unstructured.Unstructured{Object: overlay(fields(t, `apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet,
		metadata: {name: demo-a, namespace: openshift-cluster-api},
		spec: {clusterName: demo, selector: {matchLabels: {cluster.x-k8s.io/set-name: demo-a}},
			template: {metadata: {labels: {cluster.x-k8s.io/set-name: demo-a}}, spec: {clusterName: demo, bootstrap: {dataSecretName: worker-user-data},
			infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, name: by-hand, kind: `+f.templateKind+`}}}}`), overlay(fields(t, f.nativeSet), fields(t, set)))}
	template = &unstructured.Unstructured{Object: fields(t, `apiVersion: infrastructure.cluster.x-k8s.io/`+f.templateAPI+`, kind: `+f.templateKind+`,
		metadata: {name: by-hand, namespace: openshift-cluster-api}`)}
	require.NoError(t, unstructured.SetNestedField(template.Object, fields(t, f.machineSpec, machine), "spec", "template", "spec"))
	return machineSet, template
}

func (f fixture) forward(t require.TestingT, set runtime.Object, opts machineapi.Options) machineapi.ClusterAPISet {
	result, _, err := machineapi.ToClusterAPI(set, f.cluster, opts)
	require.NoError(t, err)
	return result
}

// back passes the objects through JSON first.
func (f fixture) back(t require.TestingT, s machineapi.ClusterAPISet, opts machineapi.Options) *machinev1beta1.MachineSet {
	result, _, err := machineapi.ToMachineAPI(as[*unstructured.Unstructured](t, s.MachineSet), as[*unstructured.Unstructured](t, s.Template), f.cluster, opts)
	require.NoError(t, err)
	return result
}

func at(t require.TestingT, value any, path ...string) map[string]any {
	object := as[map[string]any](t, value)
	for _, key := range path {
		object, _ = object[key].(map[string]any)
	}
	return object
}

func machineSpecOf(t require.TestingT, template runtime.Object) map[string]any {
	return at(t, template, "spec", "template", "spec")
}

func providerSpecOf(t require.TestingT, set runtime.Object) map[string]any {
	return at(t, set, "spec", "template", "spec", "providerSpec", "value")
}

// summary lists the losses' paths without prefix, with "!" before those that change behavior.
func summary(losses []machineapi.Loss, prefix string) string {
	var paths []string
	for _, loss := range losses {
		path := strings.TrimPrefix(loss.Path, prefix)
		if loss.Kind == machineapi.ChangesBehavior {
			path = "!" + path
		}
		paths = append(paths, path)
	}
	return strings.Join(paths, " ")
}

// A row gives fields of one API, the top-level fields that they must become
// (null for none), and the summary of their losses.
type row struct{ name, given, want, losses string }

func (r row) check(t require.TestingT, got map[string]any, losses []machineapi.Loss, prefix string) {
	want, picked := fields(t, r.want), map[string]any{}
	for key := range want {
		picked[key] = got[key]
	}
	requireSameJSON(t, want, picked)
	require.Equal(t, strings.Join(strings.Fields(r.losses), " "), summary(losses, prefix))
}
