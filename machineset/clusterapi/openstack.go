package clusterapi

import (
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
)

var openStackCloud = cloud{
	spec: func(spec *machineapi.MachineSpec) any { return spec.OpenStack },
	templatePaths: map[string][]string{
		"cloudName":             {"identityRef.cloudName"},
		"cloudsSecret.name":     {"identityRef.name"},
		"keyName":               {"sshKeyName"},
		"networks":              {"ports"},
		"ports":                 nil, // They follow the networks' ports, at an index that no table can know.
		"rootVolume.diskSize":   {"rootVolume.sizeGiB"},
		"rootVolume.sourceUUID": {"image"},
		"rootVolume.volumeType": {"rootVolume.type"},
		"serverGroupID":         {"serverGroup"},
		"serverGroupName":       {"serverGroup"},
	},
	movedItem: serverMetadataPath,
	fillers:   []filler{{"identityRef.type", ""}},
	origins: map[string]origin{
		"cloudsSecret":    {check.Cluster, "credentialsSecret"},
		"image":           {check.Image, ""},
		"networks":        {check.Cluster, "networks"},
		"ports":           {nil, "additionalPorts"},
		"primarySubnet":   {check.Cluster, "primarySubnet"},
		"rootVolume":      {nil, "rootVolume"},
		"securityGroups":  {check.Cluster, "compute.securityGroups"},
		"serverMetadata":  {nil, "serverMetadata"},
		"serverGroupID":   {nil, "serverGroup"},
		"serverGroupName": {nil, "serverGroup"},
	},
	alsoInPool:   map[string]string{"networks": "networks", "primarySubnet": "primarySubnet", "securityGroups": "securityGroups"},
	checkCluster: checkVirtualIPs,
	lackingFacts: addressPairsLackingVirtualIPs,
	secrets:      openStackSecrets,
}

func serverMetadataPath(path string, _ jsonpath.Raw, machineSpec map[string]any) string {
	key, isEntry := strings.CutPrefix(path, "serverMetadata.")
	entries, _ := machineSpec["serverMetadata"].([]any)
	i := slices.IndexFunc(entries, func(entry any) bool { return isEntry && jsonpath.Keys("key").Text(entry) == key })
	if i < 0 {
		return ""
	}
	return fmt.Sprintf("serverMetadata[%d]", i)
}

// needsVirtualIPs is true unless a load balancer of the user's holds the API and ingress addresses.
func needsVirtualIPs(status *configv1.OpenStackPlatformStatus) bool {
	return status != nil && (status.LoadBalancer == nil || status.LoadBalancer.Type != configv1.LoadBalancerTypeUserManaged)
}

func checkVirtualIPs(b *builder, cluster machineset.Cluster) {
	if status := cluster.Platform.OpenStack; needsVirtualIPs(status) && len(status.IngressIPs) == 0 {
		b.warn(check.Cluster.Child("ingressVIPs"), "none is given, so these machines cannot serve the ingress address; Cluster API, unlike Machine API, does not look it up")
	}
}

func addressPairsLackingVirtualIPs(platform *configv1.PlatformStatus, providerSpec jsonpath.Raw, machineSpec map[string]any) []string {
	if status := platform.OpenStack; !needsVirtualIPs(status) || len(status.IngressIPs) > 0 && len(status.APIServerInternalIPs) > 0 {
		return nil
	}
	all, _ := machineSpec["ports"].([]any)
	ofNetworks := len(all)
	for range providerSpec.At(jsonpath.Keys("ports")).Items() {
		ofNetworks--
	}
	var paths []string
	for i := range ofNetworks {
		paths = append(paths, fmt.Sprintf("ports[%d].allowedAddressPairs", i))
	}
	return paths
}

func openStackSecrets(template machineset.Object) []string {
	if identity := template.(*capo.OpenStackMachineTemplate).Spec.Template.Spec.IdentityRef; identity != nil && identity.Type == "Secret" {
		return []string{identity.Name}
	}
	return nil
}
