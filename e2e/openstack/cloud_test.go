// Package openstack_test runs package openstackclient against real Nova and
// Keystone. Run it with e2e/run openstack.
package openstack_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/quotasets"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servergroups"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/projects"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/roles"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/users"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/servergroup"
)

const password = "test"

func setting(t *testing.T, name string) string {
	t.Helper()
	value := os.Getenv(name)
	require.NotEmpty(t, value, "%s is not set; run these tests with e2e/run openstack", name)
	return value
}

// logIn logs a user in to the project of the same name.
func logIn(t *testing.T, name string) openstackclient.Client {
	t.Helper()
	provider, err := openstack.AuthenticatedClient(t.Context(), gophercloud.AuthOptions{
		IdentityEndpoint: setting(t, "E2E_KEYSTONE_URL"),
		Username:         name,
		Password:         password,
		DomainID:         "default",
		TenantName:       name,
	})
	require.NoError(t, err)
	client, err := openstackclient.New(provider, gophercloud.EndpointOpts{Region: "RegionOne"})
	require.NoError(t, err)
	return client
}

// project is a new, empty project with one ordinary member logged in.
type project struct {
	openstackclient.Client
	admin        openstackclient.Client
	name, userID string
}

func newProject(t *testing.T) project {
	t.Helper()
	ctx, name, admin := t.Context(), rand.Text(), logIn(t, "admin")
	keystone, err := openstack.NewIdentityV3(admin.Compute.ProviderClient, gophercloud.EndpointOpts{})
	require.NoError(t, err)

	created, err := projects.Create(ctx, keystone, projects.CreateOpts{Name: name, DomainID: "default"}).Extract()
	require.NoError(t, err)
	user, err := users.Create(ctx, keystone, users.CreateOpts{Name: name, Password: password, DomainID: "default"}).Extract()
	require.NoError(t, err)
	page, err := roles.List(keystone, roles.ListOpts{Name: "member"}).AllPages(ctx)
	require.NoError(t, err)
	member, err := roles.ExtractRoles(page)
	require.NoError(t, err)
	require.NoError(t, roles.Assign(ctx, keystone, member[0].ID, roles.AssignOpts{UserID: user.ID, ProjectID: created.ID}).ExtractErr())

	p := project{Client: logIn(t, name), admin: admin, name: name, userID: user.ID}
	require.Equal(t, created.ID, p.ProjectID)
	return p
}

func (p project) setQuota(t *testing.T, quotas quotasets.UpdateOpts) {
	t.Helper()
	quotas.Force = true
	require.NoError(t, quotasets.Update(t.Context(), p.admin.Compute, p.ProjectID, quotas).Err)
}

// addGroup creates an affinity group behind the library's back.
func (p project) addGroup(t *testing.T, name string) string {
	t.Helper()
	group, err := servergroups.Create(t.Context(), p.Compute, servergroups.CreateOpts{Name: name, Policies: []string{"affinity"}}).Extract()
	require.NoError(t, err)
	return group.ID
}

func (p project) addServer(t *testing.T, groupID string, vcpus, memoryMiB int) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "/usr/bin/python3", "add_server.py", setting(t, "E2E_NOVA_CONFIG"),
		p.ProjectID, p.userID, groupID, strconv.Itoa(vcpus), strconv.Itoa(memoryMiB)).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

func (p project) groupIDs(t *testing.T) []string {
	t.Helper()
	groups, err := p.ServerGroups(t.Context())
	require.NoError(t, err)
	var ids []string
	for _, g := range groups {
		ids = append(ids, g.ID)
	}
	return ids
}

func (p project) ensure(t *testing.T, created []string, wanted ...servergroup.Wanted) openstackclient.Ensured {
	t.Helper()
	result, err := p.EnsureServerGroups(t.Context(), wanted, servergroup.Options{Created: created})
	require.NoError(t, err)
	return result
}
