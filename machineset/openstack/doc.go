// Package openstack places pools on OpenStack. A [Provider] joins the facts about a
// [Cluster], a boot image and a [Pool], and is passed to machineset.Build. [Learn]
// makes one from live MachineSets, and [ServerGroups] lists the groups that built
// pools need.
//
// The package makes no calls and imports no SDK; package openstackclient looks facts up.
package openstack
