package openstackclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/quota"
)

var errNoProject = errors.New("the project is not known; set Client.ProjectID")

// Limits returns the project's limits and usage from Nova, Cinder and Neutron,
// with a row for each OpenStack quota that package quota names, and for each
// volume type.
//
// A quota is Unknown, with the reason, if the Client lacks its service, or if
// the service denies the call, does not offer it or leaves the quota out. Any
// other failure is an error.
func (c Client) Limits(ctx context.Context) ([]quota.Limit, error) {
	var limits []quota.Limit
	for _, source := range []struct {
		service string
		read    func(context.Context) (reported, error)
		quotas  []quota.Name
	}{
		{"Nova", c.novaLimits, []quota.Name{
			quota.OpenStackInstances, quota.OpenStackCores, quota.OpenStackRAM, quota.OpenStackServerGroups, quota.OpenStackServerGroupMembers,
		}},
		{"Cinder", c.cinderLimits, []quota.Name{quota.OpenStackVolumes, quota.OpenStackGigabytes}},
		{"Neutron", c.neutronLimits, []quota.Name{
			quota.OpenStackPorts, quota.OpenStackNetworks, quota.OpenStackSubnets, quota.OpenStackRouters,
			quota.OpenStackFloatingIPs, quota.OpenStackSecurityGroups, quota.OpenStackSecurityGroupRules,
		}},
	} {
		found, err := source.read(ctx)
		if err != nil && !isUnavailable(err) {
			return nil, fmt.Errorf("reading the limits of %s: %w", source.service, err)
		}
		limits = append(limits, found.rows(source.quotas, source.service+": "+whyUnknown(err))...)
	}
	return limits, nil
}

// isUnavailable says that trying again will not help, but doing without may.
func isUnavailable(err error) bool {
	return errors.Is(err, ErrForbidden) || errors.Is(err, ErrNotFound) || errors.Is(err, ErrNoService) || errors.Is(err, errNoProject)
}

// whyUnknown is short enough for a table, which gophercloud's errors are not.
func whyUnknown(err error) string {
	switch {
	case err == nil:
		return "not reported"
	case errors.Is(err, ErrForbidden):
		return "permission denied"
	case errors.Is(err, ErrNotFound):
		return "the call is not offered"
	}
	return err.Error()
}

// reported holds the quotas for which a service gave both a limit and a usage.
type reported map[quota.Name]quota.Limit

// add takes json.Numbers so that an absent field is not read as 0, and because
// Neutron may quote a number.
func (r reported) add(name quota.Name, limit, used, reserved json.Number) {
	most, limitErr := limit.Int64()
	inUse, usedErr := used.Int64()
	held, reservedErr := cmp.Or(reserved, "0").Int64()
	inUse = max(inUse, 0) + max(held, 0)
	if overflowed := inUse < 0; !overflowed && errors.Join(limitErr, usedErr, reservedErr) == nil {
		r[name] = quota.Limit{Quota: name, Max: max(most, quota.Unlimited), InUse: inUse}
	}
}

// rows returns the named quotas in order, and then those of volume types.
func (r reported) rows(names []quota.Name, whyMissing string) []quota.Limit {
	var rows []quota.Limit
	for _, name := range names {
		row, ok := r[name]
		if !ok {
			row = quota.Limit{Quota: name, Unknown: whyMissing}
		}
		rows = append(rows, row)
	}
	for _, name := range slices.Sorted(maps.Keys(r)) {
		if strings.HasPrefix(string(name), "volumes_") || strings.HasPrefix(string(name), "gigabytes_") {
			rows = append(rows, r[name])
		}
	}
	return rows
}

// absoluteLimits is the reply to GET /limits, from Nova and from Cinder.
type absoluteLimits struct {
	Limits struct {
		Absolute map[string]json.Number `json:"absolute"`
	} `json:"limits"`
}

