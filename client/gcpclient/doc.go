// Package gcpclient reads from Google Cloud the facts that the other packages take:
// zones and machine types for the builders, and limits and usage for package quota.
// It changes nothing.
//
// It finds no credentials: make the services yourself and put them in a [Client].
// Every list is read to its end. Nothing is retried, since the SDK leaves that to
// the HTTP client that you give it. Errors wrap the SDK's *googleapi.Error.
//
// The number of calls depends on the region's zones, and not on the number of
// pools. Nothing is cached, so keep what [Client.Cluster] returns between reconciles.
package gcpclient
