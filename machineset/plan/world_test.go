package plan_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/plan"
)

type object = unstructured.Unstructured

// A cloud lets a test call zones a, b, c and d wherever it runs.
type cloud struct {
	name  string
	zones [4]string
	types [2]string
}

var (
	onAWS       = cloud{"AWS", [4]string{"us-east-1a", "us-east-1b", "us-east-1c", "us-east-1d"}, [2]string{"m6i.xlarge", "m6i.2xlarge"}}
	onAzure     = cloud{"Azure", [4]string{"1", "2", "3", "4"}, [2]string{"Standard_D4as_v5", "Standard_D8as_v5"}}
	onOpenStack = cloud{"OpenStack", [4]string{"az0", "az1", "az2", "az3"}, [2]string{"m1.xlarge", "m1.2xlarge"}}
	onGCP       = cloud{"GCP", [4]string{"us-central1-a", "us-central1-b", "us-central1-c", "us-central1-f"}, [2]string{"n2-standard-4", "n2-standard-8"}}
	clouds      = []cloud{onAWS, onAzure, onOpenStack, onGCP}
)

func (c cloud) zonesOf(letters string) (zones []string) {
	for _, letter := range letters {
		zones = append(zones, c.zones[letter-'a'])
	}
	return zones
}

func (c cloud) letterOf(obj metav1.Object) string {
	return string(rune('a' + slices.Index(c.zones[:], obj.GetAnnotations()[machineset.FailureDomainAnnotation])))
}

type api string

const (
	machineAPI  api = "MachineAPI"
	clusterAPI  api = "ClusterAPI"
	deployments api = "Deployments"
)

var apis = []api{machineAPI, clusterAPI, deployments}

type tester interface {
	require.TestingT
	Helper()
}

// A world is one pool, of 3 machines in zones a, b and c, and the cluster that it runs in.
type world struct {
	t       tester
	cloud   cloud
	api     api
	cluster *machinesettest.Cluster
	options plan.Options

	pool         machineset.Pool
	zones, facts string // the pool's and the region's
	instanceType string
	tags         map[string]string
	aws          aws.Provider
	azure        azure.Provider
	openStack    openstack.Provider
	gcp          gcp.Provider
}

func newWorld(t tester, c cloud, a api) *world {
	return &world{
		t: t, cloud: c, api: a, cluster: &machinesettest.Cluster{},
		pool: machinesettest.Pool(), zones: "abc", facts: "abcd", instanceType: c.types[0],
		aws: machinesettest.AWS(), azure: machinesettest.Azure(), openStack: machinesettest.OpenStack(), gcp: machinesettest.GCP(),
	}
}

func each(t *testing.T, clouds []cloud, apis []api, test func(*testing.T, *world)) {
	for _, c := range clouds {
		for _, a := range apis {
			t.Run(c.name+"/"+string(a), func(t *testing.T) { test(t, newWorld(t, c, a)) })
		}
	}
}

func everywhere(t *testing.T, test func(*testing.T, *world)) { each(t, clouds, apis, test) }
func onEachAPI(t *testing.T, test func(*testing.T, *world))  { each(t, clouds[:1], apis, test) }
func onClusterAPI(t *testing.T, test func(*testing.T, *world)) {
	each(t, clouds, apis[1:], test)
}

// another returns a second pool in the same cluster.
func (w *world) another(name string) *world {
	other := *w
	other.pool.Name = name
	return &other
}

func (w *world) scale(replicas int32) { w.pool.Replicas, w.pool.Autoscaling = &replicas, nil }

func (w *world) autoscale(least, most int32) {
	w.pool.Replicas, w.pool.Autoscaling = nil, &machineset.Autoscaling{Min: least, Max: most}
}

