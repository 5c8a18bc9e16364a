package quota_test

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

const (
	standard     = "ec2/L-1216C47A"
	standardSpot = "ec2/L-34B43A08"
	gp3          = "ebs/L-7A658B76"
	natGateways  = "vpc/L-FE5A380F"

	m5 = `{kind: AWSMachineProviderConfig, instanceType: m5.xlarge}`
)

var types = []machineset.InstanceType{
	{Name: "m5.xlarge", VCPUs: 4},
	{Name: "m5.2xlarge", VCPUs: 8},
	{Name: "p4d.24xlarge", VCPUs: 96},
	{Name: "p5.48xlarge", VCPUs: 192},
	{Name: "Standard_D8s_v3", VCPUs: 8, Family: "standardDSv3Family"},
	{Name: "Standard_M8-2ms", VCPUs: 2, QuotaVCPUs: 8, Family: "standardMSFamily"},
	{Name: "Standard_NC4as_T4_v3", VCPUs: 4, Family: "Standard NCASv3_T4 Family"},
	{Name: "Standard_B20ms", VCPUs: 20, Family: "standardBSFamily", NoSpot: true},
	{Name: "Standard_Banned", VCPUs: 8, Family: "standardDSv3Family", Restricted: true},
	{Name: "large", ID: "42", VCPUs: 8, MemoryMiB: 16384},
}

var sized = quota.Options{InstanceTypes: types}

func onAWS(name, instanceType string, replicas int32) quota.MachineInfo {
	return quota.MachineInfo{Name: name, Platform: configv1.AWSPlatformType, InstanceType: instanceType, Replicas: replicas}
}

func onAzure(name, size string, replicas int32) quota.MachineInfo {
	return quota.MachineInfo{Name: name, Platform: configv1.AzurePlatformType, InstanceType: size, Replicas: replicas}
}

func onOpenStack(name, group string, replicas int32) quota.MachineInfo {
	return quota.MachineInfo{Name: name, Platform: configv1.OpenStackPlatformType, InstanceType: "large", ServerGroupName: group, Replicas: replicas}
}

func with(m quota.MachineInfo, change func(*quota.MachineInfo)) quota.MachineInfo {
	change(&m)
	return m
}

func spot(m quota.MachineInfo) quota.MachineInfo {
	m.Market = quota.Spot
	return m
}

func list(machines ...quota.MachineInfo) []quota.MachineInfo { return machines }

// amounts keys a demand by "quota" or "quota scope", and fails on a doubt.
func amounts(t require.TestingT, machines []quota.MachineInfo, options quota.Options) map[string]int64 {
	got := map[string]int64{}
	for _, need := range quota.Demand(machines, options) {
		require.Empty(t, need.Message)
		got[strings.TrimSpace(string(need.Quota)+" "+need.Scope)] = need.Amount
	}
	return got
}

func rowOf(t *testing.T, report quota.Report, name quota.Name, scope string) quota.Row {
	t.Helper()
	for _, row := range report.Rows {
		if row.Quota == name && row.Scope == scope {
			return row
		}
	}
	require.Failf(t, "no such row", "%s %s in\n%s", name, scope, report)
	return quota.Row{}
}

func parse(t testing.TB, documents ...string) []*unstructured.Unstructured {
	t.Helper()
	objects := make([]*unstructured.Unstructured, len(documents))
	for i, document := range documents {
		objects[i] = &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(document), objects[i]), document)
	}
	return objects
}

func read(t *testing.T, documents ...string) []quota.MachineInfo {
	t.Helper()
	machines, err := quota.Machines(parse(t, documents...))
	require.NoError(t, err)
	return machines
}

// In these, metadata starts with the name, and spec is empty or ends in a comma.

func machineAPISet(metadata, spec, providerSpec string) string {
	return fmt.Sprintf(`{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {namespace: openshift-machine-api, name: %s},
		spec: {%s template: {spec: {providerSpec: {value: %s}}}}}`, metadata, spec, providerSpec)
}

func machineAPIMachine(metadata string) string {
	return fmt.Sprintf(`{apiVersion: machine.openshift.io/v1beta1, kind: Machine, metadata: {namespace: openshift-machine-api, name: %s},
		spec: {providerSpec: {value: %s}}}`, metadata, m5)
}

func controlPlaneSet(spec, domains, providerSpec string) string {
	return fmt.Sprintf(`{apiVersion: machine.openshift.io/v1, kind: ControlPlaneMachineSet, metadata: {namespace: openshift-machine-api, name: cluster},
		spec: {%s template: {machines_v1beta1_machine_openshift_io: {failureDomains: {%s}, spec: {providerSpec: {value: %s}}}}}}`, spec, domains, providerSpec)
}

func clusterAPI(kind, metadata, spec, cloud string) string {
	return fmt.Sprintf(`{apiVersion: cluster.x-k8s.io/v1beta2, kind: %s, metadata: {namespace: openshift-cluster-api, name: %s},
		spec: {%s template: {spec: {infrastructureRef: {kind: %sMachineTemplate, name: shape}}}}}`, kind, metadata, spec, cloud)
}

func template(cloud, spec string) string {
	return fmt.Sprintf(`{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: %sMachineTemplate,
		metadata: {namespace: openshift-cluster-api, name: shape}, spec: {template: {spec: %s}}}`, cloud, spec)
}

var m5Template = template("AWS", `{instanceType: m5.xlarge}`)
