package quota

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/internal/providerspec"
)

var (
	specPath         = field.NewPath("spec")
	templatePath     = specPath.Child("template", "spec")
	controlPlanePath = specPath.Child("template", "machines_v1beta1_machine_openshift_io", "spec")
)

// describe returns the machines that one object asks for.
func (v *inventory) describe(m *manifest) ([]MachineInfo, error) {
	info, err := v.readMachine(m)
	if err != nil {
		return nil, err
	}
	info.Name, info.Replicas = m.key.name, 1
	info.ControlPlane = m.key.kind == controlPlaneKind || isControlPlane(m.Metadata.Labels) || isControlPlane(m.Spec.Template.Metadata.Labels)
	if m.key.kind == machineKind {
		return []MachineInfo{info}, nil
	}
	if m.Spec.Replicas != nil {
		info.Replicas = *m.Spec.Replicas
	}
	if info.Replicas < 0 {
		return nil, field.Invalid(specPath.Child("replicas"), info.Replicas, "must not be negative")
	}
	if info.MaxReplicas, err = v.maxReplicas(m); err != nil {
		return nil, err
	}
	if info.Surge, err = m.surge(max(info.Replicas, info.MaxReplicas)); err != nil {
		return nil, err
	}
	return m.Spec.Template.ControlPlane.FailureDomains.deal(info)
}

func isControlPlane(labels map[string]string) bool {
	_, marked := labels["cluster.x-k8s.io/control-plane"]
	return marked || labels[names.RoleLabel] == "master"
}

func (v *inventory) readMachine(m *manifest) (MachineInfo, error) {
	spec, path := m.Spec.Template.Spec, templatePath
	switch m.key.kind {
	case machineKind:
		spec, path = m.Spec.machine, specPath
	case controlPlaneKind:
		spec, path = m.Spec.Template.ControlPlane.Spec, controlPlanePath
	}
	if m.key.group == object.MachineAPIGroup {
		return readProviderSpec(spec.ProviderSpec.Value, path.Child("providerSpec", "value"))
	}
	info, err := v.readTemplate(spec.InfrastructureRef, m.key.namespace, path.Child("infrastructureRef"))
	info.Zone = cmp.Or(spec.FailureDomain, info.Zone)
	return info, err
}

func readProviderSpec(raw json.RawMessage, path *field.Path) (MachineInfo, error) {
	if len(raw) == 0 || string(raw) == "null" {
		return MachineInfo{}, field.Required(path, "the object has no provider spec")
	}
	header, err := decodeAs[struct {
		Kind         string `json:"kind"`
		InstanceType string `json:"instanceType"`
		VMSize       string `json:"vmSize"`
		Flavor       string `json:"flavor"`
	}](raw, path)
	// Typed specs often lack a kind, and then the name of the size tells the cloud.
	is := func(kind, size string) bool {
		return strings.EqualFold(header.Kind, kind) || header.Kind == "" && size != ""
	}
	switch {
	case err != nil:
		return MachineInfo{}, err
	case is(providerspec.AWSKind, header.InstanceType):
		return readSpec[awsProviderSpec](raw, path, "instanceType")
	case is(providerspec.AzureKind, header.VMSize):
		return readSpec[azureSpec](raw, path, "vmSize")
	case is(providerspec.OpenStackKind, header.Flavor):
		return readSpec[openStackProviderSpec](raw, path, "flavor")
	}
	return MachineInfo{}, unsupportedPlatform(path, header.Kind)
}

func unsupportedPlatform(path *field.Path, kind string) error {
	return fmt.Errorf("%s: kind %q %w; only AWS, Azure and OpenStack machines can", path, kind, ErrUnsupported)
}

func (v *inventory) readTemplate(ref reference, namespace string, path *field.Path) (info MachineInfo, err error) {
	if ref.Kind == "" || ref.Name == "" {
		return info, field.Required(path, "give the kind and name of the machine template")
	}
	read, supported := templateReaders[providerspec.Platform(templateKind(ref.Kind))]
	if !supported {
		return info, unsupportedPlatform(path, ref.Kind)
	}
	template := v.byKey[keyOf(object.InfrastructureGroup, ref.Kind, cmp.Or(ref.Namespace, namespace), ref.Name)]
	if template == nil {
		return info, fmt.Errorf("%s: %s %q %w; pass it too, from the same namespace", path, ref.Kind, ref.Name, ErrNoTemplate)
	}
	if path = specPath; ref.Kind == templateKind(ref.Kind) {
		path = templatePath
	}
	if info, err = read.spec(template.machineSpec, path, read.sizeField); err != nil {
		err = fmt.Errorf("its %s %q: %w", ref.Kind, ref.Name, err)
	}
	return info, err
}

var templateReaders = map[configv1.PlatformType]struct {
	spec      func(raw []byte, path *field.Path, sizeField string) (MachineInfo, error)
	sizeField string
}{
	configv1.AWSPlatformType:       {readSpec[awsTemplate], "instanceType"},
	configv1.AzurePlatformType:     {readSpec[azureSpec], "vmSize"},
	configv1.OpenStackPlatformType: {readSpec[openStackTemplate], "flavor"},
}

// readSpec reads one cloud's description of a machine.
func readSpec[S interface{ info() MachineInfo }](raw []byte, path *field.Path, sizeField string) (MachineInfo, error) {
	spec, err := decodeAs[S](raw, path)
	if err != nil {
		return MachineInfo{}, err
	}
	info := spec.info()
	if info.InstanceType == "" {
		return MachineInfo{}, field.Required(path.Child(sizeField), "the machines' size cannot be guessed")
	}
	if i := slices.IndexFunc(info.Disks, func(disk Disk) bool { return disk.SizeGiB < 0 }); i >= 0 {
		return MachineInfo{}, field.Invalid(path, info.Disks[i].SizeGiB, "a disk's size must not be negative")
	}
	return info, nil
}

func (v *inventory) maxReplicas(m *manifest) (int32, error) {
	if most, ok := v.maxima[objectKey{"", m.key.kind, m.key.namespace, m.key.name}]; ok {
		return most, nil
	}
	keys := []string{names.MachineAPIMaxSize, names.ClusterAPIMaxSize}
	if m.key.group == object.ClusterAPIGroup {
		slices.Reverse(keys)
	}
	for _, key := range keys {
		if text, ok := m.Metadata.Annotations[key]; ok {
			most, err := strconv.ParseInt(text, 10, 32)
			if err != nil || most < 0 {
				return 0, field.Invalid(field.NewPath("metadata", "annotations").Key(key), text, "must be a number of machines")
			}
			return int32(most), nil
		}
	}
	return 0, nil
}

// surge is 1 for a rolling update that does not say otherwise.
func (m *manifest) surge(replicas int32) (int32, error) {
	rollout, path := m.Spec.Rollout.Strategy, specPath.Child("rollout", "strategy")
	if rollout == (strategy{}) {
		rollout, path = m.Spec.Strategy, specPath.Child("strategy")
	}
	if m.key.kind == setKind || m.Spec.State == "Inactive" || cmp.Or(rollout.Type, "RollingUpdate") != "RollingUpdate" {
		return 0, nil
	}
	given := cmp.Or(rollout.RollingUpdate.MaxSurge, new(intstr.FromInt32(1)))
	surge, err := intstr.GetScaledValueFromIntOrPercent(given, int(replicas), true)
	if err != nil || surge < 0 || surge > math.MaxInt32 {
		return 0, field.Invalid(path.Child("rollingUpdate", "maxSurge"), given.String(), "must be a number of machines or a percentage")
	}
	return int32(surge), nil
}
