package machineapi

import (
	"encoding/json"
	"errors"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/lossless"
	"github.com/poolwright/poolwright/machineset"
)

// The keys of the two kinds of saved state.
const (
	machineAPIVersion = "machine.openshift.io/v1beta1"
	clusterAPIVersion = "cluster.x-k8s.io/v1beta2"
)

// Where each API's saved document holds the provider's fields.
const (
	savedProviderSpec = "spec.template.spec.providerSpec.value."
	savedMachineSpec  = "template.spec.template.spec."
)

// unitsAt parses groups of paths that all start with prefix.
func unitsAt(prefix string, groups ...[]string) lossless.Units {
	for _, group := range groups {
		for i := range group {
			group[i] = prefix + group[i]
		}
	}
	return lossless.MustParseUnits(groups...)
}

// keysAt parses the paths, which start with prefix, of one key field per list.
func keysAt(prefix string, paths ...string) (keys lossless.Keys) {
	for _, path := range paths {
		keys = append(keys, lossless.MustParseKeys([]string{prefix + path})...)
	}
	return keys
}

var (
	machineAPITaintKey = lossless.MustParseKeys([]string{"spec.template.spec.taints[*].key", "spec.template.spec.taints[*].effect"})
	clusterAPITaintKey = lossless.MustParseKeys([]string{"machineSet.spec.template.spec.taints[*].key", "machineSet.spec.template.spec.taints[*].effect"})
)

func (c *cloud) machineAPIShape() lossless.Shape {
	return lossless.Shape{Units: c.machineAPIUnits, Keys: slices.Concat(machineAPITaintKey, c.machineAPIKeys)}
}

func (c *cloud) clusterAPIShape() lossless.Shape {
	return lossless.Shape{Units: c.clusterAPIUnits, Keys: slices.Concat(clusterAPITaintKey, c.clusterAPIKeys)}
}

func (c *converter) noteDoubts(lists []string, root *field.Path) {
	for _, list := range lists {
		c.note(savedPath(root), "it is not certain which edited item of "+list+" is which, so what was saved for them is left out; check them")
	}
}

func savedPath(root *field.Path) *field.Path {
	return root.Child("metadata", "annotations").Key(lossless.AnnotationKey)
}

// takeSaved removes the saved state from source and returns it.
func (c *converter) takeSaved(source metav1.Object, root *field.Path) lossless.Saved {
	saved, err := lossless.Read(source.GetAnnotations())
	if errors.Is(err, lossless.ErrDamaged) {
		c.lose(savedPath(root), err.Error())
	} else if err != nil {
		c.fail(field.Invalid(savedPath(root), field.OmitValueType{}, err.Error()))
	}
	delete(source.GetAnnotations(), lossless.AnnotationKey)
	return saved
}

func (c *converter) writeSaved(result metav1.Object, saved lossless.Saved, root *field.Path) {
	annotations, err := saved.Write(result.GetAnnotations())
	if err != nil {
		c.fail(field.Invalid(savedPath(root), field.OmitValueType{}, err.Error()+"; or convert one way"))
	}
	result.SetAnnotations(annotations)
}

// saveMachineAPI records on result what converting it back would not give.
func (c *converter) saveMachineAPI(result ClusterAPISet, source *machinev1beta1.MachineSet, saved lossless.Saved, options Options) {
	if options.OneWay {
		c.writeSaved(result.MachineSet, nil, options.Path)
		return
	}
	// While result runs, source comes back paused whatever is saved.
	if options.Unpaused && source.Spec.AuthoritativeAPI == "" {
		pauseMachineAPI(source)
	}
	plain := c.aside().plainMachineAPI(result, nil)
	original := c.document(source)
	state := rememberName(lossless.Save(original, c.document(plain), c.cloud.machineAPIUnits), original, machineAPINamePath)
	c.writeSaved(result.MachineSet, saved.Without(clusterAPIVersion).With(machineAPIVersion, state), options.Path)
}

// saveClusterAPI records on result what converting it back would not give.
func (c *converter) saveClusterAPI(result *machinev1beta1.MachineSet, source ClusterAPISet, saved lossless.Saved, options Options) {
	if options.OneWay {
		c.writeSaved(result, nil, options.Path)
		return
	}
	// While result runs, source comes back paused whatever is saved.
	if options.Unpaused {
		pauseClusterAPI(source.MachineSet)
	}
	trial, original := c.aside(), c.namedDocument(source, source.Template.GetName())
	plain := trial.plainClusterAPI(result, nil)
	differences := func() lossless.State {
		return lossless.Save(original, c.namedDocument(plain, c.templateName(plain)), c.cloud.clusterAPIUnits)
	}
	state := differences()
	if trial.correctAll(plain, result) && differences().IsZero() {
		state = lossless.State{} // With nothing saved, the corrections give source.
	}
	state = rememberName(state, original, clusterAPINamePath)
	c.writeSaved(result, saved.Without(machineAPIVersion).With(clusterAPIVersion, state), options.Path)
}

