package installconfig_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset/installconfig"
)

func TestAnInstallConfigOfTinyItemsIsRefused(t *testing.T) {
	_, err := installconfig.Parse([]byte("compute: ["+strings.Repeat("{},", 1<<20)+"]"), installconfig.Options{})
	assert.ErrorContains(t, err, "more than 50000 values")
}

func TestUnquotedTagsStayAsTyped(t *testing.T) {
	config, err := installconfig.Parse([]byte(`
metadata: {name: demo}
platform: {aws: {region: us-east-1, userTags: {centre: 004711, account: 012345678901}}}
compute: [{name: worker, platform: {aws: {userTags: {version: 1.10, backup: yes}}}}]`), installconfig.Options{})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"centre": "004711", "account": "012345678901"}, config.AWS.UserTags)
	assert.Equal(t, map[string]string{"version": "1.10", "backup": "yes"}, config.Compute()[0].AWS.UserTags)
}
