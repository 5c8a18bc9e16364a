package operator_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// A call is one of the operator's writes to a set, a template or an autoscaler.
type call struct {
	method, resource, name string
	// preconditions are those of a delete.
	preconditions metav1.Preconditions
	status        int
}

// A proxy on loopback stands between the operator and the API server. It records
// the operator's writes, and lets a test act just before one arrives.
type proxy struct {
	url     string
	forward *httputil.ReverseProxy

	mutex  sync.Mutex // held for the whole of each write
	calls  []call
	before func(call) (forward bool)
}

func startProxy(t *testing.T, config *rest.Config) *proxy {
	target, err := url.Parse(config.Host)
	require.NoError(t, err)
	p := &proxy{forward: httputil.NewSingleHostReverseProxy(target)}
	p.forward.Transport, err = rest.TransportFor(config)
	require.NoError(t, err)
	p.forward.ErrorLog = log.New(io.Discard, "", 0) // a stopped operator cuts its watches

	listener := httptest.NewServer(p)
	t.Cleanup(listener.Close)
	p.url = listener.URL
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		p.forward.ServeHTTP(w, r)
		return
	}
	// An unknown field then fails, where it would otherwise be dropped.
	r.URL.RawQuery = "fieldValidation=" + metav1.FieldValidationStrict
	if strings.Contains(r.URL.Path, "/nodepools/") {
		p.forward.ServeHTTP(w, r)
		return
	}
	c, err := readCall(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.before != nil && !p.before(c) {
		http.Error(w, "stopped by the test", http.StatusServiceUnavailable)
		return
	}
	recorder := &statusRecorder{ResponseWriter: w}
	p.forward.ServeHTTP(recorder, r)
	c.status = recorder.status
	p.calls = append(p.calls, c)
}

func readCall(r *http.Request) (call, error) {
	data, err := io.ReadAll(r.Body)
	if err != nil {
		return call{}, err
	}
	r.Body = io.NopCloser(bytes.NewReader(data))
	var body struct {
		Metadata      metav1.ObjectMeta
		Preconditions metav1.Preconditions
	}
	err = json.Unmarshal(data, &body)
	address := r.URL.Path
	if r.Method == http.MethodPost {
		address = path.Join(address, body.Metadata.Name)
	}
	return call{method: r.Method, resource: path.Base(path.Dir(address)), name: path.Base(address), preconditions: body.Preconditions}, err
}

// beforeWrites calls a function before each later write, and drops those that it refuses.
func (p *proxy) beforeWrites(before func(call) (forward bool)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.before = before
}

// takeCalls returns the writes since it was last called.
func (p *proxy) takeCalls() []call {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	calls := p.calls
	p.calls = nil
	return calls
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}
