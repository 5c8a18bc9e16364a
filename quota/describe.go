package quota

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// describe returns the machines that one object asks for.
func (v *inventory) describe(m object.View) ([]MachineInfo, error) {
	if m.GroupKind == clusterKind {
		return nil, errTopology
	}
	var errs field.ErrorList
	root := jsonpath.Root(m.Content, nil, &errs)
	machine := root.At(m.MachinePath())
	info, err := v.readMachine(m, root)
	info.Name, info.Replicas = m.Name, 1
	info.Zone = cmp.Or(machine.Child("spec").Text("failureDomain"), info.Zone)
	info.ControlPlane = m.IsControlPlane() || isControlPlane(m.Content) || isControlPlane(machine.Fields)
	infos := []MachineInfo{info}
	if err == nil && !m.IsMachine() {
		v.readSize(m, root, &info)
		infos, err = spread(info, machine)
	}
	if err := cmp.Or(check.Join(errs), err); err != nil {
		return nil, err
	}
	return infos, nil
}

// readMachine notes what is wrong with m's own fields in root, and returns any other error.
func (v *inventory) readMachine(m object.View, root jsonpath.Node) (MachineInfo, error) {
	if m.IsClusterAPI() {
		return v.readTemplate(root.At(m.TemplateRefPath()), m.Namespace)
	}
	spec := root.At(m.MachineSpecPath()).AnyCase()
	if spec.Fields == nil {
		return MachineInfo{}, field.Required(spec.Path(), "the object has no provider spec")
	}
	row := cloud.OfObject(m)
	if !row.Known() {
		return MachineInfo{}, unknownKind(spec.Path(), spec.Text("kind"))
	}
	return readSpec(row, spec, platforms[row.Cloud.Platform].readProviderSpec), nil
}

func unknownKind(path *field.Path, kind string) error {
	return fmt.Errorf("%s: kind %q is of no platform that is known, so its machines %w; an outside provider can describe it in its layout", path, kind, ErrUnsupported)
}

func (v *inventory) readTemplate(ref jsonpath.Node, namespace string) (MachineInfo, error) {
	id := keyOf(object.InfrastructureGroup, ref.Text("kind"), cmp.Or(ref.Text("namespace"), namespace), ref.Text("name"))
	template, listed := v.byKey[id]
	row := cloud.OfKind(id.Kind)
	switch {
	case id.Kind == "" || id.Name == "":
		return MachineInfo{}, field.Required(ref.Path(), "give the kind and name of the machine template")
	case !row.Known():
		return MachineInfo{}, unknownKind(ref.Path(), id.Kind)
	case !listed:
		return MachineInfo{}, fmt.Errorf("%s: %s %w; pass it too, from the same namespace", ref.Path(), id, ErrNoTemplate)
	}
	var errs field.ErrorList
	spec := jsonpath.Root(template.Content, nil, &errs).At(template.MachineSpecPath()).AnyCase()
	info := readSpec(row, spec, platforms[row.Cloud.Platform].readTemplate)
	if len(errs) > 0 {
		return MachineInfo{}, fmt.Errorf("its %s: %w", id, check.Join(errs))
	}
	return info, nil
}

// readSpec reads what a row describes, and lets readRest, which may be nil, add the rest.
func readSpec(row *cloud.Spec, spec jsonpath.Node, readRest func(jsonpath.Node, *MachineInfo)) MachineInfo {
	size := row.Sizes.Of(spec.Fields)
	info := MachineInfo{
		Platform: row.Cloud.Platform, InstanceType: row.TypeOf(spec.Fields), Zone: row.Zone.Text(spec.Fields),
		VCPUs: size.VCPUs, MemoryMiB: size.MemoryMiB, Market: OnDemand,
	}
	if size.DiskGiB > 0 {
		info.Disks = []Disk{{SizeGiB: size.DiskGiB}}
	}
	if readRest != nil {
		readRest(spec, &info)
	}
	if info.InstanceType == "" && len(row.InstanceType) > 0 {
		spec.Fail(field.Required(spec.Path().Child(row.InstanceType[0].String()), "the machines' size cannot be guessed; give it as text"))
	}
	if i := slices.IndexFunc(info.Disks, func(disk Disk) bool { return disk.SizeGiB < 0 }); i >= 0 {
		spec.Fail(field.Invalid(spec.Path(), info.Disks[i].SizeGiB, "a disk's size must not be negative"))
	}
	return info
}

// spread gives the failure domains of a ControlPlaneMachineSet a machine each in turn.
// Machines are replaced one at a time, so only the first domain has the surge.
func spread(whole MachineInfo, machine jsonpath.Node) ([]MachineInfo, error) {
	row := cloud.OfPlatform(whole.Platform).ControlPlane
	domains := machine.Child("failureDomains").Items(row.Key)
	domains = domains[:min(len(domains), int(whole.Replicas))]
	if len(domains) == 0 {
		return []MachineInfo{whole}, nil
	}
	shares, err := machineset.Split(whole.Replicas, len(domains))
	if err != nil {
		return nil, err
	}
	infos := make([]MachineInfo, len(domains))
	for i, domain := range domains {
		info := whole
		info.Replicas, info.Zone, info.Disks = shares[i], cmp.Or(row.Zone.Text(domain.Fields), info.Zone), slices.Clone(info.Disks)
		if read := platforms[whole.Platform].readFailureDomain; read != nil {
			read(domain, &info)
		}
		infos[i], whole.Surge = info, 0
	}
	return infos, nil
}
