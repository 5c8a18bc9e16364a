package platform_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

// A fixture is one provider in both forms: its cloud's own, and this package's.
type fixture struct {
	own   machineset.ControlPlaneProvider
	oneOf platform.Provider
}

// fixtures has an entry for every cloud, which the tests of this package all run on.
var fixtures = map[configv1.PlatformType]func() fixture{
	configv1.AWSPlatformType: func() fixture {
		p := machinesettest.AWS()
		p.Pool.InstanceType = "m6i.2xlarge"
		return fixture{p, platform.Provider{Cluster: platform.Cluster{AWS: &p.Cluster}, Image: p.Image, Pool: platform.Pool{AWS: &p.Pool}}}
	},
	configv1.AzurePlatformType: func() fixture {
		p := machinesettest.Azure()
		p.Pool.InstanceType = "Standard_D8as_v5"
		return fixture{p, platform.Provider{Cluster: platform.Cluster{Azure: &p.Cluster}, Image: p.Image, Pool: platform.Pool{Azure: &p.Pool}}}
	},
	configv1.GCPPlatformType: func() fixture {
		p := machinesettest.GCP()
		p.Pool.InstanceType = "n2-standard-8"
		return fixture{p, platform.Provider{Cluster: platform.Cluster{GCP: &p.Cluster}, Image: p.Image, Pool: platform.Pool{GCP: &p.Pool}}}
	},
	configv1.VSpherePlatformType: func() fixture {
		p := machinesettest.VSphere()
		p.Pool.CPUs = 8
		return fixture{p, platform.Provider{Cluster: platform.Cluster{VSphere: &p.Cluster}, Image: p.Image, Pool: platform.Pool{VSphere: &p.Pool}}}
	},
	configv1.NutanixPlatformType: func() fixture {
		p := machinesettest.Nutanix()
		p.Pool.Sockets = 8
		return fixture{p, platform.Provider{Cluster: platform.Cluster{Nutanix: &p.Cluster}, Image: p.Image, Pool: platform.Pool{Nutanix: &p.Pool}}}
	},
	configv1.IBMCloudPlatformType: func() fixture {
		p := machinesettest.IBMCloud()
		p.Pool.InstanceType = "bx2-8x32"
		return fixture{p, platform.Provider{Cluster: platform.Cluster{IBMCloud: &p.Cluster}, Image: p.Image, Pool: platform.Pool{IBMCloud: &p.Pool}}}
	},
	configv1.OpenStackPlatformType: func() fixture {
		p := machinesettest.OpenStack()
		return fixture{p, platform.Provider{Cluster: platform.Cluster{OpenStack: &p.Cluster}, Image: p.Image, Pool: platform.Pool{OpenStack: &p.Pool}}}
	},
}

func onEveryCloud(t *testing.T, test func(*testing.T, fixture)) {
	for name, fixture := range fixtures {
		t.Run(string(name), func(t *testing.T) { test(t, fixture()) })
	}
}

func build(t *testing.T, name string, provider machineset.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(machineset.Pool{Name: name}, provider, machineset.Options{})
	require.NoError(t, err)
	return result
}
