package gcp

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/machineset"
)

const (
	maxNetworkTags  = 64
	sovereignPrefix = "eu0:"
)

// A syntax is what one sort of name looks like, and how to tell someone who got it wrong.
type syntax struct {
	matches func(string) bool
	cure    string
}

var (
	nameSyntax    = syntax{gce.IsName, "give a name of up to 63 lower-case letters, digits and dashes, with a letter first and no dash last"}
	regionSyntax  = syntax{gce.IsName, "give the region's name, such as us-central1"}
	projectSyntax = syntax{gce.IsProject, "give a project's ID, such as my-project"}
	keySyntax     = syntax{gce.IsKeyName, "give its name alone, of up to 63 letters, digits, _ and -"}
	imageSyntax   = syntax{gce.IsImage, "give the image as projects/PROJECT/global/images/NAME, or set the pool's osImage"}
	osImageSyntax = syntax{
		func(name string) bool { return gce.IsName(strings.TrimPrefix(name, "family/")) },
		"give the image's name, or family/NAME for the newest image of a family",
	}
	accountSyntax = syntax{
		regexp.MustCompile(`^(default|[-+._a-zA-Z0-9]+@[-.a-zA-Z0-9]+)$`).MatchString,
		"give the account's address, such as nodes@my-project.iam.gserviceaccount.com",
	}
)

func (b *builder) optional(parent *field.Path, name, value string, rule syntax) {
	if value != "" && !rule.matches(value) {
		b.Errs.Invalid(parent, name, value, rule.cure)
	}
}

func (b *builder) required(parent *field.Path, name, value string, rule syntax) {
	if value == "" {
		b.Errs.Required(parent, name, rule.cure)
	}
	b.optional(parent, name, value, rule)
}

// validate holds the rules that do not depend on which zones are chosen.
func (b *builder) validate(size machineset.InstanceType) {
	b.validateCluster()
	check.RequiredOneOf(&b.Errs, b.Path, "architecture", b.Pool.Architecture, machineset.AMD64, machineset.ARM64)
	if strings.Contains(b.Pool.Name, ".") {
		b.Errs.Invalid(b.Path, "name", b.Pool.Name, "is part of each instance's name, which cannot have dots; use dashes")
	}
	b.validateImage()
	b.validateMachineType(size)
	b.validateGPUs()
	b.validateScheduling()
	b.validateSecurity()
	b.validateDisks()
	b.validateNetwork()
	b.optional(b.Platform, "serviceAccount", b.pool.ServiceAccount, accountSyntax)
	b.validateLabels()
	b.validateResourceTags()
}

func (b *builder) validateCluster() {
	before := len(b.Errs)
	if b.Errs.InfraID(b.cluster.InfraID); len(b.Errs) == before {
		b.optional(check.Cluster, "infraID", b.cluster.InfraID, nameSyntax) // it starts each instance's name
	}
	b.required(check.Cluster, "projectID", b.cluster.ProjectID, projectSyntax)
	if strings.HasPrefix(b.cluster.ProjectID, sovereignPrefix) {
		b.Errs.Invalid(check.Cluster, "projectID", b.cluster.ProjectID, "is in a sovereign cloud, and those are not supported")
	}
	b.required(check.Cluster, "region", b.cluster.Region, regionSyntax)
	b.optional(b.resourcesPath(), "serviceAccount", b.resources.ServiceAccount, accountSyntax)
}

var computePath, controlPlanePath = check.Cluster.Child("compute"), check.Cluster.Child("controlPlane")

func (b *builder) resourcesPath() *field.Path {
	if b.ControlPlane {
		return controlPlanePath
	}
	return computePath
}

func (b *builder) validateImage() {
	if own := b.pool.OSImage; own != nil {
		b.validateOwnImage(b.Platform.Child("osImage"), *own)
	} else {
		b.required(check.Image, "id", b.image.ID, imageSyntax)
	}
	if b.Windows() && gce.IsCoreOSImage(b.image.ID) {
		b.Errs.Invalid(b.Platform, "osImage", b.image.ID, "is CoreOS; name a Windows Server image, such as family/windows-2022-core of project windows-cloud")
	}
}

func (b *builder) validateOwnImage(path *field.Path, image OSImage) {
	b.required(path, "project", image.Project, projectSyntax)
	b.required(path, "name", image.Name, osImageSyntax)
}

func (b *builder) validateNetwork() {
	network := b.cluster.Network
	b.optional(check.Cluster, "network", network, nameSyntax)
	b.optional(check.Cluster, "networkProjectID", b.cluster.NetworkProjectID, projectSyntax)
	if b.cluster.NetworkProjectID != "" && network == "" {
		b.Restrict(field.Required(check.Cluster.Child("network"), "name the shared VPC that is in project "+b.cluster.NetworkProjectID))
	}
	b.optional(b.resourcesPath(), "subnet", b.resources.Subnet, nameSyntax)
	b.optional(b.Platform, "subnet", b.pool.Subnet, nameSyntax)
	if network != "" && network != b.cluster.installerNetwork() && cmp.Or(b.pool.Subnet, b.resources.Subnet) == "" {
		b.Restrict(field.Required(b.resourcesPath().Child("subnet"), "name the subnet of network "+network+" that these machines use"))
	}
	before := len(b.Errs)
	b.validateNetworkTags(b.resourcesPath(), b.resources.Tags)
	b.validateNetworkTags(b.Platform, b.pool.Tags)
	if len(b.Errs) > before {
		return
	}
	if count := len(b.networkTags()); count > maxNetworkTags {
		b.Errs.Invalid(b.Platform, "tags", field.OmitValueType{}, fmt.Sprintf("together with the cluster's there are %d tags; the limit is %d", count, maxNetworkTags))
	}
}

func (b *builder) validateNetworkTags(parent *field.Path, tags []string) {
	if b.Errs.Distinct(parent, "tags", tags, maxNetworkTags); len(tags) > maxNetworkTags {
		return
	}
	for i, tag := range tags {
		b.optional(parent.Child("tags").Index(i), "", tag, nameSyntax)
	}
}
