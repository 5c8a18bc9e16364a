package bootimage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/internal/vcenter"
)

// VSphereTemplate is what a vCenter says about one template. Its name says nothing
// of its age, since the Machine Config Operator imports new releases under the old name.
type VSphereTemplate struct {
	// Server and Datacenter limit it to the sets that run there. Empty means any.
	Server, Datacenter string
	// Name is the template's name or inventory path.
	Name string
	// Version is its summary.config.product.version, such as 9.6.20260110-0.
	Version string
	// Stock says that it is an unchanged import of a release's OVA. A name that
	// starts with infraID-rhcos says so too.
	Stock bool
}

func (t VSphereTemplate) isNamed(name string) bool {
	if path.IsAbs(name) && path.IsAbs(t.Name) {
		return vcenter.Clean(name) == vcenter.Clean(t.Name)
	}
	return path.Base(name) == path.Base(t.Name)
}

func (t VSphereTemplate) isStock(infraID string) bool {
	return t.Stock || infraID != "" && strings.HasPrefix(path.Base(t.Name)+"-", names.ImportedImage(infraID)+"-")
}

func vSphereUnsupported(s *candidate) *skip {
	if s.GroupKind == object.ControlPlaneMachineSet {
		return skipf(ReasonUnsupportedPlatform, "is on vSphere, where it takes its templates from the Infrastructure object")
	}
	return nil
}

// vSphereTemplates returns those with a known version that the set's machines could be cloned from.
func (s *candidate) vSphereTemplates() []VSphereTemplate {
	workspace := s.spec.Child("workspace")
	server, datacenter := workspace.Text("server"), strings.Trim(workspace.Text("datacenter"), "/")
	return slices.DeleteFunc(slices.Clone(s.options.VSphereTemplates), func(t VSphereTemplate) bool {
		return t.Name == "" || t.Version == "" || !strings.EqualFold(cmp.Or(t.Server, server), server) ||
			cmp.Or(strings.Trim(t.Datacenter, "/"), datacenter) != datacenter ||
			datacenter != "" && path.IsAbs(t.Name) && !vcenter.Below(t.Name, "/"+datacenter)
	})
}

func vSphereSwaps(s *candidate, in lookup) ([]swap, *skip) {
	name, templates := s.spec.Text("template"), s.vSphereTemplates()
	named := slices.DeleteFunc(slices.Clone(templates), func(t VSphereTemplate) bool { return !t.isNamed(name) })
	switch {
	case name == "":
		return nil, skipf(ReasonUnknownOrigin, "names no template; set one to have it updated")
	case len(named) == 0:
		return nil, skipf(ReasonUnknownOrigin, "clones %s, whose name says nothing of its age; give the template's product version", name)
	case slices.ContainsFunc(named, func(t VSphereTemplate) bool { return t.Version != named[0].Version }):
		return nil, skipf(ReasonUnknownOrigin, "clones %s, and templates of that name have different versions; say where each one is", name)
	}
	current := named[0]
	ova, err := in.imported(importedDisks[s.platform()])
	switch {
	case err == nil && current.Version == ova.Release:
		return []swap{{from: name, to: name, current: true}}, nil
	case !current.isStock(s.infraID()):
		return nil, skipf(ReasonCustomImage, "clones %s, a custom template; if it is an unchanged import, say that it is stock", name)
	case !parseRelease(current.Version).known():
		return nil, skipf(ReasonUnknownOrigin, "clones %s, whose version %q is no CoreOS release", name, current.Version)
	case err != nil:
		return nil, skipMissing(err)
	case isNewer(current.Version, ova.Release):
		return []swap{{from: name + " (" + current.Version + ")", to: ova.Release, downgrade: true}}, nil
	}

	imports := slices.DeleteFunc(templates, func(t VSphereTemplate) bool { return t.Version != ova.Release || !t.isStock(s.infraID()) })
	if len(imports) == 0 {
		return nil, skipf(ReasonNeedsImport, "clones %s, which is %s; import %s (SHA-256 %s), and list it as a stock template of version %s",
			name, current.Version, ova.Image.URL, ova.SHA256, ova.Release)
	}
	// Each failure domain has its own copy, which is quicker to clone from, so the nearest name wins.
	target := slices.MaxFunc(imports, func(a, b VSphereTemplate) int {
		return cmp.Or(cmp.Compare(sharedStart(a.Name, name), sharedStart(b.Name, name)), cmp.Compare(b.Name, a.Name))
	}).Name
	return []swap{{from: name, to: target, apply: func(edited *candidate) { edited.spec.Set("template", target) }}}, nil
}

// sharedStart counts the bytes that two templates' names start with in common.
func sharedStart(a, b string) (count int) {
	a, b = path.Base(a), path.Base(b)
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}
