package clusterapi_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/openstack"
)

const (
	infraID = "demo-x7k2p"
	someID  = "7f3c1d52-9b0e-4a6f-8c21-5d4e3b2a1f09"
)

func workers() machineset.Pool {
	return machineset.Pool{Name: "worker", Management: machineset.ClusterAPI}
}

func onAWS(zones ...string) aws.Provider {
	provider := aws.Provider{
		Cluster: aws.Cluster{InfraID: infraID, Region: "us-east-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{InstanceType: "m6i.xlarge"},
	}
	for _, zone := range zones {
		provider.Pool.Zones = append(provider.Pool.Zones, "us-east-1"+zone)
	}
	return provider
}

func onEdge() aws.Provider {
	provider := onAWS("-bos-1a")
	provider.Pool.Edge = true
	provider.Cluster.Zones = []aws.Zone{{Name: "us-east-1-bos-1a", Type: aws.LocalZone, Group: "us-east-1-bos-1", Parent: "us-east-1b"}}
	return provider
}

func onAzure(zones ...string) azure.Provider {
	return azure.Provider{
		Cluster: azure.Cluster{InfraID: infraID, Region: "eastus", SubscriptionID: someID, Zoneless: len(zones) == 0},
		Image:   machineset.Image{URL: "https://example.com/rhcos.vhd"},
		Pool:    azure.Pool{Zones: zones},
	}
}

func onOpenStack(zones ...string) openstack.Provider {
	return openstack.Provider{
		Cluster: openstack.Cluster{InfraID: infraID, APIVIPs: []string{"10.0.0.5"}, IngressVIPs: []string{"10.0.0.7"}},
		Image:   machineset.Image{Name: "rhcos"},
		Pool:    openstack.Pool{InstanceType: "m1.xlarge", Zones: zones},
	}
}

func build(t require.TestingT, pool machineset.Pool, provider machineset.Provider, options clusterapi.Options) machineset.Result {
	result, err := clusterapi.Build(pool, provider, options)
	require.NoError(t, err)
	return result
}

// refused returns the fields that a build's errors name.
func refused(t *testing.T, pool machineset.Pool, provider machineset.Provider, options clusterapi.Options) []string {
	t.Helper()
	result, err := clusterapi.Build(pool, provider, options)
	var problems machineset.FieldErrors
	require.ErrorAs(t, err, &problems)
	require.Zero(t, result)
	t.Log(err)
	fields := make([]string, len(problems))
	for i, problem := range problems {
		fields[i] = problem.Field
	}
	return fields
}

func warned(result machineset.Result) []string {
	var fields []string
	for _, warning := range result.Warnings {
		fields = append(fields, warning.Field)
	}
	return fields
}
