package apiserver_test

import (
	"bytes"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/document"
)

const (
	machineSetsExample = "../../examples/machinesets"
	// amiByName is built as the installer builds it, with a warning that the webhook refuses it.
	amiByName = "aws-zero-replicas-copied-ami"
)

// refusedAsClusterAPI holds the install-configs that Cluster API cannot run, and
// the field that it lacks.
var refusedAsClusterAPI = map[string]string{
	amiByName:                      "ami.filters",
	"azure-stack-availability-set": "availabilitySet",
}

// An installConfig is one of those that the example is compared with the installer on.
type installConfig struct {
	name, folder, program string
}

func installConfigs(t *testing.T) []installConfig {
	program := filepath.Join(t.TempDir(), "machinesets")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-C", machineSetsExample, "-buildvcs=false", "-o", program).CombinedOutput()
	require.NoError(t, err, string(out))
	files, err := filepath.Glob(machineSetsExample + "/testdata/installer/*/install-config.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	configs := make([]installConfig, len(files))
	for i, file := range files {
		folder := filepath.Dir(file)
		configs[i] = installConfig{name: filepath.Base(folder), folder: folder, program: program}
	}
	return configs
}

func (c installConfig) read(t *testing.T) (config map[string]any) {
	data, err := os.ReadFile(filepath.Join(c.folder, "install-config.yaml"))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(data, &config))
	return config
}

// build gives the example's objects, or its complaint.
func (c installConfig) build(t *testing.T, config map[string]any, flags ...string) (objects []*unstructured.Unstructured, refusal string) {
	data, err := yaml.Marshal(config)
	require.NoError(t, err)
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), c.program, append(flags, "-facts", filepath.Join(c.folder, "facts.yaml"), "-")...)
	command.Stdin, command.Stderr = bytes.NewReader(data), &stderr
	out, err := command.Output()
	if err != nil {
		return nil, err.Error() + ": " + stderr.String()
	}
	documents, err := document.Objects(out, math.MaxInt)
	require.NoError(t, err)
	require.NotEmpty(t, documents)
	for _, content := range documents {
		objects = append(objects, &unstructured.Unstructured{Object: content.(map[string]any)})
	}
	return objects, ""
}

// admit sends the objects through the webhooks.
func (c installConfig) admit(t *testing.T, objects []*unstructured.Unstructured) {
	key, _, _ := strings.Cut(c.name, "-")
	i := slices.IndexFunc(clouds, func(c cloud) bool { return c.key == key })
	require.GreaterOrEqual(t, i, 0, "a folder's name starts with its cloud")
	gate := newGate(t, clouds[i].facts.Type())
	for _, obj := range objects {
		if err := gate.create(obj); c.name == amiByName {
			assert.ErrorContains(t, err, "providerSpec.ami")
		} else {
			assert.NoError(t, err)
		}
	}
}

func asClusterAPI(config map[string]any) map[string]any {
	pools, _ := config["compute"].([]any)
	if len(pools) == 0 {
		pools = []any{map[string]any{"name": "worker"}}
	}
	for _, pool := range pools {
		pool.(map[string]any)["management"] = "ClusterAPI"
	}
	maps.Copy(config, map[string]any{"compute": pools, "featureSet": "TechPreviewNoUpgrade"})
	delete(config, "featureGates")
	return config
}

func TestInstallConfigsAreStoredUnchangedAndAdmitted(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cluster-api.md")
	require.NoError(t, err)

	for _, c := range installConfigs(t) {
		isControlPlane := strings.Contains(c.name, "controlplane")
		t.Run(c.name+"/as written", func(t *testing.T) {
			var flags []string
			if isControlPlane {
				flags = []string{"-control-plane"}
			}
			objects, refusal := c.build(t, c.read(t), flags...)
			require.Empty(t, refusal)
			storeAllUnchanged(t, objects)
			c.admit(t, objects)
		})
		if isControlPlane {
			continue
		}
		for kind, flags := range map[string][]string{"MachineSet": nil, "MachineDeployment": {"-machine-deployments"}} {
			t.Run(c.name+"/as Cluster API "+kind, func(t *testing.T) {
				objects, refusal := c.build(t, asClusterAPI(c.read(t)), flags...)
				if lacking, refused := refusedAsClusterAPI[c.name]; refused {
					assert.Contains(t, refusal, "works only with management MachineAPI: "+lacking)
					assert.Contains(t, string(manual), "`"+lacking+"`")
					return
				}
				require.Empty(t, refusal)
				for _, obj := range objects {
					assert.Regexp(t, `^(`+kind+`|\w+MachineTemplate\.infrastructure)\.cluster\.x-k8s\.io$`, obj.GroupVersionKind().GroupKind().String())
				}
				storeAllUnchanged(t, objects)
				c.admit(t, objects)
			})
		}
	}
}
