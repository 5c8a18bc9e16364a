package updates_test

import (
	"encoding/json"
	"fmt"
	"log"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/updates"
)

const eusGraph = `{
  "nodes": [
    {"version": "4.20.1", "payload": "registry.example.com/release:4.20.1"},
    {"version": "4.20.2", "payload": "registry.example.com/release:4.20.2"},
    {"version": "4.21.0", "payload": "registry.example.com/release:4.21.0"},
    {"version": "4.22.0", "payload": "registry.example.com/release:4.22.0"}
  ],
  "edges": [[0, 1], [1, 2], [2, 3]],
  "conditionalEdges": [{
    "edges": [{"from": "4.20.1", "to": "4.21.0"}],
    "risks": [{
      "name": "ProxyIgnored",
      "url": "https://example.com/risks/proxy",
      "message": "Clusters behind a proxy cannot pull images.",
      "matchingRules": [{"type": "PromQL", "promql": {"promql": "max(cluster_proxy_enabled)"}}]
    }]
  }]
}`

func ExampleRecommend() {
	graph, err := updates.Parse([]byte(eusGraph))
	if err != nil {
		log.Fatal(err)
	}
	behindAProxy := func(string) (bool, error) { return true, nil }

	found, err := updates.Recommend(graph, updates.Cluster{Version: "4.20.1"}, updates.Options{PromQL: behindAProxy, Now: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(found)
	// Output:
	// VERSION  RECOMMENDED  REASON        RISKS
	// 4.20.2   True         -             -
	// 4.21.0   False        ProxyIgnored  ProxyIgnored
}

func ExampleRetrieval_Refresh() {
	graph, err := updates.Parse([]byte(eusGraph))
	if err != nil {
		log.Fatal(err)
	}
	cluster := updates.Cluster{ID: "0b5e7a2c-91d4-4f3a-8c6e-5d2f7b1a9e40", Version: "4.20.1", Channel: "eus-4.22", Architecture: "amd64"}
	outage := &updates.Error{Reason: updates.ReasonRemoteFailed, Message: "connection refused"}
	start := time.Now()

	var state updates.Retrieval
	for i, attempt := range []updates.Attempt{{Graph: graph}, {Err: outage}, {Err: outage}} {
		attempt.Cluster = cluster
		state = state.Refresh(attempt, updates.Options{Now: start.Add(time.Duration(i) * 15 * time.Hour)})
		fmt.Printf("hour %d: %s, %d available\n", i*15, state.Reason, len(state.Recommendation.AvailableUpdates))
	}
	// Output:
	// hour 0: AsExpected, 1 available
	// hour 15: RemoteFailed, 1 available
	// hour 30: RemoteFailed, 0 available
}

func ExampleFindPath() {
	graph, err := updates.Parse([]byte(eusGraph))
	if err != nil {
		log.Fatal(err)
	}
	// Nothing answers PromQL, so the short cut to 4.21.0 is not known to be safe.
	channels := []updates.Channel{{Name: "eus-4.22", Graph: graph}}
	path, err := updates.FindPath(channels, updates.Cluster{Version: "4.20.1"}, "4.22.0", updates.Options{})
	if err != nil {
		log.Fatal(err)
	}
	moves, err := path.PoolMoves([]updates.NodePool{{Name: "workers", Version: "4.20.1"}, {Name: "gpu", Version: "4.18.9"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(path)
	for _, move := range moves {
		fmt.Println("move", move.Pool, "to", move.To.Version, "before", path.Hops[move.BeforeHop].Release.Version)
	}
	// Output:
	// FROM    TO      CHANNEL   RECOMMENDED  REASON             RISKS
	// 4.20.1  4.20.2  eus-4.22  True         NotExposedToRisks  -
	// 4.20.2  4.21.0  eus-4.22  True         NotExposedToRisks  -
	// 4.21.0  4.22.0  eus-4.22  True         NotExposedToRisks  -
	// move gpu to 4.21.0 before 4.22.0
}

func ExampleCheckSkew() {
	controlPlane := &updates.Status{Desired: configv1.Release{Version: "5.0.1"}}
	skew := updates.CheckSkew(controlPlane, updates.NodePool{Name: "gpu", Version: "4.19.7"}, updates.SkewOptions{})
	fmt.Println(skew.Condition().Status, skew.Reason)
	fmt.Println(skew.Message)
	// Output:
	// False UnsupportedSkew
	// node pool gpu: 4.19.7 is 4 minors behind the control plane's 5.0.1, and at most 3 are supported: update the pool
}

func ExampleSpec() {
	type ClusterSpec struct {
		updates.Spec `json:",inline"` // channel, updateService
	}
	type ClusterStatus struct {
		Version    *updates.Status    `json:"version,omitempty"`
		Conditions []metav1.Condition `json:"conditions,omitempty"`
	}

	var cluster struct {
		Spec   ClusterSpec
		Status ClusterStatus
	}
	err := json.Unmarshal([]byte(`{"spec": {"channel": "eus-4.22"}, "status": {"version": {"desired": {"version": "4.20.1"}}}}`), &cluster)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cluster.Spec.Channel, cluster.Status.Version.Desired.Version)
	// Output: eus-4.22 4.20.1
}

func ExampleCheckRelease() {
	hosted := updates.Observed{
		Status:     &updates.Status{Desired: configv1.Release{Version: "4.20.1", Image: "registry.example.com/release:4.20.1"}},
		Conditions: []metav1.Condition{{Type: updates.ConditionClusterVersionUpgradeable, Status: metav1.ConditionFalse, Reason: "AdminAckRequired"}},
	}
	decision := updates.CheckRelease(hosted, updates.ReleaseRequest{
		Release: configv1.Release{Version: "4.21.0", Image: "registry.example.com/release:4.21.0"},
	})
	fmt.Println(decision.Allowed, decision.Reason)
	// Output: false NotUpgradeable
}

func ExampleToHostedCluster() {
	guest := &configv1.ClusterVersion{Status: configv1.ClusterVersionStatus{
		Desired:    configv1.Release{Version: "4.20.1"},
		Conditions: []configv1.ClusterOperatorStatusCondition{{Type: "Failing", Status: configv1.ConditionFalse}},
	}}
	var controlPlane, hosted updates.Observed // as read from the two objects

	controlPlane = updates.ToControlPlane(controlPlane, guest, updates.PropagateOptions{Generation: 4, Now: time.Now()})
	hosted = updates.ToHostedCluster(hosted, controlPlane, updates.PropagateOptions{Generation: 9, Now: time.Now()})

	fmt.Println(hosted.Status.Desired.Version)
	for _, condition := range hosted.Conditions {
		fmt.Println(condition.Type, condition.Status)
	}
	// Output:
	// 4.20.1
	// ClusterVersionAvailable Unknown
	// ClusterVersionProgressing Unknown
	// ClusterVersionSucceeding True
	// ClusterVersionUpgradeable True
	// ClusterVersionReleaseAccepted Unknown
}
