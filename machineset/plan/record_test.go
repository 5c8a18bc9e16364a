package plan_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

const record = annotation + plan.RecordAnnotation

// These records are in users' clusters. Later releases must go on reading them.
const (
	pinnedSetRecord = `{"version":1,"zone":"us-east-1a","architecture":"amd64",` +
		`"fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},` +
		`"labels":{"machine.openshift.io/cluster-api-cluster":{},"poolwright.io/pool":{}}},` +
		`"spec":{"template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{}}},` +
		`"spec":{"metadata":{"labels":{"tier":{}}},"taints":{"gpu:NoSchedule":{"effect":{},"key":{}}}}}}},` +
		`"machineSpec":{"ami":{"id":{}},"apiVersion":{},"blockDevices":{"[]":{"ebs":{"encrypted":{},"volumeSize":{},"volumeType":{}}}},` +
		`"credentialsSecret":{"name":{}},"iamInstanceProfile":{"id":{}},"instanceType":{},"kind":{},"placement":{"availabilityZone":{},"region":{}},` +
		`"securityGroups":{"[]":{"filters":{"[]":{"name":{},"values":{}}}}},"subnet":{"filters":{"[]":{"name":{},"values":{}}}},` +
		`"tags":{"kubernetes.io/cluster/test-x7k2p":{"name":{},"value":{}},"team":{"name":{},"value":{}}},"userDataSecret":{"name":{}}}}`
	pinnedAutoscalerRecord = `{"version":1,"fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},` +
		`"labels":{"machine.openshift.io/cluster-api-cluster":{},"poolwright.io/pool":{}}},` +
		`"spec":{"maxReplicas":{},"minReplicas":{},"scaleTargetRef":{"apiVersion":{},"kind":{},"name":{}}}}}`
)

func recordedWorld(t tester, a api) *world {
	w := newWorld(t, onAWS, a)
	w.zones, w.tags = "a", map[string]string{"team": "payments"}
	w.pool.NodeLabels = map[string]string{"tier": "gold"}
	w.pool.Taints = []corev1.Taint{{Key: "gpu", Effect: "NoSchedule"}}
	w.aws.Cluster.InstanceTypes = nil
	w.autoscale(1, 2)
	return w.start()
}

func TestMarksAndRecordsArePinned(t *testing.T) {
	w := recordedWorld(t, machineAPI)
	marks := w.set("a").GetAnnotations()
	assert.Equal(t, []string{"poolwright", "us-east-1a"}, []string{marks["poolwright.io/owner"], marks["poolwright.io/failure-domain"]})
	requireRecorded(t, "record.json", marks["poolwright.io/record"]+"\n")
	w.edit(w.set("a"), record, pinnedSetRecord)
	assert.Empty(t, w.plan().Writes, "the first release's record of the same set still serves")
	assert.Equal(t, pinnedAutoscalerRecord, get(w.all(isAutoscaler)[0], record))

	w = recordedWorld(t, clusterAPI)
	w.zones = "b"
	w.apply()
	assert.Contains(t, get(w.set("b"), record), `{"version":1,"zone":"us-east-1b","architecture":"amd64","autoscaled":true,"incoming":1,"carry":1,"fields":`)
	w.autoscale(4, 4)
	w.start().apply()
	w.zones, w.facts = "", "bc"
	w.apply()
	assert.Contains(t, get(w.set("c"), record), `"late":true,"fields":`)
}

