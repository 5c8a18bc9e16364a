package awsclient

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

// An account is the caller's account ID, or "" if it is not known. It comes from
// what is at hand, so that callers need no client and no endpoint for STS.
type account string

// accountOfARN gives "" for a default quota, whose ARN names no account.
func accountOfARN(name string) account {
	parsed, _ := arn.Parse(name)
	return account(parsed.AccountID)
}

func (c Client) accountOfCredentials(ctx context.Context) account {
	provider := c.EC2.Options().Credentials
	if provider == nil {
		return ""
	}
	credentials, _ := provider.Retrieve(ctx) // the next call reports a failure
	return account(credentials.AccountID)
}

// owns is true when in doubt, so that usage is never too low.
func (a account) owns(ownerID *string) bool {
	owner := account(aws.ToString(ownerID))
	return a == "" || owner == "" || owner == a
}

// countOwned reads a list to its end, and leaves out what other accounts share with this one.
func countOwned[Page, Item any](ctx context.Context, a account, pages paginator[Page], itemsOf func(Page) []Item, ownerOf func(Item) *string) (int64, error) {
	items, err := all(ctx, pages, itemsOf)
	var count int64
	for _, item := range items {
		if a.owns(ownerOf(item)) {
			count++
		}
	}
	return count, err
}
