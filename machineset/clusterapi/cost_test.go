package clusterapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/machineset/clusterapi"
)

func BenchmarkBuild(b *testing.B) {
	pool, provider := workers(), onAWS("a", "b", "c")
	b.ReportAllocs()
	for b.Loop() {
		build(b, pool, provider, clusterapi.Options{})
	}
}

func TestBuildStaysWithinItsAllocations(t *testing.T) {
	pool, provider := workers(), onAWS("a", "b", "c")
	assert.LessOrEqual(t, testing.AllocsPerRun(5, func() { build(t, pool, provider, clusterapi.Options{}) }), 2000.0)
}
