package updateclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/poolwright/poolwright/updates"
)

// PublicService is the URL of Red Hat's public update service. Nothing uses it unless you pass it to [Fetch].
const PublicService = "https://api.openshift.com/api/upgrades_info/v1/graph"

var errTooLarge = fmt.Errorf("the body is larger than %d MiB", updates.MaxGraphSize>>20)

// Fetch gets and parses the graph for a cluster's channel and architecture from the update service at the URL
// service. The request is that of [updates.RequestURL], which tells the service the cluster's ID and version.
// A body of more than [updates.MaxGraphSize] bytes, after decompression, is refused.
//
// The error is an [*updates.Error] whose reason is that of the RetrievedUpdates condition. It matches the context's
// error with errors.Is.
func Fetch(ctx context.Context, client *http.Client, service string, cluster updates.Cluster) (*updates.Graph, error) {
	address, err := updates.RequestURL(service, cluster)
	if err != nil {
		return nil, err
	}
	fail := func(reason updates.Reason, cause error) error {
		cause = redact(cause)
		message := fmt.Sprintf("update service %s://%s%s: %v", address.Scheme, address.Host, address.EscapedPath(), cause)
		return &updates.Error{Reason: reason, Message: message, Err: cause}
	}
	if client == nil {
		return nil, fail(updates.ReasonInvalidRequest, errors.New("the HTTP client is nil: pass one, such as http.DefaultClient"))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, fail(updates.ReasonInvalidRequest, err)
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "poolwright")

	response, err := client.Do(request)
	if err != nil {
		return nil, fail(updates.ReasonRemoteFailed, err)
	}
	defer response.Body.Close()
	body, err := readBody(response)
	if err != nil {
		return nil, fail(updates.ReasonResponseFailed, err)
	}
	graph, err := updates.Parse(body)
	if err != nil {
		return nil, fail(updates.ReasonResponseInvalid, err)
	}
	return graph, nil
}

// readBody ignores the text of a refusal, since servers echo requests, credentials included.
func readBody(response *http.Response) ([]byte, error) {
	if code := response.StatusCode; code != http.StatusOK {
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("status %d %s", code, http.StatusText(code))))
	}
	if response.ContentLength > updates.MaxGraphSize {
		return nil, errTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, updates.MaxGraphSize+1))
	if len(body) > updates.MaxGraphSize {
		return nil, errTooLarge
	}
	return body, err
}
