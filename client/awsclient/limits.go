package awsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"
	"github.com/aws/smithy-go"

	"github.com/poolwright/poolwright/internal/awsquota"
	"github.com/poolwright/poolwright/quota"
)

// Limits returns the limit and usage of each AWS quota in a [quota.Demand],
// sorted by name. It asks for those alone, as Service Quotas allows few calls a second.
//
// A limit is the account's applied value, or else AWS's default and marked so.
// Usage is counted from EC2's lists, with what other services manage and without what
// other accounts share. A quota is Unknown, with the reason, if a
// call that it needs is denied or AWS gives no value; one that the region does
// not have is left out. Any other failure is an error.
func (c Client) Limits(ctx context.Context, demand []quota.Need) ([]quota.Limit, error) {
	if err := c.ready(ctx); err != nil {
		return nil, err
	}
	if c.Quotas == nil {
		return nil, fmt.Errorf("%w: set Client.Quotas", ErrNoService)
	}
	if limitsIn, usageIn := c.Quotas.Options().Region, c.EC2.Options().Region; limitsIn != usageIn {
		return nil, fmt.Errorf("Client.Quotas is in region %q but Client.EC2 in %q; configure both for the cluster's", limitsIn, usageIn)
	}
	var limits []quota.Limit
	var owner account
	for _, name := range quotasOf(demand) {
		limit, appliedTo, err := c.limit(ctx, name)
		owner = cmp.Or(owner, appliedTo)
		if isNoSuchQuota(err) {
			continue
		}
		if limit.Unknown, err = excuse(limit.Unknown, err); err != nil {
			return nil, fmt.Errorf("reading the limit of %s: %w", name, err)
		}
		limits = append(limits, limit)
	}

	if owner == "" && len(limits) > 0 {
		owner = c.accountOfCredentials(ctx)
	}
	usage := newUsage(ctx, c, owner, slices.ContainsFunc(limits, func(limit quota.Limit) bool { return limit.Quota == awsquota.SpotP5 }))
	for i := range limits {
		limit := &limits[i]
		if limit.Unknown != "" {
			continue
		}
		err := usage.fill(limit)
		if limit.Unknown, err = excuse(limit.Unknown, err); err != nil {
			return nil, fmt.Errorf("counting the usage of %s: %w", limit.Quota, err)
		}
	}
	return limits, nil
}

func quotasOf(demand []quota.Need) []string {
	names := map[string]bool{}
	for _, need := range demand {
		if name := string(need.Quota); awsquota.Describe(name).Kind != 0 {
			names[name] = true
		}
	}
	// Only the account can tell whether P5 machines draw on this one instead.
	if names[awsquota.SpotP] {
		names[awsquota.SpotP5] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func (c Client) limit(ctx context.Context, name string) (quota.Limit, account, error) {
	limit := quota.Limit{Quota: quota.Name(name)}
	value, isDefault, err := c.appliedOrDefault(ctx, name)
	if err != nil {
		return limit, "", err
	}
	if value == nil || value.Value == nil || !(*value.Value >= 0) {
		limit.Unknown = "Service Quotas gave no value"
		if value != nil && value.ErrorReason != nil {
			limit.Unknown += fmt.Sprintf(" (%s: %s)", value.ErrorReason.ErrorCode, aws.ToString(value.ErrorReason.ErrorMessage))
		}
		return limit, "", nil
	}
	most := *value.Value
	if awsquota.Describe(name).Kind == awsquota.VolumeStorage {
		most *= awsquota.GiBPerTiB
	}
	if limit.Max, limit.Default = quota.Unlimited, isDefault; most < math.MaxInt64 {
		limit.Max = int64(most)
	}
	return limit, accountOfARN(aws.ToString(value.QuotaArn)), nil
}

func (c Client) appliedOrDefault(ctx context.Context, name string) (value *types.ServiceQuota, isDefault bool, err error) {
	service, code, _ := strings.Cut(name, "/")
	applied, err := c.Quotas.GetServiceQuota(ctx, &servicequotas.GetServiceQuotaInput{ServiceCode: &service, QuotaCode: &code})
	if err == nil {
		return applied.Quota, false, nil
	}
	if !isNoSuchQuota(err) {
		return nil, false, err
	}
	standard, err := c.Quotas.GetAWSDefaultServiceQuota(ctx, &servicequotas.GetAWSDefaultServiceQuotaInput{ServiceCode: &service, QuotaCode: &code})
	if err != nil {
		return nil, false, err
	}
	return standard.Quota, true, nil
}

func isNoSuchQuota(err error) bool { return errors.As(err, new(*types.NoSuchResourceException)) }

// excuse turns a denied permission into the reason why a quota is unknown, naming the IAM action.
func excuse(unknown string, err error) (string, error) {
	refusal, refused := errors.AsType[smithy.APIError](err)
	call, called := errors.AsType[*smithy.OperationError](err)
	if !refused || !called || !slices.Contains([]string{"UnauthorizedOperation", "AccessDenied", "AccessDeniedException"}, refusal.ErrorCode()) {
		return unknown, err
	}
	service := strings.ToLower(strings.ReplaceAll(call.Service(), " ", ""))
	return fmt.Sprintf("permission denied; allow %s:%s", service, call.Operation()), nil
}
