package machinesettest_test

import (
	"fmt"
	"regexp"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/platform"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

// variants returns a fixture as it is, resized, and with another image.
func variants[P machineset.Provider](fixture func() P, resize, reimage func(*P)) machinesettest.Conformance {
	resized, reimaged := fixture(), fixture()
	resize(&resized)
	reimage(&reimaged)
	return machinesettest.Conformance{Provider: fixture(), Resized: resized, Reimaged: reimaged}
}

var conformance = map[configv1.PlatformType]machinesettest.Conformance{
	configv1.AWSPlatformType: variants(machinesettest.AWS,
		func(p *aws.Provider) { p.Pool.InstanceType = "m6i.2xlarge" }, func(p *aws.Provider) { p.Image.ID = "ami-0fedcba9876543210" }),
	configv1.AzurePlatformType: variants(machinesettest.Azure,
		func(p *azure.Provider) { p.Pool.InstanceType = "Standard_D8as_v5" }, func(p *azure.Provider) { p.Image.Marketplace.Version = "2.0.0" }),
	configv1.GCPPlatformType: variants(machinesettest.GCP,
		func(p *gcp.Provider) { p.Pool.InstanceType = "n2-standard-8" }, func(p *gcp.Provider) { p.Image.ID += "-newer" }),
	configv1.IBMCloudPlatformType: variants(machinesettest.IBMCloud,
		func(p *ibmcloud.Provider) { p.Pool.InstanceType = "bx2-8x32" }, func(p *ibmcloud.Provider) { p.Image.Name = "newer" }),
	configv1.NutanixPlatformType: variants(machinesettest.Nutanix,
		func(p *nutanix.Provider) { p.Pool.Sockets = 8 }, func(p *nutanix.Provider) { p.Image.Name = "newer" }),
	configv1.VSpherePlatformType: variants(machinesettest.VSphere,
		func(p *vsphere.Provider) { p.Pool.CPUs = 8 }, func(p *vsphere.Provider) { p.Image.Name = "newer" }),
	configv1.OpenStackPlatformType: variants(machinesettest.OpenStack,
		func(p *openstack.Provider) { p.Pool.InstanceType = "m1.2xlarge" }, func(p *openstack.Provider) { p.Image.Name += "-newer" }),
}

func TestEveryRowConforms(t *testing.T) {
	for _, row := range cloud.All() {
		suite, found := conformance[row.Platform]
		require.True(t, found, "%s has a row, and needs an entry here", row.Platform)
		t.Run(string(row.Platform)+"/MachineAPI", func(t *testing.T) {
			suite := suite
			suite.Learn = func(sets []machinev1beta1.MachineSet) (machineset.Pool, machineset.Provider, error) {
				learned, err := platform.LearnPool(sets, platform.Pools(sets)[0].Name)
				return learned.Pool, learned.Provider, err
			}
			assert.NoError(t, suite.Check())
		})
		if row.TemplateVersion == "" {
			continue
		}
		t.Run(string(row.Platform)+"/ClusterAPI", func(t *testing.T) {
			suite.Build = func(pool machineset.Pool, provider machineset.Provider) (machineset.Result, error) {
				pool.Management = machineset.ClusterAPI
				return clusterapi.Build(pool, provider, clusterapi.Options{})
			}
			assert.NoError(t, suite.Check())
		})
	}
}

// shelves is an outside cloud whose keys are like no other's, and whose sizes have no names.
type shelves struct {
	cores       int
	system      string
	description *machineset.SpecDescription
	calls       *int // makes it impure
}

func (s shelves) Place(machineset.Request) (machineset.Layout, field.ErrorList) {
	layout := machineset.Layout{Cluster: machineset.Cluster{InfraID: "demo"}, Description: s.description}
	if s.calls != nil {
		*s.calls++
		s.cores += *s.calls
	}
	for _, shelf := range []string{"top", "bottom"} {
		layout.Placements = append(layout.Placements, machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: shelf, Zone: shelf}, NameSuffix: shelf,
			ProviderSpec: fmt.Appendf(nil, `{"at": {"shelf": %q}, "cores": %d, "ram": "8Gi", "system": %q}`, shelf, s.cores, s.system),
		})
	}
	return layout, nil
}

func TestConformanceFindsWhatADescriptionLacks(t *testing.T) {
	for name, c := range map[string]struct {
		edit  func(*shelves)
		fails []string
	}{
		"nothing":         {func(*shelves) {}, nil},
		"the image":       {func(s *shelves) { s.description.Image = "" }, []string{"keep the image", "roll"}},
		"the site":        {func(s *shelves) { s.description.Site = []string{"shelf"} }, []string{"adopt"}},
		"the size":        {func(s *shelves) { s.description.VCPUs = []string{"cpus"} }, []string{"quota"}},
		"all of it":       {func(s *shelves) { s.description = nil }, []string{"keep the image", "adopt", "roll", "quota"}},
		"the size's path": {func(s *shelves) { s.description.Image = "cores" }, []string{"resize", "keep the image", "roll"}},
		"purity":          {func(s *shelves) { s.calls = new(int) }, []string{"build"}},
	} {
		t.Run(name, func(t *testing.T) {
			err := variants(func() shelves {
				s := shelves{cores: 4, system: "old", description: &machineset.SpecDescription{
					Platform: "Shelves", VCPUs: []string{"cores"}, MemoryMiB: "ram", Site: []string{"at.shelf"}, Image: "system",
				}}
				c.edit(&s)
				return s
			}, func(s *shelves) { s.cores = 8 }, func(s *shelves) { s.system = "new" }).Check()
			var failed []string
			for _, step := range regexp.MustCompile(`(?m)^([a-z ]+): `).FindAllStringSubmatch(fmt.Sprint(err), -1) {
				failed = append(failed, step[1])
			}
			assert.Equal(t, c.fails, failed, "%v", err)
		})
	}
}

func TestConformanceNeedsItsProviders(t *testing.T) {
	assert.ErrorContains(t, machinesettest.Conformance{}.Check(), "set all three")
}
