package poolwright_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
)

const module = "github.com/poolwright/poolwright"

// An importRule says what a public package may import, itself or through internal packages.
type importRule struct {
	siblings []string
	// outside lists prefixes of the packages from other modules.
	outside []string
	// most bounds the non-standard packages that an importer compiles. Zero sets no bound.
	most int
	// doesIO lifts the ban on ioPackages.
	doesIO bool
}

var (
	apiTypes = []string{
		"github.com/openshift/api", "k8s.io/api", "k8s.io/apimachinery", "k8s.io/utils",
		"sigs.k8s.io/yaml", "sigs.k8s.io/json", "go.yaml.in/yaml", "github.com/blang/semver",
	}
	streamTypes     = append([]string{"github.com/coreos/stream-metadata-go"}, apiTypes...)
	clusterAPITypes = append([]string{
		"sigs.k8s.io/cluster-api/api",
		"sigs.k8s.io/cluster-api-provider-aws/v2/api",
		"sigs.k8s.io/cluster-api-provider-azure/api",
		"sigs.k8s.io/cluster-api-provider-gcp/api",
		"sigs.k8s.io/cluster-api-provider-openstack/api",
	}, apiTypes...)
	testTools = append([]string{"github.com/google/go-cmp", "sigs.k8s.io/randfill"}, streamTypes...)

	cloudPackages = []string{
		"machineset/aws",
		"machineset/azure",
		"machineset/gcp",
		"machineset/openstack",
		"machineset/ibmcloud",
		"machineset/nutanix",
		"machineset/vsphere",
	}
	lightPackages = append([]string{
		"machineset", "servergroup", "updates", "conversion", "bootimage", "quota",
		"machineset/platform", "machineset/installconfig", "machineset/plan",
	}, cloudPackages...)
	ioPackages = []string{"log", "log/slog", "os", "os/exec", "net/http"}
)

func light(siblings ...string) importRule {
	return importRule{siblings: siblings, outside: streamTypes, most: 100}
}

func client(siblings []string, sdk ...string) importRule {
	return importRule{siblings: siblings, outside: append(sdk, apiTypes...), doesIO: true}
}

var importRules = map[string]importRule{
	"machineset":  {outside: apiTypes, most: 100},
	"servergroup": {outside: apiTypes, most: 100},
	"updates":     {outside: apiTypes, most: 100},
	"conversion":  {outside: apiTypes, most: 100},

	"machineset/aws":           light("machineset"),
	"machineset/azure":         light("machineset"),
	"machineset/gcp":           light("machineset"),
	"machineset/openstack":     light("machineset", "servergroup"),
	"machineset/vsphere":       light("machineset"),
	"machineset/nutanix":       light("machineset"),
	"machineset/ibmcloud":      light("machineset"),
	"machineset/platform":      light(append(cloudPackages, "machineset")...),
	"machineset/installconfig": light(append(cloudPackages, "machineset", "machineset/platform")...),
	"machineset/plan":          light("machineset"),
	"bootimage":                light("machineset"),
	"quota":                    light("machineset"),

	"conversion/machineapi": {siblings: []string{"conversion", "machineset"}, outside: clusterAPITypes, most: 350},
	"machineset/clusterapi": {siblings: []string{"conversion", "machineset", "conversion/machineapi"}, outside: clusterAPITypes, most: 350},

	"machineset/machinesettest": {siblings: lightPackages, outside: testTools},
	"conversion/conversiontest": {siblings: lightPackages, outside: testTools},

	"client/awsclient":       client([]string{"machineset", "machineset/aws", "quota", "bootimage"}, "github.com/aws"),
	"client/azureclient":     client([]string{"machineset", "machineset/azure", "quota"}, "github.com/Azure"),
	"client/gcpclient":       client([]string{"machineset", "machineset/gcp", "quota"}, "google.golang.org/api"),
	"client/openstackclient": client([]string{"machineset", "machineset/openstack", "quota", "servergroup"}, "github.com/gophercloud"),
	"client/kubeclient":      client(append([]string{"machineset/clusterapi"}, lightPackages...), "sigs.k8s.io/controller-runtime/pkg/client", "sigs.k8s.io/controller-runtime/pkg/reconcile"),
	"client/updateclient":    client([]string{"updates"}, "github.com/prometheus"),
}

func TestImportRules(t *testing.T) {
	graph := loadImportGraph(t)
	require.ElementsMatch(t, sets.List(sets.KeySet(importRules)), graph.public(), "every public package needs a rule")

	for name, rule := range importRules {
		t.Run(name, func(t *testing.T) {
			for _, path := range graph.imports(module + "/" + name) {
				sibling, isSibling := strings.CutPrefix(path, module+"/")
				switch {
				case isSibling:
					assert.Contains(t, rule.siblings, sibling)
				case !graph[path].Standard:
					assert.True(t, under(path, rule.outside), "it may not import %s", path)
				case !rule.doesIO:
					assert.NotContains(t, ioPackages, path)
				}
			}
			weight := graph.weight(module + "/" + name)
			t.Logf("%d non-standard packages", weight)
			if rule.most > 0 {
				assert.LessOrEqual(t, weight, rule.most)
			}
		})
	}
}

// The README's first command must not wait minutes for the EC2 SDK.
func TestFirstExampleCompilesNoServiceClient(t *testing.T) {
	serviceClient := regexp.MustCompile(`aws-sdk-go-v2/service/[^/]+$|azure-sdk-for-go/sdk/resourcemanager/|gophercloud/v2/openstack|google.golang.org/api`)
	graph := loadImportGraph(t)
	require.True(t, slices.ContainsFunc(graph[module+"/client/awsclient"].Deps, serviceClient.MatchString))
	require.Contains(t, graph, module+"/examples/machinesets")
	for _, path := range graph[module+"/examples/machinesets"].Deps {
		assert.NotRegexp(t, serviceClient, path)
	}
}

func under(path string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return path == prefix || strings.HasPrefix(path, prefix+"/")
	})
}

type listedPackage struct {
	ImportPath, Dir string
	Standard        bool
	Imports, Deps   []string
}

type importGraph map[string]listedPackage

var notPublic = regexp.MustCompile(`/(internal|examples|e2e)(/|$)`)

func loadImportGraph(t *testing.T) importGraph {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Dir,Standard,Imports,Deps", "./...")
	list.Stderr = os.Stderr
	output, err := list.Output()
	require.NoError(t, err)

	graph := importGraph{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed listedPackage
		require.NoError(t, decoder.Decode(&listed))
		graph[listed.ImportPath] = listed
		if under(listed.ImportPath, []string{module}) {
			// The test cache sees only the files that this process reads.
			_, err := os.ReadDir(listed.Dir)
			require.NoError(t, err)
		}
	}
	return graph
}

func (g importGraph) public() (names []string) {
	for path := range g {
		if name, ours := strings.CutPrefix(path, module+"/"); ours && !notPublic.MatchString(path) {
			names = append(names, name)
		}
	}
	return names
}

// imports gives a package's imports, with each of our internal packages replaced by its own.
func (g importGraph) imports(path string) []string {
	all := sets.New[string]()
	for _, imported := range g[path].Imports {
		if under(imported, []string{module}) && strings.Contains(imported, "/internal/") {
			all.Insert(g.imports(imported)...)
		} else {
			all.Insert(imported)
		}
	}
	return sets.List(all.Delete(path))
}

// weight counts a package and its non-standard dependencies.
func (g importGraph) weight(path string) int {
	count := 1
	for _, dependency := range g[path].Deps {
		if !g[dependency].Standard {
			count++
		}
	}
	return count
}
