package installconfig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/vcenter"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

const (
	gateVSphereMultiDisk     configv1.FeatureGateName = "VSphereMultiDisk"
	gateVSphereMultiNetworks configv1.FeatureGateName = "VSphereMultiNetworks"
	gateVSphereHostGroups    configv1.FeatureGateName = "VSphereHostVMGroupZonal"

	maxVCenters = 3
)

// vSphereSection has no field for a login, so none can reach a result or a message.
type vSphereSection struct {
	VCenters       []vCenterSection        `json:"vcenters"`
	FailureDomains []vsphere.FailureDomain `json:"failureDomains"`
	Hosts          []vsphere.Host          `json:"hosts"`
	DiskType       string                  `json:"diskType"`
	ClusterOSImage string                  `json:"clusterOSImage"`
	Defaults       json.RawMessage         `json:"defaultMachinePlatform"`

	DeprecatedVCenter      string `json:"vCenter"`
	DeprecatedDatacenter   string `json:"datacenter"`
	DeprecatedCluster      string `json:"cluster"`
	DeprecatedDatastore    string `json:"defaultDatastore"`
	DeprecatedFolder       string `json:"folder"`
	DeprecatedResourcePool string `json:"resourcePool"`
	DeprecatedNetwork      string `json:"network"`
}

type vCenterSection struct {
	Server      string   `json:"server"`
	Datacenters []string `json:"datacenters"`
}

func (p *parser) readVSphere(content json.RawMessage, path *field.Path) {
	var section vSphereSection
	before := len(p.errs)
	p.lenient(content, &section, path)
	p.hideValues(before)
	p.config.Platform, p.cloud.machineAPIOnly = configv1.VSpherePlatformType, true
	p.addGates(true, gateVSphereHostGroups, gateVSphereMultiDisk, gateVSphereMultiNetworks)
	origins := []origin{{"cluster.failureDomains", path.Child("failureDomains").String()}}
	if len(p.errs) == before {
		check.OneOf(&p.errs, path, "diskType", section.DiskType, "thin", "thick", "eagerZeroedThick")
		p.checkVCenters(section, path)
		if len(section.FailureDomains) == 0 {
			origins = p.generateDomain(&section, path)
		} else {
			p.readVSphereDomains(&section, path)
		}
		p.checkHosts(section.Hosts, path)
	}
	p.config.VSphere = &vsphere.Cluster{InfraID: p.options.InfraID, FailureDomains: section.FailureDomains, Hosts: section.Hosts}

	defaults := p.readVSpherePool(section.Defaults, path.Child(defaultsKey))
	p.cloud.readPool = func(pool *Pool, content json.RawMessage) {
		pool.VSphere, pool.own = p.readVSpherePool(content, pool.Options.Path.Child("platform", "vsphere")), machineset.Image{URL: section.ClusterOSImage}
		inherit(pool, pool.VSphere, defaults, "vsphere")
		pool.origins = append(pool.origins, origins...)
		pool.stated(path, "hosts")
		if len(section.Hosts) > 0 {
			p.giveHosts(pool, section.Hosts, path)
		}
	}
}

func (p *parser) readVSpherePool(content json.RawMessage, path *field.Path) *vsphere.Pool {
	pool := new(vsphere.Pool)
	p.strict(content, pool, path)
	p.needGate(len(pool.DataDisks) > 0, gateVSphereMultiDisk, path, "dataDisks")
	return pool
}

func (p *parser) checkVCenters(section vSphereSection, path *field.Path) {
	if len(section.VCenters) == 0 && section.DeprecatedVCenter == "" {
		p.errs.Required(path, "vcenters", "give at least one, with its server and datacenters")
	} else if section.DeprecatedVCenter != "" {
		p.checkServer(path, "vCenter", section.DeprecatedVCenter)
	}
	if !p.errs.AtMost(path, "vcenters", len(section.VCenters), maxVCenters) {
		return
	}
	for i, listed := range section.VCenters {
		at := path.Child("vcenters").Index(i)
		if p.checkServer(at, "server", listed.Server) && indexOfServer(section.VCenters, listed.Server) < i {
			p.errs = append(p.errs, field.Duplicate(at.Child("server"), listed.Server))
		}
		if len(listed.Datacenters) == 0 {
			p.errs.Required(at, "datacenters", "list those that the failure domains use")
		}
	}
}

