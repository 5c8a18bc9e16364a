package awsclient

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// AMIOwners maps AMI IDs to the accounts that own them, which is how package
// bootimage tells a stock image from a custom one. Deprecated and disabled AMIs
// are included. One that is gone, or that the account cannot see, is left out.
func (c Client) AMIOwners(ctx context.Context, ids []string) (map[string]string, error) {
	if c.EC2 == nil {
		return nil, errNoEC2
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
