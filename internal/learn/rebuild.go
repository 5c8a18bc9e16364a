package learn

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// Finish builds what was learned, completes c.Pool with the names that the live sets
// have, and returns the paths at which the build differs from those sets. Comparing,
// where a list of fields could be kept instead, means that no loss can go unreported.
func (c *Cluster[Spec]) Finish(provider machineset.Provider) ([]string, error) {
	built, err := c.buildUnderLiveNames(provider)
	if err != nil && c.Windows() {
		// The set breaks a rule of Windows pools, so its label is only a label.
		c.Pool.OperatingSystem, c.Pool.SetNames = "", nil
		c.Pool.UserDataSecret = userDataSecret.Text(specOf(c.Model.Object))
		c.Pool.MachineLabels = With(c.Pool.MachineLabels, names.OSLabel, string(machineset.Windows))
		built, err = c.buildUnderLiveNames(provider)
	}
	if err != nil {
		return nil, fmt.Errorf("MachineSet %q cannot be described as a pool: %w", c.Model.Object.Name, err)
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

// buildUnderLiveNames also leaves out of the pool's size the members that it has no set for.
func (c *Cluster[Spec]) buildUnderLiveNames(provider machineset.Provider) (map[string]Set[Spec], error) {
	built, err := c.build(provider)
	if err != nil {
		return nil, err
	}
	var replicas int64
	var kept map[string]string
	for _, member := range c.Members {
		rebuilt, ok := built[member.Domain.Key]
		if !ok {
			continue
		}
		replicas += int64(member.Replicas)
		if name := member.Object.Name; name != rebuilt.Object.Name && name != "" && len(name) <= names.MaxLabelValue {
			kept = With(kept, rebuilt.Object.Annotations[machineset.FailureDomainAnnotation], name)
		}
	}
	if c.Pool.Replicas = new(Int32(replicas)); kept != nil {
		c.Pool.SetNames = &machineset.SetNames{Pool: c.Pool.Name, ByFailureDomain: kept}
	}
	return c.build(provider)
}

// build returns the pool's sets by their domains. The sets run, so no advice or fact can rule them out.
func (c *Cluster[Spec]) build(provider machineset.Provider) (map[string]Set[Spec], error) {
	result, err := machineset.Build(c.Pool, provider, machineset.Options{Running: true, Lenient: true})
	if err != nil {
		return nil, err
	}
	built := map[string]Set[Spec]{}
	for _, object := range result.MachineSets() {
		set, err := c.read(object)
		if err != nil {
			return nil, err
		}
		built[set.Domain.Key] = set
	}
	return built, nil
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

// outline is what a set's author wrote, less the provider spec and our own labels and annotations.
func outline(set *machinev1beta1.MachineSet) (map[string]any, error) {
	authored := &machinev1beta1.MachineSet{Spec: *set.Spec.DeepCopy()}
	authored.Name, authored.Namespace = set.Name, set.Namespace
	authored.Labels, authored.Annotations = maps.Clone(set.Labels), maps.Clone(set.Annotations)
	maps.DeleteFunc(authored.Annotations, func(key, _ string) bool { return isWrittenByAController(key, set) })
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

// autoscalerOwner names the MachineAutoscaler whose bounds the autoscaler's operator copies to a set.
const autoscalerOwner = "autoscaling.openshift.io/machineautoscaler"

func isWrittenByAController(annotation string, set *machinev1beta1.MachineSet) bool {
	switch annotation {
	case names.CapacityCPU, names.CapacityMemory, names.CapacityGPUs, names.CapacityGPUType,
		names.MachineAPICPU, names.MachineAPIMemory, names.MachineAPIGPUs,
		autoscalerOwner, corev1.LastAppliedConfigAnnotation:
		return true
	case names.CapacityLabels: // the provider adds the architecture, and people the rest
		return !strings.Contains(set.Annotations[annotation], ",") && names.CapacityArchitecture(set.Annotations) != ""
	case names.MachineAPIMinSize, names.MachineAPIMaxSize:
		return set.Annotations[autoscalerOwner] != ""
	}
	return false
}
