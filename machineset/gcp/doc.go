// Package gcp places pools on Google Cloud. A [Provider] joins the facts about a
// [Cluster], a boot image and a [Pool], and is passed to machineset.Build. [Learn]
// makes one from live MachineSets.
//
// The package makes no calls and imports no SDK; package gcpclient looks facts up.
// Sovereign clouds, whose project IDs have a prefix such as "eu0:", are refused.
package gcp
