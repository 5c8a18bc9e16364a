package vsphere

import (
	"net/netip"
	"strconv"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

const maxNameservers = 3

// hosts returns those of the role that is being built.
func (b *builder) hosts() []*Host {
	role := ComputeHost
	if b.ControlPlane {
		role = ControlPlaneHost
	}
	var hosts []*Host
	for i := range b.cluster.Hosts {
		if host := &b.cluster.Hosts[i]; host.Role == role {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// device claims the host's k-th address from the installer's pool default-k. That
// holds for sets as for single machines, so a pool's name means one thing.
func (h *Host) device() machinev1beta1.NetworkDeviceSpec {
	device := machinev1beta1.NetworkDeviceSpec{Nameservers: h.NetworkDevice.Nameservers}
	for k := range h.NetworkDevice.IPAddrs {
		device.AddressesFromPools = append(device.AddressesFromPools,
			machinev1beta1.AddressesFromPool{Group: "installer.openshift.io", Resource: "IPPool", Name: "default-" + strconv.Itoa(k)})
	}
	return device
}

func (b *builder) validateHosts() {
	taken := map[netip.Addr]bool{}
	for i, host := range b.cluster.Hosts {
		path := check.Cluster.Child("hosts").Index(i)
		check.RequiredOneOf(&b.Errs, path, "role", host.Role, BootstrapHost, ControlPlaneHost, ComputeHost)
		if host.FailureDomain != "" && b.cluster.indexOf(host.FailureDomain) < 0 {
			b.Errs.Invalid(path, "failureDomain", host.FailureDomain, "is not the name of one of the failureDomains")
		}
		device := path.Child("networkDevice")
		if len(host.NetworkDevice.IPAddrs) == 0 {
			b.Errs.Required(device, "ipAddrs", "give an address such as 192.0.2.10/24")
		}
		for k, text := range host.NetworkDevice.IPAddrs {
			address, err := netip.ParsePrefix(text)
			if err != nil {
				b.Errs.Invalid(device.Child("ipAddrs").Index(k), "", text, "must be an address with its prefix length, such as 192.0.2.10/24")
			} else if taken[address.Addr()] {
				b.Errs = append(b.Errs, field.Duplicate(device.Child("ipAddrs").Index(k), text))
			}
			taken[address.Addr()] = true
		}
		b.validateRouting(device, host.NetworkDevice.Gateway, host.NetworkDevice.Nameservers)
	}
}

func (b *builder) validateRouting(device *field.Path, gateway string, nameservers []string) {
	const cure = "must be an IP address"
	if _, err := netip.ParseAddr(gateway); gateway != "" && err != nil {
		b.Errs.Invalid(device, "gateway", gateway, cure)
	}
	if b.Errs.AtMost(device, "nameservers", len(nameservers), maxNameservers) {
		for i, server := range nameservers {
			if _, err := netip.ParseAddr(server); err != nil {
				b.Errs.Invalid(device.Child("nameservers").Index(i), "", server, cure)
			}
		}
	}
}
