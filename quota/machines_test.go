package quota_test

import (
	"fmt"
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/quota"
)

const (
	machineAPIMax = "machine.openshift.io/cluster-api-autoscaler-node-group-max-size"
	clusterAPIMax = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"
)

func autoscaler(target string, most int) string {
	return fmt.Sprintf(`{apiVersion: autoscaling.openshift.io/v1beta1, kind: MachineAutoscaler, metadata: {namespace: openshift-machine-api, name: scaler},
		spec: {maxReplicas: %d, scaleTargetRef: {kind: MachineSet, name: %s}}}`, most, target)
}

const topologyCluster = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: a}, spec: {topology: {controlPlane: {replicas: 3}}}}`

func kubeadm(spec string) string {
	return `{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, metadata: {name: k}, spec: {` + spec + `}}`
}

func TestMachinesCounts(t *testing.T) {
	const master = `labels: {cluster: x, machine.openshift.io/cluster-api-machine-role: master}`
	deployment := func(spec string) []string {
		return []string{clusterAPI("MachineDeployment", "d, annotations: {"+clusterAPIMax+": '10'}", "replicas: 4, "+spec, "AWS"), m5Template}
	}
	mirrored := func(spec, status string) []string {
		set := strings.Replace(machineAPISet("a", "replicas: 2, "+spec, m5), "spec: {", "status: {"+status+"}, spec: {", 1)
		return []string{set, clusterAPI("MachineSet", "a", "replicas: 5,", "AWS"), m5Template}
	}
	const ref = "infrastructureRef: {kind: AWSMachineTemplate, name: shape}"
	const bounds = "annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '6', " + clusterAPIMax + ": '10'}"
	// Each want is "name replicas/maximum+surge".
	for name, test := range map[string]struct {
		objects []string
		want    string
	}{
		"unset replicas are one":      {[]string{machineAPISet("a", "", m5), clusterAPI("MachineSet", "b", "", "AWS"), m5Template}, "a 1/0+0, b 1/0+0"},
		"zero replicas are zero":      {[]string{machineAPISet("a", "replicas: 0,", m5)}, "a 0/0+0"},
		"other kinds are ignored":     {[]string{`{apiVersion: v1, kind: Secret}`, `{apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfigPool}`}, ""},
		"so is a Cluster":             {[]string{`{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, spec: {infrastructureRef: {kind: AWSCluster}}}`}, ""},
		"a repeated object is one":    {[]string{machineAPISet("a", "", m5), machineAPISet("a", "", m5)}, "a 1/0+0"},
		"nameless objects are not":    {[]string{machineAPISet(`""`, "", m5), machineAPISet(`""`, "", m5)}, " 1/0+0,  1/0+0"},
		"the maximum is annotated":    {[]string{machineAPISet("a, annotations: {"+machineAPIMax+": 7}", "", m5)}, "a 1/7+0"},
		"an autoscaler overrides it":  {[]string{machineAPISet("a, annotations: {"+machineAPIMax+": '7'}", "", m5), autoscaler("a", 9)}, "a 1/9+0"},
		"of two, the greater counts":  {[]string{machineAPISet("a", "", m5), autoscaler("a", 9), strings.Replace(autoscaler("a", 4), "name: scaler", "name: other", 1)}, "a 1/9+0"},
		"a deployment surges by one":  {deployment(""), "d 4/10+1"},
		"a percentage is of the peak": {deployment("rollout: {strategy: {rollingUpdate: {maxSurge: 25%}}},"), "d 4/10+3"},
		"v1beta1 has its own place":   {deployment("strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2}},"), "d 4/10+2"},
		"OnDelete does not surge":     {deployment("rollout: {strategy: {type: OnDelete}},"), "d 4/10+0"},

		"a control plane set has three by default":       {[]string{controlPlaneSet("", "", m5)}, "cluster 3/0+1"},
		"an autoscaled deployment starts at its minimum": {[]string{clusterAPI("MachineDeployment", "d, "+bounds, "", "AWS"), m5Template}, "d 6/10+1"},
		"and so does a Cluster API set":                  {[]string{clusterAPI("MachineSet", "s, "+bounds, "", "AWS"), m5Template}, "s 6/10+0"},
		"a KubeadmControlPlane's machines count through it": {[]string{
			kubeadm("replicas: 3, machineTemplate: {spec: {" + ref + "}}"), m5Template,
			`{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, metadata: {name: k-1, ownerReferences: [{kind: KubeadmControlPlane, name: k}]}}`,
			`{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, metadata: {name: k-2, labels: {cluster.x-k8s.io/control-plane-name: k}}}`,
		}, "k 3/0+1"},
		"a KubeadmControlPlane of v1beta1": {[]string{
			kubeadm("rolloutStrategy: {rollingUpdate: {maxSurge: 0}}, machineTemplate: {" + ref + "}"), m5Template,
		}, "k 1/0+0"},
		"a topology counts through its sets": {[]string{
			topologyCluster, clusterAPI("MachineDeployment", `d, labels: {topology.cluster.x-k8s.io/owned: "", cluster.x-k8s.io/cluster-name: a}`, "", "AWS"), m5Template,
		}, "d 1/0+1"},

		"a set's machines count through it": {[]string{
			machineAPIMachine("a-1, ownerReferences: [{kind: MachineSet, name: a}]"),
			machineAPIMachine("a-2, labels: {machine.openshift.io/cluster-api-machineset: a}"),
			machineAPISet("a", "replicas: 3,", m5),
		}, "a 3/0+0"},
		"a machine whose set is absent counts": {[]string{machineAPIMachine("b-1, ownerReferences: [{kind: MachineSet, name: b}]"), machineAPISet("a", "", m5)}, "b-1 1/0+0, a 1/0+0"},
		"a control plane set's machines count through it, even before it owns them": {[]string{
			machineAPIMachine("master-0, " + master), machineAPIMachine("lone, labels: {cluster: x}"),
			controlPlaneSet("replicas: 3, selector: {matchLabels: {cluster: x}},", "", m5),
		}, "lone 1/0+0, cluster 3/0+1"},
		"a deployment's sets count through it": {append(deployment(""),
			clusterAPI("MachineSet", "d-old, ownerReferences: [{kind: MachineDeployment, name: d}]", "", "AWS"),
			`{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, metadata: {name: d-1, namespace: openshift-cluster-api, labels: {cluster.x-k8s.io/deployment-name: d}}}`,
		), "d 4/10+1"},
		"a set that owns itself still counts": {[]string{machineAPISet("a, ownerReferences: [{kind: MachineSet, name: a}]", "", m5)}, "a 1/0+0"},
		"a lone Cluster API machine counts": {[]string{
			`{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, metadata: {name: m}, spec: {infrastructureRef: {kind: AWSMachine, name: m}}}`,
			`{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachine, metadata: {name: m}, spec: {instanceType: m5.xlarge}}`,
		}, "m 1/0+0"},

		"Machine API speaks for a mirrored pair":  {mirrored("", "")[:2], "a 2/0+0"},
		"unless Cluster API is authoritative":     {mirrored("authoritativeAPI: ClusterAPI,", ""), "a 5/0+0"},
		"the status outranks the spec":            {mirrored("authoritativeAPI: ClusterAPI,", "authoritativeAPI: MachineAPI"), "a 2/0+0"},
		"a migration goes by its target":          {mirrored("authoritativeAPI: ClusterAPI,", "authoritativeAPI: Migrating"), "a 5/0+0"},
		"the twin's autoscaler applies":           {append(mirrored("authoritativeAPI: ClusterAPI,", ""), autoscaler("a", 9)), "a 5/9+0"},
		"a namesake in another namespace is more": {[]string{machineAPISet("a", "", m5), strings.Replace(machineAPISet("a", "", m5), "openshift-machine-api", "other", 1)}, "a 1/0+0, a 1/0+0"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, m := range read(t, test.objects...) {
				got = append(got, fmt.Sprintf("%s %d/%d+%d", m.Name, m.Replicas, m.MaxReplicas, m.Surge))
			}
			assert.Equal(t, test.want, strings.Join(got, ", "))
		})
	}
}

func TestMachinesReadsTypedObjectsWithNoTypeMeta(t *testing.T) {
	raw, held := &machinev1beta1.MachineSet{}, &machinev1beta1.Machine{}
	raw.Name, held.Name = "raw", "held"
	raw.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{Raw: []byte(`{"kind":"AWSMachineProviderConfig","instanceType":"m5.xlarge"}`)}
	held.Spec.ProviderSpec.Value = &runtime.RawExtension{Object: &machinev1beta1.AWSMachineProviderConfig{InstanceType: "m5.2xlarge"}}
	deployment, shape := &clusterv1.MachineDeployment{}, &capa.AWSMachineTemplate{}
	deployment.Name, shape.Name = "deployment", "shape"
	deployment.Spec.Template.Spec.FailureDomain = "us-east-1b"
	deployment.Spec.Template.Spec.InfrastructureRef = clusterv1.ContractVersionedObjectReference{Kind: "AWSMachineTemplate", Name: "shape"}
	shape.Spec.Template.Spec = capa.AWSMachineSpec{InstanceType: "p4d.24xlarge", SpotMarketOptions: &capa.SpotMarketOptions{}, RootVolume: &capa.Volume{Size: 200, Type: "gp3"}}

	machines, err := quota.Machines([]runtime.Object{raw, held, deployment, shape})
	require.NoError(t, err)
	assert.Equal(t, "us-east-1b", machines[2].Zone)
	assert.Equal(t, map[string]int64{standard: 12, "ec2/L-7212CCBC": 96, gp3: 200, "ebs/L-D18FCD1D": 240}, amounts(t, machines, sized))
	assert.Empty(t, raw.Kind, "the input is not changed")
}

func TestMachinesRefusesWhatItCannotCount(t *testing.T) {
	set := clusterAPI("MachineSet", "a", "", "AWS")
	for name, test := range map[string]struct {
		objects []string
		want    string
		is      error
	}{
		"no provider spec":     {[]string{machineAPISet("a", "", "null")}, "spec.template.spec.providerSpec.value: Required", nil},
		"an empty one":         {[]string{machineAPISet("a", "", "{}")}, "providerSpec.value", quota.ErrUnsupported},
		"a foreign one":        {[]string{machineAPISet("a", "", "{kind: MoonProviderSpec, instanceType: n2}")}, "MoonProviderSpec", quota.ErrUnsupported},
		"no size":              {[]string{machineAPISet("a", "", "{kind: AzureMachineProviderSpec}")}, "value.vmSize: Required", nil},
		"a wrongly typed size": {[]string{machineAPISet("a", "", "{instanceType: m5.xlarge, blockDevices: [{ebs: {volumeSize: big}}]}")}, "blockDevices[0].ebs.volumeSize", nil},
		"a negative disk":      {[]string{machineAPISet("a", "", "{flavor: large, rootVolume: {diskSize: -5}}")}, "must not be negative", nil},
		"negative replicas":    {[]string{machineAPISet("a", "replicas: -1,", m5)}, "spec.replicas", nil},
		"too many replicas":    {[]string{machineAPISet("a", "replicas: 4294967297,", m5)}, "spec.replicas", nil},
		"a bad maximum":        {[]string{machineAPISet("a, annotations: {"+machineAPIMax+": many}", "", m5)}, "max-size", nil},
		"a bad surge":          {[]string{clusterAPI("MachineDeployment", "a", "rollout: {strategy: {rollingUpdate: {maxSurge: lots}}},", "AWS"), m5Template}, "maxSurge", nil},
		"two specs of one set": {[]string{machineAPISet("a", "", m5), machineAPISet("a", "replicas: 2,", m5)}, "listed twice", nil},

		"no template":                 {[]string{set}, `AWSMachineTemplate "shape"`, quota.ErrNoTemplate},
		"a template of another kind":  {[]string{set, template("Azure", "{vmSize: s}")}, `"shape"`, quota.ErrNoTemplate},
		"a template elsewhere":        {[]string{set, strings.Replace(m5Template, "openshift-cluster-api", "other", 1)}, "same namespace", quota.ErrNoTemplate},
		"a template with no size":     {[]string{set, template("AWS", "{}")}, `its AWSMachineTemplate "shape": spec.template.spec.instanceType`, nil},
		"a foreign template":          {[]string{clusterAPI("MachineSet", "a", "", "Moon"), template("Moon", "{}")}, "MoonMachineTemplate", quota.ErrUnsupported},
		"a machine pool":              {[]string{clusterAPI("MachinePool", "a", "", "AWS")}, "leave it out", quota.ErrUnsupported},
		"a misspelt kind":             {[]string{strings.Replace(machineAPISet("a", "", m5), "MachineSet", "MachineSets", 1)}, "as in MachineSet", quota.ErrUnsupported},
		"a misspelt Cluster API kind": {[]string{clusterAPI("Deployment", "a", "", "AWS")}, "check its kind", quota.ErrUnsupported},
		"a misspelt autoscaler":       {[]string{strings.NewReplacer("MachineAutoscaler", "Autoscaler", "name: scaler", "name: a").Replace(autoscaler("b", 9))}, "check its kind", quota.ErrUnsupported},
		"another control plane":       {[]string{`{apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlane, metadata: {name: a}, spec: {machineTemplate: {}}}`}, "leave it out", quota.ErrUnsupported},
		"a topology on its own":       {[]string{topologyCluster}, "spec.topology", quota.ErrUnsupported},
		"a misspelt group":            {[]string{`{apiVersion: machines.openshift.io/v1beta1, kind: MachineSet, metadata: {name: a}}`}, "apiVersion", quota.ErrUnsupported},
	} {
		t.Run(name, func(t *testing.T) {
			machines, err := quota.Machines(parse(t, test.objects...))
			assert.Nil(t, machines)
			require.ErrorContains(t, err, test.want)
			var failure *quota.ObjectError
			require.ErrorAs(t, err, &failure)
			assert.Equal(t, "a", failure.Name)
			assert.ErrorContains(t, err, failure.Kind+` "a": `)
			if test.is != nil {
				assert.ErrorIs(t, err, test.is)
			}
		})
	}
}

func TestMachinesNamesEveryBadObject(t *testing.T) {
	broken := &machinev1beta1.Machine{}
	broken.Name, broken.Spec.ProviderSpec.Value = "broken", &runtime.RawExtension{Raw: []byte(`{"kind":`)}
	_, err := quota.Machines([]runtime.Object{nil, (*machinev1beta1.MachineSet)(nil), &machinev1beta1.MachineSetList{}, broken})
	for _, want := range []string{"index 0: the object is nil", "index 1: the object is nil", "index 2: it cannot be counted: a MachineSetList", `Machine "broken"`} {
		assert.ErrorContains(t, err, want)
	}
}
