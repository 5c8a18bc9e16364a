// Package awsquota is the one table of AWS's quota codes, so that demand and
// usage are always booked to the same quota.
package awsquota

import (
	"slices"
	"strings"
)

// The quotas that a cluster's network draws on.
const (
	ElasticIPs       = "ec2/L-0263D0A3"
	NATGateways      = "vpc/L-FE5A380F"
	VPCs             = "vpc/L-F678F1CE"
	InternetGateways = "vpc/L-A4707A72"
	SecurityGroups   = "vpc/L-E79EC296"
)

// Some accounts have a spot quota for P5 instances apart from that for the other P types.
const (
	SpotP  = "ec2/L-7212CCBC"
	SpotP5 = "ec2/L-C4BD4855"
)

// GiBPerTiB converts storage quotas, which AWS keeps in TiB.
const GiBPerTiB = 1024

// A Class is a group of instance families that share their vCPU quotas. A quota
// is empty where AWS has none.
type Class struct {
	Name           string
	OnDemand, Spot string
	letters        []string
}

var classes = []Class{
	{"Standard", "ec2/L-1216C47A", "ec2/L-34B43A08", []string{"a", "c", "d", "h", "i", "im", "is", "m", "r", "t", "z"}},
	{"G and VT", "ec2/L-DB2E81BA", "ec2/L-3819A6DF", []string{"g", "gr", "vt"}},
	{"X", "ec2/L-7295265B", "ec2/L-E3A00192", []string{"x"}},
	{"P", "ec2/L-417A185B", SpotP, []string{"p"}},
	{"F", "ec2/L-74FC7D96", "ec2/L-88CF9481", []string{"f"}},
	{"Inf", "ec2/L-1945791B", "ec2/L-B5D1601B", []string{"inf"}},
	{"Trn", "ec2/L-2C3B7624", "ec2/L-6B0D517C", []string{"trn"}},
	{"DL", "ec2/L-6E869C2A", "ec2/L-85EED4F7", []string{"dl"}},
	{"HPC", "ec2/L-F7808C92", "", []string{"hpc"}},
	{"High Memory", "ec2/L-43DA4232", "", []string{"u"}},
	{"Mac", "", "", []string{"mac"}},
}

// ClassOf goes by the whole run of leading letters: by the first alone, inf, trn
// and mac would pass for Standard. ownP5 says that the account has SpotP5.
func ClassOf(instanceType string, ownP5 bool) (Class, bool) {
	name := strings.ToLower(instanceType)
	letters := strings.TrimSuffix(name, strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz"))
	for _, class := range classes {
		if slices.Contains(class.letters, letters) {
			if ownP5 && strings.HasPrefix(name, "p5") {
				class.Spot = SpotP5
			}
			return class, true
		}
	}
	return Class{}, false
}

var storage = map[string]string{
	"gp3": "ebs/L-7A658B76", "gp2": "ebs/L-D18FCD1D", "io1": "ebs/L-FD252861", "io2": "ebs/L-09BD8365",
	"st1": "ebs/L-82ACEF56", "sc1": "ebs/L-17AF77E8", "standard": "ebs/L-9CF3C2EB",
}

// Storage returns the quota of an EBS volume type, or "" for a type that is not known.
func Storage(volumeType string) string { return storage[strings.ToLower(volumeType)] }

// Kind is what a quota limits, and so how its usage is counted.
type Kind int

// The kinds of quota. Each Network quota is counted in a way of its own.
const (
	OnDemandVCPUs Kind = iota + 1
	SpotVCPUs
	VolumeStorage
	Network
)

// A Quota describes a code. Its Kind is zero if the code is not known.
type Quota struct {
	Kind  Kind
	Title string
}

var quotas = func() map[string]Quota {
	quotas := map[string]Quota{
		ElasticIPs:       {Network, "Elastic IPs"},
		NATGateways:      {Network, "NAT gateways"},
		VPCs:             {Network, "VPCs"},
		InternetGateways: {Network, "internet gateways"},
		SecurityGroups:   {Network, "security groups"},
		SpotP5:           {SpotVCPUs, "P5 spot vCPUs"},
	}
	for _, class := range classes {
		quotas[class.OnDemand] = Quota{OnDemandVCPUs, class.Name + " on-demand vCPUs"}
		quotas[class.Spot] = Quota{SpotVCPUs, class.Name + " spot vCPUs"}
	}
	delete(quotas, "")
	for volumeType, name := range storage {
		quotas[name] = Quota{VolumeStorage, volumeType + " GiB"}
	}
	return quotas
}()

// Describe looks up a name of the form service/code.
func Describe(name string) Quota { return quotas[name] }
