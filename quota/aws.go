package quota

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/awsquota"
	"github.com/poolwright/poolwright/internal/jsonpath"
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

var awsPlatform = platform{
	readProviderSpec: readAWSProviderSpec, readTemplate: readAWSTemplate,
	chargeMachine: (*demand).awsMachine, chargeCluster: (*demand).awsCluster,
}

func readAWSProviderSpec(spec jsonpath.Node, m *MachineInfo) {
	readAWSMarket(spec, spec.Child("placement").Text("tenancy") == "host", m)
	m.Disks = []Disk{{}}
	hasRoot := false
	for _, device := range spec.Items("blockDevices") {
		ebs := device.Child("ebs")
		if ebs.Fields == nil {
			continue
		}
		disk := Disk{Type: ebs.Text("volumeType"), SizeGiB: ebs.Int("volumeSize")}
		if !hasRoot && slices.Contains([]string{"", "/dev/xvda", "/dev/sda1"}, device.Text("deviceName")) {
			m.Disks[0], hasRoot = disk, true
		} else {
			m.Disks = append(m.Disks, disk)
		}
	}
}

func readAWSTemplate(spec jsonpath.Node, m *MachineInfo) {
	readAWSMarket(spec, spec.Text("tenancy") == "host" || spec.Text("hostID") != "" || spec.Has("dynamicHostAllocation"), m)
	for _, volume := range append([]jsonpath.Node{spec.Child("rootVolume")}, spec.Items("nonRootVolumes")...) {
		m.Disks = append(m.Disks, Disk{Type: volume.Text("type"), SizeGiB: volume.Int("size")})
	}
	for _, filter := range spec.Child("subnet").Items("filters") {
		if zones, _ := filter.Get("values").([]any); m.Zone == "" && filter.Text("name") == "availability-zone" && len(zones) == 1 {
			m.Zone, _ = zones[0].(string)
		}
	}
}

// readAWSMarket reads what both APIs spell alike.
func readAWSMarket(spec jsonpath.Node, onHost bool, m *MachineInfo) {
	m.PublicIP, m.Market = spec.Flag("publicIP"), cmp.Or(Market(spec.Text("marketType")), OnDemand)
	if onHost {
		m.Market = DedicatedHost
	} else if spec.Child("spotMarketOptions").Fields != nil {
		m.Market = Spot
	}
}

func (d *demand) awsMachine(who batch, m MachineInfo) {
	if !d.refuseMarket(who, m) {
		d.awsVCPUs(who, m)
	}
	for _, disk := range m.Disks {
		if quota := awsquota.Storage(cmp.Or(disk.Type, awsDefaultVolumeType)); quota != "" {
			d.charge(who, Name(quota), "", cmp.Or(disk.SizeGiB, awsDefaultVolumeGiB))
		} else {
			d.uncounted(who, "", disk.Type, ReasonNotChecked, fmt.Sprintf("no quota is known for volume type %q; check its name", disk.Type))
		}
	}
}

func (d *demand) awsVCPUs(who batch, m MachineInfo) {
	class, known := awsquota.ClassOf(m.InstanceType, d.limits.lists(awsquota.SpotP5))
	quota := class.OnDemand
	if m.Market == Spot {
		quota = class.Spot
	}
	switch {
	case !known:
		d.uncounted(who, "", m.InstanceType, ReasonUnknownInstanceType, fmt.Sprintf("no quota is known for the family of instance type %q; check its name", m.InstanceType))
	case class.OnDemand == "":
		d.uncounted(who, "", m.InstanceType, ReasonNotChecked, m.InstanceType+" runs on Dedicated Hosts, whose quotas are not checked")
	case quota == "":
		d.uncounted(who, "", m.InstanceType, ReasonNotOffered, m.InstanceType+notSoldAsSpot)
	default:
		d.chargeSize(who, Name(quota), d.instanceType(m.InstanceType).VCPUs, m.InstanceType)
	}
}

func (d *demand) awsCluster(machines []MachineInfo) {
	who := batch{clusterName, 1}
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
			d.uncounted(who, awsquota.ElasticIPs, "", ReasonNotChecked, m.Name+" names no zone, so NAT gateways and their addresses cannot be counted")
			continue
		}
		d.charge(who, awsquota.NATGateways, m.Zone, 1)
		d.charge(who, awsquota.ElasticIPs, "", 1)
	}
}
