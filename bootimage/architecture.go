package bootimage

import (
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

const howToAnnotate = "put " + names.ArchitectureLabel + "=ARCH in its annotation " + names.CapacityLabels

// architecture goes by what the set itself shows, and failing that by the control plane.
func (s *candidate) architecture() (machineset.Architecture, *skip) {
	evidence := cloud.Evidence{
		Annotations: map[string]string{names.CapacityLabels: s.metadata.Child("annotations").Text(names.CapacityLabels)},
		Spec:        s.spec.Fields,
	}
	if ofImage := platforms[s.platform()].imageArchitecture; ofImage != nil {
		evidence.OfImage = ofImage(s)
	}
	shown, err := s.row.Architecture(evidence)
	switch {
	case err != nil:
		return "", skipf(ReasonUnknownArchitecture, "has no certain architecture: %v", err)
	case names.CapacityArchitecture(evidence.Annotations) != "":
		return shown, nil
	case s.options.MultiArch && s.GroupKind != object.ControlPlaneMachineSet:
		// The Machine Config Operator leaves such a set alone too.
		return "", skipf(ReasonUnknownArchitecture, "does not name its architecture, and the cluster has several; %s", howToAnnotate)
	case s.options.Architecture == "":
		return "", skipf(ReasonUnknownArchitecture, "does not name its architecture; give the control plane's, or %s", howToAnnotate)
	}
	controlPlane, err := machineset.ParseArchitecture(string(s.options.Architecture))
	switch {
	case err != nil:
		return "", skipf(ReasonUnknownArchitecture, "has an %v", err)
	case shown != "" && shown != controlPlane:
		return "", skipf(ReasonUnknownArchitecture, "has an instance type or image for %s, not for the control plane's %s; %s",
			shown, controlPlane, howToAnnotate)
	}
	return controlPlane, nil
}
