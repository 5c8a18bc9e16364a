// Package azureclient reads from Azure the facts that the other packages take:
// zones and VM sizes for the builders, and limits and usage for package quota.
// It changes nothing.
//
// It finds no credentials: get one from azidentity and pass it to [New]. Every
// list is read to its end, and retries, as after throttling, are left to the SDK.
// Errors wrap the SDK's.
//
// The number of calls does not depend on the number of pools. Nothing is cached:
// a region's sizes are megabytes that seldom change, so keep what
// [Client.Cluster] returns between reconciles.
package azureclient
