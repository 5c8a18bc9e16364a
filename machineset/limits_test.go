package machineset_test

import (
	"strconv"
	"strings"
	"testing"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

// many is far over every limit.
func many[T any](item func(number string) T) []T {
	items := make([]T, 50_000)
	for i := range items {
		items[i] = item(strconv.Itoa(i))
	}
	return items
}

func TestAListOverItsLimitIsOneError(t *testing.T) {
	refused := func(want string, pool machineset.Pool, provider machineset.Provider) {
		t.Helper()
		_, err := machineset.Build(pool, provider, machineset.Options{})
		assert.Equal(t, []string{want}, fieldtest.Fields(t, err))
	}
	pool, numbers := machinesettest.Pool(), many(func(n string) string { return n })
	refused("pool.taints", machineset.Pool{Name: "w", Taints: many(func(n string) corev1.Taint { return corev1.Taint{Key: n} })}, racks{"a"})

	onAWS := machinesettest.AWS()
	onAWS.Pool = aws.Pool{Zones: numbers}
	refused("pool.platform.aws.zones", pool, onAWS)
	onAWS.Pool = aws.Pool{HostPlacement: &aws.HostPlacement{Affinity: "DedicatedHost", DedicatedHosts: many(func(n string) aws.DedicatedHost { return aws.DedicatedHost{ID: n} })}}
	refused("pool.platform.aws.hostPlacement.dedicatedHost", pool, onAWS)
	onAWS.Pool, onAWS.Cluster.Zones = aws.Pool{}, many(func(n string) aws.Zone { return aws.Zone{Name: "us-east-1" + n} })
	refused("cluster.zones", pool, onAWS)

	onAzure := machinesettest.Azure()
	onAzure.Pool = azure.Pool{Zones: numbers}
	refused("pool.platform.azure.zones", pool, onAzure)
	onAzure.Pool = azure.Pool{DataDisks: make([]azure.DataDisk, 65)}
	refused("pool.platform.azure.dataDisks", pool, onAzure)
	onAzure.Pool, onAzure.Cluster.Zones = azure.Pool{}, many(func(n string) azure.Zone { return azure.Zone{Name: n} })
	refused("cluster.zones", pool, onAzure)

	onOpenStack := machinesettest.OpenStack()
	good := onOpenStack.Pool
	onOpenStack.Pool.Zones = numbers
	refused("pool.platform.openstack.zones", pool, onOpenStack)
	onOpenStack.Pool = good
	onOpenStack.Pool.AdditionalNetworkIDs = numbers
	refused("pool.platform.openstack.additionalNetworkIDs", pool, onOpenStack)
	onOpenStack.Pool = good
	onOpenStack.Pool.AdditionalPorts = make([]machinev1alpha1.PortOpts, 101)
	refused("pool.platform.openstack.additionalPorts", pool, onOpenStack)
	onOpenStack.Pool = good
	onOpenStack.Pool.Tags = numbers
	refused("pool.platform.openstack.tags", pool, onOpenStack)
}

func TestAFloodOfErrorsIsCutShortInTextOnly(t *testing.T) {
	labels := map[string]string{}
	for i := range 150 {
		labels[strconv.Itoa(i)] = "not a value"
	}
	_, err := machineset.Build(machineset.Pool{Name: "w", NodeLabels: labels}, racks{"a"}, machineset.Options{})
	assert.Len(t, fieldtest.Fields(t, err), 150)
	assert.Equal(t, []string{"and 50 more"}, strings.Split(err.Error(), "\n")[100:])
}
