package openstackclient

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/servergroup"
)

// EnsurePoolGroups is [Client.EnsureServerGroups] for built pools. Call it before
// their plan is applied, with the live objects that the plan was made from and the
// Created of the last call. It creates the groups that the pools' machines join,
// and deletes those of created that neither a pool nor a live object names any more.
func (c Client) EnsurePoolGroups(ctx context.Context, want []machineset.Result, live []*unstructured.Unstructured, created []string) (Ensured, error) {
	inUse, err := servergroup.InUse(live)
	if err != nil {
		return Ensured{Created: slices.Clone(created)}, err
	}
	var wanted []servergroup.Wanted
	for _, pool := range want {
		wanted = append(wanted, openstack.ServerGroups(pool.ServerGroups)...)
		for _, group := range pool.ServerGroups {
			if group.ID != "" {
				inUse = append(inUse, servergroup.Filter{ID: group.ID})
			}
		}
	}
	return c.EnsureServerGroups(ctx, wanted, servergroup.Options{Created: created, InUse: inUse})
}
