package object_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
	"github.com/poolwright/poolwright/servergroup"
)

func parse(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{"+fields+"}"), obj))
	return obj
}

func open(t *testing.T, fields string) object.View {
	t.Helper()
	view, err := object.Open(parse(t, fields))
	require.NoError(t, err)
	return view
}

const (
	machineAPI = "apiVersion: machine.openshift.io/v1beta1, "
	clusterAPI = "apiVersion: cluster.x-k8s.io/v1beta2, "
	setSpec    = "spec: {template: {spec: {providerSpec: {value: {flavor: large}}}}}"
)

func TestEveryPackageRefusesAndIgnoresTheSameObjects(t *testing.T) {
	streams, err := bootimage.Parse([]byte(`{"architectures": {"x86_64": {"images": {"gcp": {"project": "p", "name": "n"}}}}}`))
	require.NoError(t, err)
	for fields, refused := range map[string]bool{
		machineAPI + "kind: machineset":                                             true,
		machineAPI + "kind: MachineSets":                                            true,
		machineAPI + "kind: Machine Set":                                            true,
		machineAPI + "kind: MashineSet, " + setSpec:                                 true,
		"apiVersion: machines.openshift.io/v1beta1, kind: MachineSet, " + setSpec:   true,
		"apiVersion: infrastructure.cluster.x-k8s.io/v1, kind: AWSMachineTemplates": true,
		"apiVersion: autoscaling.openshift.io/v1beta1, kind: MachineAutoScaler":     true,
		"apiVersion: v1, kind: List, items: []":                                     true,
		machineAPI + "kind: MachineSetList, items: []":                              true,
		"apiVersion: v1, kind: Bundle, items: [{" + setSpec + "}]":                  true,

		"apiVersion: v1, kind: Secret":                                          false,
		"apiVersion: v1, kind: SecretList, items: [{kind: Secret}]":             false,
		"apiVersion: example.com/v1, kind: IPAllowList":                         false,
		"apiVersion: machineconfiguration.openshift.io/v1, kind: MachineConfig": false,
	} {
		objects := []*unstructured.Unstructured{parse(t, "metadata: {name: a, namespace: b}, "+fields)}
		errs := map[string]error{}
		_, errs["plan"] = plan.Diff(nil, objects, plan.Options{})
		_, errs["quota"] = quota.Machines(objects)
		_, errs["bootimage"] = bootimage.UpdateAll(streams, objects, bootimage.Options{})
		_, errs["servergroup"] = servergroup.InUse(objects)
		for reader, err := range errs {
			assert.Equal(t, refused, err != nil, "%s on %s: %v", reader, fields, err)
		}
	}
}

func TestExactlyOneOfTwoTwinsIsTheMirror(t *testing.T) {
	twin := open(t, clusterAPI+"kind: MachineSet, metadata: {name: a, namespace: openshift-cluster-api}")
	for _, c := range []struct {
		spec, status           string
		machineAPI, clusterAPI object.Authority
	}{
		{"", "", object.Authoritative, object.Mirror},
		{"MachineAPI", "MachineAPI", object.Authoritative, object.Mirror},
		{"ClusterAPI", "MachineAPI", object.Migrating, object.Mirror},
		{"ClusterAPI", "Migrating", object.Mirror, object.Migrating},
		{"ClusterAPI", "ClusterAPI", object.Mirror, object.Authoritative},
		{"ClusterAPI", "", object.Mirror, object.Authoritative},
		{"MachineAPI", "ClusterAPI", object.Mirror, object.Migrating},
		{"MachineAPI", "Migrating", object.Migrating, object.Mirror},
		{"Misspelt", "", object.Migrating, object.Mirror},
	} {
		set := open(t, fmt.Sprintf(machineAPI+`kind: MachineSet, metadata: {name: a, namespace: openshift-machine-api},
			spec: {authoritativeAPI: %q}, status: {authoritativeAPI: %q}`, c.spec, c.status))
		assert.Equal(t, twin.ID, set.Twin())
		assert.Equal(t, c.machineAPI, set.Authority(twin), "%+v", c)
		assert.Equal(t, c.clusterAPI, twin.Authority(set), "%+v", c)
	}
}

func TestAPausedSetWithNoTwinIsAMirrorOnlyWhereOpenShiftKeepsThem(t *testing.T) {
	for namespace, want := range map[string]object.Authority{"openshift-cluster-api": object.Mirror, "hosted": object.Authoritative} {
		set := open(t, clusterAPI+`kind: MachineSet, metadata: {annotations: {cluster.x-k8s.io/paused: ""}, namespace: `+namespace+"}")
		assert.Equal(t, want, set.Authority(object.View{}), namespace)
	}
}

func TestOpenCopiesOnlyWhatWasWrittenByHand(t *testing.T) {
	set := parse(t, machineAPI+"kind: MachineSet, metadata: {labels: {a: b}}, "+setSpec)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		view, _ := object.Open(set)
		_, _ = view.MachineSpec(), object.Label(set, "a")
	}))

	set.Object["metadata"] = map[string]any{"labels": map[string]string{"a": "c"}}
	view, err := object.Open(set)
	require.NoError(t, err)
	assert.Equal(t, "c", view.Label("a"))
	assert.Equal(t, "c", object.Label(set, "a"))
}
