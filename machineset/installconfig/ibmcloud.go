package installconfig

import (
	"encoding/json"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
)

type ibmCloudSection struct {
	Region               string          `json:"region"`
	ResourceGroup        string          `json:"resourceGroupName"`
	NetworkResourceGroup string          `json:"networkResourceGroupName"`
	VPC                  string          `json:"vpcName"`
	ControlPlaneSubnets  []string        `json:"controlPlaneSubnets"`
	ComputeSubnets       []string        `json:"computeSubnets"`
	Defaults             json.RawMessage `json:"defaultMachinePlatform"`
}

func (p *parser) readIBMCloud(content json.RawMessage, path *field.Path) {
	var section ibmCloudSection
	before := len(p.errs)
	if p.lenient(content, &section, path); len(p.errs) == before {
		p.checkIBMCloud(section, path)
	}
	p.config.Platform, p.cloud.machineAPIOnly = configv1.IBMCloudPlatformType, true
	p.config.IBMCloud = &ibmcloud.Cluster{
		InfraID:              p.options.InfraID,
		Region:               section.Region,
		ResourceGroup:        section.ResourceGroup,
		NetworkResourceGroup: section.NetworkResourceGroup,
		VPC:                  section.VPC,
		Compute:              ibmcloud.Resources{Subnets: subnetsNamed(section.ComputeSubnets)},
		ControlPlane:         ibmcloud.Resources{Subnets: subnetsNamed(section.ControlPlaneSubnets)},
	}

	defaults := p.readIBMCloudPool(section.Defaults, path.Child(defaultsKey))
	p.cloud.readPool = func(pool *Pool, content json.RawMessage) {
		at := pool.Options.Path.Child("platform", "ibmcloud")
		own := p.readIBMCloudPool(content, at)
		if len(own.DedicatedHosts) == 0 && len(own.Zones) > 0 && len(defaults.DedicatedHosts) > 0 {
			own.DedicatedHosts = p.hostsIn(own.Zones, defaults, at)
		}
		pool.IBMCloud = own
		inherit(pool, own, defaults, "ibmcloud")
		pool.origins = append(pool.origins,
			origin{"cluster.compute.subnets", path.Child("computeSubnets").String()},
			origin{"cluster.controlPlane.subnets", path.Child("controlPlaneSubnets").String()})
	}
}

func (p *parser) checkIBMCloud(section ibmCloudSection, path *field.Path) {
	check.OneOf(&p.errs, nil, "credentialsMode", p.file.CredentialsMode, "Manual")
	if section.Region == "" {
		p.errs.Required(path, "region", "give the region, such as us-south")
	}
	const together = "vpcName, controlPlaneSubnets and computeSubnets go together; give all or none"
	if section.VPC == "" && len(section.ControlPlaneSubnets)+len(section.ComputeSubnets) > 0 {
		p.errs.Required(path, "vpcName", together)
	}
	checkSubnets := func(name string, subnets []string) {
		if section.VPC != "" && len(subnets) == 0 {
			p.errs.Required(path, name, together)
		}
		p.errs.Distinct(path, name, subnets, machineset.MaxFailureDomains)
	}
	checkSubnets("controlPlaneSubnets", section.ControlPlaneSubnets)
	checkSubnets("computeSubnets", section.ComputeSubnets)
	if (section.VPC == "") != (section.NetworkResourceGroup == "") {
		p.warn(path.Child("networkResourceGroupName"), "the installer wants this and vpcName together; give both or neither")
	}
}

// subnetsNamed leaves the zones for the caller to fill in, since only the cloud knows them.
func subnetsNamed(names []string) []ibmcloud.Subnet {
	var subnets []ibmcloud.Subnet
	for _, name := range names {
		subnets = append(subnets, ibmcloud.Subnet{Name: name})
	}
	return subnets
}

func (p *parser) readIBMCloudPool(content json.RawMessage, path *field.Path) *ibmcloud.Pool {
	pool := new(ibmcloud.Pool)
	p.strict(content, pool, path)
	if hosts := len(pool.DedicatedHosts); hosts > 0 {
		if hosts != len(pool.Zones) {
			p.errs.Invalid(path, "dedicatedHosts", field.OmitValueType{},
				fmt.Sprintf("has %d items and this block's zones has %d; give one host for each zone", hosts, len(pool.Zones)))
			pool.DedicatedHosts = nil
		}
		if pool.InstanceType == "" {
			p.errs.Required(path, "type", "a block with dedicatedHosts names the profile that runs on them")
		}
	}
	return pool
}

// hostsIn gives a pool with zones of its own the default hosts by zone, and not by position.
func (p *parser) hostsIn(zones []string, defaults *ibmcloud.Pool, at *field.Path) []ibmcloud.DedicatedHost {
	if !p.errs.AtMost(at, "zones", len(zones), machineset.MaxFailureDomains) {
		return nil
	}
	hosts := make([]ibmcloud.DedicatedHost, len(zones))
	for i, zone := range zones {
		if paired := slices.Index(defaults.Zones, zone); paired >= 0 {
			hosts[i] = defaults.DedicatedHosts[paired]
		} else {
			p.errs.Invalid(at.Child("zones").Index(i), "", zone, "defaultMachinePlatform has dedicated hosts, but none in this zone; give the pool its own")
		}
	}
	return hosts
}
