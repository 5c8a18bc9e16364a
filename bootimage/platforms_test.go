package bootimage_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/bootimage"
)

func owner(ami, account string) func(*bootimage.Options) {
	return func(o *bootimage.Options) { o.AMIOwners = map[string]string{ami: account} }
}

const gcpPlain = "projects/rhcos-cloud/global/images/rhcos-410"

func ownedByRedHat(o *bootimage.Options) {
	o.AMIOwners = map[string]string{"ami-9-other": "531415883065"}
}

func annotated(set *unstructured.Unstructured, labels string) *unstructured.Unstructured {
	set.SetAnnotations(map[string]string{archKey: labels})
	return set
}

func arm(set *unstructured.Unstructured) *unstructured.Unstructured {
	return annotated(set, "kubernetes.io/arch=arm64")
}

func onRHEL10(set *unstructured.Unstructured) *unstructured.Unstructured {
	return with(set, "metadata labels "+osStreamLabel, "rhel-10")
}

func TestAWS(t *testing.T) {
	knowsRelease := func(o *bootimage.Options) { o.Known = []*bootimage.Streams{nil, release} }
	runScenarios(t, map[string]scenario{
		"an earlier stream shows that an AMI is stock":  {set: machineSet(aws("ami-old")), to: "ami-9"},
		"so does Red Hat's account":                     {set: machineSet(aws("ami-x")), options: owner("ami-x", redHat), to: "ami-9"},
		"the stream's AMI needs no evidence":            {set: machineSet(aws("ami-9"))},
		"an ID alone says nothing":                      {set: machineSet(aws("ami-x")), skipped: bootimage.ReasonUnknownOrigin},
		"nor does a filter":                             {set: machineSet(`{ami: {filters: [{name: "tag:Name"}]}}`), skipped: bootimage.ReasonUnknownOrigin},
		"a home-made AMI stays":                         {set: machineSet(aws("ami-x")), options: owner("ami-x", "111122223333"), skipped: bootimage.ReasonCustomImage, message: "111122223333"},
		"a Marketplace AMI stays":                       {set: machineSet(aws("ami-x")), options: owner("ami-x", "679593333241"), skipped: bootimage.ReasonAWSMarketplace},
		"no AMI comes from another region":              {set: machineSet(awsIn("ami-old", "sa-east-1")), skipped: bootimage.ReasonNotInStream, message: `stream "nine" has no AMI for x86_64 in region "sa-east-1"`},
		"an empty AMI is never written":                 {set: machineSet(awsIn("ami-old", "ap-east-1")), skipped: bootimage.ReasonNotInStream},
		"the stream lacks the architecture":             {set: annotated(machineSet(aws("ami-9-other")), "kubernetes.io/arch=s390x"), options: ownedByRedHat, skipped: bootimage.ReasonNotInStream},
		"an older stream is no update":                  {set: machineSet(aws("ami-9")), streams: oldRelease, options: knowsRelease, skipped: bootimage.ReasonDowngrade},
		"unlabelled RHEL 10 does not go back to 9":      {set: machineSet(aws("ami-10")), skipped: bootimage.ReasonDowngrade, message: osStreamLabel},
		"the label moves RHEL 9 to an earlier-built 10": {set: onRHEL10(machineSet(aws("ami-9"))), to: "ami-10"},
		"the label may be on the machines":              {set: with(machineSet(aws("ami-10")), "spec template metadata labels "+osStreamLabel, "rhel-10")},
		"rhel-10 never gets a lone RHEL 9 stream":       {set: onRHEL10(machineSet(aws("ami-old"))), streams: parse(rhel9JSON), skipped: bootimage.ReasonNotInStream, message: "rhel-9"},
		"a Windows license is kept":                     {set: machineSet(aws("ami-old-winli")), options: owner("ami-old-winli", redHat), to: "ami-9-winli"},
		"a current Windows license is current":          {set: machineSet(aws("ami-9-winli")), options: owner("ami-9-winli", redHat)},
		"a license that no stream lists is kept too": {set: machineSet(aws("ami-x")), to: "ami-9-winli", options: func(o *bootimage.Options) {
			o.AMIOwners, o.WindowsLicenseAMIs = map[string]string{"ami-x": redHat}, []string{"ami-x"}
		}},
		"a license is not given up for want of an AMI": {set: machineSet(awsIn("ami-old-winli", "eu-west-1")), skipped: bootimage.ReasonNotInStream},
		"a zone tells the region":                      {set: machineSet("{ami: {id: ami-old}, placement: {availabilityZone: eu-west-1-dub-1a}}"), to: "ami-9-eu"},
		"no region is assumed":                         {set: machineSet("{ami: {id: ami-x}}"), options: owner("ami-x", redHat), skipped: bootimage.ReasonNotInStream, message: "no region"},
	})
}

