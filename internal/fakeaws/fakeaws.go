// Package fakeaws serves enough of EC2 and Service Quotas, on loopback, for tests
// to drive the real SDK. It does what moto does not: it pages, throttles, denies
// and has applied quotas.
package fakeaws

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Account is what the server knows. Change it between calls only.
type Account struct {
	// Lists holds the XML inside each item, by EC2 action. An item passes a filter
	// if one of its elements has one of the values.
	Lists map[string][]string
	// Managed holds the items that are listed only with IncludeManagedResources.
	Managed map[string][]string
	// Applied and Defaults hold the JSON of quotas, by service/code.
	Applied, Defaults map[string]string
	// Errors holds the code with which an action fails.
	Errors map[string]string
	// Throttle is how many calls to Service Quotas are refused before one is answered.
	Throttle int
	// EC2, if it is set, answers the EC2 actions that have no entry in Lists.
	EC2 http.Handler

	mutex sync.Mutex
	calls []string
}

// Serve returns the URL of a server that lasts as long as the test.
func (a *Account) Serve(t testing.TB) string {
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	return server.URL
}

func (a *Account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if _, action, ok := strings.Cut(r.Header.Get("X-Amz-Target"), "."); ok {
		a.serveQuota(w, r, action)
	} else {
		a.serveEC2(w, r)
	}
}

// Calls returns the actions since it was last called, leaving out those for further pages.
func (a *Account) Calls() []string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	calls := a.calls
	a.calls = nil
	return calls
}

func reply(w http.ResponseWriter, status int, format string, args ...any) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, format, args...) // the client reports a broken reply
}

func (a *Account) serveQuota(w http.ResponseWriter, r *http.Request, action string) {
	a.calls = append(a.calls, action)
	var asked struct{ ServiceCode, QuotaCode string }
	err := json.NewDecoder(r.Body).Decode(&asked)
	quota := map[string]map[string]string{"GetServiceQuota": a.Applied, "GetAWSDefaultServiceQuota": a.Defaults}[action][asked.ServiceCode+"/"+asked.QuotaCode]
	code := a.Errors[action]
	switch {
	case err != nil:
		code = "IllegalArgumentException"
	case a.Throttle > 0:
		a.Throttle--
		code = "TooManyRequestsException"
	case code == "" && quota == "":
		code = "NoSuchResourceException"
	case code == "":
		reply(w, http.StatusOK, `{"Quota":%s}`, quota)
		return
	}
	reply(w, http.StatusBadRequest, `{"__type":%q,"message":"refused"}`, code)
}

var listElements = map[string]string{
	"DescribeAddresses": "addressesSet", "DescribeAvailabilityZones": "availabilityZoneInfo",
	"DescribeCapacityReservations": "capacityReservationSet", "DescribeHosts": "hostSet", "DescribeImages": "imagesSet",
	"DescribeInstances": "reservationSet", "DescribeInstanceTypeOfferings": "instanceTypeOfferingSet",
	"DescribeInstanceTypes": "instanceTypeSet", "DescribeInternetGateways": "internetGatewaySet",
	"DescribeNatGateways": "natGatewaySet", "DescribeRouteTables": "routeTableSet", "DescribeSecurityGroups": "securityGroupInfo",
	"DescribeSpotInstanceRequests": "spotInstanceRequestSet", "DescribeSubnets": "subnetSet",
	"DescribeVolumes": "volumeSet", "DescribeVpcs": "vpcSet",
}

func (a *Account) serveEC2(w http.ResponseWriter, r *http.Request) {
	action := r.FormValue("Action")
	if !r.Form.Has("NextToken") {
		a.calls = append(a.calls, action)
	}
	items, listed := a.Lists[action]
	if code := a.Errors[action]; code != "" {
		reply(w, http.StatusForbidden, `<Response><Errors><Error><Code>%s</Code><Message>refused</Message></Error></Errors></Response>`, code)
		return
	}
	if !listed && a.EC2 != nil {
		again := httptest.NewRequestWithContext(r.Context(), r.Method, "/", strings.NewReader(r.Form.Encode()))
		again.Header, again.Host = r.Header, r.Host
		a.EC2.ServeHTTP(w, again)
		return
	}
	if r.FormValue("IncludeManagedResources") == "true" {
		items = slices.Concat(items, a.Managed[action])
	}
	items, next := filtered(items, r.Form), ""
	if action != "DescribeAddresses" && action != "DescribeAvailabilityZones" {
		items, next = page(items, r.FormValue("NextToken"))
	}
	var list strings.Builder
	for _, item := range items {
		list.WriteString("<item>" + item + "</item>")
	}
	reply(w, http.StatusOK, "<%[1]sResponse><%[2]s>%[3]s</%[2]s>%[4]s</%[1]sResponse>", action, listElements[action], &list, next)
}

func filtered(items []string, form url.Values) []string {
	if !form.Has("Filter.1.Name") {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool {
		for key, values := range form {
			if strings.HasPrefix(key, "Filter.1.Value.") && pattern(values[0]).MatchString(item) {
				return false
			}
		}
		return true
	})
}

var wildcards = strings.NewReplacer(`\\\\`, `\\`, `\\\*`, `\*`, `\\\?`, `\?`, `\*`, `[^<]*`, `\?`, `[^<]`)

// pattern finds an element whose text matches a filter's value, in which \ escapes * and ?.
func pattern(value string) *regexp.Regexp {
	return regexp.MustCompile(">" + wildcards.Replace(regexp.QuoteMeta(value)) + "<")
}

// page is as short as AWS may make it: the first is empty, and the others have one item.
func page(items []string, token string) (_ []string, next string) {
	end, _ := strconv.Atoi(token)
	if end = min(end, len(items)); end < len(items) {
		next = fmt.Sprintf("<nextToken>%d</nextToken>", end+1)
	}
	return items[max(end-1, 0):end], next
}
