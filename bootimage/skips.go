package bootimage

import (
	"cmp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

const (
	osLabel          = "machine.openshift.io/os-id"
	pausedAnnotation = "cluster.x-k8s.io/paused"
	topologyLabel    = "topology.cluster.x-k8s.io/owned"

	annotateCure = "put " + names.ArchitectureLabel + "=ARCH in its annotation " + names.CapacityLabels
)

// skipOwned overlooks the Cluster, which owns every live Cluster API object only
// so that they are deleted with it.
func (s *subject) skipOwned(metadata node, phrase string) *skip {
	for _, owner := range metadata.items("ownerReferences") {
		group, _, _ := strings.Cut(owner.text("apiVersion"), "/")
		kind, name := owner.text("kind"), owner.text("name")
		harmless := kind == "Cluster" || kind == s.kind.Kind && name == s.name
		if !s.isClusterAPI() || group != object.ClusterAPIGroup || !harmless {
			return skipf(ReasonOwned, "%s owned by %s %q; change the image there", phrase, kind, name)
		}
	}
	if _, managed := metadata.child("labels").fields[topologyLabel]; managed && s.isClusterAPI() {
		return skipf(ReasonOwned, "%s managed by its Cluster's topology; change the image in the ClusterClass", phrase)
	}
	return nil
}

func (s *subject) skipOwnedTemplate() *skip {
	if !s.isClusterAPI() {
		return nil
	}
	return s.skipOwned(s.template.child("metadata"), "has a machine template that is")
}

// skipMirror finds the half of a mirrored pair whose spec the API server lets nobody edit.
func (s *subject) skipMirror() *skip {
	if s.isClusterAPI() {
		if _, paused := s.metadata.child("annotations").fields[pausedAnnotation]; paused && s.namespace == names.ClusterAPINamespace {
			return skipf(ReasonNotAuthoritative, "is paused, as the mirror of a Machine API set is; update that set")
		}
		return nil
	}
	for _, part := range []node{s.set.child("status"), s.setSpec} {
		if authority := part.text("authoritativeAPI"); authority != "" && authority != string(machinev1beta1.MachineAuthorityMachineAPI) {
			return skipf(ReasonNotAuthoritative, "has %s.authoritativeAPI %s; update its Cluster API twin, once any migration is over", part.path, authority)
		}
	}
	return nil
}

func (s *subject) skipWindows() *skip {
	for _, os := range []string{
		s.labels.text(osLabel), s.machineLabels.text(osLabel),
		s.machineSpec.child("metadata", "labels").text(osLabel),
		s.spec.child("osDisk").text("osType"),
	} {
		if os == "Windows" {
			return skipf(ReasonWindows, "runs Windows, which boots no CoreOS image")
		}
	}
	return nil
}

func (s *subject) skipPlatform() *skip {
	switch {
	case finders[s.platform] == nil:
		return skipf(ReasonUnsupportedPlatform, "has a machine spec of kind %q; boot images are updated on AWS, Azure, GCP and OpenStack", s.specKind)
	case s.platform == configv1.AzurePlatformType && s.options.AzureStack:
		return skipf(ReasonUnsupportedPlatform, "is on Azure Stack Hub, which has no marketplace image to update to")
	case s.platform == configv1.OpenStackPlatformType && s.options.GlanceImage == "":
		return skipf(ReasonUnsupportedPlatform, "is on OpenStack, where the stream has only a download; upload it to Glance and give the image's name")
	}
	return nil
}

func (s *subject) skipSecurityType() *skip {
	if s.platform != configv1.AzurePlatformType {
		return nil
	}
	profile := s.spec.child("securityProfile") // Cluster API has no settings in between
	if securityType := cmp.Or(profile.child("settings").text("securityType"), profile.text("securityType")); securityType != "" {
		return skipf(ReasonUnsupportedSecurityType, "has securityType %s, for which boot image updates are not supported; "+
			"the security type itself is supported, and the image is left as it is", securityType)
	}
	return nil
}

// architecture is assumed if it is the control plane's and not the set's own.
func (s *subject) architecture() (_ machineset.Architecture, assumed bool, _ *skip) {
	annotation := s.metadata.child("annotations").text(names.CapacityLabels)
	name := names.CapacityArchitecture(map[string]string{names.CapacityLabels: annotation})
	if assumed = name == ""; assumed {
		name = string(s.options.Architecture)
	}
	switch {
	case assumed && s.options.MultiArch && s.kind != controlPlaneSet:
		return "", true, skipf(ReasonUnknownArchitecture, "does not name its architecture, and the cluster has several; %s", annotateCure)
	case name == "":
		return "", true, skipf(ReasonUnknownArchitecture, "does not name its architecture; give the control plane's, or %s", annotateCure)
	}
	architecture, err := machineset.ParseArchitecture(name)
	if err != nil {
		return "", assumed, skipf(ReasonUnknownArchitecture, "has an %v", err)
	}
	return architecture, assumed, nil
}
