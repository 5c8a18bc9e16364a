package gcpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	compute "google.golang.org/api/compute/v1"
	"google.golang.org/api/googleapi"
	serviceusage "google.golang.org/api/serviceusage/v1beta1"

	"github.com/poolwright/poolwright/internal/gce"
)

// ErrNoService means that a call needs a service that the Client lacks.
var ErrNoService = errors.New("the service is missing")

// Client holds the SDK's services. It is safe for concurrent use.
type Client struct {
	// Compute is required.
	Compute *compute.Service
	// ServiceUsage has the limits of the newer machine and GPU families. Without it, those are Unknown.
	ServiceUsage *serviceusage.APIService
}

// A location is a region of a project. Both names are safe to put in a URL.
type location struct{ project, region string }

// locate says why the client cannot be asked about a region. A zero service is as
// missing as a nil one: it would panic.
func (c Client) locate(ctx context.Context, project, region string) (location, error) {
	switch {
	case c.Compute == nil || c.Compute.Zones == nil:
		return location{}, fmt.Errorf("%w: set Client.Compute to what compute.NewService returns", ErrNoService)
	case ctx == nil:
		return location{}, errors.New("the context is nil")
	case !gce.IsProject(project):
		return location{}, fmt.Errorf("project %q is not the ID of one; give an ID such as my-project", project)
	case !gce.IsName(region):
		return location{}, fmt.Errorf("region %q is not the name of one; give a name such as us-central1", region)
	}
	return location{project, region}, nil
}

type listCall[Page any] interface {
	Pages(context.Context, func(*Page) error) error
}

// all reads a list to its end.
func all[Page, Item any](ctx context.Context, call listCall[Page], itemsOf func(*Page) []*Item) ([]*Item, error) {
	var items []*Item
	err := call.Pages(ctx, func(page *Page) error {
		items = append(items, present(itemsOf(page))...)
		return nil
	})
	return items, err
}

// present drops the nulls of a reply's list.
func present[Item any](items []*Item) []*Item {
	return slices.DeleteFunc(items, func(item *Item) bool { return item == nil })
}

// denial returns Google's words if err says that the caller may not ask, or that
// the API is off. Google also answers 403 when it throttles, which is no denial.
func denial(err error) (why string, denied bool) {
	reply, ok := errors.AsType[*googleapi.Error](err)
	if !ok || reply.Code != http.StatusForbidden || slices.ContainsFunc(reply.Errors, func(item googleapi.ErrorItem) bool {
		return strings.HasSuffix(item.Reason, "Exceeded")
	}) {
		return "", false
	}
	return strings.TrimSuffix("permission denied: "+reply.Message, ": "), true
}
