package bootimage

import (
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

const osLabel = "machine.openshift.io/os-id"

// skipOwned overlooks the Cluster, which owns every live Cluster API object only
// so that they are deleted with it.
func (s *candidate) skipOwned(metadata jsonpath.Node, phrase string) *skip {
	for _, owner := range metadata.Items("ownerReferences") {
		group, _, _ := strings.Cut(owner.Text("apiVersion"), "/")
		kind, name := owner.Text("kind"), owner.Text("name")
		harmless := kind == "Cluster" || kind == s.Kind && name == s.Name
		if !s.IsClusterAPI() || group != object.ClusterAPIGroup || !harmless {
			return skipf(ReasonOwned, "%s owned by %s %q; change the image there", phrase, kind, name)
		}
	}
	if _, managed := metadata.Child("labels").Fields[names.ClusterAPITopologyLabel]; managed && s.IsClusterAPI() {
		return skipf(ReasonOwned, "%s managed by its Cluster's topology; change the image in the ClusterClass", phrase)
	}
	return nil
}

func (s *candidate) skipOwnedTemplate() *skip {
	if !s.IsClusterAPI() {
		return nil
	}
	return s.skipOwned(s.template.Child("metadata"), "has a machine template that is")
}

// skipMirror finds the half of a mirrored pair whose spec the API server lets nobody edit.
func (s *candidate) skipMirror(find others) *skip {
	twin, _ := object.Open(find(s.Twin())) // the zero View if there is none
	switch s.Authority(twin) {
	case object.Mirror:
		return skipf(ReasonNotAuthoritative, "only mirrors its twin in the other API, as authoritativeAPI or its being paused shows; update that set")
	case object.Migrating:
		return skipf(ReasonNotAuthoritative, "is being handed from one API to the other, as authoritativeAPI shows; wait until that is over")
	}
	return nil
}

func (s *candidate) skipWindows() *skip {
	for _, os := range []string{
		s.labels.Text(osLabel), s.machineLabels.Text(osLabel),
		s.machineSpec.Child("metadata", "labels").Text(osLabel),
		s.spec.Child("osDisk").Text("osType"),
	} {
		if os == "Windows" {
			return skipf(ReasonWindows, "runs Windows, which boots no CoreOS image")
		}
	}
	return nil
}

func (s *candidate) skipUnsupported() *skip {
	switch platform, known := platforms[s.platform()]; {
	case !known:
		return skipf(ReasonUnsupportedPlatform, "has a machine spec of kind %q, for which no boot image update is known", s.specKind)
	case platform.unsupported != nil:
		return platform.unsupported(s)
	}
	return nil
}
