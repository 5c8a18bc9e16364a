// Package azure places pools on Microsoft Azure and Azure Stack Hub. A [Provider]
// joins the facts about a [Cluster], a boot image and a [Pool], and is passed to
// machineset.Build. [Learn] makes one from live MachineSets.
//
// The package makes no calls and imports no SDK; package azureclient looks facts up.
package azure
