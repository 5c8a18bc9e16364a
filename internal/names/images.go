package names

import "strings"

// AzureGalleryImage is the image that the installer uploads for a cluster, as a
// path that starts at /resourceGroups/.
func AzureGalleryImage(resourceGroup, infraID string, generation2 bool) string {
	gallery := "gallery_" + strings.ReplaceAll(infraID, "-", "_")
	path := "/resourceGroups/" + resourceGroup + "/providers/Microsoft.Compute/galleries/" + gallery + "/images/" + infraID
	if generation2 {
		return path + "-gen2"
	}
	return path
}

// GlanceImage is the name under which the installer uploads a cluster's image to OpenStack.
func GlanceImage(infraID string) string { return infraID + "-rhcos" }
