// Package awsclient reads from AWS the facts that the other packages take:
// zones, subnets and instance types for the builders, AMI owners for package
// bootimage, and limits and usage for package quota. It changes nothing.
//
// It finds no credentials: load a configuration with the AWS SDK and pass it to
// [New]. Every list is read to its end, and retries, as after throttling, are
// left to the SDK. Errors wrap the SDK's.
//
// The number of calls does not depend on the number of pools. Nothing is cached:
// what [Client.Cluster] returns changes seldom, so keep it between reconciles.
package awsclient
