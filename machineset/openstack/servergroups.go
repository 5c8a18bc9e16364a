package openstack

import (
	"cmp"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/servergroup"
)

// ServerGroups turns the ServerGroups of built pools and control planes into the
// groups that package servergroup should manage. Groups given by ID exist already, and are left out.
func ServerGroups(lists ...[]machineset.ServerGroup) []servergroup.Wanted {
	var wanted []servergroup.Wanted
	for _, groups := range lists {
		for _, group := range groups {
			if group.ID == "" {
				wanted = append(wanted, servergroup.Wanted{Name: group.Name, Policy: servergroup.Policy(group.Policy), MaxServersPerHost: group.MaxServersPerHost, Members: group.Members})
			}
		}
	}
	return wanted
}

func (b *builder) serverGroup(site site) *machineset.ServerGroup {
	group := &machineset.ServerGroup{Policy: string(cmp.Or(b.pool.ServerGroupPolicy, servergroup.SoftAntiAffinity)), MaxServersPerHost: b.pool.MaxServersPerHost}
	switch own := b.pool.ServerGroup; {
	case own == nil && b.ControlPlane:
		group.Name = defaultGroupName(b.cluster.InfraID, b.Pool.Name, "")
	case own == nil:
		group.Name = defaultGroupName(b.cluster.InfraID, b.Pool.Name, site.zone)
	case *own == servergroup.Filter{}:
		return nil
	default:
		group.ID, group.Name = own.ID, own.Name
	}
	return group
}

// defaultGroupName is the installer's for its own pools. It holds the pool's name
// and not its role, so that two pools can have different policies.
func defaultGroupName(infraID, pool, zone string) string {
	if zone == "" {
		return infraID + "-" + pool
	}
	return infraID + "-" + pool + "-" + zone
}
