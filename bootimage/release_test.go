package bootimage

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReleasesSortByVersionAndThenDate(t *testing.T) {
	oldestFirst := []string{
		"47.83.202105220305-0", "4.8.2021122100", "410.84.202111111322-0", "rhcos-410-84-202111111322-1-gcp-x86-64",
		"412.810.202401010000-0", "413.92.2023101700", "4.18.2025031114", "418.94.202510081222-0", "4.18.2026012111",
		"419.96.202501010000-0", "419.6.20250523", "9.6.20251015", "9.6.2026030314", "9.6.20260601-0", "9.6.20260601-10",
		"9.8.20260403-0", "9.10.20260101-0", "demo-1-rhcos-10.0.20250101-0", "rhcos-10-2-20260405-0-gcp-aarch64",
	}
	for i, a := range oldestFirst {
		for j, b := range oldestFirst {
			assert.Equal(t, i > j, isNewer(a, b), "%s after %s", a, b)
		}
	}
}

func TestUnknownReleasesAreNeitherOlderNorNewer(t *testing.T) {
	for _, unknown := range []string{"", "latest", "1.0.3", "demo-x1-rhcos", "9.6.2025"} {
		assert.False(t, isNewer(unknown, "9.6.20251015"), unknown)
		assert.False(t, isNewer("9.6.20251015", unknown), unknown)
	}
}

func TestFedoraReleasesSortButAreNotRHEL(t *testing.T) {
	assert.True(t, isNewer("41.20250105.3.0", "40.20250201.3.0"))
	assert.Zero(t, parseRelease("41.20250105.3.0").rhelMajor())
}