func (w *world) provider() machineset.Provider {
	zones, facts := w.cloud.zonesOf(w.zones), w.cloud.zonesOf(w.facts)
	switch w.cloud {
	case onVSphere, onNutanix, onIBMCloud:
		return w.machineAPIOnlyProvider(zones, facts)
	case onAWS:
		p := w.aws
		p.Pool.Zones, p.Pool.InstanceType, p.Pool.UserTags, p.Cluster.Zones = zones, w.instanceType, w.tags, nil
		for _, zone := range facts {
			p.Cluster.Zones = append(p.Cluster.Zones, aws.Zone{Name: zone, InstanceTypes: w.aws.Cluster.Zones[0].InstanceTypes})
		}
		return p
	case onAzure:
		p := w.azure
		p.Pool.Zones, p.Pool.InstanceType, p.Pool.UserTags, p.Cluster.Zones = zones, w.instanceType, w.tags, nil
		for _, zone := range facts {
			p.Cluster.Zones = append(p.Cluster.Zones, azure.Zone{Name: zone})
		}
		return p
	case onGCP:
		p := w.gcp
		p.Pool.Zones, p.Pool.InstanceType, p.Cluster.Zones = zones, w.instanceType, nil
		for _, key := range slices.Sorted(maps.Keys(w.tags)) {
			p.Pool.UserLabels = append(p.Pool.UserLabels, gcp.Label{Key: key, Value: w.tags[key]})
		}
		for _, zone := range facts {
			p.Cluster.Zones = append(p.Cluster.Zones, gcp.Zone{Name: zone})
		}
		return p
	}
	p := w.openStack
	p.Pool.Zones, p.Pool.InstanceType, p.Pool.ServerMetadata, p.Cluster.Zones = zones, w.instanceType, w.tags, facts
	return p
}

func build(t tester, a api, pool machineset.Pool, provider machineset.Provider) machineset.Result {
	t.Helper()
	options := clusterapi.Options{TaintPropagation: true}
	if a != machineAPI {
		pool.Management = machineset.ClusterAPI
	}
	if a == deployments {
		options.Deployments = &clusterapi.Rollout{}
	}
	result, err := clusterapi.Build(pool, provider, options)
	require.NoError(t, err)
	return result
}

func (w *world) build() machineset.Result { return build(w.t, w.api, w.pool, w.provider()) }

func (w *world) want() []machineset.Result { return []machineset.Result{w.build()} }

func (w *world) plan() plan.Plan {
	w.t.Helper()
	changes, err := plan.Diff(w.want(), w.cluster.Objects(), w.options)
	require.NoError(w.t, err)
	return changes
}

// apply plans and writes, and fails unless the next plan is empty.
func (w *world) apply() plan.Plan {
	w.t.Helper()
	changes, err := w.cluster.Reconcile(w.want(), w.options)
	require.NoError(w.t, err)
	return changes
}

// start leaves the pool running, with every machine ready.
func (w *world) start() *world {
	w.t.Helper()
	w.apply()
	w.cluster.MakeReady()
	return w
}

// install creates the pool's objects as the installer would, with none of our marks.
func (w *world) install() {
	for _, obj := range w.build().Objects() {
		delete(obj.GetLabels(), machineset.PoolLabel)
		delete(obj.GetAnnotations(), machineset.FailureDomainAnnotation)
		w.put(obj)
	}
	w.cluster.MakeReady()
}

func (w *world) id() plan.PoolID {
	return plan.PoolID{Cluster: machinesettest.InfraID, Name: w.pool.Name}
}

func (w *world) deletePool() plan.Plan {
	w.t.Helper()
	changes, err := w.cluster.Reconcile(nil, plan.Options{Owner: w.options.Owner, Delete: []plan.PoolID{w.id()}})
	require.NoError(w.t, err)
	return changes
}

func isSet(obj *object) bool {
	return obj.GetKind() == "MachineSet" || obj.GetKind() == "MachineDeployment"
}
func isTemplate(obj *object) bool   { return strings.HasSuffix(obj.GetKind(), "MachineTemplate") }
func isAutoscaler(obj *object) bool { return obj.GetKind() == "MachineAutoscaler" }

func (w *world) owns(obj metav1.Object) bool {
	return obj.GetAnnotations()[plan.OwnerAnnotation] == cmp.Or(w.options.Owner, plan.DefaultOwner) && obj.GetLabels()[machineset.PoolLabel] == w.pool.Name
}

// all returns the cluster's objects of a kind, oldest first.
func (w *world) all(kind func(*object) bool) []*object {
	return slices.DeleteFunc(w.cluster.Objects(), func(obj *object) bool { return !kind(obj) })
}

// ours returns the pool's objects of a kind, by zone.
func (w *world) ours(kind func(*object) bool) []*object {
	found := w.all(func(obj *object) bool { return kind(obj) && w.owns(obj) })
	slices.SortStableFunc(found, func(a, b *object) int { return cmp.Compare(w.cloud.letterOf(a), w.cloud.letterOf(b)) })
	return found
}

func (w *world) set(zone string) *object {
	w.t.Helper()
	found := w.ours(func(obj *object) bool { return isSet(obj) && w.cloud.letterOf(obj) == zone })
	require.NotEmpty(w.t, found, "zone %s has no set", zone)
	return found[0]
}