// checkServer does not quote a wrong value, which may be a URL with a login in it.
func (p *parser) checkServer(parent *field.Path, name, server string) (valid bool) {
	_, err := netip.ParseAddr(server)
	if valid = err == nil || len(validation.IsDNS1123Subdomain(strings.ToLower(strings.TrimSuffix(server, ".")))) == 0; !valid {
		p.errs.Invalid(parent, name, field.OmitValueType{}, "must be the vCenter's host name or IP address, and nothing else")
	}
	return valid
}

func indexOfServer(vCenters []vCenterSection, server string) int {
	return slices.IndexFunc(vCenters, func(listed vCenterSection) bool { return strings.EqualFold(listed.Server, server) })
}

// generateDomain makes the one domain of the old spelling, and returns where its fields came from.
func (p *parser) generateDomain(section *vSphereSection, path *field.Path) []origin {
	if section.DeprecatedDatacenter+section.DeprecatedCluster+section.DeprecatedDatastore+section.DeprecatedNetwork == "" {
		p.errs.Required(path, "failureDomains", "give at least one")
		return nil
	}
	domain := vsphere.FailureDomain{
		Name: vcenter.GeneratedDomain, Region: "generated-region", Zone: "generated-zone", Server: section.DeprecatedVCenter,
		Topology: vsphere.Topology{
			Datacenter: section.DeprecatedDatacenter, ComputeCluster: section.DeprecatedCluster, Datastore: section.DeprecatedDatastore,
			Folder: section.DeprecatedFolder, ResourcePool: section.DeprecatedResourcePool, Networks: []string{section.DeprecatedNetwork},
		},
	}
	if len(section.VCenters) > 0 {
		domain.Server = cmp.Or(domain.Server, section.VCenters[0].Server)
	}
	var origins []origin
	for _, key := range []struct {
		old, now string
		missing  bool
	}{
		{"datacenter", "datacenter", section.DeprecatedDatacenter == ""},
		{"cluster", "computeCluster", section.DeprecatedCluster == ""},
		{"defaultDatastore", "datastore", section.DeprecatedDatastore == ""},
		{"network", "networks[0]", section.DeprecatedNetwork == ""},
		{"folder", "folder", false},
		{"resourcePool", "resourcePool", false},
	} {
		if key.missing {
			p.errs.Required(path, key.old, "give it, or describe the place under failureDomains")
		}
		origins = append(origins, origin{"cluster.failureDomains[0].topology." + key.now, path.Child(key.old).String()})
	}
	completePaths(&domain.Topology)
	section.FailureDomains = []vsphere.FailureDomain{domain}
	return origins
}

// completePaths does what the installer does when it cannot search the vCenter for a name.
func completePaths(topology *vsphere.Topology) {
	complete := func(name *string, folder string) {
		if !strings.HasPrefix(*name, "/") {
			*name = vcenter.Path(topology.Datacenter, folder, *name)
		}
	}
	complete(&topology.ComputeCluster, vcenter.Hosts)
	complete(&topology.Datastore, vcenter.Datastores)
	complete(&topology.Folder, vcenter.VMs)
}

