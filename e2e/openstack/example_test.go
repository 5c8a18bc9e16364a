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
)

func TestExampleProgramAgainstACloud(t *testing.T) {
	p, dir := newProject(t), t.TempDir()
	clouds := fmt.Sprintf(`clouds: {test: {region_name: RegionOne, auth: {auth_url: %q, username: %[2]q, project_name: %[2]q, password: %q, domain_id: default}}}`,
		setting(t, "E2E_KEYSTONE_URL"), p.name, password)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "clouds.yaml"), []byte(clouds), 0o600))
	out, err := exec.CommandContext(t.Context(), "go", "build", "-C", "../../examples/servergroup", "-buildvcs=false", "-o", dir).CombinedOutput()
	require.NoError(t, err, "%s", out)

	run := func(input string, flags ...string) string {
		cmd := exec.CommandContext(t.Context(), filepath.Join(dir, "servergroup"), append(flags, "-cloud", "test", "-")...)
		cmd.Env = []string{"HOME=" + dir, "OS_CLIENT_CONFIG_FILE=" + filepath.Join(dir, "clouds.yaml")}
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}

	assert.Regexp(t, `Create +workers`, run(`wanted: [{name: workers}]`))
	require.Empty(t, p.groupIDs(t), "nothing changes without -apply")

	text := run(`{wanted: [{name: workers}], resolve: [{name: workers}]}`, "-apply")
	ids := p.groupIDs(t)
	require.Len(t, ids, 1)
	record := "created: [" + ids[0] + "]"
	assert.Contains(t, text, "workers resolves to "+ids[0])
	assert.Contains(t, text, record)

	assert.Contains(t, run(record, "-apply"), "Deleted workers")
	assert.Empty(t, p.groupIDs(t))
}
