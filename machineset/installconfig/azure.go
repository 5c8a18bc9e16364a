package installconfig

import (
	"encoding/json"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
)

type azureSection struct {
	Region               string                         `json:"region"`
	CloudName            configv1.AzureCloudEnvironment `json:"cloudName"`
	ResourceGroup        string                         `json:"resourceGroupName"`
	NetworkResourceGroup string                         `json:"networkResourceGroupName"`
	VirtualNetwork       string                         `json:"virtualNetwork"`
	OutboundType         azure.OutboundType             `json:"outboundType"`
	IPFamily             configv1.IPFamilyType          `json:"ipFamily"`
	UserTags             map[string]string              `json:"userTags"`
	ClusterOSImage       string                         `json:"clusterOSImage"`
	Defaults             json.RawMessage                `json:"defaultMachinePlatform"`
	Subnets              []struct {
		Name string `json:"name"`
		Role string `json:"role"`
	} `json:"subnets"`

	DeprecatedComputeSubnet      string `json:"computeSubnet"`
	DeprecatedControlPlaneSubnet string `json:"controlPlaneSubnet"`
}

func (p *parser) readAzure(content json.RawMessage, path *field.Path) {
	var section azureSection
	p.lenient(content, &section, path)
	p.config.Platform = configv1.AzurePlatformType
	p.config.Azure = &azure.Cluster{
		InfraID:        p.options.InfraID,
		Region:         section.Region,
		CloudName:      section.CloudName,
		ResourceGroup:  section.ResourceGroup,
		VirtualNetwork: section.VirtualNetwork,
		OutboundType:   section.OutboundType,
		UserTags:       section.UserTags,
	}
	p.readAzureSubnets(section, path)
	p.readAzureNetworkGroup(section, path)
	p.needGate(isDualStack(section.IPFamily), gateAzureDualStack, path, "ipFamily")

	var defaults azure.Pool
	p.readAzurePool(section.Defaults, &defaults, path.Child(defaultsKey))
	if len(defaults.DataDisks) > 0 {
		p.errs.Forbidden(path.Child(defaultsKey), "dataDisks", "move them to the pools that need them")
	}
	p.cloud.readPool = func(pool *Pool, content json.RawMessage) {
		pool.Azure, pool.own = &azure.Pool{}, machineset.Image{URL: section.ClusterOSImage}
		p.readAzurePool(content, pool.Azure, pool.Options.Path.Child("platform", "azure"))
		inherit(pool, pool.Azure, &defaults, "azure")
		pool.stated(path, "region", "cloudName", "virtualNetwork", "outboundType", "userTags")
	}
}

// readAzurePool takes an empty osImage for none, as the installer writes one into the files that it saves.
func (p *parser) readAzurePool(content json.RawMessage, pool *azure.Pool, path *field.Path) {
	p.strict(content, pool, path)
	p.needGate(len(pool.DataDisks) > 0, gateAzureMultiDisk, path, "dataDisks")
	if pool.OSImage != nil && *pool.OSImage == (azure.OSImage{}) {
		pool.OSImage = nil
	}
}

func (p *parser) readAzureSubnets(section azureSection, path *field.Path) {
	cluster := p.config.Azure
	for i, subnet := range section.Subnets {
		check.RequiredOneOf(&p.errs, path.Child("subnets").Index(i), "role", subnet.Role, "node", "control-plane")
		if subnet.Role == "node" {
			cluster.Compute.Subnets = append(cluster.Compute.Subnets, subnet.Name)
		} else {
			cluster.ControlPlane.Subnets = append(cluster.ControlPlane.Subnets, subnet.Name)
		}
	}
	upgrade := func(key, old string, subnets *[]string) {
		if old != "" && len(*subnets) == 0 {
			*subnets = []string{old}
		} else if old != "" && !slices.Contains(*subnets, old) {
			p.errs.Forbidden(path, key, "is the old spelling of an item of subnets, and disagrees with it; remove one")
		}
	}
	upgrade("computeSubnet", section.DeprecatedComputeSubnet, &cluster.Compute.Subnets)
	upgrade("controlPlaneSubnet", section.DeprecatedControlPlaneSubnet, &cluster.ControlPlane.Subnets)
	if section.VirtualNetwork != "" && (len(cluster.Compute.Subnets) == 0 || len(cluster.ControlPlane.Subnets) == 0) {
		p.errs.Required(path, "subnets", "your own virtual network needs a subnet with role node and one with role control-plane")
	}
}

func (p *parser) readAzureNetworkGroup(section azureSection, path *field.Path) {
	switch own, group := section.VirtualNetwork != "", section.NetworkResourceGroup; {
	case own && group == "":
		p.errs.Required(path, "networkResourceGroupName", "name the resource group of your own virtual network")
	case own:
		p.config.Azure.NetworkResourceGroup = group
	case group != "":
		p.warn(path.Child("networkResourceGroupName"), "has no effect without virtualNetwork")
	}
}
