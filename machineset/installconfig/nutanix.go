package installconfig

import (
	"encoding/json"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/nutanix"
)

const gateNutanixMultiSubnets configv1.FeatureGateName = "NutanixMultiSubnets"

// nutanixSection has no field for prismCentral, so its login can reach no result or message.
type nutanixSection struct {
	PrismElements  []prismElementSection  `json:"prismElements"`
	SubnetUUIDs    []string               `json:"subnetUUIDs"`
	FailureDomains []nutanixDomainSection `json:"failureDomains"`
	PreloadedImage string                 `json:"preloadedOSImageName"`
	ClusterOSImage string                 `json:"clusterOSImage"`
	Defaults       json.RawMessage        `json:"defaultMachinePlatform"`
}

type prismElementSection struct {
	UUID string `json:"uuid"`
}

type nutanixDomainSection struct {
	Name              string                     `json:"name"`
	PrismElement      prismElementSection        `json:"prismElement"`
	SubnetUUIDs       []string                   `json:"subnetUUIDs"`
	StorageContainers []nutanix.StorageReference `json:"storageContainers"`
	DataSourceImages  []nutanix.StorageReference `json:"dataSourceImages"`
}

func (p *parser) readNutanix(content json.RawMessage, path *field.Path) {
	var section nutanixSection
	before := len(p.errs)
	p.lenient(content, &section, path)
	p.hideValues(before)
	p.config.Platform, p.cloud.machineAPIOnly = configv1.NutanixPlatformType, true
	p.addGates(false, gateNutanixMultiSubnets)
	cluster := &nutanix.Cluster{InfraID: p.options.InfraID}
	if p.config.Nutanix = cluster; len(p.errs) == before {
		if len(section.PrismElements) == 1 {
			cluster.PrismElement = p.prismElement(section.PrismElements[0], path.Child("prismElements").Index(0))
		} else {
			p.errs.Invalid(path, "prismElements", len(section.PrismElements), "give exactly one; list further ones under failureDomains")
		}
		cluster.Subnets = p.nutanixSubnets(section.SubnetUUIDs, path)
		cluster.FailureDomains = p.nutanixDomains(section.FailureDomains, path)
	}
	image := machineset.Image{URL: section.ClusterOSImage}
	if section.PreloadedImage != "" {
		image = machineset.Image{Name: section.PreloadedImage}
	}

	var defaults nutanix.Pool
	p.strict(section.Defaults, &defaults, path.Child(defaultsKey))
	p.cloud.readPool = func(pool *Pool, content json.RawMessage) {
		pool.Nutanix, pool.own = new(nutanix.Pool), image
		p.strict(content, pool.Nutanix, pool.Options.Path.Child("platform", "nutanix"))
		inherit(pool, pool.Nutanix, &defaults, "nutanix")
		pool.stated(path, "failureDomains")
	}
}

func (p *parser) nutanixDomains(sections []nutanixDomainSection, path *field.Path) []nutanix.FailureDomain {
	if !p.errs.AtMost(path, "failureDomains", len(sections), machineset.MaxFailureDomains) {
		return nil
	}
	var domains []nutanix.FailureDomain
	for i, section := range sections {
		at := path.Child("failureDomains").Index(i)
		if section.Name == "" {
			p.errs.Required(at, "name", "every failure domain needs one")
		} else if slices.ContainsFunc(domains, func(other nutanix.FailureDomain) bool { return other.Name == section.Name }) {
			p.errs = append(p.errs, field.Duplicate(at.Child("name"), section.Name))
		}
		p.needGate(len(section.SubnetUUIDs) > 1, gateNutanixMultiSubnets, at, "subnetUUIDs")
		domains = append(domains, nutanix.FailureDomain{
			Name:              section.Name,
			PrismElement:      p.prismElement(section.PrismElement, at.Child("prismElement")),
			Subnets:           p.nutanixSubnets(section.SubnetUUIDs, at),
			StorageContainers: section.StorageContainers,
			DataSourceImages:  section.DataSourceImages,
		})
	}
	return domains
}

func (p *parser) prismElement(section prismElementSection, path *field.Path) machinev1.NutanixResourceIdentifier {
	if section.UUID == "" {
		p.errs.Required(path, "uuid", "give the Prism Element's UUID")
	}
	return nutanix.ByUUID(section.UUID)
}

func (p *parser) nutanixSubnets(uuids []string, parent *field.Path) []machinev1.NutanixResourceIdentifier {
	const most = 32
	if len(uuids) == 0 {
		p.errs.Required(parent, "subnetUUIDs", "give at least one")
	}
	p.errs.Distinct(parent, "subnetUUIDs", uuids, most)
	subnets := make([]machinev1.NutanixResourceIdentifier, len(uuids))
	for i, uuid := range uuids {
		subnets[i] = nutanix.ByUUID(uuid)
	}
	return subnets
}
