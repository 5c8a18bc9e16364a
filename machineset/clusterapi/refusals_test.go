package clusterapi_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/openstack"
)

func edited[T any](value T, edit func(*T)) T {
	edit(&value)
	return value
}

type fourthCloud struct{}

func (fourthCloud) Place(machineset.Request) (machineset.Layout, field.ErrorList) {
	return machineset.Layout{
		Cluster:    machineset.Cluster{InfraID: infraID},
		Placements: []machineset.Placement{{ProviderSpec: []byte("{}")}},
	}, nil
}

func TestWhatClusterAPICannotRunIsRefusedAtItsField(t *testing.T) {
	port := func(port machinev1alpha1.PortOpts) openstack.Provider {
		return edited(onOpenStack("x", "y"), func(p *openstack.Provider) {
			p.Pool.AdditionalPorts, p.Path = []machinev1alpha1.PortOpts{port}, field.NewPath("spec", "openstack")
		})
	}
	onAzureWith := func(edit func(*azure.Provider)) azure.Provider { return edited(onAzure("1", "2"), edit) }
	for name, tc := range map[string]struct {
		provider machineset.Provider
		want     string
	}{
		"an AMI known only by filter": {edited(onAWS("a", "b"), func(p *aws.Provider) { p.Image = machineset.Image{Name: "copy"} }), "image.name"},
		"a short host ID": {edited(onAWS("a"), func(p *aws.Provider) {
			p.Cluster.Hosts = []aws.Host{{ID: "h-0123abcd", Zone: "us-east-1a"}}
			p.Pool.HostPlacement = &aws.HostPlacement{Affinity: "DedicatedHost", DedicatedHosts: []aws.DedicatedHost{{ID: "h-0123abcd"}}}
		}), "pool.platform.aws.hostPlacement"},
		"other AWS credentials":          {edited(onAWS("a"), func(p *aws.Provider) { p.Cluster.CredentialsSecret = "mine" }), "cluster.credentialsSecret"},
		"an edge pool without the gate":  {onEdge(), "pool.management"},
		"an Azure security group":        {onAzureWith(func(p *azure.Provider) { p.Cluster.Compute.SecurityGroup = "nsg" }), "cluster.compute.securityGroup"},
		"no Azure subscription":          {onAzureWith(func(p *azure.Provider) { p.Cluster.SubscriptionID = "" }), "cluster.subscriptionID"},
		"no Azure image":                 {onAzureWith(func(p *azure.Provider) { p.Image = machineset.Image{} }), "image"},
		"Azure Stack's availability set": {edited(onAzure(), func(p *azure.Provider) { p.Cluster.CloudName = configv1.AzureStackCloud }), "cluster.compute.availabilitySet"},
		"a port's own profile key":       {port(machinev1alpha1.PortOpts{NetworkID: someID, Profile: map[string]string{"mine": "1"}}), "spec.openstack.additionalPorts"},
		"a port's network by name":       {new(port(machinev1alpha1.PortOpts{NetworkID: "storage"})), "spec.openstack.additionalPorts"},
		"a tag that CAPA refuses":        {edited(onAWS("a", "b"), func(p *aws.Provider) { p.Pool.UserTags = map[string]string{"team": "R&D"} }), "pool.platform.aws.userTags[team]"},
		"a data volume too small for CAPA": {edited(onAWS("a"), func(p *aws.Provider) {
			p.Pool.DataVolumes = []aws.DataVolume{{DeviceName: "/dev/sdb", SizeGiB: 8}, {DeviceName: "/dev/sdc", SizeGiB: 7}}
		}), "pool.platform.aws.dataVolumes[1]"},
		"a disk too large for CAPZ": {onAzureWith(func(p *azure.Provider) { p.Pool.OSDisk.DiskSizeGB = 2049 }), "pool.platform.azure.osDisk.diskSizeGB"},
		"a data disk with a key and no type": {onAzureWith(func(p *azure.Provider) {
			key := &machinev1beta1.DiskEncryptionSetParameters{ID: "/subscriptions/" + someID + "/resourceGroups/rg/providers/Microsoft.Compute/diskEncryptionSets/key"}
			p.Pool.DataDisks = []azure.DataDisk{{NameSuffix: "a", DiskSizeGB: 4, ManagedDisk: azure.ManagedDisk{DiskEncryptionSet: key}}}
		}), "pool.platform.azure.dataDisks"},
		"a fourth cloud": {fourthCloud{}, "pool.management"},
	} {
		t.Run(name, func(t *testing.T) {
			build(t, machineset.Pool{Name: "worker"}, tc.provider, clusterapi.Options{})
			assert.Equal(t, []string{tc.want}, refused(t, workers(), tc.provider, clusterapi.Options{}))
		})
	}
}