func TestARecordThatCannotBeReadStopsItsSet(t *testing.T) {
	for text, cure := range map[string]string{
		`{"version":2,"fields":[]}`:       "upgrade the operator",
		`{"version":1`:                    "remove the annotation",
		`{"version":1,"share":{"min":1}}`: "remove the annotation",
		`{}`:                              "remove the annotation",
		`{"version":1,"incoming":-1}`:     "remove the annotation",

		`{"version":1,"fields":{"kind":{}}}`:                                          "remove the annotation",
		`{"version":1,"fields":{"metadata":{"resourceVersion":{}}}}`:                  "remove the annotation",
		`{"version":1,"fields":{"spec":{"replicas":{}}}}`:                             "remove the annotation",
		`{"version":1,"fields":{"spec":{"template":{"spec":{"providerSpec":null}}}}}`: "remove the annotation",
	} {
		w := newWorld(t, onAWS, machineAPI).start()
		w.edit(w.set("a"), record, text)
		w.scale(6)
		changes := w.plan()
		assert.Equal(t, []string{"Update set b", "Update set c"}, w.steps(changes), text)
		require.Equal(t, []string{"Refused Unreadable"}, notes(changes), text)
		assert.Contains(t, changes.Notes[0].Message, cure)
	}
}

func TestALostRecordStartsAgainAndRemovesNothing(t *testing.T) {
	w := recordedWorld(t, machineAPI)
	w.edit(w.set("a"), record, nil)
	w.pool.NodeLabels = nil
	changes := w.apply()
	require.Len(t, changes.Writes, 1)
	assert.Equal(t, plan.ReasonRecorded, changes.Writes[0].Reason)
	assert.Equal(t, "gold", get(w.set("a"), "spec template spec metadata labels tier"))

	w.edit(w.set("a"), record, nil)
	w.zones = "b"
	w.start().apply()
	assert.Equal(t, "b=1[1,2]", w.sizes(), "the zone is then read from the machine spec")
}

// Whatever a record says, the plan settles, and leaves the set its name, selector and machines.
func FuzzRecord(f *testing.F) {
	for _, seed := range []string{
		pinnedSetRecord, pinnedAutoscalerRecord, "", "null", `{"version":2}`,
		`{"version":1,"zone":"z","architecture":"arm64","autoscaled":true,"incoming":2147483647,"share":{"min":0,"max":9},"late":true}`,
		`{"version":1,"fields":{"metadata":{"name":{},"uid":{}},"spec":{"selector":{},"template":null}},"machineSpec":{"tags":{"[]":{}}}}`,
		`{"version":1,"carry":9,"adopted":true,"infraID":"a","fromFacts":["securityGroups","tags[0].name"],"digest":"a","imageDigest":"b","osStream":"rhel-9"}`,
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	want, live := map[bool][]machineset.Result{}, map[bool][]*object{}
	for useClusterAPI, a := range map[bool]api{false: machineAPI, true: deployments} {
		w := recordedWorld(f, a)
		w.pool.NodeLabels, w.pool.Taints = nil, nil
		want[useClusterAPI], live[useClusterAPI] = w.want(), w.cluster.Objects()
	}
	f.Fuzz(func(t *testing.T, text string, useClusterAPI bool) {
		objects := map[string]*object{}
		for _, obj := range live[useClusterAPI] {
			objects[obj.GetKind()] = obj.DeepCopy()
			require.NoError(t, unstructured.SetNestedField(objects[obj.GetKind()].Object, text, strings.Fields(record)...))
		}
		diff := func() plan.Plan {
			changes, err := plan.Diff(want[useClusterAPI], slices.Collect(maps.Values(objects)), plan.Options{})
			require.NoError(t, err)
			return changes
		}
		for _, write := range diff().Writes {
			require.Equal(t, plan.Update, write.Action)
			updated := write.Object.(*object)
			for _, path := range []string{"metadata name", "metadata resourceVersion", "spec selector", "spec clusterName", providerSpec, templateName} {
				require.Equal(t, get(objects[updated.GetKind()], path), get(updated, path), path)
			}
			if isSet(updated) { // What the record says the pool ran before a move can make it grow, but only within its bounds.
				require.GreaterOrEqual(t, get(updated, replicas), get(objects[updated.GetKind()], replicas))
				require.LessOrEqual(t, get(updated, replicas), int64(want[useClusterAPI][0].Pool.Autoscaling.Max))
			}
			objects[updated.GetKind()] = updated
		}
		require.Empty(t, diff().Writes)
	})
}
