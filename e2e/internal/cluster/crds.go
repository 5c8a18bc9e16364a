package cluster

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// crdsByModule names files, not folders: openshift/api has a variant of each
// CRD for every feature set.
var crdsByModule = map[string][]string{
	"github.com/poolwright/poolwright/e2e": {"internal/cluster/machineautoscalers.yaml"},
	"github.com/openshift/api": {
		"machine/v1beta1/zz_generated.crd-manifests/0000_10_machine-api_01_machinesets-Default.crd.yaml",
		"machine/v1beta1/zz_generated.crd-manifests/0000_10_machine-api_01_machines-Default.crd.yaml",
		"machine/v1beta1/zz_generated.crd-manifests/0000_10_machine-api_01_machinehealthchecks.crd.yaml",
		"machine/v1/zz_generated.crd-manifests/0000_10_control-plane-machine-set_01_controlplanemachinesets-Default.crd.yaml",
		"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_infrastructures-Default.crd.yaml",
		"config/v1/zz_generated.crd-manifests/0000_10_config-operator_01_dnses-Default.crd.yaml",
		"operator/v1/zz_generated.crd-manifests/0000_80_machine-config_01_machineconfigurations-Default.crd.yaml",
	},
	"sigs.k8s.io/cluster-api": kubebuilderCRDs("cluster.x-k8s.io",
		"clusters", "machinedeployments", "machinesets", "machines", "machinehealthchecks", "machinepools", "machinedrainrules"),
	"sigs.k8s.io/cluster-api-provider-aws/v2":    providerCRDs("aws"),
	"sigs.k8s.io/cluster-api-provider-azure":     providerCRDs("azure"),
	"sigs.k8s.io/cluster-api-provider-gcp":       providerCRDs("gcp"),
	"sigs.k8s.io/cluster-api-provider-openstack": providerCRDs("openstack"),
}

func providerCRDs(provider string) []string {
	return kubebuilderCRDs("infrastructure.cluster.x-k8s.io", provider+"machinetemplates", provider+"machines")
}

func kubebuilderCRDs(group string, resources ...string) (files []string) {
	for _, resource := range resources {
		files = append(files, fmt.Sprintf("config/crd/bases/%s_%s.yaml", group, resource))
	}
	return files
}

// moduleCRDs finds the CRDs in the module versions that go.mod pins.
func moduleCRDs(techPreview bool) ([]string, error) {
	var paths []string
	for module, files := range crdsByModule {
		list := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module)
		list.Stderr = os.Stderr
		out, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("finding module %s: %w", module, err)
		}
		root := strings.TrimSpace(string(out))
		if root == "" {
			return nil, fmt.Errorf("module %s is not downloaded: run go mod download", module)
		}
		for _, file := range files {
			if techPreview {
				file = strings.Replace(file, "-Default.crd", "-TechPreviewNoUpgrade.crd", 1)
			}
			paths = append(paths, filepath.Join(root, file))
		}
	}
	return paths, nil
}
