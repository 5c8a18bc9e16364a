package pools

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/installconfig"
	"github.com/poolwright/poolwright/servergroup"
)

var (
	//go:embed sample/install-config.yaml
	sampleInstallConfig []byte
	//go:embed sample/facts.yaml
	sampleFacts []byte
)

// facts is the -facts file: one schema for all clouds.
type facts struct {
	InfraID       string                    `json:"infraID"`
	Image         string                    `json:"image"`
	Zones         []zone                    `json:"zones"`
	InstanceTypes []machineset.InstanceType `json:"instanceTypes"`

	Subnets []struct {
		ID     string `json:"id"`
		Zone   string `json:"zone"`
		Public bool   `json:"public"`
	} `json:"subnets"`
	Hosts []struct {
		ID   string `json:"id"`
		Zone string `json:"zone"`
	} `json:"hosts"`
	PublicOnly bool `json:"publicOnly"`
	// LegacyNames is for a cluster that was installed before 4.16, and runs a later release.
	LegacyNames bool `json:"legacyNames"`

	SubscriptionID string            `json:"subscriptionID"`
	StorageSuffix  string            `json:"storageSuffix"`
	Capabilities   map[string]string `json:"capabilities"`
	PlanPublisher  string            `json:"planPublisher"`

	NetworkID string `json:"networkID"`

	zoneless bool
}

type zone struct {
	Name          string       `json:"name"`
	Type          aws.ZoneType `json:"type"`
	Group         string       `json:"group"`
	Parent        string       `json:"parent"`
	InstanceTypes []string     `json:"instanceTypes"`
}

func (f *facts) setZones(list string) {
	if f.Zones, f.zoneless = nil, list == "none"; f.zoneless {
		return
	}
	for name := range strings.SplitSeq(list, ",") {
		f.Zones = append(f.Zones, zone{Name: strings.TrimSpace(name)})
	}
}

func (f *facts) complete(config *installconfig.Config) {
	switch {
	case config.AWS != nil:
		f.completeAWS(config.AWS)
	case config.Azure != nil:
		f.completeAzure(config)
	case config.GCP != nil:
		config.GCP.InstanceTypes = f.InstanceTypes
		for _, zone := range f.Zones {
			config.GCP.Zones = append(config.GCP.Zones, gcp.Zone{Name: zone.Name, InstanceTypes: zone.InstanceTypes})
		}
	case config.IBMCloud != nil:
		f.completeIBMCloud(config.IBMCloud)
	case config.OpenStack != nil:
		config.OpenStack.InstanceTypes = f.InstanceTypes
		if port := config.OpenStack.Port; port != nil && len(port.FixedIPs) > 1 && port.Network == (servergroup.Filter{}) {
			port.Network.ID = f.NetworkID
		}
	}
}

func (f *facts) completeAWS(cluster *aws.Cluster) {
	cluster.PublicOnly, cluster.InstanceTypes = f.PublicOnly, f.InstanceTypes
	cluster.LegacyNames = cluster.LegacyNames || f.LegacyNames
	for _, zone := range f.Zones {
		cluster.Zones = append(cluster.Zones, aws.Zone(zone))
	}
	for _, known := range f.Hosts {
		for i, host := range cluster.Hosts {
			if host.ID == known.ID {
				cluster.Hosts[i].Zone = known.Zone
			}
		}
	}
	for _, known := range f.Subnets {
		if i := slices.IndexFunc(cluster.Subnets, func(subnet aws.Subnet) bool { return subnet.ID == known.ID }); i >= 0 {
			cluster.Subnets[i].Zone, cluster.Subnets[i].Public = known.Zone, known.Public
		}
	}
}

func (f *facts) completeIBMCloud(cluster *ibmcloud.Cluster) {
	cluster.InstanceTypes = f.InstanceTypes
	for _, zone := range f.Zones {
		cluster.Zones = append(cluster.Zones, zone.Name)
	}
	for _, host := range f.Hosts {
		cluster.Hosts = append(cluster.Hosts, ibmcloud.Host{Name: host.ID, Zone: host.Zone})
	}
	for _, known := range f.Subnets {
		for _, subnets := range [][]ibmcloud.Subnet{cluster.Compute.Subnets, cluster.ControlPlane.Subnets} {
			if i := slices.Index(subnets, ibmcloud.Subnet{Name: known.ID}); i >= 0 {
				subnets[i].Zone = known.Zone
			}
		}
	}
}

// needsAzureZones says that the file is for Azure, and gives no sign that the region has zones.
func needsAzureZones(config *installconfig.Config) bool {
	return config.Azure != nil && !slices.ContainsFunc(append(config.Compute(), config.ControlPlane()), func(pool installconfig.Pool) bool {
		return len(pool.Azure.Zones) > 0
	})
}

// completeAzure gives the file's one set of capabilities to every pool's size.
func (f *facts) completeAzure(config *installconfig.Config) {
	cluster := config.Azure
	cluster.SubscriptionID, cluster.StorageSuffix, cluster.Zoneless = f.SubscriptionID, f.StorageSuffix, f.zoneless
	cluster.InstanceTypes, cluster.PlanPublishers = f.InstanceTypes, map[string]string{}
	for _, zone := range f.Zones {
		cluster.Zones = append(cluster.Zones, azure.Zone{Name: zone.Name, InstanceTypes: zone.InstanceTypes})
	}
	for _, pool := range append(config.Compute(), config.ControlPlane()) {
		if len(f.Capabilities) > 0 {
			cluster.InstanceTypes = append(cluster.InstanceTypes, machineset.InstanceType{
				Name:                  pool.ImageQuery().InstanceType.Name,
				HyperVGenerations:     strings.FieldsFunc(f.Capabilities["HyperVGenerations"], func(r rune) bool { return r == ',' || r == ' ' }),
				AcceleratedNetworking: strings.EqualFold(f.Capabilities["AcceleratedNetworkingEnabled"], "true"),
			})
		}
		if own := pool.Azure.OSImage; own != nil {
			cluster.PlanPublishers[own.Publisher] = f.PlanPublisher
		}
	}
}

// bootImage reads the image as the installer spells it on each cloud.
func (f *facts) bootImage(config *installconfig.Config) machineset.Image {
	switch urn := strings.Split(f.Image, ":"); {
	case strings.Contains(f.Image, "://"):
		return machineset.Image{URL: f.Image}
	case config.OpenStack != nil, config.VSphere != nil, config.Nutanix != nil, config.IBMCloud != nil:
		return machineset.Image{Name: f.Image}
	case config.AWS != nil && strings.Contains(f.Image, ","): // still to be copied from another region
		return machineset.Image{Name: f.InfraID + "-ami-" + config.AWS.Region}
	case config.Azure != nil && len(urn) == 4:
		return machineset.Image{Marketplace: &machineset.MarketplaceImage{Publisher: urn[0], Offer: urn[1], SKU: urn[2], Version: urn[3]}}
	default:
		return machineset.Image{ID: f.Image}
	}
}