func TestAzure(t *testing.T) {
	const managed = "/resourceGroups/rg/providers/Microsoft.Compute/images/"
	newSKU := parse(`{"architectures":{"x86_64":{"rhel-coreos-extensions":{"marketplace":{"azure":{"no-purchase-plan":{
		"hyperVGen2":{"publisher":"azureopenshift","offer":"aro4","sku":"aro_5-0_x64_gen2","version":"9.8.20260428"}}}}}}}}`)
	oddSKU := parse(strings.ReplaceAll(rhel9JSON, "420-v2", "odd"))
	named := func(infraID string) func(*bootimage.Options) {
		return func(o *bootimage.Options) { o.InfraID = infraID }
	}
	scenarios := map[string]scenario{
		"a generation 1 gallery image":       {set: machineSet(azureID(gallery + "/versions/latest")), to: unpaidGen1},
		"a generation 2 gallery image":       {set: machineSet(azureID("/subscriptions/S" + gallery + "-gen2")), to: unpaidGen2},
		"an ID in another case":              {set: machineSet(azureID(strings.ToUpper(gallery + "-gen2"))), to: unpaidGen2},
		"a managed image":                    {set: machineSet(azureID(managed + "demo-x1-gen2")), to: unpaidGen2},
		"Arm is always generation 2":         {set: arm(machineSet(azureID(gallery))), to: "azureopenshift:aro4:420-arm:9.6.20251015"},
		"gen2 in the cluster's name":         {set: machineSet(azureID(managed + "next-gen2")), options: named("next-gen2"), to: unpaidGen1},
		"unpaid generation 1 without a type": {set: machineSet(azureURN("azureopenshift:aro4:aro_419:419.6.20250523")), to: unpaidGen1},
		"unpaid generation 2":                {set: machineSet(azureURN("azureopenshift:aro4:419-v2:419.6.20250523")), to: unpaidGen2},
		"a SKU that ends in gen2":            {set: machineSet(azureURN(unpaidGen2)), streams: newSKU, to: "azureopenshift:aro4:aro_5-0_x64_gen2:9.8.20260428"},
		"a SKU that hides its generation":    {set: machineSet(azureURN("azureopenshift:aro4:odd:9.6.20250101")), streams: oddSKU, to: "azureopenshift:aro4:odd:9.6.20251015"},
		"a publisher in another case":        {set: machineSet(azureURN("RedHat:rh-ocp-worker:rh-ocp-worker:4.18.2025031114"))},
		"latest follows its SKU by itself":   {set: machineSet(azureURN("azureopenshift:aro4:420-v2:latest"))},
		"latest of an older SKU":             {set: machineSet(azureURN("azureopenshift:aro4:419-v2:latest")), to: unpaidGen2},

		"generation 1 is not given up":   {set: machineSet(azureURN(unpaidGen1)), streams: newSKU, skipped: bootimage.ReasonNotInStream, message: "generation 1"},
		"a paid offer is not given up":   {set: machineSet(azureURN("redhat:rh-ocp-worker:rh-ocp-worker:4.8.2021122100")), streams: newSKU, skipped: bootimage.ReasonNotInStream},
		"a stream with no marketplace":   {set: machineSet(azureID(gallery)), streams: oldRelease, skipped: bootimage.ReasonNotInStream},
		"an architecture, no extensions": {set: arm(machineSet(azureID(gallery))), streams: oldRelease, skipped: bootimage.ReasonNotInStream},
		"an empty variant":               {set: onRHEL10(machineSet(azureID(gallery))), skipped: bootimage.ReasonNotInStream},

		"a newer version":       {set: machineSet(azureURN("azureopenshift:aro4:aro_422-v2:9.6.2026030314")), skipped: bootimage.ReasonDowngrade},
		"latest of a newer SKU": {set: machineSet(azureURN("azureopenshift:aro4:aro_5-0_x64_gen2:latest")), skipped: bootimage.ReasonDowngrade},
		"latest of a listed SKU": {
			set: machineSet(azureURN("azureopenshift:aro4:odd:latest")), skipped: bootimage.ReasonDowngrade,
			options: func(o *bootimage.Options) {
				o.Known = []*bootimage.Streams{parse(strings.NewReplacer("420-v2", "odd", "9.6.20251015", "10.2.20260301").Replace(rhel9JSON))}
			},
		},
		"a newer SKU, version unknown": {set: machineSet(azureURN("azureopenshift:aro4:aro_422-v2:1.0.0")), skipped: bootimage.ReasonDowngrade},
		"a newer gallery version":      {set: machineSet(azureID(gallery + "/versions/10.2.20260301")), skipped: bootimage.ReasonDowngrade},

		"the customer's gallery":            {set: machineSet(azureID("/resourceGroups/rg/providers/Microsoft.Compute/galleries/corp/images/rhcos-gen2")), skipped: bootimage.ReasonCustomImage},
		"another cluster's gallery":         {set: machineSet(azureID(gallery)), options: named("other"), skipped: bootimage.ReasonCustomImage},
		"another resource group":            {set: machineSet(azureID(strings.Replace(gallery, "/rg/", "/corp/", 1))), skipped: bootimage.ReasonCustomImage},
		"a version that the customer added": {set: machineSet(azureID(gallery + "/versions/1.0.0")), skipped: bootimage.ReasonCustomImage},
		"another publisher":                 {set: machineSet(azureURN("contoso:coreos:gen2:1.0.3")), skipped: bootimage.ReasonCustomImage},
		"another offer of Red Hat's":        {set: machineSet(azureURN("redhat:rhel:9-lvm:latest")), skipped: bootimage.ReasonCustomImage},
		"an ID beside marketplace fields":   {set: with(machineSet(azureURN(unpaidGen1)), "spec template spec providerSpec value image resourceId", "/mine"), skipped: bootimage.ReasonCustomImage},
		"no image":                          {set: machineSet(azure("null")), skipped: bootimage.ReasonUnknownOrigin},
		"an upload of unknown generation":   {set: machineSet(azureID(managed + "rhcos.x86_64.vhd")), skipped: bootimage.ReasonUnknownOrigin},
		"an upload of no known cluster":     {set: with(machineSet(azureID(gallery)), "metadata labels", "null"), skipped: bootimage.ReasonUnknownOrigin},
		"Azure Stack Hub":                   {set: machineSet(azureID(managed + "demo-x1")), options: func(o *bootimage.Options) { o.AzureStack = true }, skipped: bootimage.ReasonUnsupportedPlatform},
	}
	for _, publisher := range []string{"redhat", "redhat-limited"} {
		for _, offer := range []string{"rh-ocp-worker", "rh-opp-worker", "rh-oke-worker"} {
			for _, sku := range []string{offer, offer + "-gen1"} {
				product := publisher + ":" + offer + ":" + sku
				scenarios[product+" keeps its offer"] = scenario{set: machineSet(azureURN(product + ":413.92.2023101700")), to: product + ":4.18.2025031114"}
			}
		}
	}
	runScenarios(t, scenarios)
}

