package updateclient_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	promapi "github.com/prometheus/client_golang/api"

	"github.com/poolwright/poolwright/client/updateclient"
	"github.com/poolwright/poolwright/updates"
)

func Example() {
	service := httptest.NewServer(reply(http.StatusOK, graphJSON)) // in place of updateclient.PublicService
	defer service.Close()
	metrics := httptest.NewServer(result("vector", "["+sample("0")+"]"))
	defer metrics.Close()
	prometheus, err := promapi.NewClient(promapi.Config{Address: metrics.URL})
	if err != nil {
		fmt.Println(err)
		return
	}
	var state updates.Retrieval

	// Each reconcile:
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	graph, err := updateclient.Fetch(ctx, http.DefaultClient, service.URL, cluster)
	state = state.Refresh(
		updates.Attempt{Cluster: cluster, Graph: graph, Err: err},
		updates.Options{PromQL: updateclient.PromQL(ctx, prometheus), Now: time.Now()},
	)

	fmt.Println(state.Condition().Type, state.Condition().Status)
	fmt.Print(state.Recommendation)
	// Output:
	// RetrievedUpdates True
	// VERSION  RECOMMENDED  REASON             RISKS
	// 4.20.2   True         NotExposedToRisks  ProxyIgnored
}
