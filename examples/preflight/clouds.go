package main

import (
	"context"
	"fmt"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/verdict"
	"github.com/poolwright/poolwright/machineset/installconfig"
	"github.com/poolwright/poolwright/quota"
)

// A limitsFunc returns the limits that a demand is checked against.
type limitsFunc func([]quota.Need) ([]quota.Limit, error)

// lookUp completes the config's facts from its cloud if -online asks for that,
// and returns where limits come from.
func (a arguments) lookUp(ctx context.Context, s cli.Streams, config *installconfig.Config) (limitsFunc, error) {
	switch {
	case !a.online:
		var fallback []byte
		if a.installConfig == "" {
			fallback = sampleLimits
		}
		limits, err := verdict.ReadLimits(s, a.limits, fallback)
		return func([]quota.Need) ([]quota.Limit, error) { return limits, nil }, err

	case config.AWS != nil:
		client, err := connectToAWS(config.AWS.Region, a.endpoint)
		if err == nil {
			*config.AWS, err = client.Cluster(ctx, *config.AWS)
		}
		return func(demand []quota.Need) ([]quota.Limit, error) { return client.Limits(ctx, demand) }, err

	case config.Azure != nil:
		client, err := connectToAzure(*config.Azure, a.endpoint)
		if err == nil {
			*config.Azure, err = client.Cluster(ctx, *config.Azure)
		}
		return func([]quota.Need) ([]quota.Limit, error) { return client.Limits(ctx, config.Azure.Region) }, err

	case config.GCP != nil:
		client, err := connectToGCP(ctx, a.endpoint)
		if err == nil {
			*config.GCP, err = client.Cluster(ctx, *config.GCP)
		}
		return func([]quota.Need) ([]quota.Limit, error) {
			return client.Limits(ctx, config.GCP.ProjectID, config.GCP.Region)
		}, err

	case config.OpenStack != nil:
		client, err := connectToOpenStack(ctx, a.cloud, a.endpoint)
		if err == nil {
			*config.OpenStack, err = client.Cluster(ctx, *config.OpenStack)
		}
		return func([]quota.Need) ([]quota.Limit, error) { return client.Limits(ctx) }, err
	}
	return nil, fmt.Errorf("-online cannot look up a cluster on %s; pass -facts and -limits instead", config.Platform)
}
