package updates

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
)

// The metadata keys that have a place in a release.
const (
	urlKey          = "url"
	channelsKey     = "io.openshift.upgrades.graph.release.channels"
	architectureKey = "release.openshift.io/architecture"
)

type node struct {
	release configv1.Release
	version *version // nil if the node has none
	index   int
	image   int    // index of the first node with the same image
	problem string // why the release cannot be offered
}

// rank orders nodes by version. One that has none comes before all others.
func (n *node) rank() int {
	if n.version == nil {
		return -1
	}
	return n.version.rank
}

func newNodes(wire []wireNode) ([]node, error) {
	nodes := make([]node, len(wire))
	images := make(map[string]int, len(wire))
	for i, w := range wire {
		if _, seen := images[w.Payload]; !seen {
			images[w.Payload] = i
		}
		n := &nodes[i]
		n.index, n.image, n.release.Image = i, images[w.Payload], w.Payload
		if w.Version == nil {
			n.problem = fmt.Sprintf("nodes[%d] has no version", i)
			continue
		}
		parsed, err := semver.Parse(*w.Version)
		if err != nil {
			return nil, fmt.Errorf("nodes[%d].version %.64q is not a semantic version", i, *w.Version)
		}
		n.release.Version, n.version = *w.Version, &version{semver: parsed}
		if w.Payload == "" {
			n.problem = fmt.Sprintf("nodes[%d] has no payload", i)
		} else if err := setMetadata(&n.release, w.Metadata); err != nil {
			n.problem = fmt.Sprintf("nodes[%d].metadata: %v", i, err)
		}
	}
	return nodes, nil
}

func setMetadata(release *configv1.Release, metadata map[string]any) error {
	if value, found := metadata[urlKey]; found {
		text, isText := value.(string)
		if _, err := url.Parse(text); !isText || err != nil {
			return fmt.Errorf("%s is not a URL", urlKey)
		}
		release.URL = configv1.URL(text)
	}
	if value, found := metadata[architectureKey]; found {
		if text, _ := value.(string); text != multiArchitecture {
			return fmt.Errorf("%s must be %q or absent", architectureKey, multiArchitecture)
		}
		release.Architecture = configv1.ClusterVersionArchitectureMulti
	}
	if value, found := metadata[channelsKey]; found {
		text, _ := value.(string)
		channels := strings.Split(text, ",")
		slices.Sort(channels)
		if channels[0] == "" {
			return fmt.Errorf("%s must be names separated by commas, none of them empty", channelsKey)
		}
		release.Channels = slices.Compact(channels) // the CRD makes it a set
	}
	return nil
}
