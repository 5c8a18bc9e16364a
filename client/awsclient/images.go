package awsclient

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
)

var amiIDPath = jsonpath.Parse("ami.id").AnyCase()

// AMIs returns the sorted IDs of the AMIs that Machine API objects and Cluster API
// templates name, for [Client.AMIOwners]. It makes no call. The objects can be
// typed or unstructured, and one that names no AMI by ID adds nothing.
func AMIs[T runtime.Object](objects []T) ([]string, error) {
	var ids []string
	for i, obj := range objects {
		view, err := object.Open(obj)
		if err != nil {
			return nil, fmt.Errorf("the object at index %d: %w", i, err)
		}
		if id := amiIDPath.Text(view.MachineSpec()); id != "" {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// AMIOwners maps AMI IDs to the accounts that own them, which is how package
// bootimage tells a stock image from a custom one. Deprecated and disabled AMIs
// are included. One that is gone, or that the account cannot see, is left out.
func (c Client) AMIOwners(ctx context.Context, ids []string) (map[string]string, error) {
	if err := c.ready(ctx); err != nil {
		return nil, err
	}
	images, err := matching("image-id", ids, func(filters []types.Filter) ([]types.Image, error) {
		input := &ec2.DescribeImagesInput{Filters: filters, IncludeDeprecated: new(true), IncludeDisabled: new(true)}
		return all(ctx, ec2.NewDescribeImagesPaginator(c.EC2, input), func(page *ec2.DescribeImagesOutput) []types.Image { return page.Images })
	})
	if err != nil {
		return nil, fmt.Errorf("reading the owners of AMIs: %w", err)
	}
	owners := make(map[string]string, len(images))
	for _, image := range images {
		if owner := aws.ToString(image.OwnerId); owner != "" {
			owners[aws.ToString(image.ImageId)] = owner
		}
	}
	return owners, nil
}
