package awsclient

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"

	"github.com/poolwright/poolwright/internal/cloud"
)

var (
	// ErrNoService means that a call needs an SDK client that the Client lacks.
	ErrNoService = errors.New("the service's client is missing")
	// ErrNotFound means that a subnet or a host is not in the account and region.
	ErrNotFound = errors.New("not found")
)

// Client holds the SDK clients of one account in one region. Get one from [New],
// or fill in your own. It is safe for concurrent use.
type Client struct {
	// EC2 is needed for every call.
	EC2 *ec2.Client
	// Quotas is needed for Limits.
	Quotas *servicequotas.Client
}

// New returns a Client for the configuration's region. It makes no call.
func New(config aws.Config) Client {
	return Client{EC2: ec2.NewFromConfig(config), Quotas: servicequotas.NewFromConfig(config)}
}

// ready says why EC2 cannot be called.
func (c Client) ready(ctx context.Context) error {
	switch {
	case c.EC2 == nil:
		return fmt.Errorf("%w: set Client.EC2", ErrNoService)
	case c.EC2.Options().Region == "":
		return errors.New("the client has no region; set one in its configuration")
	case ctx == nil:
		return errors.New("the context is nil")
	}
	return nil
}

// The most that EC2 gives in a page, and takes in a filter.
const (
	pageSize        = 1000
	volumePageSize  = 500
	typePageSize    = 100
	maxFilterValues = 200
)

type paginator[Page any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*ec2.Options)) (Page, error)
}

// all reads a list to its end. A page can be short, or even empty, and not be the last.
func all[Page, Item any](ctx context.Context, pages paginator[Page], itemsOf func(Page) []Item) ([]Item, error) {
	var items []Item
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		items = append(items, itemsOf(page)...)
	}
	return items, nil
}

// filter matches the values as text, never as patterns.
func filter(name string, values ...string) []types.Filter {
	literals := make([]string, len(values))
	for i, value := range values {
		literals[i] = cloud.EscapeEC2Filter(value)
	}
	return []types.Filter{{Name: &name, Values: literals}}
}

// matching lists what has one of the values. Unlike a list of IDs, a filter does
// not fail on one that is gone. With no values there is no call, which would list everything.
func matching[Item any](name string, values []string, list func([]types.Filter) ([]Item, error)) ([]Item, error) {
	values = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), func(value string) bool { return value == "" })
	var items []Item
	for batch := range slices.Chunk(values, maxFilterValues) {
		found, err := list(filter(name, batch...))
		if err != nil {
			return nil, err
		}
		items = append(items, found...)
	}
	return items, nil
}
