package conversion_test

import (
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/conversion"
)

func ExampleListKey() {
	pair := withoutNodePorts()
	pair.HubKeys = []conversion.ListKey{{"spec.ports[*].port"}}
	services := conversion.MustNew(pair)

	var old, hub corev1.Service
	hub.Spec.Ports = []corev1.ServicePort{{Port: 53, Protocol: "UDP", NodePort: 30053}, {Port: 80, Protocol: "TCP", NodePort: 30080}}
	if err := services.FromHub(&hub, &old); err != nil {
		log.Fatal(err)
	}
	old.Spec.Ports = []corev1.ServicePort{{Port: 80, Protocol: "UDP"}}
	if err := services.ToHub(&old, &hub); err != nil {
		log.Fatal(err)
	}
	fmt.Println(hub.Spec.Ports[0].NodePort)
	// Output: 30080
}
