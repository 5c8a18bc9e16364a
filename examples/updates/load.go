package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/poolwright/poolwright/client/updateclient"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/internal/document"
	"github.com/poolwright/poolwright/updates"
)

//go:embed sample.json
var sample []byte

func isURL(source string) bool { return strings.Contains(source, "://") }

// loadGraph gets the cluster's graph from an update service, a file or the sample.
func loadGraph(ctx context.Context, s cli.Streams, source string, cluster updates.Cluster) (*updates.Graph, error) {
	if isURL(source) {
		return updateclient.Fetch(ctx, http.DefaultClient, source, cluster)
	}
	data, err := s.ReadFile(source, sample)
	if err != nil {
		return nil, err
	}
	if data, err = document.Text(data); err != nil {
		return nil, fmt.Errorf("%s: %w", cli.Label(source), err)
	}
	return updates.Parse(data)
}

// isBadInput tells a file that cannot be read from a failed retrieval, which is a result.
func isBadInput(err error) bool {
	return err != nil && !errors.As(err, new(*updates.Error))
}

// loadChannels gets the graph of the cluster's own channel and of each -via.
func loadChannels(ctx context.Context, s cli.Streams, in input) ([]updates.Channel, error) {
	var channels []updates.Channel
	for _, value := range append([]string{in.cluster.Channel + "=" + in.upstream}, in.via...) {
		name, source, hasSource := strings.Cut(value, "=")
		if !hasSource && !isURL(in.upstream) {
			return nil, fmt.Errorf("-upstream holds only one channel: say where the other is, as -via %s=FILE", name)
		} else if !hasSource {
			source = in.upstream
		}
		cluster := in.cluster
		cluster.Channel = name
		graph, err := loadGraph(ctx, s, source, cluster)
		if err != nil {
			return nil, fmt.Errorf("channel %q: %w", name, err)
		}
		channels = append(channels, updates.Channel{Name: name, Graph: graph})
	}
	return channels, nil
}
