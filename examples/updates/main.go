// Updates shows which OpenShift updates are recommended for a cluster, or the path to a version.
package main

import (
	"context"
	"fmt"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/client/updateclient"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/updates"
)

const timeout = 5 * time.Minute

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	in, err := parseFlags(args, s)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()

	options := updates.Options{Now: time.Now()}
	if in.prometheus != nil {
		options.PromQL = updateclient.PromQL(ctx, in.prometheus)
	}
	if in.target != "" {
		return showPath(ctx, s, in, options)
	}
	return showUpdates(ctx, s, in, options)
}

// status has the update fields of a ClusterVersion's status, and what was left out of them.
type status struct {
	Desired                configv1.Release                 `json:"desired"`
	AvailableUpdates       []configv1.Release               `json:"availableUpdates"`
	ConditionalUpdates     []configv1.ConditionalUpdate     `json:"conditionalUpdates,omitempty"`
	ConditionalUpdateRisks []configv1.ConditionalUpdateRisk `json:"conditionalUpdateRisks,omitempty"`
	Conditions             []metav1.Condition               `json:"conditions"`
	Omitted                []updates.Omission               `json:"omitted,omitempty"`
}

func showUpdates(ctx context.Context, s cli.Streams, in input, options updates.Options) error {
	graph, err := loadGraph(ctx, s, in.upstream, in.cluster)
	if isBadInput(err) {
		return err
	}

	var retrieval updates.Retrieval // an operator keeps this from one reconcile to the next
	retrieval = retrieval.Refresh(updates.Attempt{Cluster: in.cluster, Graph: graph, Err: err}, options)
	if err := printUpdates(s, in, retrieval, options.Now); err != nil || !in.strict {
		return err
	}
	return faultOf(retrieval)
}

// The exit statuses of -strict.
const notRetrieved, incomplete = 2, 3

func faultOf(retrieval updates.Retrieval) error {
	retrieved := retrieval.Condition()
	if retrieved.Status != metav1.ConditionTrue {
		return &cli.ExitError{Status: notRetrieved, Message: retrieved.Message}
	}
	for _, omission := range retrieval.Recommendation.Omitted {
		if omission.Reason != updates.ReasonTooManyUpdates { // a limit of the API's, and no fault of the graph's
			return &cli.ExitError{Status: incomplete, Message: retrieved.Message}
		}
	}
	return nil
}

func printUpdates(s cli.Streams, in input, retrieval updates.Retrieval, now time.Time) (err error) {
	found, retrieved := retrieval.Recommendation, retrieval.Condition()

	if in.json {
		retrieved.LastTransitionTime = metav1.NewTime(now)
		if found.Current.Version == "" {
			found.Current.Version = in.cluster.Version
		}
		return s.PrintJSON(status{
			found.Current, found.AvailableUpdates, found.ConditionalUpdates, found.ConditionalUpdateRisks,
			[]metav1.Condition{retrieved}, found.Omitted,
		})
	}
	if retrieved.Status != metav1.ConditionTrue {
		_, err = fmt.Fprintf(s.Out, "No updates were retrieved (%s): %s\n", retrieved.Reason, retrieved.Message)
		return err
	}
	_, err = fmt.Fprintf(s.Out, "Updates from %s in %s:\n%s", found.Current.Version, in.cluster.Channel, found)
	return err
}

func showPath(ctx context.Context, s cli.Streams, in input, options updates.Options) error {
	channels, err := loadChannels(ctx, s, in)
	if err != nil {
		return err
	}
	path, err := updates.FindPath(channels, in.cluster, in.target, options)
	if err != nil {
		return err
	}
	moves, err := path.PoolMoves(in.pools)
	if err != nil {
		return err
	}

	if in.json {
		return s.PrintJSON(struct {
			updates.Path
			PoolMoves []updates.PoolMove `json:"poolMoves,omitempty"`
		}{path, moves})
	}
	text := path.String()
	for _, move := range moves {
		text += fmt.Sprintf("Before the hop to %s, update pool %s from %s to %s.\n",
			path.Hops[move.BeforeHop].Release.Version, move.Pool, move.From, move.To.Version)
	}
	if !path.Recommended() {
		text += "No path is recommended for this cluster; this one has the fewest risks.\n"
	}
	_, err = fmt.Fprint(s.Out, text)
	return err
}
