package openstackclient_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/servergroup"
)

type object = map[string]any

// nova is the server group API as Nova 26 behaves with max_limit = 5.
type nova struct {
	groups []servergroup.Group
	quota  int
	// newest is the minor number of the newest microversion.
	newest int
	// before runs ahead of each request, and may change groups or give a reply.
	before func(w http.ResponseWriter, r *http.Request) (replied bool)

	mu     sync.Mutex
	calls  []string
	nextID int
}

const pageSize = 5

func startNova(t *testing.T, groups ...servergroup.Group) (*nova, openstackclient.Client) {
	n := &nova{groups: groups, quota: 10, newest: 93, nextID: 500}
	return n, openstackclient.Client{Compute: serve(t, n)}
}

func serve(t testing.TB, handler http.Handler) *gophercloud.ServiceClient {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &gophercloud.ServiceClient{ProviderClient: &gophercloud.ProviderClient{HTTPClient: *server.Client()}, Endpoint: server.URL + "/"}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client's error shows a failure
}

func refuse(w http.ResponseWriter, status int, message string) {
	kinds := map[int]string{400: "badRequest", 403: "forbidden", 404: "itemNotFound"}
	reply(w, status, object{cmp.Or(kinds[status], "computeFault"): object{"code": status, "message": message}})
}

func (n *nova) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mu.Lock()
	defer n.mu.Unlock()
	version := cmp.Or(r.Header.Get("X-OpenStack-Nova-API-Version"), "2.1")
	minor, _ := strconv.Atoi(strings.TrimPrefix(version, "2."))
	n.calls = append(n.calls, r.Method+" "+version)

	id, byID := strings.CutPrefix(r.URL.Path, "/os-server-groups/")
	at := func() int { return slices.IndexFunc(n.groups, func(g servergroup.Group) bool { return g.ID == id }) }
	switch {
	case n.before != nil && n.before(w, r):
	case minor > n.newest:
		refuse(w, http.StatusNotAcceptable, fmt.Sprintf("Version %s is not supported by the API. Minimum is 2.1 and maximum is 2.%d.", version, n.newest))
	case r.Method == http.MethodPost:
		n.create(w, r, minor)
	case r.URL.Path == "/os-server-groups":
		n.list(w, r, minor)
	case !byID || at() < 0:
		refuse(w, http.StatusNotFound, "Instance group "+id+" could not be found.")
	case r.Method == http.MethodDelete:
		n.groups = slices.Delete(n.groups, at(), at()+1) // even with members
		w.WriteHeader(http.StatusNoContent)
	default:
		reply(w, http.StatusOK, object{"server_group": view(n.groups[at()], minor)})
	}
}

func (n *nova) list(w http.ResponseWriter, r *http.Request, minor int) {
	offset, _ := strconv.Atoi(r.URL.Query().Get("offset"))
	page := []object{}
	for _, g := range n.groups[min(offset, len(n.groups)):min(offset+pageSize, len(n.groups))] {
		page = append(page, view(g, minor))
	}
	reply(w, http.StatusOK, object{"server_groups": page})
}

func (n *nova) create(w http.ResponseWriter, r *http.Request, minor int) {
	var body struct {
		Group struct {
			Name     string
			Policy   servergroup.Policy
			Policies []servergroup.Policy
			Rules    map[string]int32
		} `json:"server_group"`
	}
	err := json.NewDecoder(r.Body).Decode(&body)
	asked := body.Group
	oldForm := len(asked.Policies) == 1 && asked.Policy == "" && asked.Rules == nil
	newForm := asked.Policies == nil && asked.Policy != ""
	if oldForm {
		asked.Policy = asked.Policies[0]
	}
	perHost, hasRule := asked.Rules["max_server_per_host"]
	switch {
	case err != nil, minor < 64 && !oldForm, minor >= 64 && !newForm,
		minor < 15 && strings.HasPrefix(string(asked.Policy), "soft-"),
		hasRule && (perHost < 1 || asked.Policy != servergroup.AntiAffinity):
		refuse(w, http.StatusBadRequest, "Invalid input for field/attribute server_group.")
	case len(n.groups) >= n.quota:
		refuse(w, http.StatusForbidden, "Quota exceeded, too many server groups.")
	default:
		g := servergroup.Group{ID: strconv.Itoa(n.nextID), Name: asked.Name, Policy: asked.Policy, MaxServersPerHost: perHost}
		n.nextID-- // so that an older group does not win just by being older
		n.groups = append(n.groups, g)
		reply(w, http.StatusOK, object{"server_group": view(g, minor)})
	}
}

func view(g servergroup.Group, minor int) object {
	v := object{"id": g.ID, "name": g.Name, "members": append([]string{}, g.Members...)}
	if minor >= 13 {
		v["project_id"], v["user_id"] = "demo", "user"
	}
	if minor < 64 {
		v["policies"], v["metadata"] = []servergroup.Policy{g.Policy}, object{}
		return v
	}
	v["policy"], v["rules"] = g.Policy, object{}
	if g.MaxServersPerHost > 0 {
		v["rules"] = object{"max_server_per_host": g.MaxServersPerHost}
	}
	return v
}

// onCall makes a before hook that fires at the nth request with the method.
func onCall(method string, nth int, do func(http.ResponseWriter) (replied bool)) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != method {
			return false
		}
		nth--
		return nth == 0 && do(w)
	}
}

func failWith(status int, message string) func(http.ResponseWriter) bool {
	return func(w http.ResponseWriter) bool {
		refuse(w, status, message)
		return true
	}
}

func meanwhile(edit func()) func(http.ResponseWriter) bool {
	return func(http.ResponseWriter) bool {
		edit()
		return false
	}
}

func soft(id, name string, members ...string) servergroup.Group {
	return servergroup.Group{ID: id, Name: name, Policy: servergroup.SoftAntiAffinity, Members: members}
}

func numbered(count int) []servergroup.Group {
	var groups []servergroup.Group
	for i := range count {
		groups = append(groups, soft(strconv.Itoa(i), "g"+strconv.Itoa(i)))
	}
	return groups
}
