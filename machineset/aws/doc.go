// Package aws places pools on Amazon EC2. A [Provider] joins the facts about a
// [Cluster], a boot image and a [Pool], and is passed to machineset.Build. [Learn]
// makes one from live MachineSets.
//
// The package makes no calls and imports no SDK; package awsclient looks facts up.
package aws
