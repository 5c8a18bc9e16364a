package installconfig

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
)

// The installer's defaults: its machine network, and the hosts in it that are the virtual IPs.
const (
	defaultMachineNetwork = "10.0.0.0/16"
	apiHost               = 5
	ingressHost           = 7
)

type openStackSection struct {
	ClusterOSImage string                                 `json:"clusterOSImage"`
	APIVIPs        []string                               `json:"apiVIPs"`
	IngressVIPs    []string                               `json:"ingressVIPs"`
	LoadBalancer   configv1.OpenStackPlatformLoadBalancer `json:"loadBalancer"`
	Defaults       json.RawMessage                        `json:"defaultMachinePlatform"`
	Port           *openstack.Port                        `json:"controlPlanePort"`

	DeprecatedFlavor     string `json:"computeFlavor"`
	DeprecatedSubnet     string `json:"machinesSubnet"`
	DeprecatedAPIVIP     string `json:"apiVIP"`
	DeprecatedIngressVIP string `json:"ingressVIP"`
}

type openStackPoolSection struct {
	openstack.Pool
	RootVolume *struct {
		openstack.RootVolume
		DeprecatedType string `json:"type"`
	} `json:"rootVolume"`
}

func (p *parser) readOpenStack(content json.RawMessage, path *field.Path) {
	var section openStackSection
	p.lenient(content, &section, path)
	networks := p.machineNetworks()
	p.config.Platform = configv1.OpenStackPlatformType
	p.config.OpenStack = &openstack.Cluster{
		InfraID:          p.options.InfraID,
		Port:             p.openStackPort(section, path),
		ConfigDrive:      len(networks) == 1 && networks[0].Addr().Is6(),
		LoadBalancerType: section.LoadBalancer.Type,
		APIVIPs:          virtualIPs(section.APIVIPs, section.DeprecatedAPIVIP, networks[0], apiHost),
		IngressVIPs:      virtualIPs(section.IngressVIPs, section.DeprecatedIngressVIP, networks[0], ingressHost),
	}
	image := machineset.Image{Name: section.ClusterOSImage}
	if strings.Contains(section.ClusterOSImage, "://") {
		image = machineset.Image{URL: section.ClusterOSImage}
	}

	defaults := p.readOpenStackPool(section.Defaults, path.Child(defaultsKey))
	if old := section.DeprecatedFlavor; old != "" && cmp.Or(defaults.InstanceType, old) != old {
		p.errs.Forbidden(path, "computeFlavor", "is the old spelling of defaultMachinePlatform.type, and disagrees with it; remove one")
	}
	defaults.InstanceType = cmp.Or(defaults.InstanceType, section.DeprecatedFlavor)
	p.cloud.readPool = func(pool *Pool, content json.RawMessage) {
		pool.OpenStack, pool.own = p.readOpenStackPool(content, pool.Options.Path.Child("platform", "openstack")), image
		inherit(pool, pool.OpenStack, defaults, "openstack")
		pool.stated(path, "apiVIPs", "ingressVIPs")
		pool.origins = append(pool.origins, origin{"cluster.port.subnets", path.Child("controlPlanePort", "fixedIPs").String()}, origin{"cluster.port", path.Child("controlPlanePort").String()})
	}
}

func (p *parser) readOpenStackPool(content json.RawMessage, path *field.Path) *openstack.Pool {
	var section openStackPoolSection
	p.strict(content, &section, path)
	pool := &section.Pool
	if slices.Equal(pool.Zones, []string{""}) {
		pool.Zones = nil // how the installer writes "no zone"
	}
	if volume := section.RootVolume; volume != nil {
		pool.RootVolume = &volume.RootVolume
		if old := volume.DeprecatedType; old != "" && len(volume.Types) > 0 {
			p.errs.Forbidden(path, "rootVolume.type", "is the old spelling of types; remove one")
		} else if old != "" {
			volume.Types = []string{old}
		}
	}
	return pool
}

func (p *parser) openStackPort(section openStackSection, path *field.Path) *openstack.Port {
	old := section.DeprecatedSubnet
	switch {
	case old == "":
	case section.Port != nil:
		p.errs.Forbidden(path, "machinesSubnet", "is the old spelling of controlPlanePort; remove one")
	default:
		var address openstack.FixedIP
		address.Subnet.ID = old
		return &openstack.Port{FixedIPs: []openstack.FixedIP{address}}
	}
	return section.Port
}

// machineNetworks returns at least one network.
func (p *parser) machineNetworks() []netip.Prefix {
	var networks []netip.Prefix
	add := func(path *field.Path, cidr string) {
		network, err := netip.ParsePrefix(cidr)
		if err != nil {
			p.errs.Invalid(path, "", cidr, "must be a network such as "+defaultMachineNetwork)
		}
		networks = append(networks, network.Masked())
	}
	for i, entry := range p.file.Networking.MachineNetwork {
		add(field.NewPath("networking", "machineNetwork").Index(i).Child("cidr"), entry.CIDR)
	}
	if len(networks) == 0 {
		add(field.NewPath("networking", "machineCIDR"), cmp.Or(p.file.Networking.MachineCIDR, defaultMachineNetwork))
	}
	return networks
}

func virtualIPs(given []string, old string, network netip.Prefix, host int) []string {
	if len(given) > 0 {
		return given
	}
	address := network.Addr()
	for range host {
		address = address.Next()
	}
	return []string{cmp.Or(old, address.String())}
}
