// Package updateclient does the I/O that package [github.com/poolwright/poolwright/updates] needs: [Fetch] gets a
// graph from an update service, and [PromQL] answers the queries of risks from Prometheus.
//
// It uses the clients that you give it, with their proxies, credentials and timeouts. It has no default address, and
// it does not retry or cache. Its error messages go into statuses, so they leave out the user, password and
// parameters of any URL.
package updateclient
