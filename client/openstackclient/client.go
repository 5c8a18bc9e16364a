package openstackclient

import (
	"context"
	"errors"
	"fmt"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"
	"github.com/gophercloud/gophercloud/v2/pagination"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Client holds the service clients of one project in one region. Get one from
// [New], or fill in those that you have: a call that needs a missing one fails
// with [ErrNoService]. They are never changed, and their microversions do not
// matter. A Client is safe for concurrent use.
type Client struct {
	// Compute is Nova, for server groups, flavors, zones and limits.
	Compute *gophercloud.ServiceClient
	// Image is Glance v2, for images.
	Image *gophercloud.ServiceClient
	// Network is Neutron, for networks, subnets, security groups and limits.
	Network *gophercloud.ServiceClient
	// BlockStorage is Cinder v3, for limits.
	BlockStorage *gophercloud.ServiceClient

	// ProjectID is the project that the token is for. Neutron's limits need it,
	// and it keeps other projects' groups out of an administrator's look-ups.
	ProjectID string
}

// New returns a Client for the services in a logged-in provider's catalog.
// Those that the catalog lacks are left nil, but it must have Nova. gophercloud
// may ask each service for its versions, so make a Client once and keep it.
func New(provider *gophercloud.ProviderClient, endpoint gophercloud.EndpointOpts) (Client, error) {
	if provider == nil || provider.EndpointLocator == nil {
		return Client{}, errors.New("the provider has no catalog; log in first")
	}
	var errs []error
	find := func(name string, in func(*gophercloud.ProviderClient, gophercloud.EndpointOpts) (*gophercloud.ServiceClient, error)) *gophercloud.ServiceClient {
		service, err := in(provider, endpoint)
		if err == nil {
			return service
		}
		if !errors.As(err, new(*gophercloud.ErrEndpointNotFound)) {
			errs = append(errs, fmt.Errorf("finding %s: %w", name, classify(err)))
		}
		return nil
	}
	c := Client{
		Compute:      find("Nova", openstack.NewComputeV2),
		Image:        find("Glance", openstack.NewImageV2),
		Network:      find("Neutron", openstack.NewNetworkV2),
		BlockStorage: find("Cinder", openstack.NewBlockStorageV3),
		ProjectID:    projectOf(provider),
	}
	if len(errs) > 0 {
		return Client{}, errors.Join(errs...)
	}
	if c.Compute == nil {
		return Client{}, fmt.Errorf("%w: the catalog has no Nova in region %q; check the region and the interface", ErrNoService, endpoint.Region)
	}
	return c, nil
}

// projectOf returns "" unless the token is Keystone v3's and has a project.
func projectOf(provider *gophercloud.ProviderClient) string {
	token, ok := provider.GetAuthResult().(interface {
		ExtractProject() (*tokens.Project, error)
	})
	if !ok {
		return ""
	}
	project, err := token.ExtractProject()
	if err != nil || project == nil {
		return ""
	}
	return project.ID
}

// Nova's microversions.
const (
	baseVersion       = "2.1"
	softPolicyVersion = "2.15"
	rulesVersion      = "2.64"
)

// nova returns a copy of the caller's client that speaks the microversion.
func (c Client) nova(microversion string) (*gophercloud.ServiceClient, error) {
	if err := need(c.Compute, "Compute"); err != nil {
		return nil, err
	}
	nova := *c.Compute
	// gophercloud sends the microversion only if it knows the type.
	nova.Type, nova.Microversion = "compute", microversion
	return &nova, nil
}

func need(service *gophercloud.ServiceClient, field string) error {
	if service == nil || service.ProviderClient == nil {
		return fmt.Errorf("%w: Client.%s is not set", ErrNoService, field)
	}
	return nil
}

// all reads a list that has next links to its end.
func all[T any](ctx context.Context, pager pagination.Pager, extract func(pagination.Page) ([]T, error)) ([]T, error) {
	var items []T
	followed := sets.New[string]()
	err := pager.EachPage(ctx, func(_ context.Context, page pagination.Page) (bool, error) {
		next, err := page.NextPageURL()
		if err != nil {
			return false, err
		}
		if followed.Has(next) {
			return false, fmt.Errorf("the pages loop back to %s", next)
		}
		followed.Insert(next)
		more, err := extract(page)
		items = append(items, more...)
		return true, err
	})
	if err != nil {
		return nil, classify(err)
	}
	return items, nil
}

// get decodes a reply into a struct of ours, where gophercloud's would not tell
// an absent field from a zero.
func get(ctx context.Context, service *gophercloud.ServiceClient, path string, into any) error {
	_, err := service.Get(ctx, service.ServiceURL(path), into, nil) //nolint:bodyclose // gophercloud closes what it decodes
	return err
}