func (w *world) template(set *object) *object {
	w.t.Helper()
	found := w.all(func(obj *object) bool { return isTemplate(obj) && obj.GetName() == get(set, templateName) })
	require.Len(w.t, found, 1, "the template of %s", set.GetName())
	return found[0]
}

// specOf returns the object that holds a set's machine spec, and the spec within it.
func (w *world) specOf(set *object) (*object, map[string]any) {
	if w.api == machineAPI {
		return set, get(set, providerSpec).(map[string]any)
	}
	template := w.template(set)
	return template, get(template, "spec template spec").(map[string]any)
}

func (w *world) spec(zone string) map[string]any {
	_, spec := w.specOf(w.set(zone))
	return spec
}

func (w *world) editSpec(set *object, edit func(spec map[string]any)) {
	holder, spec := w.specOf(set)
	edit(spec)
	w.put(holder)
}

func (w *world) put(obj machineset.Object) {
	w.t.Helper()
	require.NoError(w.t, w.cluster.Put(obj))
}

// edit is another writer's change. Nil removes the field.
func (w *world) edit(obj *object, path string, value any) {
	w.t.Helper()
	if value == nil {
		unstructured.RemoveNestedField(obj.Object, strings.Fields(path)...)
	} else {
		require.NoError(w.t, unstructured.SetNestedField(obj.Object, value, strings.Fields(path)...))
	}
	w.put(obj)
}

func (w *world) remove(obj *object) {
	w.t.Helper()
	require.NoError(w.t, w.cluster.Apply(plan.Write{Action: plan.Delete, Object: obj}))
}

// Paths have spaces between their keys, which may hold dots.
const (
	replicas      = "spec replicas"
	providerSpec  = "spec template spec providerSpec value"
	templateName  = "spec template spec infrastructureRef name"
	taints        = "spec template spec taints"
	machineLabels = "spec template metadata labels "
	label         = "metadata labels "
	annotation    = "metadata annotations "
	rolloutState  = annotation + "poolwright.io/rollout"
	minSize       = annotation + "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"
	maxSize       = annotation + "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"
)

func get(obj *object, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, strings.Fields(path)...)
	return value
}

// sizes gives each set's replicas and any bounds, as in "a=1 b=2[1,3]".
func (w *world) sizes() string {
	var sizes []string
	for _, set := range w.ours(isSet) {
		size := fmt.Sprintf("%s=%d", w.cloud.letterOf(set), get(set, replicas))
		if least, most := w.bounds(set); most != nil && most != "0" {
			size += fmt.Sprintf("[%v,%v]", least, most)
		}
		sizes = append(sizes, size)
	}
	return strings.Join(sizes, " ")
}

func (w *world) bounds(set *object) (least, most any) {
	for _, autoscaler := range w.ours(isAutoscaler) {
		if get(autoscaler, "spec scaleTargetRef name") == set.GetName() {
			return get(autoscaler, "spec minReplicas"), get(autoscaler, "spec maxReplicas")
		}
	}
	return get(set, minSize), get(set, maxSize)
}

// steps gives the writes, but for those of the record alone, as in "Create set d".
func (w *world) steps(changes plan.Plan) (steps []string) {
	for _, write := range changes.Writes {
		kind := "set"
		if obj := write.Object.(*object); isTemplate(obj) {
			kind = "template"
		} else if isAutoscaler(obj) {
			kind = "autoscaler"
		}
		if write.Reason != plan.ReasonRecorded {
			steps = append(steps, fmt.Sprintf("%s %s %s", write.Action, kind, w.cloud.letterOf(write.Object)))
		}
	}
	return steps
}

func (w *world) setSteps(changes plan.Plan) []string {
	return slices.DeleteFunc(w.steps(changes), func(step string) bool { return !strings.Contains(step, " set ") })
}

func setWrites(changes plan.Plan) []plan.Write {
	return slices.DeleteFunc(slices.Clone(changes.Writes), func(write plan.Write) bool { return !isSet(write.Object.(*object)) })
}

// notes gives each kind of note once, as in "Held AwaitingMachines".
func notes(changes plan.Plan) (kinds []string) {
	for _, note := range changes.Notes {
		kinds = append(kinds, fmt.Sprint(note.Outcome, " ", note.Reason))
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

func namesOf(objects []*object) (names []string) {
	for _, obj := range objects {
		names = append(names, obj.GetName())
	}
	return names
}
