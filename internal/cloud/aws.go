package cloud

import (
	"cmp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/machineset"
)

// AWS is Amazon EC2.
var AWS = register(Cloud{
	Platform: configv1.AWSPlatformType,
	ProviderSpec: &Spec{
		Kind:         "AWSMachineProviderConfig",
		BootDiskGiB:  jsonpath.AnyOf("blockDevices[deviceName=].ebs.volumeSize", "blockDevices[deviceName=/dev/xvda].ebs.volumeSize"),
		Telltales:    jsonpath.AnyOf("ami", "instanceType"),
		InstanceType: jsonpath.AnyOf("instanceType"),
		Zone:         jsonpath.AnyOf("placement.availabilityZone"),
		Image:        jsonpath.AnyOf("ami"),
		Filled:       jsonpath.AnyOf("instanceType", "placement.region"),
		Canonical:    awsProviderSpecTable.Compile(),
		Merge:        awsMerge,
	},
	Template: &Spec{
		Kind:         "AWSMachineTemplate",
		BootDiskGiB:  jsonpath.AnyOf("rootVolume.size"),
		InstanceType: jsonpath.AnyOf("instanceType"),
		Zone:         jsonpath.AnyOf("failureDomain"),
		Subnet:       jsonpath.AnyOf("subnet"),
		Image:        jsonpath.AnyOf("ami"),
		Filled:       jsonpath.AnyOf("instanceID", "cloudInit", "ignition.version"),
		Canonical:    awsTemplateTable.Compile(),
		Merge:        awsMerge,
	},
	TemplateVersion: "v1beta2",
	ControlPlane:    ControlPlaneDomains{Key: "aws", Zone: jsonpath.AnyOf("placement.availabilityZone")},
	TypeArchitectures: []Pattern{
		// A g after the generation is Graviton, as in m7g, c6gn and im4gn. A g before it is a GPU.
		Matching(`^(a1|[a-z]+\d+g[a-z]*(-flex)?)\.`, machineset.ARM64),
		Matching(`^((c|d|f|g|gr|h|hpc|i|inf|m|p|r|t|trn|dl|vt|x|z)\d+[a-fh-z]*(-flex)?|u-\d+tb1|u7i[a-z]*-\d+tb)\.`, machineset.AMD64),
	},
})

var awsMerge = merge.Rules{
	FreeForm:   []string{"tags", "additionalTags"},
	Identities: map[string][]string{"tags": {"name"}},
	Subjects:   []string{"name", "deviceName", "id", "filters"},
	Implied:    map[string]string{"deviceName": "/dev/xvda"}, // a CoreOS AMI's root
	Whole:      []string{"filters"},
	AnyOrder:   []string{"blockDevices"},
	Conflicts:  awsConflicts,
	Displaces: map[string][]string{
		"id":         {"arn", "filters"},
		"arn":        {"id", "filters"},
		"filters":    {"id", "arn"},
		"volumeType": {"iops", "throughputMib"},
		"type":       {"iops", "throughput"},
	},
}

var awsConflicts = slices.Concat(
	[]merge.Conflict{
		{A: merge.Is("spotMarketOptions"), B: merge.Is("capacityReservationId")},
		{A: merge.Is("spotMarketOptions"), B: merge.Is("marketType", "OnDemand", "CapacityBlock")},
		{A: merge.Is("marketType", "Spot"), B: merge.Is("capacityReservationId")},
		{A: merge.IsNot("capacityReservationId"), B: merge.Is("marketType", "CapacityBlock")},
		{A: merge.Is("capacityReservationId"), B: merge.Is("capacityReservationPreference", "None", "Open")},
		{A: merge.Is("spotMarketOptions"), B: merge.Is("capacityReservationPreference", "CapacityReservationsOnly")},
		{A: merge.IsNot("placementGroupName"), B: merge.Is("placementGroupPartition")},
		{A: merge.Is("spotMarketOptions"), B: merge.Is("placement.tenancy", "host")},
		{A: merge.IsNot("placement.tenancy", "host"), B: merge.Is("placement.host")},
		{A: merge.Is("spotMarketOptions"), B: merge.Is("tenancy", "host")},
		{A: merge.IsNot("tenancy", "host"), B: merge.Is("hostID")},
		{A: merge.IsNot("tenancy", "host"), B: merge.Is("dynamicHostAllocation")},
		{A: merge.IsNot("tenancy", "host"), B: merge.Is("hostAffinity", "host")},
		{A: merge.Is("hostID"), B: merge.Is("dynamicHostAllocation")},
	},
	awsVolumeConflicts("ebs", "volumeType", "throughputMib", "kmsKey"),
	awsVolumeConflicts("rootVolume", "type", "throughput", "encryptionKey"),
	awsVolumeConflicts("nonRootVolumes[]", "type", "throughput", "encryptionKey"),
)

