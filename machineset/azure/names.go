package azure

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

var (
	// resourceName is as wide as the loosest of Azure's rules, a resource group's. What
	// it leaves out could end a URI's path, or step to another resource.
	resourceName       = regexp.MustCompile(`^[\pL\pN_.()-]*[\pL\pN_()-]$`)
	storageAccountName = regexp.MustCompile(`^[a-zA-Z0-9]{3,24}$`)
)

const nameRule = "letters, digits, _, -, brackets and dots, and must not end in a dot"

// checkName holds a name that goes into a resource ID to being one part of it. It may be empty.
func (b *builder) checkName(parent *field.Path, name, value string) {
	if value != "" && !resourceName.MatchString(value) {
		b.Errs.Invalid(parent, name, value, "must be a name of "+nameRule)
	}
}

func (b *builder) checkNames(parent *field.Path, name string, values []string, limit int) {
	if !b.Errs.AtMost(parent, name, len(values), limit) {
		return
	}
	for i, value := range values {
		b.checkName(parent.Child(name).Index(i), "", value)
	}
	b.WarnOfRepeats(parent.Child(name), values)
}

func (b *builder) checkSubnets(parent *field.Path, name string, subnets []string, limit int) {
	if b.Errs.Distinct(parent, name, subnets, limit); len(subnets) <= limit {
		b.checkNames(parent, name, subnets, limit)
	}
}

func (b *builder) checkResourceID(parent *field.Path, name, id string) {
	if id == "" {
		return
	}
	parts := strings.Split(strings.Trim(id, "/"), "/")
	if slices.ContainsFunc(parts, func(part string) bool { return !resourceName.MatchString(part) }) {
		b.Errs.Invalid(parent, name, id, "must be a resource ID, whose parts have "+nameRule)
	}
}

// validateNames checks the names of the infrastructure that machines refer to.
func (b *builder) validateNames() {
	b.checkName(check.Cluster, "subscriptionID", b.cluster.SubscriptionID)
	b.checkName(check.Cluster, "resourceGroup", b.cluster.ResourceGroup)
	b.checkName(check.Cluster, "networkResourceGroup", b.cluster.NetworkResourceGroup)
	b.checkName(check.Cluster, "virtualNetwork", b.cluster.VirtualNetwork)
	b.validateResources(computePath, b.cluster.Compute, machineset.MaxFailureDomains)
	b.validateResources(controlPlanePath, b.cluster.ControlPlane, 1)

	mostSubnets := machineset.MaxFailureDomains
	if b.ControlPlane {
		mostSubnets = 1
	}
	own := Resources{Subnets: b.pool.Subnets, SecurityGroup: b.pool.SecurityGroup, ApplicationSecurityGroups: b.pool.ApplicationSecurityGroups}
	b.validateResources(b.Platform, own, mostSubnets)
}

var computePath, controlPlanePath = check.Cluster.Child("compute"), check.Cluster.Child("controlPlane")

const maxApplicationGroups = 100

func (b *builder) validateResources(path *field.Path, resources Resources, mostSubnets int) {
	b.checkSubnets(path, "subnets", resources.Subnets, mostSubnets)
	b.checkNames(path, "applicationSecurityGroups", resources.ApplicationSecurityGroups, maxApplicationGroups)
	if i := slices.Index(resources.ApplicationSecurityGroups, ""); i >= 0 {
		b.Errs.Required(path.Child("applicationSecurityGroups").Index(i), "", "fill in or remove the empty item")
	}
	b.checkName(path, "securityGroup", resources.SecurityGroup)
	b.checkName(path, "publicLoadBalancer", resources.PublicLoadBalancer)
	b.checkName(path, "internalLoadBalancer", resources.InternalLoadBalancer)
	b.checkName(path, "availabilitySet", resources.AvailabilitySet)
	if strings.HasPrefix(resources.Identity, "/") {
		b.checkResourceID(path, "identity", resources.Identity)
	} else {
		b.checkName(path, "identity", resources.Identity)
	}
}
