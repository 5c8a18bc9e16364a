package learn

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// Dropped builds what was learned and returns the paths at which that differs
// from the pool's live sets. Comparing, where a list of fields could be kept
// instead, means that no loss can go unreported.
func (c Cluster[Spec]) Dropped(provider machineset.Provider) ([]string, error) {
	result, err := machineset.Build(c.Pool, provider, machineset.Options{})
	if err != nil {
		return nil, fmt.Errorf("MachineSet %q cannot be described as a pool: %w", c.Model.Object.Name, err)
	}
	built := map[string]Set[Spec]{}
	for _, object := range result.MachineSets() {
		set, err := c.read(object)
		if err != nil {
			return nil, err
		}
		built[set.Domain.Key] = set
	}
	dropped := sets.New[string]()
	for _, member := range c.Members {
		rebuilt, ok := built[member.Domain.Key]
		if !ok {
			dropped.Insert(specPath.String())
			continue
		}
		if err := c.compare(dropped, member, rebuilt); err != nil {
			return nil, fmt.Errorf("MachineSet %q: %w", member.Object.Name, err)
		}
	}
	return sets.List(dropped), nil
}

func (c Cluster[Spec]) compare(dropped sets.Set[string], live, built Set[Spec]) error {
	var specs, outlines [2]map[string]any
	for i, set := range []Set[Spec]{live, built} {
		if err := json.Unmarshal(set.raw, &specs[i]); err != nil {
			return err
		}
		var err error
		if outlines[i], err = outline(set.Object); err != nil {
			return err
		}
	}
	dropped.Insert(canonical.General.Diff(outlines[0], outlines[1])...)
	for _, path := range cloud.OfKind(c.kind).Canonical.Diff(specs[0], specs[1]) {
		dropped.Insert(specPath.String() + "." + path)
	}
	return nil
}

// outline is what a set's author wrote, less the provider spec and our own marks.
func outline(set *machinev1beta1.MachineSet) (map[string]any, error) {
	authored := &machinev1beta1.MachineSet{Spec: *set.Spec.DeepCopy()}
	authored.Name, authored.Namespace = set.Name, set.Namespace
	authored.Labels, authored.Annotations = maps.Clone(set.Labels), maps.Clone(set.Annotations)
	template := &authored.Spec.Template
	template.Spec.ProviderSpec.Value = nil
	for _, marks := range []map[string]string{authored.Labels, authored.Annotations, template.Labels, template.Annotations, template.Spec.Labels, template.Spec.Annotations} {
		maps.DeleteFunc(marks, func(key, _ string) bool { return strings.HasPrefix(key, names.Prefix) })
		for key, value := range marks {
			marks[key] = "=" + value // the canonical form takes "" for absent, which a label's value is not
		}
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(authored)
}
