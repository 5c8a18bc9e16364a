package updateclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	promapi "github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"

	"github.com/poolwright/poolwright/updates"
)

// PromQL returns a function, for [updates.Options], that runs each query against Prometheus as an instant query,
// sent as GET so that read access is enough. Make one for each reconcile: all its queries run under ctx.
//
// Only a vector of exactly one sample is an answer: 1 if the risk applies and 0 if it does not. Anything else is an
// error, which makes the risk Unknown unless it has another rule.
func PromQL(ctx context.Context, client promapi.Client) updates.PromQL {
	api := promv1.NewAPI(getOnly{client})
	return func(query string) (bool, error) {
		if ctx == nil || client == nil {
			return false, errors.New("querying Prometheus needs a context and a client, and one of them is nil")
		}
		result, _, err := api.Query(ctx, query, time.Time{}) // at the server's own time
		if err != nil {
			return false, fmt.Errorf("querying Prometheus: %w", redact(err))
		}
		return interpret(result)
	}
}

// getOnly makes Prometheus's client fall back to GET at once. It would try POST first, and give up on the 403 of a
// proxy that authorizes by method.
type getOnly struct{ promapi.Client }

func (c getOnly) Do(ctx context.Context, request *http.Request) (*http.Response, []byte, error) {
	if request.Method != http.MethodGet {
		return &http.Response{StatusCode: http.StatusMethodNotAllowed, Body: http.NoBody}, nil, nil
	}
	return c.Client.Do(ctx, request)
}

func interpret(result model.Value) (bool, error) {
	vector, isVector := result.(model.Vector)
	switch {
	case !isVector:
		return false, errors.New("the query must give a vector, and gave another type")
	case len(vector) != 1:
		return false, fmt.Errorf("the query must give one sample, and gave %d", len(vector))
	case vector[0] == nil || vector[0].Histogram != nil: // a histogram's Value is 0, which would read as safe
		return false, errors.New("the query must give 0 or 1, and gave no number")
	case vector[0].Value != 0 && vector[0].Value != 1:
		return false, fmt.Errorf("the query must give 0 or 1, and gave %s", vector[0].Value)
	default:
		return vector[0].Value == 1, nil
	}
}
