package bootimage

import configv1 "github.com/openshift/api/config/v1"

// An importedDisk is a download that someone must import before a machine can boot it.
type importedDisk struct {
	what, artifact string
	formats        []string
}

var importedDisks = map[configv1.PlatformType]importedDisk{
	configv1.VSpherePlatformType:  {"OVA", "vmware", []string{"ova"}},
	configv1.NutanixPlatformType:  {"Nutanix disk", "nutanix", []string{"qcow2", "qcow2.gz"}},
	configv1.IBMCloudPlatformType: {"IBM Cloud disk", "ibmcloud", []string{"qcow2.gz", "qcow2.xz", "qcow2"}},
}

// imported gives the URL and no name, since the pool's facts know what the cluster calls its import.
func (l lookup) imported(disk importedDisk) (Resolution, error) {
	resolution, found := l.download(disk.artifact, disk.formats...)
	if !found {
		return Resolution{}, l.missing(disk.what+" with a checksum", "import an image and name it")
	}
	return resolution, nil
}