// readVSphereDomains holds install-config's own rules. Those that any failure domain must meet come with a build.
func (p *parser) readVSphereDomains(section *vSphereSection, path *field.Path) {
	domains := section.FailureDomains
	if !p.errs.AtMost(path, "failureDomains", len(domains), machineset.MaxFailureDomains) {
		return
	}
	for i := range domains {
		domain, topology, at := &domains[i], &domains[i].Topology, path.Child("failureDomains").Index(i)
		domain.Server, topology.Datacenter = cmp.Or(domain.Server, section.DeprecatedVCenter), cmp.Or(topology.Datacenter, section.DeprecatedDatacenter)
		completePaths(topology)
		for _, key := range [][2]string{
			{"name", domain.Name}, {"region", domain.Region}, {"zone", domain.Zone},
			{"topology.datacenter", topology.Datacenter}, {"topology.computeCluster", topology.ComputeCluster}, {"topology.datastore", topology.Datastore},
		} {
			if key[1] == "" {
				p.errs.Required(at, key[0], "every failure domain needs one")
			}
		}
		if domain.Name != "" && slices.ContainsFunc(domains[:i], func(other vsphere.FailureDomain) bool { return other.Name == domain.Name }) {
			p.errs = append(p.errs, field.Duplicate(at.Child("name"), domain.Name))
		}
		if domain.Zone != "" && slices.ContainsFunc(domains[:i], func(other vsphere.FailureDomain) bool {
			return other.Region == domain.Region && other.Zone == domain.Zone
		}) {
			p.errs.Invalid(at, "zone", domain.Zone, "an earlier failure domain has the same region and zone; give each its own")
		}
		if topology.Template != "" && section.ClusterOSImage != "" {
			p.errs.Forbidden(at, "topology.template", "cannot go with clusterOSImage, which is imported as the template; remove one")
		}
		p.checkListed(section.VCenters, *domain, at)
		p.needGate(len(topology.Networks) > 1, gateVSphereMultiNetworks, at, "topology.networks")
		p.needGate(domain.ZoneType == configv1.HostGroupFailureDomainZone, gateVSphereHostGroups, at, "zoneType")
	}
}

func (p *parser) checkListed(vCenters []vCenterSection, domain vsphere.FailureDomain, at *field.Path) {
	if !p.checkServer(at, "server", domain.Server) || len(vCenters) == 0 {
		return
	}
	datacenter := domain.Topology.Datacenter
	if i := indexOfServer(vCenters, domain.Server); i < 0 {
		p.errs.Invalid(at, "server", domain.Server, "is not in vcenters; add it there")
	} else if listed := vCenters[i].Datacenters; datacenter != "" && len(listed) > 0 && !slices.Contains(listed, datacenter) {
		p.errs.Invalid(at, "topology.datacenter", datacenter, "is not among its vCenter's datacenters; add it there")
	}
}

func (p *parser) checkHosts(hosts []vsphere.Host, path *field.Path) {
	if len(hosts) == 0 {
		return
	}
	for i, host := range hosts {
		check.RequiredOneOf(&p.errs, path.Child("hosts").Index(i), "role", host.Role, vsphere.BootstrapHost, vsphere.ControlPlaneHost, vsphere.ComputeHost)
	}
	p.countHosts(hosts, vsphere.BootstrapHost, 1, path)
	p.warn(path.Child("hosts"), "the MachineSets have 0 replicas, as the installer's do, and a plan leaves only adopted sets at their size; "+
		"the single compute Machines, and the address claims of all Machines, are not built")
}

func (p *parser) giveHosts(pool *Pool, hosts []vsphere.Host, path *field.Path) {
	replicas := int(ptr.Deref(pool.Spec.Replicas, 3))
	if pool.Spec.Name == controlPlaneName {
		p.countHosts(hosts, vsphere.ControlPlaneHost, replicas, path)
		return
	}
	p.countHosts(hosts, vsphere.ComputeHost, replicas, path)
	pool.Spec.Replicas = new(int32(0))
}

func (p *parser) countHosts(hosts []vsphere.Host, role vsphere.HostRole, want int, path *field.Path) {
	count := 0
	for _, host := range hosts {
		if host.Role == role {
			count++
		}
	}
	if count != want && want >= 0 {
		p.errs.Invalid(path, "hosts", field.OmitValueType{}, fmt.Sprintf("has %d with the role %s; give %d, one for each machine", count, role, want))
	}
}
