package quota

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
)

// Options say what to count. The zero value counts every replica as new.
type Options struct {
	// InstanceTypes gives the machines' sizes, as in a cloud's Cluster. A machine
	// of any other type makes its rows Unknown.
	InstanceTypes []machineset.InstanceType

	// Running are the machines that the wanted ones include or replace: for one
	// pool, its live sets and no others. The cloud's usage has them already, so
	// only the increase over their Replicas is needed. For a set that has not
	// reached its replicas, give the Machines that exist instead.
	Running []MachineInfo
	// Peak counts each set at its autoscaling maximum plus its surge.
	Peak bool

	// Bootstrap adds the machine that an installation runs for a while, of the control plane's size.
	Bootstrap bool
	// NewCluster adds the security groups, and on OpenStack the rules and ports,
	// that every installation makes.
	NewCluster bool
	// NewNetwork adds the network that an installation makes when it is given none:
	// on AWS the VPC, its gateways and their addresses, and on OpenStack a network,
	// a subnet and a router.
	NewNetwork bool
}

// A Need is what machines ask of one quota.
type Need struct {
	// Quota is empty if it is not known which quota applies.
	Quota Name `json:"quota"`
	// Scope is the zone or the server group, for a quota that holds for each
	// separately. With no Quota, it is what could not be placed, such as an instance type.
	Scope string `json:"scope,omitempty"`
	// Amount is in the same unit as the quota's [Limit].
	Amount int64 `json:"amount"`
	// By names those that ask, the largest share first.
	By []string `json:"by,omitempty"`

	// Reason and Message are set if something could not be counted, and then Amount is too low.
	Reason  Reason `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
}

// Demand returns a Need for each quota that the machines draw on, even if it is
// zero, in order of quota and scope. The machines should be of one account and region.
func Demand(machines []MachineInfo, options Options) []Need {
	return newDemand(nil, options).of(machines)
}

// demand books machines to quotas. It sees the limits, if there are any yet, as
// they tell which server groups exist and which optional quotas the account has.
type demand struct {
	Options
	ledger
	limits limitIndex
	types  map[string]machineset.InstanceType
}

func newDemand(limits []Limit, options Options) *demand {
	d := &demand{Options: options, limits: indexLimits(limits), types: make(map[string]machineset.InstanceType, len(options.InstanceTypes))}
	for _, size := range options.InstanceTypes {
		d.types[strings.ToLower(size.Name)] = size
	}
	for _, size := range options.InstanceTypes {
		if size.ID != "" {
			d.types[size.ID] = size
		}
	}
	// Two flavors can differ in case alone, so the exact name wins.
	for _, size := range options.InstanceTypes {
		d.types[size.Name] = size
	}
	return d
}

func (d *demand) of(machines []MachineInfo) []Need {
	d.ledger = ledger{}
	for _, m := range machines {
		if m.Replicas < 0 {
			d.uncounted(batch{m.Name, 1}, "", m.Name, ReasonNotChecked, fmt.Sprintf("%s has %d replicas; give zero or more", m.Name, m.Replicas))
			continue
		}
		d.machine(m, d.count(m))
	}
	for _, m := range d.Running {
		if m.Replicas > 0 {
			d.machine(m, -int64(m.Replicas))
		}
	}
	if d.Bootstrap {
		d.bootstrap(machines)
	}
	for name, platform := range platforms {
		if platform.chargeCluster != nil && hasPlatform(machines, name) {
			platform.chargeCluster(d, machines)
		}
	}
	return d.needs()
}

func (d *demand) count(m MachineInfo) int64 {
	if d.Peak {
		return m.peak()
	}
	return int64(m.Replicas)
}

// machine books count machines, or gives them back if count is negative.
func (d *demand) machine(m MachineInfo, count int64) {
	who := batch{m.Name, count}
	d.checkOffer(who, m)
	if charge := platforms[m.Platform].chargeMachine; charge != nil {
		charge(d, who, m)
	} else if slices.ContainsFunc([]Name{VCPUs, MemoryMiB, DiskGiB}, d.limits.lists) {
		d.capacity(who, m)
	} else {
		d.uncounted(who, "", string(m.Platform), ReasonNotChecked,
			fmt.Sprintf("the quotas of platform %q are not known; give limits for %s, %s and %s", m.Platform, VCPUs, MemoryMiB, DiskGiB))
	}
}

const notSoldAsSpot = " is not sold as spot; use on-demand machines or another type"

// checkOffer keeps machines that the cloud would refuse from passing because they fit.
func (d *demand) checkOffer(who batch, m MachineInfo) {
	switch size := d.instanceType(m.InstanceType); {
	case size.Restricted:
		d.uncounted(who, "", m.InstanceType, ReasonNotOffered, m.InstanceType+" is restricted for this account in this region; choose another type")
	case size.NoSpot && m.Market == Spot:
		d.uncounted(who, "", m.InstanceType, ReasonNotOffered, m.InstanceType+notSoldAsSpot)
	}
}

// Who asks for what is not a set's.
const (
	bootstrapName = "bootstrap"
	clusterName   = "new cluster"
)

func (d *demand) bootstrap(machines []MachineInfo) {
	i := slices.IndexFunc(machines, func(m MachineInfo) bool { return m.ControlPlane })
	if i < 0 {
		d.uncounted(batch{bootstrapName, 1}, "", bootstrapName, ReasonNotChecked, "the bootstrap machine has the control plane's size; pass the control plane too")
		return
	}
	m := machines[i]
	m.Name, m.ServerGroupID, m.ServerGroupName = bootstrapName, "", ""
	d.machine(m, 1)
}

func (d *demand) instanceType(name string) machineset.InstanceType {
	size, ok := d.types[name]
	if !ok {
		size = d.types[strings.ToLower(name)]
	}
	size.VCPUs = max(size.VCPUs, size.QuotaVCPUs)
	return size
}

// chargeSize books an amount that comes from an instance type, where zero means not known.
func (d *demand) chargeSize(who batch, quota Name, each int64, instanceType string) {
	if each <= 0 {
		d.uncounted(who, quota, "", ReasonUnknownInstanceType, fmt.Sprintf("the size of instance type %q is not known; check its name, or add it to the instance types", instanceType))
		return
	}
	d.charge(who, quota, "", each)
}

func (d *demand) chargeDiskSize(who batch, quota Name, disk Disk) {
	if disk.SizeGiB <= 0 {
		d.uncounted(who, quota, "", ReasonNotChecked, "a disk has no size; give it one")
		return
	}
	d.charge(who, quota, "", disk.SizeGiB)
}

func hasPlatform(machines []MachineInfo, platform configv1.PlatformType) bool {
	return slices.ContainsFunc(machines, func(m MachineInfo) bool { return m.Platform == platform })
}

// refuseMarket says that a machine is bought in a way whose quota is not checked, and books that.
func (d *demand) refuseMarket(who batch, m MachineInfo) bool {
	market := cmp.Or(m.Market, OnDemand)
	if market == OnDemand || market == Spot {
		return false
	}
	d.uncounted(who, "", m.InstanceType, ReasonNotChecked, fmt.Sprintf("%s in market %s has quotas of its own, which are not checked", m.InstanceType, market))
	return true
}
