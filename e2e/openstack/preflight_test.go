package openstack_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
)

func TestPreflightFindsTheDefaultQuotaShort(t *testing.T) {
	p, dir := newProject(t), t.TempDir()
	p.addFlavor(t, machineset.InstanceType{Name: "preflight.large", VCPUs: 4, MemoryMiB: 16384}, true)
	out, err := exec.CommandContext(t.Context(), "go", "build", "-C", "../../examples/preflight", "-buildvcs=false", "-o", dir).CombinedOutput()
	require.NoError(t, err, "%s", out)
	cloudsFile := filepath.Join(dir, "clouds.yaml")
	require.NoError(t, os.WriteFile(cloudsFile, fmt.Appendf(nil,
		`clouds: {test: {auth: {auth_url: %q, username: %[2]q, project_name: %[2]q, password: %q, domain_id: default}}}`,
		setting(t, "E2E_KEYSTONE_URL"), p.name, password), 0o600))

	cmd := exec.CommandContext(t.Context(), filepath.Join(dir, "preflight"), "-online", "-cloud", "test", "-image", "rhcos", "-")
	cmd.Env = []string{"HOME=" + dir, "OS_CLIENT_CONFIG_FILE=" + cloudsFile}
	cmd.Stdin = strings.NewReader(`{apiVersion: v1, baseDomain: example.com, metadata: {name: demo}, platform: {openstack: {cloud: test, computeFlavor: preflight.large}}}`)
	out, _ = cmd.CombinedOutput()
	assert.Equal(t, 1, cmd.ProcessState.ExitCode())
	assert.Contains(t, string(out), "cores: 28 needed, 0 in use, limit 20; raise it to at least 28")
}
