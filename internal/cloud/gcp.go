package cloud

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
)

// GCP is Google Compute Engine.
var GCP = register(Cloud{
	Platform: configv1.GCPPlatformType,
	ProviderSpec: &Spec{
		Kind:         "GCPMachineProviderSpec",
		Telltales:    jsonpath.AnyOf("machineType"),
		InstanceType: jsonpath.AnyOf("machineType"),
		Zone:         jsonpath.AnyOf("zone"),
		Image:        jsonpath.AnyOf("disks[boot=true].image"),
		ImageName:    jsonpath.AnyOf("disks[boot=true].image"),
		Merge:        usualMerge,
	},
	Template: &Spec{
		Kind:         "GCPMachineTemplate",
		InstanceType: jsonpath.AnyOf("instanceType"),
		Image:        jsonpath.AnyOf("image"),
		ImageName:    jsonpath.AnyOf("image"),
		// Package bootimage named these templates before they had a table.
		Canonical: canonical.Table{NotInNames: true}.Compile(),
		Merge:     usualMerge,
	},
	ControlPlane: ControlPlaneDomains{Key: "gcp", Zone: jsonpath.AnyOf("zone")},
	TypeArchitectures: []Pattern{
		Matching(`^(t2a|c4a|n4a|a4x)-`, machineset.ARM64),
		Matching(`^(custom|[a-z]\d+d?)-`, machineset.AMD64),
	},
})
