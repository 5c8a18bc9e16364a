package openstackclient

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servergroups"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/poolwright/poolwright/servergroup"
)

// maxRepeatedPages ends a listing from a server that ignores the offset. A few
// pages with nothing new are normal while others are creating groups.
const maxRepeatedPages = 8

// ServerGroups returns all the server groups of the project, in Nova's order,
// whatever its page size. Nova has no snapshots, so a group that is deleted
// during the listing can hide another from it.
func (c Client) ServerGroups(ctx context.Context) ([]servergroup.Group, error) {
	groups, err := withRules(c, func(nova *gophercloud.ServiceClient) ([]servergroup.Group, error) {
		return listGroups(ctx, nova)
	})
	if err != nil {
		return nil, fmt.Errorf("listing server groups: %w", err)
	}
	return groups, nil
}

// ServerGroup returns the project's group that has the ID, or [ErrNotFound].
// Use it to check an ID, which [Client.Resolve] takes on trust.
func (c Client) ServerGroup(ctx context.Context, id string) (servergroup.Group, error) {
	group, err := withRules(c, func(nova *gophercloud.ServiceClient) (servergroup.Group, error) {
		if id == "" {
			return servergroup.Group{}, ErrNotFound
		}
		reply, err := servergroups.Get(ctx, nova, url.PathEscape(id)).Extract()
		if reply != nil && reply.ProjectID != "" && c.ProjectID != "" && reply.ProjectID != c.ProjectID {
			// Nova shows an administrator every project's groups by ID.
			return servergroup.Group{}, fmt.Errorf("%w: it belongs to project %s", ErrNotFound, reply.ProjectID)
		}
		return groupIn(reply, err)
	})
	if err != nil {
		return servergroup.Group{}, fmt.Errorf("server group %q: %w", id, err)
	}
	return group, nil
}

// withRules reads at the microversion that shows a group's rules. A Nova that
// is too old for it has no rules to show, and is asked again without.
func withRules[T any](c Client, read func(*gophercloud.ServiceClient) (T, error)) (result T, err error) {
	nova, err := c.nova(rulesVersion)
	if err != nil {
		return result, err
	}
	result, err = read(nova)
	if gophercloud.ResponseCodeIs(err, http.StatusNotAcceptable) {
		nova.Microversion = baseVersion
		result, err = read(nova)
	}
	return result, classify(err)
}

// listGroups reads until a page is empty. Nova gives no next link and no total,
// and its page size is unknown, so a short page proves nothing.
func listGroups(ctx context.Context, nova *gophercloud.ServiceClient) ([]servergroup.Group, error) {
	var groups []servergroup.Group
	seen := sets.New[string]()
	for offset, repeats := 0, 0; repeats < maxRepeatedPages; {
		var page struct {
			Groups []*servergroups.ServerGroup `json:"server_groups"`
		}
		if err := get(ctx, nova, "os-server-groups?offset="+strconv.Itoa(offset), &page); err != nil {
			return nil, err
		}
		if page.Groups == nil {
			return nil, errEmptyReply
		}
		if len(page.Groups) == 0 {
			return groups, nil
		}
		offset += len(page.Groups)
		repeats++
		for _, listed := range page.Groups {
			group, err := groupIn(listed, nil)
			if err != nil {
				return nil, err
			}
			if !seen.Has(group.ID) {
				seen.Insert(group.ID)
				groups, repeats = append(groups, group), 0
			}
		}
	}
	return nil, fmt.Errorf("the server ignores the offset, so there may be more than these %d", len(groups))
}

// groupIn reads both shapes of a reply: from 2.64 a policy and rules, and
// before that a list of one policy.
func groupIn(reply *servergroups.ServerGroup, err error) (servergroup.Group, error) {
	if err != nil {
		return servergroup.Group{}, err
	}
	if reply == nil || reply.ID == "" {
		return servergroup.Group{}, errEmptyReply
	}
	group := servergroup.Group{ID: reply.ID, Name: reply.Name}
	if len(reply.Members) > 0 {
		group.Members = reply.Members
	}
	if reply.Policy != nil {
		group.Policy = servergroup.Policy(*reply.Policy)
	} else if len(reply.Policies) > 0 {
		group.Policy = servergroup.Policy(reply.Policies[0])
	}
	if reply.Rules != nil {
		group.MaxServersPerHost = int32(min(max(reply.Rules.MaxServerPerHost, 0), math.MaxInt32))
	}
	return group, nil
}

// createGroup uses the oldest microversion that can express the group, so that
// it works on as many clouds as possible.
func (c Client) createGroup(ctx context.Context, group servergroup.Group) (servergroup.Group, error) {
	version, options := baseVersion, servergroups.CreateOpts{Name: group.Name, Policies: []string{string(group.Policy)}}
	switch {
	case group.MaxServersPerHost > 0:
		rules := &servergroups.Rules{MaxServerPerHost: int(group.MaxServersPerHost)}
		version, options = rulesVersion, servergroups.CreateOpts{Name: group.Name, Policy: string(group.Policy), Rules: rules}
	case group.Policy == servergroup.SoftAffinity || group.Policy == servergroup.SoftAntiAffinity:
		version = softPolicyVersion
	}
	nova, err := c.nova(version)
	if err != nil {
		return servergroup.Group{}, err
	}
	created, err := groupIn(servergroups.Create(ctx, nova, options).Extract())
	if err != nil {
		return servergroup.Group{}, fmt.Errorf("creating server group %q as %s, at microversion %s: %w", group.Name, group.Policy, version, classify(err))
	}
	return created, nil
}

func (c Client) deleteGroup(ctx context.Context, id string) error {
	nova, err := c.nova(baseVersion)
	if err != nil {
		return err
	}
	return classify(servergroups.Delete(ctx, nova, url.PathEscape(id)).ExtractErr())
}
