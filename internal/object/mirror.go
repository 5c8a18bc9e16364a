package object

import (
	"cmp"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// Authority says who speaks for the machines of an object that OpenShift may have mirrored into the other API.
type Authority int

// Of two twins, exactly one is a Mirror.
const (
	Authoritative Authority = iota // Its machines count, and it may be written.
	Migrating                      // Its machines count, but nothing may be written until the handover ends.
	Mirror                         // It only follows its twin.
)

const (
	machineAPI = string(machinev1beta1.MachineAuthorityMachineAPI)
	clusterAPI = string(machinev1beta1.MachineAuthorityClusterAPI)
)

var (
	wantedAuthorityPath  = jsonpath.Parse("spec.authoritativeAPI")
	currentAuthorityPath = jsonpath.Parse("status.authoritativeAPI")
	pausedPath           = jsonpath.Annotation("cluster.x-k8s.io/paused")
)

// Authority is the one mirror rule. Twin is the object at [ID.Twin], or the zero View if there is none.
func (v View) Authority(twin View) Authority {
	switch {
	case v.Group == MachineAPIGroup:
		return authorityOf(machineAPI, v)
	case twin.Content != nil:
		return authorityOf(clusterAPI, twin)
	case v.Twin() != ID{} && pausedPath.Get(v.Content) != nil:
		// OpenShift pauses a mirror, which gives it away when its twin is gone or not listed.
		return Mirror
	}
	return Authoritative
}

// authorityOf reads an API's standing from the Machine API twin. It goes by the
// status, and while that is undecided by where the machines are going.
func authorityOf(api string, machineAPITwin View) Authority {
	wanted := cmp.Or(wantedAuthorityPath.Text(machineAPITwin.Content), machineAPI)
	current := cmp.Or(currentAuthorityPath.Text(machineAPITwin.Content), wanted)
	holder := machineAPI
	if current == clusterAPI || current != machineAPI && wanted == clusterAPI {
		holder = clusterAPI
	}
	switch {
	case holder != api:
		return Mirror
	case wanted != api || current != api:
		return Migrating
	}
	return Authoritative
}
