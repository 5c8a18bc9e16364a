package machineapi

import (
	"encoding/json"
	"math"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/lossless"
	"github.com/poolwright/poolwright/internal/object"
)

// Cluster API's own conversion from v1beta1 would bring a Kubernetes client along, so this one works on JSON.

var v1beta1SetKind = schema.GroupVersionKind{Group: clusterAPIDomain, Version: "v1beta1", Kind: "MachineSet"}

const inMachine = "spec.template.spec."

// v1beta1Moves are the fields of a MachineSet that v1beta2 has in another place or form.
var v1beta1Moves = []struct {
	from, to string
	reshape  func(c *converter, value any, path *field.Path) any
}{
	{"spec.deletePolicy", "spec.deletion.order", nil},
	{"spec.machineNamingStrategy", "spec.machineNaming", nil},
	{"spec.minReadySeconds", inMachine + "minReadySeconds", nil},
	{inMachine + "bootstrap.configRef", inMachine + "bootstrap.configRef", (*converter).groupReference},
	{inMachine + "infrastructureRef", inMachine + "infrastructureRef", (*converter).groupReference},
	{inMachine + "nodeDeletionTimeout", inMachine + "deletion.nodeDeletionTimeoutSeconds", (*converter).seconds},
	{inMachine + "nodeDrainTimeout", inMachine + "deletion.nodeDrainTimeoutSeconds", (*converter).seconds},
	{inMachine + "nodeVolumeDetachTimeout", inMachine + "deletion.nodeVolumeDetachTimeoutSeconds", (*converter).seconds},
}

// v1beta2Data is where Cluster API keeps, on a v1beta1 object, the v1beta2 one that it came from.
const v1beta2Data = "cluster.x-k8s.io/conversion-data"

func isV1beta1(set runtime.Object) bool {
	kind, err := object.KindOf(set)
	return err == nil && kind == v1beta1SetKind
}

// fromV1beta1 returns a v1beta1 set as v1beta2.
func (c *converter) fromV1beta1(set runtime.Object, root *field.Path) runtime.Object {
	data, err := json.Marshal(set)
	var content map[string]any
	if err == nil {
		content, err = lossless.Decode(data)
	}
	if err != nil {
		c.fail(field.Invalid(root, field.OmitValueType{}, err.Error()))
	}
	for _, move := range v1beta1Moves {
		from := strings.Split(move.from, ".")
		value, _, _ := unstructured.NestedFieldNoCopy(content, from...)
		if unstructured.RemoveNestedField(content, from...); value == nil {
			continue
		}
		if move.reshape != nil {
			value = move.reshape(c, value, root.Child(move.from))
		}
		if err := unstructured.SetNestedField(content, value, strings.Split(move.to, ".")...); err != nil {
			c.fail(field.Invalid(root.Child(move.from), field.OmitValueType{}, err.Error()))
		}
	}
	unstructured.RemoveNestedField(content, "metadata", "annotations", v1beta2Data)
	upgraded := &unstructured.Unstructured{Object: content}
	upgraded.SetGroupVersionKind(clusterAPISetKind)
	return upgraded
}

// groupReference keeps what v1beta2 does of an ObjectReference. Its namespace was always the set's.
func (*converter) groupReference(value any, _ *field.Path) any {
	reference, ok := value.(map[string]any)
	if !ok {
		return value // Decoding reports it.
	}
	apiVersion, _ := reference["apiVersion"].(string)
	group, _, _ := strings.Cut(apiVersion, "/")
	return map[string]any{"apiGroup": group, "kind": reference["kind"], "name": reference["name"]}
}

// seconds rounds up, since zero means no limit.
func (c *converter) seconds(value any, path *field.Path) any {
	text, _ := value.(string)
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 || duration.Seconds() > math.MaxInt32 {
		c.fail(field.Invalid(path, value, "must be a duration, such as 10m"))
		return nil
	}
	return int64(math.Ceil(duration.Seconds()))
}

// restateAsV1beta1 gives each loss and error the path that the caller's object has.
func (c *converter) restateAsV1beta1(root *field.Path) {
	for _, move := range v1beta1Moves {
		from, to := root.Child(move.from).String(), root.Child(move.to).String()
		restate := func(path *string) {
			if rest, ok := strings.CutPrefix(*path, to); ok {
				*path = from + rest
			}
		}
		for i := range c.losses {
			restate(&c.losses[i].Path)
		}
		for _, err := range c.errs {
			restate(&err.Field)
		}
	}
}