func awsVolumeConflicts(in, volumeType, throughput, key string) []merge.Conflict {
	// EC2 allows 1 MiB/s for every 4 iops, and a gp3 volume has 3,000 unless it says otherwise.
	tooFast := merge.Numbers("iops", throughput, func(iops, throughput int64) bool { return 4*throughput > cmp.Or(iops, 3000) })
	tooFast.In = in
	return []merge.Conflict{
		tooFast,
		{In: in, A: merge.IsNot(volumeType, "gp3"), B: merge.Is(throughput)},
		{In: in, A: merge.Is(volumeType, "gp2", "st1", "sc1", "standard"), B: merge.Is("iops")},
		{In: in, A: merge.IsNot("iops"), B: merge.Is(volumeType, "io1", "io2")},
		{In: in, A: merge.Is("encrypted", "false"), B: merge.Is(key)},
	}
}

// awsProviderSpecTable has those of the Machine API webhook's defaults that are the same in every cluster.
var awsProviderSpecTable = canonical.Table{
	Ignored: envelope,
	Meaningful: []string{
		"spotMarketOptions", "publicIp",
		"blockDevices[].noDevice", "blockDevices[].ebs.encrypted", "blockDevices[].ebs.deleteOnTermination",
	},
	Unordered: slices.Concat(
		[]string{"securityGroups", "tags", "loadBalancers", "placement.host.dedicatedHost.dynamicHostAllocation.tags"},
		canonical.Under([]string{"ami", "subnet", "securityGroups[]"}, "filters", "filters[].values"),
	),
	Text: []string{"spotMarketOptions.maxPrice"},
	Defaults: map[string]any{
		"credentialsSecret.name": "aws-cloud-credentials",
		"userDataSecret.name":    "worker-user-data",
	},
}

// awsTemplateTable is part of every template's name: see package canonical before changing it.
var awsTemplateTable = canonical.Table{
	Meaningful: []string{
		"spotMarketOptions", "dynamicHostAllocation", "ignition", // present means on
		"sshKeyName", // "" is no key; unset is the cluster's key
		"publicIP", "rootVolume.encrypted", "nonRootVolumes[].encrypted",
		"privateDnsName.enableResourceNameDnsARecord", "privateDnsName.enableResourceNameDnsAAAARecord",
	},
	Unordered: slices.Concat(
		[]string{"additionalSecurityGroups", "nonRootVolumes"},
		canonical.Under([]string{"subnet", "additionalSecurityGroups[]"}, "filters", "filters[].values"),
	),
	Verbatim: []string{"additionalTags", "dynamicHostAllocation.tags", "securityGroupOverrides"},
	Defaults: map[string]any{
		"hostAffinity":                                    "default",
		"ignition.storageType":                            "ClusterObjectStore",
		"instanceMetadataOptions.httpEndpoint":            "enabled",
		"instanceMetadataOptions.httpProtocolIpv6":        "disabled",
		"instanceMetadataOptions.httpPutResponseHopLimit": int64(1),
		"instanceMetadataOptions.httpTokens":              "optional",
		"instanceMetadataOptions.instanceMetadataTags":    "disabled",
	},
}

var ec2FilterEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`)

// EscapeEC2Filter keeps a filter's value as text, where EC2 would read a pattern.
func EscapeEC2Filter(value string) string { return ec2FilterEscaper.Replace(value) }