func TestBadPoolsAndOptions(t *testing.T) {
	taint := func(key string) corev1.Taint { return corev1.Taint{Key: key, Effect: corev1.TaintEffectNoSchedule} }
	forbidden := func(spec *machineapi.MachineSpec) { spec.AWS.UncompressedUserData = new(true) }
	for name, tc := range map[string]struct {
		pool    func(*machineset.Pool)
		options clusterapi.Options
		want    []string
	}{
		"taints without the gate": {pool: func(p *machineset.Pool) { p.Taints = []corev1.Taint{taint("a")} }, want: []string{"pool.taints"}},
		"a reserved taint": {
			pool: func(p *machineset.Pool) {
				p.Taints = []corev1.Taint{taint("a"), taint("a"), taint("node.kubernetes.io/unschedulable")}
			},
			options: clusterapi.Options{TaintPropagation: true},
			want:    []string{"pool.taints[2]"},
		},
		"the old control plane role": {pool: func(p *machineset.Pool) { p.Role = "master" }, want: []string{"pool.role"}},
		"the new control plane role": {pool: func(p *machineset.Pool) { p.Name = "control-plane" }, want: []string{"pool.role"}},
		"a node label in the selector": {
			pool: func(p *machineset.Pool) { p.NodeLabels = map[string]string{"cluster.x-k8s.io/set-name": "other"} },
			want: []string{"pool.nodeLabels[cluster.x-k8s.io/set-name]"},
		},
		"a misspelt management":      {pool: func(p *machineset.Pool) { p.Management = "clusterapi" }, want: []string{"pool.management"}},
		"a field OpenShift forbids":  {options: clusterapi.Options{Customize: forbidden}, want: []string{"options.customize"}},
		"a spec that Customize took": {options: clusterapi.Options{Customize: func(spec *machineapi.MachineSpec) { spec.AWS = nil }}, want: []string{"options.customize"}},
		"two fields OpenShift forbids": {
			options: clusterapi.Options{Customize: func(spec *machineapi.MachineSpec) { spec.AWS.ImageLookupOrg, spec.AWS.ImageLookupBaseOS = "a", "b" }},
			want:    []string{"options.customize", "options.customize"},
		},
		"everything at once": {
			pool: func(p *machineset.Pool) { p.Replicas, p.Taints = new(int32(-1)), []corev1.Taint{taint("a")} },
			options: clusterapi.Options{
				Path: field.NewPath("spec"), Namespace: "A", ClusterName: "a b",
				Deployments: &clusterapi.Rollout{MaxSurge: new(intstr.FromString("many"))},
			},
			want: []string{"spec.replicas", "options.namespace", "options.clusterName", "spec.rollout.maxSurge", "spec.taints"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			pool := workers()
			if tc.pool != nil {
				tc.pool(&pool)
			}
			assert.Equal(t, tc.want, refused(t, pool, onAWS("a", "b"), tc.options))
		})
	}
	t.Run("OpenShift's policy holds only in its namespace", func(t *testing.T) {
		assert.True(t, *awsSpec(build(t, workers(), onAWS("a"), clusterapi.Options{Namespace: "hosted", Customize: forbidden})).UncompressedUserData)
	})
}
