package gce

import (
	"regexp"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
)

// URLPrefix turns a resource's path into its URL. Compute Engine takes either.
const URLPrefix = "https://www.googleapis.com/compute/v1/"

// CloudPlatformScope leaves it to a service account's roles what a machine may do.
const CloudPlatformScope = "https://www.googleapis.com/auth/cloud-platform"

// Names are held to these patterns before they go into a path, a filter or an address.
const (
	namePattern    = `[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?`
	projectPattern = `(?:[a-z0-9][-a-z0-9.]{0,252}:)?[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?`
	keyPattern     = `[-_a-zA-Z0-9]{1,63}`
)

var (
	project = regexp.MustCompile(`^` + projectPattern + `$`)
	name    = regexp.MustCompile(`^` + namePattern + `$`)
	keyName = regexp.MustCompile(`^` + keyPattern + `$`)
	image   = regexp.MustCompile(`^(?:(?:projects/` + projectPattern + `/)?global/images/(?:family/)?)?` + namePattern + `$`)
	keyPath = regexp.MustCompile(`^projects/([^/]+)/locations/([^/]+)/keyRings/([^/]+)/cryptoKeys/([^/]+)$`)
)

// IsName says that text can name an instance, a zone, a network, a tag or an image: it is an RFC 1035 label.
func IsName(text string) bool { return name.MatchString(text) }

// IsProject says that text is a project's ID, which may start with a domain and a colon, or its number.
func IsProject(text string) bool { return project.MatchString(text) }

// IsKeyName says that text can name a Cloud KMS key or key ring.
func IsKeyName(text string) bool { return keyName.MatchString(text) }

// IsImage says that text is an image's name, path or URL, or the path of a family of images.
func IsImage(text string) bool { return image.MatchString(strings.TrimPrefix(text, URLPrefix)) }

// ImagePath gives every spelling of an image as one path. A bare name is in the machine's project.
func ImagePath(machineProject, image string) string {
	if image == "" || machineProject == "" || strings.Contains(image, "/") {
		return strings.TrimPrefix(image, URLPrefix)
	}
	return "projects/" + machineProject + "/global/images/" + image
}

// KeyPath is the name that Cloud KMS knows a key by. A key with no project is in the machine's.
func KeyPath(machineProject string, key machinev1beta1.GCPKMSKeyReference) string {
	if key.ProjectID == "" {
		key.ProjectID = machineProject
	}
	return "projects/" + key.ProjectID + "/locations/" + key.Location + "/keyRings/" + key.KeyRing + "/cryptoKeys/" + key.Name
}

// ParseKeyPath undoes KeyPath. It gives nil for any other text, such as the path of a key's version.
func ParseKeyPath(path string) *machinev1beta1.GCPKMSKeyReference {
	parts := keyPath.FindStringSubmatch(path)
	if parts == nil {
		return nil
	}
	return &machinev1beta1.GCPKMSKeyReference{ProjectID: parts[1], Location: parts[2], KeyRing: parts[3], Name: parts[4]}
}

// LastName returns the name at the end of a resource's path or URL.
func LastName(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// Region returns the region of a zone, or "" for text that is no zone.
func Region(zone string) string { return zone[:max(strings.LastIndexByte(zone, '-'), 0)] }

// OwnedLabel is the key of the label, with the value "owned", by which the installer finds a cluster's machines to destroy them.
func OwnedLabel(infraID string) string { return "kubernetes-io-cluster-" + infraID }

// IsCoreOSImage says that an image is one that Red Hat publishes for OpenShift.
func IsCoreOSImage(image string) bool {
	return strings.HasPrefix(strings.TrimPrefix(image, URLPrefix), "projects/rhcos-cloud/")
}

// InstallerAccount is the address of the service account that the installer makes for a cluster's machines.
func InstallerAccount(infraID, project string, controlPlane bool) string {
	if domain, name, scoped := strings.Cut(project, ":"); scoped {
		project = name + "." + domain
	}
	role := "-w@"
	if controlPlane {
		role = "-m@"
	}
	return infraID + role + project + ".iam.gserviceaccount.com"
}

// AccountProject returns the project in the address of a service account that was
// made in it, or "". The address has example.com:research as research.example.com.
func AccountProject(address string) string {
	_, host, _ := strings.Cut(address, "@")
	project, ok := strings.CutSuffix(host, ".iam.gserviceaccount.com")
	if !ok {
		return ""
	}
	if name, domain, scoped := strings.Cut(project, "."); scoped {
		return domain + ":" + name
	}
	return project
}
