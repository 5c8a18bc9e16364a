package canonical

import "slices"

// envelope is what no Machine API provider reads: each has had several
// apiVersions for one schema, and an ObjectMeta that nothing uses.
var envelope = []string{"apiVersion", "kind", "metadata"}

// The defaults are those of the Machine API webhook that are the same in every cluster.

var awsProviderSpec = table{
	ignored: envelope,
	meaningful: []string{
		"spotMarketOptions", "publicIp",
		"blockDevices[].noDevice", "blockDevices[].ebs.encrypted", "blockDevices[].ebs.deleteOnTermination",
	},
	unordered: slices.Concat(
		[]string{"securityGroups", "tags", "loadBalancers", "placement.host.dedicatedHost.dynamicHostAllocation.tags"},
		under([]string{"ami", "subnet", "securityGroups[]"}, "filters", "filters[].values"),
	),
	text: []string{"spotMarketOptions.maxPrice"},
	defaults: map[string]any{
		"credentialsSecret.name": "aws-cloud-credentials",
		"userDataSecret.name":    "worker-user-data",
	},
}

var azureProviderSpec = table{
	ignored:    slices.Concat(envelope, []string{"sshPrivateKey"}),
	meaningful: []string{"spotVMOptions", "natRule"},
	unordered:  []string{"applicationSecurityGroups"},
	verbatim:   []string{"tags"},
	text:       []string{"spotVMOptions.maxPrice", "zone"},
	defaults: map[string]any{
		"credentialsSecret.name":      "azure-cloud-credentials",
		"credentialsSecret.namespace": "openshift-machine-api",
		"userDataSecret.name":         "worker-user-data",
		"userDataSecret.namespace":    "openshift-machine-api",
	},
}

var openStackProviderSpec = table{
	ignored: envelope,
	meaningful: slices.Concat(
		[]string{"networks[].portSecurity", "networks[].subnets[].portSecurity"},
		under([]string{"ports[]"}, "adminStateUp", "portSecurity", "trunk"),
	),
	unordered: slices.Concat(
		[]string{"securityGroups", "tags", "networks[].portTags", "networks[].subnets[].portTags"},
		under([]string{"ports[]"}, "allowedAddressPairs", "securityGroups", "tags"),
	),
	verbatim: []string{"serverMetadata", "networks[].profile", "ports[].profile"},
	anyCase:  under([]string{"networks[]", "networks[].subnets[]", "securityGroups[]"}, "uuid"),
	defaults: map[string]any{
		"cloudsSecret.namespace":   "openshift-machine-api",
		"userDataSecret.namespace": "openshift-machine-api",
	},
}