func TestSecurityTypesAreSkippedUnderTheObjectsRealKind(t *testing.T) {
	for _, securityType := range []string{"TrustedLaunch", "ConfidentialVM"} {
		spec := "{vmSize: D4, image: {resourceID: " + gallery + "}, SecurityProfile: {settings: {securityType: " + securityType + "}}}"
		deployment, template := clusterAPI("MachineDeployment", "AzureMachineTemplate", "{securityProfile: {securityType: "+securityType+"}}")
		var noFacts bootimage.Options // no option would lift this skip, so it comes before those that ask for one
		for subject, d := range map[string]bootimage.Decision{
			`MachineSet "worker"`:              decide(t, release, machineSet(spec), nil, noFacts),
			`ControlPlaneMachineSet "cluster"`: decide(t, release, controlPlane(spec), nil, cluster()),
			`MachineDeployment "worker"`:       decide(t, release, deployment, template, cluster()),
		} {
			assert.Equal(t, bootimage.Skipped, d.Outcome)
			assert.Equal(t, bootimage.ReasonUnsupportedSecurityType, d.Reason)
			assert.Equal(t, subject+" has securityType "+securityType+", for which boot image updates are not supported; "+
				"the security type itself is supported, and the image is left as it is", d.Message)
		}
	}
}

