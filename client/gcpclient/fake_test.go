package gcpclient_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"

	compute "google.golang.org/api/compute/v1"
	"google.golang.org/api/option"
	serviceusage "google.golang.org/api/serviceusage/v1beta1"

	"github.com/poolwright/poolwright/client/gcpclient"
)

const (
	inProject   = "/compute/v1/projects/shop"
	inRegion    = inProject + "/regions/us-east1"
	inZoneB     = inProject + "/zones/us-east1-b"
	inZoneC     = inProject + "/zones/us-east1-c"
	quotaMetric = "/v1beta1/projects/shop/services/compute.googleapis.com/consumerQuotaMetrics"
)

// A project stands in for Google. It has each path's pages, without their braces.
// A page that starts with a number is a failure: the status, and its reason.
type project map[string][]string

func newProject() project {
	const n4 = `{"name": "n4-standard-8", "guestCpus": 8, "memoryMb": 32768, "architecture": "X86_64"}`
	return project{
		inProject + "/zones": {
			`"items": [{"name": "us-east1-c", "status": "UP"}, {"name": "us-east10-a", "status": "UP"}]`, `"items": []`,
			`"items": [null, {"name": "us-east1-b", "status": "UP"}]`,
		},
		inZoneB + "/machineTypes": {`"items": [` + n4 + `]`, `"items": [
			{"name": "g2-standard-24", "guestCpus": 24, "memoryMb": 98304, "accelerators": [{"guestAcceleratorCount": 2}]},
			{"name": "t2a-standard-4", "guestCpus": 4, "memoryMb": 16384, "architecture": "ARM64"},
			{"name": "n1-old-4", "deprecated": {"state": "OBSOLETE"}}]`},
		inZoneC + "/machineTypes": {`"items": [` + n4 + `]`},
		inRegion: {`"quotas": [{"metric": "INSTANCES", "limit": 9.223372036854776e18, "usage": 7}, {"metric": "IN_USE_ADDRESSES", "limit": 8, "usage": 0.5},
			{"metric": "PREEMPTIBLE_CPUS"}, {"metric": "HDB_TOTAL_GB", "limit": 4096}]`},
		inProject: {`"quotas": [{"metric": "CPUS_ALL_REGIONS", "limit": 500, "usage": 40}, {"metric": "IN_USE_ADDRESSES", "limit": 99}]`},
		quotaMetric: {`"metrics": [{"metric": "compute.googleapis.com/cpus_per_vm_family", "consumerQuotaLimits": [
			{"unit": "1/{project}/{zone}/{vm_family}", "quotaBuckets": [{"effectiveLimit": "-1", "dimensions": {"vm_family": "C4"}}]},
			{"unit": "1/{project}/{region}/{vm_family}", "quotaBuckets": [
				{}, {"effectiveLimit": "24", "dimensions": {"region": "us-east1", "vm_family": "N4"}},
				{"effectiveLimit": "200", "dimensions": {"vm_family": "N4"}}, {"effectiveLimit": "900", "dimensions": {"region": "us-west1", "vm_family": "C4"}},
				{"effectiveLimit": "-5", "dimensions": {"vm_family": "H3"}}]}]}]`,
			`"metrics": [{"metric": "compute.googleapis.com/gpus_per_gpu_family", "consumerQuotaLimits": [{"unit": "1/{project}/{region}/{gpu_family}",
				"quotaBuckets": [{"effectiveLimit": "16", "dimensions": {"gpu_family": "NVIDIA_L4"}}]}]},
			{"metric": "compute.googleapis.com/hyperdisk_balanced_total_storage", "consumerQuotaLimits": [{"unit": "1/{project}/{region}",
				"quotaBuckets": [{"effectiveLimit": "2048"}]}]}]`},
		inZoneB + "/instances": {`"items": [{"machineType": "zones/us-east1-b/machineTypes/n4-standard-8", "status": "RUNNING"}]`},
	}
}

func (p project) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	pages := p[r.URL.Path]
	number, _ := strconv.Atoi(r.URL.Query().Get("pageToken"))
	var page, next string
	if number < len(pages) {
		page = pages[number]
	}
	first, reason, _ := strings.Cut(page, " ")
	if status, err := strconv.Atoi(first); err == nil {
		http.Error(w, fmt.Sprintf(`{"error": {"code": %d, "message": "no", "errors": [{"reason": %q}]}}`, status, reason), status)
		return
	}
	if number+1 < len(pages) {
		next = fmt.Sprintf(`, "nextPageToken": "%d"`, number+1)
	}
	_, _ = fmt.Fprint(w, "{"+page+next+"}")
}

// serve gives the services an HTTP client, without which they would search for credentials.
func (p project) serve() (client gcpclient.Client, stop func()) {
	server := httptest.NewServer(p)
	ctx, withClient := context.Background(), option.WithHTTPClient(server.Client())
	var err error
	if client.Compute, err = compute.NewService(ctx, withClient, option.WithEndpoint(server.URL+"/compute/v1/")); err != nil {
		log.Fatal(err)
	}
	if client.ServiceUsage, err = serviceusage.NewService(ctx, withClient, option.WithEndpoint(server.URL)); err != nil {
		log.Fatal(err)
	}
	return client, server.Close
}
