package names

import "strconv"

// Size names a machine size on a platform that has no named types, such as "4 vCPUs, 16384 MiB".
func Size(vcpus, memoryMiB int64) string {
	return strconv.FormatInt(vcpus, 10) + " vCPUs, " + strconv.FormatInt(memoryMiB, 10) + " MiB"
}

// ImportedImage is the name under which the installer imports a cluster's image.
// On vSphere a dash and the failure domain's name follow.
func ImportedImage(infraID string) string { return infraID + "-rhcos" }
