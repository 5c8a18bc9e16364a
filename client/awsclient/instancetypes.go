package awsclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/poolwright/poolwright/machineset"
)

// InstanceTypes returns the region's instance types, sorted by name.
func (c Client) InstanceTypes(ctx context.Context) ([]machineset.InstanceType, error) {
	if err := c.ready(ctx); err != nil {
		return nil, err
	}
	sizes, err := c.instanceTypes(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("reading instance types: %w", err)
	}
	slices.SortFunc(sizes, func(a, b machineset.InstanceType) int { return cmp.Compare(a.Name, b.Name) })
	return sizes, nil
}

func (c Client) instanceTypes(ctx context.Context, filters []types.Filter) ([]machineset.InstanceType, error) {
	input := &ec2.DescribeInstanceTypesInput{Filters: filters, MaxResults: new(int32(typePageSize))}
	return all(ctx, ec2.NewDescribeInstanceTypesPaginator(c.EC2, input), func(page *ec2.DescribeInstanceTypesOutput) []machineset.InstanceType {
		sizes := make([]machineset.InstanceType, len(page.InstanceTypes))
		for i, info := range page.InstanceTypes {
			sizes[i] = instanceType(info)
		}
		return sizes
	})
}

func instanceType(info types.InstanceTypeInfo) machineset.InstanceType {
	size := machineset.InstanceType{Name: string(info.InstanceType)}
	size.NoSpot = len(info.SupportedUsageClasses) > 0 && !slices.Contains(info.SupportedUsageClasses, types.UsageClassTypeSpot)
	if info.VCpuInfo != nil {
		size.VCPUs = int64(aws.ToInt32(info.VCpuInfo.DefaultVCpus))
	}
	if info.MemoryInfo != nil {
		size.MemoryMiB = aws.ToInt64(info.MemoryInfo.SizeInMiB)
	}
	if info.GpuInfo != nil {
		for _, gpu := range info.GpuInfo.Gpus {
			size.GPUs += int64(aws.ToInt32(gpu.Count))
		}
	}
	if info.ProcessorInfo != nil {
		// Old types list i386 too, which nothing here runs on.
		for _, name := range info.ProcessorInfo.SupportedArchitectures {
			if architecture, err := machineset.ParseArchitecture(strings.TrimSuffix(string(name), "_mac")); err == nil {
				size.Architecture = architecture
			}
		}
	}
	return size
}
