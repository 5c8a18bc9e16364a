package updateclient_test

import (
	"context"
	"net/http"
	"testing"

	promapi "github.com/prometheus/client_golang/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/updateclient"
)

func result(kind, value string) http.HandlerFunc {
	return reply(http.StatusOK, `{"status": "success", "data": {"resultType": "`+kind+`", "result": `+value+`}}`)
}

func sample(value string) string { return `{"metric": {}, "value": [1, "` + value + `"]}` }

func prometheus(t *testing.T, handler http.HandlerFunc) promapi.Client {
	client, err := promapi.NewClient(promapi.Config{Address: serve(t, handler)})
	require.NoError(t, err)
	return client
}

func TestOneSampleOfZeroOrOneIsAnAnswer(t *testing.T) {
	for value, want := range map[string]bool{"0": false, "1": true} {
		api := prometheus(t, func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, `up{_id=""}`, r.FormValue("query"))
			assert.Empty(t, r.FormValue("time"))
			assert.Equal(t, http.MethodGet, r.Method, "a role that may only read is refused a POST")
			assert.Equal(t, "secret-token", r.FormValue("token"))
			result("vector", "["+sample(value)+"]")(w, r)
		})
		got, err := updateclient.PromQL(t.Context(), api)(`up{_id=""}`)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAnythingElseIsAnError(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		says    string
	}{
		"no sample":            {result("vector", "[]"), "gave 0"},
		"two samples":          {result("vector", "["+sample("0")+","+sample("0")+"]"), "gave 2"},
		"another number":       {result("vector", "["+sample("0.5")+"]"), "gave 0.5"},
		"NaN":                  {result("vector", "["+sample("NaN")+"]"), "gave NaN"},
		"a null sample":        {result("vector", "[null]"), "no number"},
		"a histogram":          {result("vector", `[{"metric": {}, "histogram": [1, {"count": "1", "sum": "1"}]}]`), "no number"},
		"a scalar":             {result("scalar", `[1, "0"]`), "must give a vector"},
		"a refusal":            {reply(http.StatusBadRequest, `{"status": "error", "errorType": "bad_data", "error": "parse error"}`), "parse error"},
		"a dropped connection": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "EOF"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := updateclient.PromQL(t.Context(), prometheus(t, c.handler))("up")
			require.ErrorContains(t, err, c.says)
			assert.NotContains(t, err.Error(), "secret")
		})
	}
	t.Run("a cancelled context", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := updateclient.PromQL(ctx, prometheus(t, result("vector", "["+sample("0")+"]")))("up")
		assert.ErrorIs(t, err, context.Canceled)
	})
	t.Run("no client or no context", func(t *testing.T) {
		var noContext context.Context
		_, err := updateclient.PromQL(noContext, prometheus(t, nil))("up")
		assert.ErrorContains(t, err, "nil")
		_, err = updateclient.PromQL(t.Context(), nil)("up")
		assert.ErrorContains(t, err, "nil")
	})
}
