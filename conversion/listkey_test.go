package conversion_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/conversion"
)

// withoutNodePorts pairs a Service with a version of itself that lacks nodePort.
func withoutNodePorts() conversion.Pair[*corev1.Service, *corev1.Service] {
	drop := func(in, out *corev1.Service) error {
		for _, port := range in.Spec.Ports {
			port.NodePort = 0
			out.Spec.Ports = append(out.Spec.Ports, port)
		}
		return nil
	}
	return conversion.Pair[*corev1.Service, *corev1.Service]{
		SpokeVersion: schema.GroupVersion{Version: "v0"}, HubVersion: corev1.SchemeGroupVersion, ToHub: drop, FromHub: drop,
	}
}

// mixUpPorts removes the first port on the spoke, and gives the second its protocol.
func mixUpPorts(t *testing.T, pair conversion.Pair[*corev1.Service, *corev1.Service]) (nodePort int32, err error) {
	converter := conversion.MustNew(pair)
	var spoke, hub corev1.Service
	hub.Spec.Ports = []corev1.ServicePort{{Port: 53, Protocol: "UDP", NodePort: 30053}, {Port: 80, Protocol: "TCP", NodePort: 30080}}
	require.NoError(t, converter.FromHub(&hub, &spoke))
	spoke.Spec.Ports = []corev1.ServicePort{{Port: 80, Protocol: "UDP"}}
	err = converter.ToHub(&spoke, &hub)
	return hub.Spec.Ports[0].NodePort, err
}

func TestAnAmbiguousItemGetsNothingUnlessItsListHasAKey(t *testing.T) {
	pair := withoutNodePorts()
	nodePort, err := mixUpPorts(t, pair)
	require.NoError(t, err)
	assert.Zero(t, nodePort)

	pair.OnAmbiguous = func(_ conversion.Object, err error) error { return err }
	_, err = mixUpPorts(t, pair)
	require.ErrorIs(t, err, conversion.ErrAmbiguous)
	assert.ErrorContains(t, err, "spec.ports:")

	pair.HubKeys = []conversion.ListKey{{"spec.ports[*].port"}}
	nodePort, err = mixUpPorts(t, pair)
	require.NoError(t, err)
	assert.EqualValues(t, 30080, nodePort)
}

func TestBadListKeysAreRefused(t *testing.T) {
	for want, keys := range map[string][]conversion.ListKey{
		"no field of a list's items": {{"spec.clusterIP"}},
		`has no field "prot"`:        {{"spec.ports[*].prot"}},
		"has a key already":          {{"spec.ports[*].port"}, {"spec.ports[*].protocol"}},
		"HubKeys[0]":                 {{}},
	} {
		pair := withoutNodePorts()
		pair.HubKeys = keys
		_, err := conversion.New(pair)
		assert.ErrorContains(t, err, want)
	}
}
