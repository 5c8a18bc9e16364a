package quota

import (
	"cmp"
	"slices"

	"github.com/poolwright/poolwright/machineset"
)

// failureDomains are a ControlPlaneMachineSet's. Only one list is set.
type failureDomains struct {
	AWS       []failureDomain `json:"aws"`
	Azure     []failureDomain `json:"azure"`
	OpenStack []failureDomain `json:"openstack"`
}

type failureDomain struct {
	Placement struct {
		AvailabilityZone string `json:"availabilityZone"`
	} `json:"placement"`
	Zone             string `json:"zone"`
	AvailabilityZone string `json:"availabilityZone"`
	RootVolume       struct {
		VolumeType string `json:"volumeType"`
	} `json:"rootVolume"`
}

// deal gives the domains a machine each in turn. Machines are replaced one at a
// time, so only the first domain has the surge.
func (f failureDomains) deal(template MachineInfo) ([]MachineInfo, error) {
	domains := slices.Concat(f.AWS, f.Azure, f.OpenStack)
	domains = domains[:min(len(domains), int(template.Replicas))]
	if len(domains) == 0 {
		return []MachineInfo{template}, nil
	}
	shares, err := machineset.Split(template.Replicas, len(domains))
	if err != nil {
		return nil, err
	}
	infos := make([]MachineInfo, len(domains))
	for i, domain := range domains {
		info := template
		info.Replicas = shares[i]
		info.Zone = cmp.Or(domain.Placement.AvailabilityZone, domain.Zone, domain.AvailabilityZone, info.Zone)
		if info.Disks = slices.Clone(info.Disks); len(info.Disks) > 0 {
			info.Disks[0].Type = cmp.Or(domain.RootVolume.VolumeType, info.Disks[0].Type)
		}
		infos[i], template.Surge = info, 0
	}
	return infos, nil
}
