package stories_test

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

// A cloud has three zones and two instance types.
type cloud struct {
	platform     configv1.PlatformType
	a, b, c      string
	small, large string
	provider     func(instanceType string, zones []string) machineset.Provider
}

var (
	onAWS = cloud{
		platform: configv1.AWSPlatformType,
		a:        "us-east-1a", b: "us-east-1b", c: "us-east-1c", small: "m6i.xlarge", large: "m6i.2xlarge",
		provider: func(instanceType string, zones []string) machineset.Provider {
			p := machinesettest.AWS()
			p.Pool.InstanceType, p.Pool.Zones = instanceType, zones
			return p
		},
	}
	onAzure = cloud{
		platform: configv1.AzurePlatformType,
		a:        "1", b: "2", c: "3", small: "Standard_D4as_v5", large: "Standard_D8as_v5",
		provider: func(instanceType string, zones []string) machineset.Provider {
			p := machinesettest.Azure()
			p.Pool.InstanceType, p.Pool.Zones = instanceType, zones
			return p
		},
	}
	onGCP = cloud{
		platform: configv1.GCPPlatformType,
		a:        "us-central1-a", b: "us-central1-b", c: "us-central1-c", small: "n2-standard-4", large: "n2-standard-8",
		provider: func(instanceType string, zones []string) machineset.Provider {
			p := machinesettest.GCP()
			p.Pool.InstanceType, p.Pool.Zones = instanceType, zones
			return p
		},
	}
	onOpenStack = cloud{
		platform: configv1.OpenStackPlatformType,
		a:        "az0", b: "az1", c: "az2", small: "m1.xlarge", large: "m1.2xlarge",
		provider: func(instanceType string, zones []string) machineset.Provider {
			p := machinesettest.OpenStack()
			p.Pool.InstanceType, p.Pool.Zones = instanceType, zones
			return p
		},
	}
)

// An api is a kind of set.
type api string

const (
	machineAPI  api = "MachineAPI"
	clusterAPI  api = "ClusterAPI"
	deployments api = "MachineDeployments"
)

var (
	allAPIs = []api{machineAPI, clusterAPI, deployments}
	// setAPIs never replace a machine by themselves.
	setAPIs = []api{machineAPI, clusterAPI}
)
