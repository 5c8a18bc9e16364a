package installconfig

import (
	"cmp"
	"encoding/json"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset/aws"
)

type awsSection struct {
	Region   string                `json:"region"`
	UserTags map[string]string     `json:"userTags"`
	IPFamily configv1.IPFamilyType `json:"ipFamily"`
	Defaults json.RawMessage       `json:"defaultMachinePlatform"`
	VPC      struct {
		Subnets []struct {
			ID    string `json:"id"`
			Roles []struct {
				Type aws.SubnetRole `json:"type"`
			} `json:"roles"`
		} `json:"subnets"`
	} `json:"vpc"`

	DeprecatedAMIID   string   `json:"amiID"`
	DeprecatedSubnets []string `json:"subnets"`
}

func (p *parser) readAWS(content json.RawMessage, path *field.Path) {
	var section awsSection
	p.lenient(content, &section, path)
	p.config.Platform = configv1.AWSPlatformType
	p.config.AWS = &aws.Cluster{
		InfraID:  p.options.InfraID,
		Region:   section.Region,
		Subnets:  p.awsSubnets(section, path),
		UserTags: section.UserTags,
		IPFamily: section.IPFamily,
		Internal: p.file.Publish == "Internal",

		LegacyNames: before416.MatchString(p.options.Release),
	}
	p.needGate(isDualStack(section.IPFamily), gateAWSDualStack, path, "ipFamily")

	var defaults aws.Pool
	p.readAWSPool(section.Defaults, &defaults, path.Child(defaultsKey))
	if defaults.HostPlacement != nil {
		p.errs.Forbidden(path.Child(defaultsKey), "hostPlacement", "move it to the worker pool")
	}
	defaults.AMIID = cmp.Or(defaults.AMIID, section.DeprecatedAMIID)
	p.cloud.readPool = func(pool *Pool, content json.RawMessage) {
		pool.AWS = &aws.Pool{}
		p.readAWSPool(content, pool.AWS, pool.Options.Path.Child("platform", "aws"))
		pool.AWS.Edge = pool.Spec.Name == edgeName
		inherited := defaults
		if pool.AWS.Edge {
			inherited.Zones = nil // the default zones are ordinary ones
		}
		inherit(pool, pool.AWS, &inherited, "aws")
		if pool.AWS.IAMProfile != "" {
			pool.AWS.IAMRole = "" // each section was checked alone; across them the profile wins
		}
		pool.stated(path, "region", "userTags", "ipFamily")
	}
}

func isDualStack(family configv1.IPFamilyType) bool {
	return family == configv1.DualStackIPv4Primary || family == configv1.DualStackIPv6Primary
}

// readAWSPool also lists the pool's hosts as facts, for the caller to give each its zone.
func (p *parser) readAWSPool(content json.RawMessage, pool *aws.Pool, path *field.Path) {
	p.strict(content, pool, path)
	if pool.Edge {
		p.errs.Forbidden(path, "edge", "name the pool edge instead")
	}
	if pool.IAMRole != "" && pool.IAMProfile != "" {
		p.errs.Forbidden(path, "iamRole", "set iamRole or iamProfile, not both")
	}
	if pool.HostPlacement != nil {
		p.needGate(true, gateDedicatedHosts, path, "hostPlacement")
		for _, host := range pool.HostPlacement.DedicatedHosts {
			p.config.AWS.Hosts = append(p.config.AWS.Hosts, aws.Host{ID: host.ID})
		}
	}
}

func (p *parser) awsSubnets(section awsSection, path *field.Path) []aws.Subnet {
	if len(section.DeprecatedSubnets) > 0 && len(section.VPC.Subnets) > 0 {
		p.errs.Forbidden(path, "subnets", "is the old spelling of vpc.subnets; remove one")
	}
	var subnets []aws.Subnet
	for _, id := range section.DeprecatedSubnets {
		subnets = append(subnets, aws.Subnet{ID: id})
	}
	for i, listed := range section.VPC.Subnets {
		subnet, itemPath := aws.Subnet{ID: listed.ID}, path.Child("vpc", "subnets").Index(i)
		if listed.ID == "" {
			p.errs.Required(itemPath, "id", "give the subnet's ID")
		}
		if (len(listed.Roles) == 0) != (len(section.VPC.Subnets[0].Roles) == 0) {
			p.errs.Invalid(itemPath, "roles", field.OmitValueType{}, "give roles to all subnets or to none")
		}
		for k, role := range listed.Roles {
			check.RequiredOneOf(&p.errs, itemPath.Child("roles").Index(k), "type", role.Type,
				aws.ClusterNode, aws.EdgeNode, "BootstrapNode", "IngressControllerLB", "ControlPlaneExternalLB", "ControlPlaneInternalLB")
			subnet.Roles = append(subnet.Roles, role.Type)
		}
		subnets = append(subnets, subnet)
	}
	return subnets
}

func edgeSubnets(cluster *aws.Cluster) (count int32) {
	if cluster == nil {
		return 0
	}
	for _, subnet := range cluster.Subnets {
		inEdgeZone := slices.ContainsFunc(cluster.Zones, func(zone aws.Zone) bool { return zone.Name == subnet.Zone && zone.IsEdge() })
		if slices.Contains(subnet.Roles, aws.EdgeNode) || len(subnet.Roles) == 0 && inEdgeZone {
			count++
		}
	}
	return count
}
