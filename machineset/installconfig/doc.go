// Package installconfig reads the pools of an OpenShift install-config.yaml, as
// the installer does: with defaultMachinePlatform merged in, deprecated spellings
// upgraded, the implicit worker and edge pools added, and feature gates applied.
//
// [Parse] gives a [Config], which holds the cluster facts that the file states.
// Complete them, by hand or with a client package, and then ask for the pools:
//
//	config, err := installconfig.Parse(data, installconfig.Options{InfraID: infraID})
//	config.AWS.Zones = zones
//	for _, pool := range config.Compute() {
//		result, err := machineset.Build(pool.Spec, pool.Provider(image), pool.Options)
//	}
//
// Sections that do not concern machines are ignored. The pull secret reaches no
// result and no message, even from a file that has it in the wrong place.
package installconfig
