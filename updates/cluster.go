package updates

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// Cluster is what recommendations depend on.
type Cluster struct {
	// ID is the cluster's UUID, spec.clusterID of its ClusterVersion.
	ID string `json:"id,omitempty"`
	// Version is the version that the cluster runs, such as 4.20.3. Build metadata after a "+" is ignored.
	Version string `json:"version,omitempty"`
	// Channel is the channel that the cluster follows, such as stable-4.20.
	Channel string `json:"channel,omitempty"`
	// Architecture is that of the cluster's release: a Go name such as amd64, or Multi.
	Architecture string `json:"architecture,omitempty"`
	// DesiredArchitecture is Multi for a cluster that asks to move to a multi-architecture release, else empty.
	DesiredArchitecture string `json:"desiredArchitecture,omitempty"`
	// Hosted says that the cluster's metrics share a Prometheus with those of other clusters, so that queries
	// must carry its ID. A hosted cluster cannot accept risks: the next two fields are then ignored.
	Hosted bool `json:"hosted,omitempty"`
	// AcceptedRisks names the risks that do not stand in the way of an update even when they apply.
	// Accepting a risk that could not be evaluated changes nothing.
	AcceptedRisks []string `json:"acceptedRisks,omitempty"`
	// AcceptRisksEnabled says that the feature gate ClusterUpdateAcceptRisks is on. Risks are then sorted by name
	// and the status fields behind that gate are filled in. Any entry in AcceptedRisks implies it.
	AcceptRisksEnabled bool `json:"acceptRisksEnabled,omitempty"`
}

const multiArchitecture = "multi"

var uuidPattern = regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`)

// RequestURL returns the address from which service gives the graph for a cluster: the parameters arch, channel,
// id and version are added to those that service already has. The error is an [*Error] and never quotes service,
// which may hold credentials.
func RequestURL(service string, cluster Cluster) (*url.URL, error) {
	if service == "" {
		return nil, failure(ReasonNoUpstream, "no update service is set: give its URL")
	}
	address, query, err := parseService(service)
	if err != nil {
		return nil, failure(ReasonInvalidURI, "the update service %v", err)
	}
	if err := cluster.check(); err != nil {
		return nil, err
	}
	query.Add("arch", cluster.graphArchitecture())
	query.Add("channel", cluster.Channel)
	query.Add("id", strings.ToLower(cluster.ID))
	query.Add("version", cluster.Version)
	address.RawQuery = query.Encode()
	return address, nil
}

// parseService drops the errors of net/url, because they quote their input.
func parseService(service string) (*url.URL, url.Values, error) {
	address, err := url.Parse(service)
	if err != nil || address.Hostname() == "" || (address.Scheme != "https" && address.Scheme != "http") {
		return nil, nil, errors.New("must be an absolute http or https URL, such as https://updates.example.com/graph")
	}
	query, err := url.ParseQuery(address.RawQuery)
	if err != nil {
		return nil, nil, errors.New(`must have percent-encoded parameters, separated by "&"`)
	}
	return address, query, nil
}

// check finds the first fault in the order that the cluster-version operator looks for them.
func (c Cluster) check() error {
	if err := c.checkID(); err != nil {
		return err
	}
	if c.graphArchitecture() == "" {
		return failure(ReasonNoArchitecture, "the cluster has no architecture: set one, such as amd64 or Multi")
	}
	if c.Version != "" && c.Channel == "" {
		return failure(ReasonNoChannel, "the cluster follows no channel: set one, such as stable-4.20, to get updates")
	}
	return c.checkVersion()
}

// checkForGraph is the part of check that matters once a graph is at hand.
func (c Cluster) checkForGraph() error {
	if c.Hosted { // the ID goes into queries
		if err := c.checkID(); err != nil {
			return err
		}
	}
	return c.checkVersion()
}

func (c Cluster) checkID() error {
	if !uuidPattern.MatchString(c.ID) {
		return failure(ReasonInvalidID, "the cluster ID %.64q is not a UUID: use spec.clusterID of its ClusterVersion", c.ID)
	}
	return nil
}

func (c Cluster) checkVersion() error {
	if c.Version == "" {
		return failure(ReasonNoCurrentVersion, "the cluster has no current version: set one, such as 4.20.3")
	}
	if !isVersion(c.Version) {
		return failure(ReasonInvalidCurrentVersion, "the current version %.64q is not a semantic version such as 4.20.3", c.Version)
	}
	return nil
}

// graphArchitecture is the architecture of the graph that the cluster needs, as the protocol spells it.
func (c Cluster) graphArchitecture() string {
	return strings.ToLower(cmp.Or(c.DesiredArchitecture, c.Architecture))
}

func (c Cluster) movesToMulti() bool {
	return strings.EqualFold(c.DesiredArchitecture, multiArchitecture) && !strings.EqualFold(c.Architecture, multiArchitecture)
}

func (c Cluster) acceptsRisks() bool {
	return !c.Hosted && (c.AcceptRisksEnabled || len(c.AcceptedRisks) > 0)
}
