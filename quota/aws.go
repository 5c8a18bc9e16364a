package quota

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/awsquota"
)

// A volume that leaves its type or size to the AMI is taken to have EC2's
// default type and the installer's size, which is more than a CoreOS AMI has.
const (
	awsDefaultVolumeType = "gp2"
	awsDefaultVolumeGiB  = 120
)

// awsSecurityGroups are the node, load balancer and control plane groups.
const awsSecurityGroups = 3

// awsEdgeZone matches a name that goes on after the region's number, as us-east-1-nyc-1a does.
var awsEdgeZone = regexp.MustCompile(`-\d+-`)

// awsSpec has what both APIs spell alike.
type awsSpec struct {
	InstanceType      string    `json:"instanceType"`
	PublicIP          bool      `json:"publicIp"`
	MarketType        Market    `json:"marketType"`
	SpotMarketOptions *struct{} `json:"spotMarketOptions"`
}

func (s awsSpec) infoWith(zone string, onHost bool, disks []Disk) MachineInfo {
	info := MachineInfo{
		Platform: configv1.AWSPlatformType, InstanceType: s.InstanceType, Zone: zone,
		Market: cmp.Or(s.MarketType, OnDemand), Disks: disks, PublicIP: s.PublicIP,
	}
	if onHost {
		info.Market = DedicatedHost
	} else if s.SpotMarketOptions != nil {
		info.Market = Spot
	}
	return info
}

type awsProviderSpec struct {
	awsSpec
	Placement struct {
		AvailabilityZone string `json:"availabilityZone"`
		Tenancy          string `json:"tenancy"`
	} `json:"placement"`
	BlockDevices []struct {
		DeviceName string `json:"deviceName"`
		EBS        *struct {
			VolumeType string `json:"volumeType"`
			VolumeSize int64  `json:"volumeSize"`
		} `json:"ebs"`
	} `json:"blockDevices"`
}

func (s awsProviderSpec) info() MachineInfo {
	disks, hasRoot := []Disk{{}}, false
	for _, device := range s.BlockDevices {
		if device.EBS == nil {
			continue
		}
		disk := Disk{Type: device.EBS.VolumeType, SizeGiB: device.EBS.VolumeSize}
		if !hasRoot && slices.Contains([]string{"", "/dev/xvda", "/dev/sda1"}, device.DeviceName) {
			disks[0], hasRoot = disk, true
		} else {
			disks = append(disks, disk)
		}
	}
	return s.infoWith(s.Placement.AvailabilityZone, s.Placement.Tenancy == "host", disks)
}

type awsTemplate struct {
	awsSpec
	FailureDomain  string      `json:"failureDomain"`
	Tenancy        string      `json:"tenancy"`
	HostID         string      `json:"hostID"`
	RootVolume     awsVolume   `json:"rootVolume"`
	NonRootVolumes []awsVolume `json:"nonRootVolumes"`
	Subnet         struct {
		Filters []struct {
			Name   string   `json:"name"`
			Values []string `json:"values"`
		} `json:"filters"`
	} `json:"subnet"`
}

type awsVolume struct {
	Type    string `json:"type"`
	SizeGiB int64  `json:"size"`
}

func (s awsTemplate) info() MachineInfo {
	disks := []Disk{Disk(s.RootVolume)}
	for _, volume := range s.NonRootVolumes {
		disks = append(disks, Disk(volume))
	}
	zone := s.FailureDomain
	for _, filter := range s.Subnet.Filters {
		if zone == "" && filter.Name == "availability-zone" && len(filter.Values) == 1 {
			zone = filter.Values[0]
		}
	}
	return s.infoWith(zone, s.Tenancy == "host" || s.HostID != "", disks)
}

func (d *demand) awsMachine(who asker, m MachineInfo) {
	if !d.refuseMarket(who, m) {
		d.awsVCPUs(who, m)
	}
	for _, disk := range m.Disks {
		if quota := awsquota.Storage(cmp.Or(disk.Type, awsDefaultVolumeType)); quota != "" {
			d.charge(who, Name(quota), "", cmp.Or(disk.SizeGiB, awsDefaultVolumeGiB))
		} else {
			d.doubt(who, "", disk.Type, ReasonNotChecked, fmt.Sprintf("no quota is known for volume type %q; check its name", disk.Type))
		}
	}
}

func (d *demand) awsVCPUs(who asker, m MachineInfo) {
	class, known := awsquota.ClassOf(m.InstanceType, d.limits.lists(awsquota.SpotP5))
	quota := class.OnDemand
	if m.Market == Spot {
		quota = class.Spot
	}
	switch {
	case !known:
		d.doubt(who, "", m.InstanceType, ReasonUnknownInstanceType, fmt.Sprintf("no quota is known for the family of instance type %q; check its name", m.InstanceType))
	case class.OnDemand == "":
		d.doubt(who, "", m.InstanceType, ReasonNotChecked, m.InstanceType+" runs on Dedicated Hosts, whose quotas are not checked")
	case quota == "":
		d.doubt(who, "", m.InstanceType, ReasonNotOffered, m.InstanceType+notSoldAsSpot)
	default:
		d.chargeSize(who, Name(quota), d.instanceType(m.InstanceType).VCPUs, m.InstanceType)
	}
}

func (d *demand) awsCluster(machines []MachineInfo) {
	if !hasPlatform(machines, configv1.AWSPlatformType) {
		return
	}
	who := asker{clusterName, 1}
	if d.NewCluster {
		d.charge(who, awsquota.SecurityGroups, "", awsSecurityGroups)
	}
	if !d.NewNetwork {
		return
	}
	d.charge(who, awsquota.VPCs, "", 1)
	d.charge(who, awsquota.InternetGateways, "", 1)
	// A set with no replicas counts too: its zone gets a subnet, or it could never grow.
	served := map[string]bool{}
	for _, m := range machines {
		if m.Platform != configv1.AWSPlatformType || served[m.Zone] || m.PublicIP || awsEdgeZone.MatchString(m.Zone) {
			continue
		}
		if served[m.Zone] = true; m.Zone == "" {
			d.doubt(who, awsquota.ElasticIPs, "", ReasonNotChecked, m.Name+" names no zone, so NAT gateways and their addresses cannot be counted")
			continue
		}
		d.charge(who, awsquota.NATGateways, m.Zone, 1)
		d.charge(who, awsquota.ElasticIPs, "", 1)
	}
}
