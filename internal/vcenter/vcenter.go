// Package vcenter knows how vCenter's inventory is spelled, so that two spellings
// of one place compare equal.
package vcenter

import (
	"path"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
)

// The folders that every datacenter has.
const (
	Hosts      = "host"
	Datastores = "datastore"
	VMs        = "vm"
)

// GeneratedDomain is what OpenShift calls the failure domain of a cluster that names none.
const GeneratedDomain = "generated-failure-domain"

// Root is the path of one of a datacenter's folders.
func Root(datacenter, folder string) string {
	return "/" + strings.Trim(datacenter, "/") + "/" + folder
}

// Path returns a clean inventory path. A relative name goes under one of the
// datacenter's folders, and no name gives no path.
func Path(datacenter, folder, name string) string {
	if name != "" && !path.IsAbs(name) {
		name = Root(datacenter, folder) + "/" + name
	}
	return Clean(name)
}

// Clean removes doubled and trailing slashes, and leaves "" as it is.
func Clean(name string) string {
	if name == "" {
		return ""
	}
	return path.Clean(name)
}

// Below says that a path is inside another. It compares whole names, so /dc10 is not below /dc1.
func Below(name, parent string) bool {
	rest, ok := strings.CutPrefix(Clean(name), Clean(parent))
	return ok && strings.HasPrefix(rest, "/")
}

// A Site is where machines run. Folder, networks and template are no part of it.
type Site struct {
	Server, Datacenter, Datastore, ResourcePool, VMGroup string
}

// SiteOf returns the site of a provider spec's workspace, which may be nil.
func SiteOf(workspace *machinev1beta1.Workspace) Site {
	if workspace == nil {
		return Site{}
	}
	return Site{
		Server:       strings.ToLower(workspace.Server),
		Datacenter:   strings.Trim(workspace.Datacenter, "/"),
		Datastore:    Path(workspace.Datacenter, Datastores, workspace.Datastore),
		ResourcePool: Path(workspace.Datacenter, Hosts, workspace.ResourcePool),
		VMGroup:      workspace.VMGroup,
	}
}
