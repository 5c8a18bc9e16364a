package clusterapi_test

import (
	"testing"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/clusterapi"
)

// wrapped edits another provider's placements.
type wrapped struct {
	inner machineset.Provider
	edit  func(machineset.Request, *machineset.Placement)
}

func (w wrapped) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	layout, errs := w.inner.Place(request)
	for i := range layout.Placements {
		w.edit(request, &layout.Placements[i])
	}
	return layout, errs
}

func stating(inner machineset.Provider, unstated, cleared []string) wrapped {
	return wrapped{inner, func(_ machineset.Request, p *machineset.Placement) { p.Unstated, p.Cleared = unstated, cleared }}
}

func TestAWrappedProviderKeepsItsErrorPath(t *testing.T) {
	provider := onOpenStack("x")
	provider.Path = field.NewPath("spec", "clouds").Index(2)
	provider.Pool.AdditionalPorts = []machinev1alpha1.PortOpts{{NetworkID: someID, Profile: map[string]string{"mine": "1"}}}
	assert.Equal(t, []string{"spec.clouds[2].additionalPorts"}, refused(t, workers(), stating(provider, nil, nil), clusterapi.Options{}))
}

func TestRunningAndLenientReachTheProviderAndItsRestrictionReturns(t *testing.T) {
	provider := wrapped{onAWS("a"), func(request machineset.Request, p *machineset.Placement) {
		if request.Running && request.Lenient {
			p.Restriction = "sold out"
		}
	}}
	for _, pool := range []machineset.Pool{workers(), {Name: "worker"}} {
		assert.Equal(t, "sold out", build(t, pool, provider, clusterapi.Options{Running: true, Lenient: true}).Sets[0].Restriction)
		assert.Empty(t, build(t, pool, provider, clusterapi.Options{Running: true}).Sets[0].Restriction)
	}
}

func TestPathsAreThoseOfTheTemplate(t *testing.T) {
	for name, tc := range map[string]struct {
		provider                  machineset.Provider
		unstated, cleared         []string
		wantUnstated, wantCleared []string
	}{
		"AWS": {
			provider: onAWS("a"),
			unstated: []string{"blockDevices[0].ebs.volumeSize", "iamInstanceProfile.id", "securityGroups[1]", "subnet", "tags[0]", "userDataSecret.name", "credentialsSecret"},
			cleared:  []string{"publicIp", "spotMarketOptions", "placement.host"},
			wantUnstated: []string{
				"rootVolume.size", "iamInstanceProfile", "additionalSecurityGroups[1]", "subnet",
				"additionalTags[kubernetes.io/cluster/" + infraID + "]", "bootstrap.dataSecretName",
			},
			wantCleared: []string{"publicIP", "spotMarketOptions", "hostID", "dynamicHostAllocation"},
		},
		"a whole disk": {provider: onAWS("a"), unstated: []string{"blockDevices"}, wantUnstated: []string{"rootVolume"}},
		"Azure": {
			provider:     onAzure("1"),
			unstated:     []string{"managedIdentity", "osDisk.diskSizeGB", "subnet", "vnet"},
			cleared:      []string{"ultraSSDCapability", "acceleratedNetworking"},
			wantUnstated: []string{"identity", "userAssignedIdentities", "osDisk.diskSizeGB", "networkInterfaces[0].subnetName"},
			wantCleared:  []string{"additionalCapabilities.ultraSSDEnabled"},
		},
		"OpenStack": {
			provider:     onOpenStack("x"),
			unstated:     []string{"networks[0]", "serverGroupName", "cloudsSecret", "serverMetadata.openshiftClusterID"},
			wantUnstated: []string{"ports[0]", "serverGroup", "identityRef.name", "serverMetadata[1]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			always := build(t, workers(), stating(tc.provider, nil, tc.cleared), clusterapi.Options{}).Sets[0].Unstated
			set := build(t, workers(), stating(tc.provider, tc.unstated, tc.cleared), clusterapi.Options{}).Sets[0]
			assert.ElementsMatch(t, append(tc.wantUnstated, always...), set.Unstated)
			assert.ElementsMatch(t, tc.wantCleared, set.Cleared)
		})
	}
}

func TestWhatATemplateSpellsOutIsUnstatedUntilSomeoneStatesIt(t *testing.T) {
	const hops, tokens = "instanceMetadataOptions.httpPutResponseHopLimit", "instanceMetadataOptions.httpTokens"
	unstated := func(provider machineset.Provider, options clusterapi.Options) []string {
		return build(t, workers(), provider, options).Sets[0].Unstated
	}
	assert.Subset(t, unstated(onAWS("a"), clusterapi.Options{}), []string{hops, tokens, "sshKeyName"})

	stated := onAWS("a")
	stated.Pool.MetadataService.Authentication = machinev1beta1.MetadataServiceAuthenticationOptional
	assert.NotContains(t, unstated(stated, clusterapi.Options{}), tokens)

	twoHops := func(spec *machineapi.MachineSpec) { spec.AWS.InstanceMetadataOptions.HTTPPutResponseHopLimit = 2 }
	assert.NotContains(t, unstated(onAWS("a"), clusterapi.Options{Customize: twoHops}), hops)

	assert.Contains(t, unstated(onAzure("1"), clusterapi.Options{}), "diagnostics.boot")
	assert.NotContains(t, unstated(stating(onAzure("1"), nil, []string{"diagnostics"}), clusterapi.Options{}), "diagnostics.boot")
}

func TestMissingVirtualIPsLeaveALivePortAlone(t *testing.T) {
	provider := onOpenStack("x")
	provider.Pool.AdditionalPorts = []machinev1alpha1.PortOpts{{NetworkID: someID}}
	assert.Empty(t, build(t, workers(), provider, clusterapi.Options{}).Sets[0].Defaulted)
	provider.Cluster.IngressVIPs = nil
	assert.Equal(t, []string{"ports[0].allowedAddressPairs"}, build(t, workers(), provider, clusterapi.Options{}).Sets[0].Defaulted)
}

func TestADataVolumesDefaultsAreUnstated(t *testing.T) {
	provider := onAWS("a")
	provider.Pool.DataVolumes = []aws.DataVolume{{DeviceName: "/dev/sdb", SizeGiB: 8, Type: "gp2"}, {DeviceName: "/dev/sdc", SizeGiB: 8}}
	unstated := build(t, workers(), provider, clusterapi.Options{}).Sets[0].Unstated
	assert.Subset(t, unstated, []string{"rootVolume.type", "nonRootVolumes[0].encrypted", "nonRootVolumes[1].type"})
	assert.NotContains(t, unstated, "nonRootVolumes[0].type")
}