func (c Client) novaLimits(ctx context.Context) (reported, error) {
	nova, err := c.nova(baseVersion)
	if err != nil {
		return nil, err
	}
	var reply absoluteLimits
	if err := get(ctx, nova, "limits", &reply); err != nil {
		return nil, classify(err)
	}
	found, values := reported{}, reply.Limits.Absolute
	found.add(quota.OpenStackInstances, values["maxTotalInstances"], values["totalInstancesUsed"], "")
	found.add(quota.OpenStackCores, values["maxTotalCores"], values["totalCoresUsed"], "")
	found.add(quota.OpenStackRAM, values["maxTotalRAMSize"], values["totalRAMUsed"], "")
	found.add(quota.OpenStackServerGroups, values["maxServerGroups"], values["totalServerGroupsUsed"], "")

	// Members are limited for each group, and Nova reports no usage for them.
	members, err := c.membersByGroup(ctx)
	if err != nil {
		return found, err
	}
	if most, err := values["maxServerGroupMembers"].Int64(); err == nil {
		name := quota.OpenStackServerGroupMembers
		found[name] = quota.Limit{Quota: name, Max: max(most, quota.Unlimited), InUseBy: members}
	}
	return found, nil
}

// membersByGroup counts by ID and by name. A shared name gets the fullest group.
func (c Client) membersByGroup(ctx context.Context) (map[string]int64, error) {
	groups, err := c.ServerGroups(ctx)
	members := make(map[string]int64, 2*len(groups))
	for _, g := range groups {
		for _, key := range []string{g.ID, g.Name} {
			members[key] = max(members[key], int64(len(g.Members)))
		}
	}
	return members, err
}

// cinderLimits prefers the quota set, which alone has the volume types.
func (c Client) cinderLimits(ctx context.Context) (reported, error) {
	if err := need(c.BlockStorage, "BlockStorage"); err != nil {
		return nil, err
	}
	if c.ProjectID != "" {
		var reply struct {
			Quotas quotaSet `json:"quota_set"`
		}
		err := classify(get(ctx, c.BlockStorage, "os-quota-sets/"+url.PathEscape(c.ProjectID)+"?usage=true", &reply))
		if !isUnavailable(err) {
			return reply.Quotas.reported(), err
		}
	}
	var reply absoluteLimits
	if err := get(ctx, c.BlockStorage, "limits", &reply); err != nil {
		return nil, classify(err)
	}
	found, values := reported{}, reply.Limits.Absolute
	found.add(quota.OpenStackVolumes, values["maxTotalVolumes"], values["totalVolumesUsed"], "")
	found.add(quota.OpenStackGigabytes, values["maxTotalVolumeGigabytes"], values["totalGigabytesUsed"], "")
	return found, nil
}

func (c Client) neutronLimits(ctx context.Context) (reported, error) {
	if err := need(c.Network, "Network"); err != nil {
		return nil, err
	}
	if c.ProjectID == "" {
		return nil, errNoProject
	}
	var reply struct {
		Quotas quotaSet `json:"quota"`
	}
	err := get(ctx, c.Network, "quotas/"+url.PathEscape(c.ProjectID)+"/details", &reply)
	return reply.Quotas.reported(), classify(err)
}

// quotaSet is Cinder's or Neutron's quotas by name. Not every entry is a quota:
// Cinder puts the project's ID among them.
type quotaSet map[quota.Name]json.RawMessage

func (s quotaSet) reported() reported {
	found := reported{}
	for name, entry := range s {
		var detail struct {
			Limit    json.Number `json:"limit"`
			InUse    json.Number `json:"in_use"` // Cinder
			Used     json.Number `json:"used"`   // Neutron
			Reserved json.Number `json:"reserved"`
		}
		if json.Unmarshal(entry, &detail) == nil {
			found.add(name, detail.Limit, cmp.Or(detail.InUse, detail.Used), detail.Reserved)
		}
	}
	return found
}
