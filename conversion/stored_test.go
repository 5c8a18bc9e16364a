package conversion_test

import (
	_ "embed"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// stored holds objects as the first release converted them. Such objects are in
// users' clusters, so the file is never written again.
//
//go:embed testdata/stored.yaml
var stored []byte

type storedObjects struct {
	Hub        *hub  `json:"hub"`
	HubAsSpoke *oldA `json:"hubAsSpoke"`
	Spoke      *oldB `json:"spoke"`
	// SpokeAsOtherSpoke went through the hub, and so holds two entries.
	SpokeAsOtherSpoke *oldA `json:"spokeAsOtherSpoke"`
}

func TestStoredObjectsReturnWhole(t *testing.T) {
	var objects storedObjects
	require.NoError(t, yaml.UnmarshalStrict(stored, &objects))
	assert.Equal(t, objects.Hub, through(t, converterA.ToHub, objects.HubAsSpoke))
	assert.Equal(t, objects.Spoke.Spec, through(t, converterB.FromHub, through(t, converterA.ToHub, objects.SpokeAsOtherSpoke)).Spec)
}