func TestGCP(t *testing.T) {
	disks := func(list string) *unstructured.Unstructured {
		return machineSet("{machineType: n2, disks: [" + list + "]}")
	}
	runScenarios(t, map[string]scenario{
		"a stock image":                {set: machineSet(gcp(gcpOld)), to: gcpNew},
		"the stream's image":           {set: machineSet(gcp(gcpNew))},
		"the stream's image as a URL":  {set: machineSet(gcp("https://www.googleapis.com/compute/v1/" + gcpNew))},
		"a custom image":               {set: machineSet(gcp("projects/corp/global/images/rhcos-410")), skipped: bootimage.ReasonCustomImage},
		"an older stream":              {set: machineSet(gcp(gcpNew)), streams: oldRelease, skipped: bootimage.ReasonDowngrade},
		"RHEL 10, known by its name":   {set: machineSet(gcp("projects/rhcos-cloud/global/images/rhcos-10-0-20250101-0-gcp-x86-64")), skipped: bootimage.ReasonDowngrade},
		"no image in the architecture": {set: arm(machineSet(gcp(gcpPlain))), streams: oldRelease, skipped: bootimage.ReasonNotInStream},
		"no such architecture":         {set: annotated(machineSet(gcp(gcpPlain)), "kubernetes.io/arch=s390x"), skipped: bootimage.ReasonNotInStream},
		"no boot disk is not current":  {set: disks("null, {image: " + gcpOld + "}"), skipped: bootimage.ReasonUnknownOrigin},
		"a boot disk with no image":    {set: disks("{boot: true}"), skipped: bootimage.ReasonUnknownOrigin},
		"one old boot disk of two":     {set: disks("{boot: true, image: " + gcpNew + "}, {boot: true, image: " + gcpOld + "}"), to: gcpNew},
		"one custom boot disk of two":  {set: disks("{boot: true, image: " + gcpOld + "}, {boot: true, image: mine}"), skipped: bootimage.ReasonCustomImage},
	})
}

func uploaded(name string, earlier ...string) func(*bootimage.Options) {
	return func(o *bootimage.Options) { o.GlanceImage, o.EarlierGlanceImages = name, earlier }
}

func TestOpenStack(t *testing.T) {
	const fresh = "demo-x1-rhcos-9.8.20260403-0"
	runScenarios(t, map[string]scenario{
		"nothing was uploaded":          {set: machineSet(openStack("demo-x1-rhcos")), skipped: bootimage.ReasonUnsupportedPlatform, message: "Glance"},
		"the installer's upload":        {set: machineSet(openStack("demo-x1-rhcos")), options: uploaded(fresh), to: fresh},
		"an earlier release's upload":   {set: machineSet(openStack("rhcos-410.84.202111111322-0")), options: uploaded(fresh), to: fresh},
		"an upload the caller lists":    {set: machineSet(openStack("spring")), options: uploaded("autumn", "spring"), to: "autumn"},
		"a root volume's source":        {set: machineSet("{flavor: m1, image: '', rootVolume: {sourceUUID: demo-x1-rhcos}}"), options: uploaded(fresh), to: fresh},
		"a custom image":                {set: machineSet(openStack("demo-x1-rhcos-9.6.20250101-0-hardened")), options: uploaded(fresh), skipped: bootimage.ReasonCustomImage},
		"an image by ID":                {set: machineSet(openStack("6f1c2a52-0d3e-4b7a-9c55-1e2f3a4b5c6d")), options: uploaded(fresh), skipped: bootimage.ReasonUnknownOrigin},
		"newer than the upload":         {set: machineSet(openStack(fresh)), options: uploaded("ours-9.6.20250101"), skipped: bootimage.ReasonDowngrade},
		"a stale upload is not current": {set: machineSet(openStack("rhcos-9.6.20250101-0")), options: uploaded("rhcos-9.6.20250101-0"), skipped: bootimage.ReasonNotInStream, message: "9.8.20260403-0"},
		"a name with the upload's date": {set: machineSet(openStack("demo-x1-rhcos")), options: uploaded("ours-9.8-20260501"), to: "ours-9.8-20260501"},
		"newer than the stream":         {set: machineSet(openStack(fresh)), streams: oldRelease, options: uploaded("autumn"), skipped: bootimage.ReasonDowngrade},
		"an upload of another RHEL":     {set: onRHEL10(machineSet(openStack("demo-x1-rhcos"))), options: uploaded(fresh), skipped: bootimage.ReasonNotInStream},
		"an upload for another machine": {set: machineSet(openStack("demo-x1-rhcos")), options: uploaded(fresh + "-aarch64"), skipped: bootimage.ReasonNotInStream},
		"an amd64 upload for Arm":       {set: arm(machineSet(openStack("demo-x1-rhcos-9.6.20250101-0-aarch64"))), options: uploaded(fresh), skipped: bootimage.ReasonNotInStream},
		"an Arm upload for Arm":         {set: arm(machineSet(openStack("demo-x1-rhcos"))), options: uploaded(fresh + "-aarch64"), to: fresh + "-aarch64"},
	})
}
