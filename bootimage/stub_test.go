package bootimage_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/bootimage"
)

func TestStubTooOld(t *testing.T) {
	for version, want := range map[string]bool{"2.0.0": true, "2.2.0": true, "3.0.0": false, "3.6.0-experimental": false, "20.0.0": false} {
		tooOld, err := bootimage.StubTooOld([]byte(`{"ignition":{"version":"` + version + `"}}`))
		require.NoError(t, err)
		assert.Equal(t, want, tooOld, version)
	}
}

func TestAStubOfUnknownVersionIsAnErrorThatKeepsItsSecrets(t *testing.T) {
	for _, userData := range []string{
		"", "null", "[]", "{}", "#cloud-config\npassword: hunter2", `{"ignition":null}`, `{"ignition":{"version":3}}`,
		`{"ignition":{"version":"hunter2"}}`, `{"ignition":{"version":"3.2.0"}}` + strings.Repeat(" ", 16<<20),
	} {
		_, err := bootimage.StubTooOld([]byte(userData))
		require.ErrorIs(t, err, bootimage.ErrInvalidStub)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
