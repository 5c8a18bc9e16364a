package vsphere

import (
	"cmp"
	"fmt"
	"path"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/vcenter"
)

// checkDomain returns the reasons why no machine could start in a domain.
func (b *builder) checkDomain(domain *FailureDomain, at *field.Path) check.Errors {
	var errs check.Errors
	topology, under := &domain.Topology, at.Child("topology")
	if domain.Server == "" {
		errs.Required(at, "server", "give the vCenter's host name")
	}
	if topology.Datacenter == "" {
		errs.Required(under, "datacenter", "give the datacenter's name")
	} else {
		b.checkPaths(&errs, under, domain)
	}
	checkHostGroup(&errs, at, domain)
	if group := domain.workspace(b.cluster.InfraID).VMGroup; len(group) > maxName {
		errs.Invalid(under, "vmGroup", group, fmt.Sprintf("a group's name has at most %d characters; shorten the failure domain's name", maxName))
	}
	if b.image.Name == "" {
		checkTemplate(&errs, under, "template", cmp.Or(topology.Template, domain.Observed.Template, defaultTemplate(b.cluster.InfraID, domain)))
	}
	checkTags(&errs, under, topology.TagIDs)

	networks := domain.networks()
	if len(networks) == 0 {
		errs.Required(under, "networks", "name at least one port group")
	} else if errs.AtMost(under, "networks", len(networks), maxNetworks) {
		for i, network := range networks {
			item := under.Child("networks").Index(i)
			if network == "" {
				errs.Required(item, "", "fill in or remove the empty item")
			}
			checkNetworkName(&errs, item, network)
		}
	}
	return errs
}

func (b *builder) checkPaths(errs *check.Errors, at *field.Path, domain *FailureDomain) {
	topology := &domain.Topology
	inside := func(name, value, parent string) {
		if !vcenter.Below(value, parent) {
			errs.Invalid(at, name, value, "must be a path under "+parent)
		}
	}
	// Machine API takes the datacenter's default for these, which works if a live set shows it to.
	missing := func(name, example string) {
		problem := field.Required(at.Child(name), "give a path such as "+example)
		switch {
		case domain.Observed.Template != "":
		case b.Lenient:
			b.Advise(problem)
		default:
			*errs = append(*errs, problem)
		}
	}
	if topology.ComputeCluster != "" {
		inside("computeCluster", topology.ComputeCluster, vcenter.Root(topology.Datacenter, vcenter.Hosts))
	} else if topology.ResourcePool == "" {
		missing("computeCluster", "/dc1/host/cluster1")
	}
	if topology.Datastore == "" {
		missing("datastore", "/dc1/datastore/ds1")
	} else if path.IsAbs(topology.Datastore) {
		inside("datastore", topology.Datastore, vcenter.Root(topology.Datacenter, vcenter.Datastores))
	}
	if topology.ResourcePool != "" && topology.ComputeCluster != "" {
		inside("resourcePool", topology.ResourcePool, topology.ComputeCluster)
	}
	if topology.Folder != "" {
		inside("folder", topology.Folder, vcenter.Root(topology.Datacenter, vcenter.VMs))
	}
}

func checkHostGroup(errs *check.Errors, at *field.Path, domain *FailureDomain) {
	region, zone := domain.RegionType, domain.ZoneType
	byHostGroup := region == configv1.ComputeClusterFailureDomainRegion && zone == configv1.HostGroupFailureDomainZone
	byCluster := region == configv1.DatacenterFailureDomainRegion && zone == configv1.ComputeClusterFailureDomainZone
	switch {
	case !byHostGroup && !byCluster && (region != "" || zone != ""):
		errs.Invalid(at, "zoneType", zone, fmt.Sprintf(
			"does not go with regionType %q; give neither, Datacenter with ComputeCluster, or ComputeCluster with HostGroup", region))
	case byHostGroup && domain.Topology.HostGroup == "":
		errs.Required(at, "topology.hostGroup", "name the group of hosts that is this zone")
	case !byHostGroup && domain.Topology.HostGroup != "":
		errs.Forbidden(at, "topology.hostGroup", "has no effect without regionType ComputeCluster and zoneType HostGroup; add them, or remove it")
	}
}