// restoreMachineAPI puts saved fields back into plain, the plain conversion of
// source, except those that would hide an edit to source.
func (c *converter) restoreMachineAPI(plain *machinev1beta1.MachineSet, source ClusterAPISet, state lossless.State, root *field.Path) *machinev1beta1.MachineSet {
	if state.IsZero() {
		return plain
	}
	c.forgetFormerName(state, machineAPINamePath, savedOn{source.MachineSet.Name, source.MachineSet.Spec.Template.Labels, source.Template.GetName()}, root)
	followNodeMarks(state, source.MachineSet)
	baseline := c.aside()
	edited, returned := c.namedDocument(source, ""), c.namedDocument(baseline.correctedClusterAPI(plain), "")
	restored, doubts := state.RestoreChecked(c.document(plain), c.cloud.machineAPIShape(), func(document map[string]any) bool {
		candidate, ok := c.decodeMachineAPI(document)
		if !ok {
			return false
		}
		trial := c.aside()
		got := trial.namedDocument(trial.correctedClusterAPI(candidate), "")
		return len(trial.errs) <= len(baseline.errs) && lossless.Agrees(got, edited, returned)
	})
	c.noteDoubts(doubts, root)
	if result, ok := c.decodeMachineAPI(restored); ok {
		return result
	}
	return plain
}

// restoreClusterAPI is restoreMachineAPI's mirror image. The template has its
// original name if its spec is the original one, and otherwise none.
func (c *converter) restoreClusterAPI(plain ClusterAPISet, source *machinev1beta1.MachineSet, state lossless.State, root *field.Path) ClusterAPISet {
	if state.IsZero() {
		return plain
	}
	c.forgetFormerName(state, clusterAPINamePath, savedOn{name: source.Name, machineLabels: source.Spec.Template.Labels}, root)
	baseline, plainName := c.aside(), c.templateName(plain)
	edited, returned := c.document(source), c.document(baseline.plainMachineAPI(plain, nil))
	document := c.namedDocument(plain, plainName)
	restored, doubts := state.RestoreChecked(document, c.cloud.clusterAPIShape(), func(document map[string]any) bool {
		candidate, ok := c.decodeClusterAPI(document)
		if !ok {
			return false
		}
		trial := c.aside()
		got := trial.document(trial.plainMachineAPI(candidate, nil))
		return len(trial.errs) <= len(baseline.errs) && lossless.Agrees(got, edited, returned)
	})
	c.noteDoubts(doubts, root)
	result, ok := c.decodeClusterAPI(restored)
	if !ok {
		return plain
	}
	// A template cannot change, so one that lacks anything of the original is another.
	whole, _ := state.Restore(document, c.cloud.clusterAPIShape())
	if result.Template.GetName() == plainName || !lossless.Equal(restored["template"], whole["template"]) {
		result.Template.SetName("")
	}
	return result
}

// document returns the JSON of a struct that value points to, without status.
func (c *converter) document(value any) map[string]any {
	document, err := runtime.DefaultUnstructuredConverter.ToUnstructured(value)
	if err != nil {
		c.fail(field.InternalError(nil, err))
	}
	delete(document, "status")
	return document
}

// namedDocument returns both objects as one document, which holds the
// template's name once: the given one.
func (c *converter) namedDocument(s ClusterAPISet, templateName string) map[string]any {
	set, template := c.document(s.MachineSet), c.document(s.Template)
	unstructured.RemoveNestedField(set, "spec", "template", "spec", "infrastructureRef", "name")
	if metadata, ok := template["metadata"].(map[string]any); ok {
		metadata["name"] = templateName
	}
	return map[string]any{"machineSet": set, "template": template}
}

func (c *converter) decodeMachineAPI(document map[string]any) (*machinev1beta1.MachineSet, bool) {
	set := &machinev1beta1.MachineSet{}
	return set, c.decodeSaved(document, set, machineAPISetKind)
}

func (c *converter) decodeClusterAPI(document map[string]any) (ClusterAPISet, bool) {
	s := ClusterAPISet{MachineSet: &clusterv1.MachineSet{}, Template: c.cloud.template.empty()}
	return s, c.decodeSaved(document["machineSet"], s.MachineSet, clusterAPISetKind) &&
		c.decodeSaved(document["template"], s.Template, c.cloud.templateKind)
}

// decodeSaved does not trust the document: anyone can edit an annotation.
func (c *converter) decodeSaved(document any, into machineset.Object, kind schema.GroupVersionKind) bool {
	err := json.Unmarshal(lossless.Append(make([]byte, 0, 4096), document), into)
	c.keepAuthored(into, kind)
	return err == nil
}

// followNodeMarks keeps a Node's label or annotation the Node's when it is
// edited on Cluster API. The plain conversion takes such a mark for the
// Machine's, so state holds it as moved; this updates the value on both ends.
func followNodeMarks(state lossless.State, set *clusterv1.MachineSet) {
	at := func(document map[string]any, path ...string) map[string]any {
		value, _, _ := unstructured.NestedFieldNoCopy(document, path...)
		marks, _ := value.(map[string]any)
		return marks
	}
	template := &set.Spec.Template
	for kind, current := range map[string]map[string]string{"labels": template.Labels, "annotations": template.Annotations} {
		onNode := at(state.Original, "spec", "template", "spec", "metadata", kind)
		onMachine := at(state.Plain, "spec", "template", "metadata", kind)
		for key := range onNode {
			if isClusterAPIKey(key) || kind == "labels" && selects(&set.Spec.Selector, key) {
				continue
			}
			for _, marks := range []map[string]any{onNode, onMachine} {
				if value, kept := current[key]; !kept {
					delete(marks, key)
				} else if marks[key] != nil {
					marks[key] = value
				}
			}
		}
	}
}
