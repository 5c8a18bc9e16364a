package clusterapi

import (
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/machineset"
)

var gcpCloud = cloud{
	spec: func(spec *machineapi.MachineSpec) any { return spec.GCP },
	templatePaths: withGCPDataDisks(map[string][]string{
		"canIPForward":                    {"ipForwarding"},
		"disks[0].encryptionKey":          {"rootDiskEncryptionKey"},
		"disks[0].image":                  {"image"},
		"disks[0].sizeGb":                 {"rootDeviceSize"},
		"disks[0].type":                   {"rootDeviceType"},
		"gpus":                            {"guestAccelerators"},
		"labels":                          {"additionalLabels"},
		"machineType":                     {"instanceType"},
		"networkInterfaces[0].subnetwork": {"subnet"},
		"serviceAccounts[0]":              {"serviceAccounts"},
		"tags":                            {"additionalNetworkTags"},

		// These are the GCPCluster's, or have no place at all.
		"credentialsSecret":    nil,
		"disks":                nil,
		"networkInterfaces[0]": nil,
		"targetPools":          nil,
	}),
	fillers: []filler{{"additionalLabels", "labels"}},
	isMoot: func(warning machineset.Warning) bool {
		return strings.Contains(warning.Field, "dataDisks[") && strings.HasSuffix(warning.Field, ".image")
	},
	origins: map[string]origin{
		"credentialsSecret":              {check.Cluster, "credentialsSecret"},
		"disks":                          {nil, ""},
		"disks[0]":                       {nil, "osDisk"},
		"confidentialCompute":            {nil, "confidentialCompute"},
		"networkInterfaces[0].network":   {check.Cluster, "network"},
		"networkInterfaces[0].projectID": {check.Cluster, "networkProjectID"},
		"targetPools":                    {check.Cluster, "compute.targetPools"},
	},
}

// withGCPDataDisks adds the rows of the data disks, which follow the boot disk in a provider spec.
func withGCPDataDisks(paths map[string][]string) map[string][]string {
	for i := range gce.MaxDataDisks {
		paths["disks["+strconv.Itoa(i+1)+"].type"] = []string{"additionalDisks[" + strconv.Itoa(i) + "].deviceType"}
	}
	return paths
}
