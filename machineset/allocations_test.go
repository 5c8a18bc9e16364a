package machineset_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

func TestAThreeDomainBuildAllocatesLittle(t *testing.T) {
	for name, provider := range map[string]machineset.Provider{
		"vsphere": machinesettest.VSphere(), "nutanix": machinesettest.Nutanix(), "ibmcloud": machinesettest.IBMCloud(),
	} {
		allocations := testing.AllocsPerRun(10, func() {
			_, err := json.Marshal(build(t, machinesettest.Pool(), provider).MachineSets())
			require.NoError(t, err)
		})
		assert.LessOrEqual(t, allocations, 300.0, name)
	}
}
