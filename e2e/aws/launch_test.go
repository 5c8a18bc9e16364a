package aws_test

import (
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	capav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	"sigs.k8s.io/cluster-api-provider-aws/v2/pkg/cloud/scope"
	capaec2 "sigs.k8s.io/cluster-api-provider-aws/v2/pkg/cloud/services/ec2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	poolaws "github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

func TestCAPALaunchesOurTemplates(t *testing.T) {
	const zone, profile = "us-east-1b", machinesettest.InfraID + "-worker-profile"
	for name, c := range map[string]struct {
		pool      poolaws.Pool
		diskGiB   int32
		lifecycle types.InstanceLifecycleType
	}{
		"defaults": {diskGiB: 120},
		"gp3":      {pool: poolaws.Pool{RootVolume: poolaws.RootVolume{Type: "gp3", SizeGiB: 250, IOPS: 6000, ThroughputMiB: 750}}, diskGiB: 250},
		"spot":     {pool: poolaws.Pool{SpotMarketOptions: &machinev1beta1.SpotMarketOptions{}}, diskGiB: 120, lifecycle: types.InstanceLifecycleTypeSpot},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t)
			vpc := a.addVPC(t)
			subnet := a.addSubnet(t, vpc, zone, "10.0.1.0/24")
			_, err := a.EC2.CreateTags(t.Context(), &ec2.CreateTagsInput{
				Resources: []string{subnet},
				Tags:      []types.Tag{{Key: new("Name"), Value: new(machinesettest.InfraID + "-subnet-private-" + zone)}},
			})
			require.NoError(t, err)
			_, err = iam.NewFromConfig(configOf(motoURL(t))).CreateInstanceProfile(t.Context(), &iam.CreateInstanceProfileInput{InstanceProfileName: new(profile)})
			require.NoError(t, err)

			provider := machinesettest.AWS()
			provider.Pool, provider.Image.ID = c.pool, a.addImage(t)
			provider.Pool.Zones, provider.Pool.UserTags = []string{zone}, map[string]string{"team": "web"}
			built, err := clusterapi.Build(machineset.Pool{Name: "worker", Management: machineset.ClusterAPI}, provider, clusterapi.Options{})
			require.NoError(t, err)

			instance := a.launchWithCAPA(t, *vpc, built.Sets[0])
			assert.Equal(t, types.InstanceTypeM6iXlarge, instance.InstanceType)
			assert.Equal(t, provider.Image.ID, *instance.ImageId)
			assert.Equal(t, subnet, *instance.SubnetId)
			assert.Equal(t, c.lifecycle, instance.InstanceLifecycle)
			assert.Contains(t, *instance.IamInstanceProfile.Arn, profile)
			assert.Contains(t, instance.Tags, types.Tag{Key: new("team"), Value: new("web")})

			disks, err := a.EC2.DescribeVolumes(t.Context(), &ec2.DescribeVolumesInput{VolumeIds: []string{*instance.BlockDeviceMappings[0].Ebs.VolumeId}})
			require.NoError(t, err)
			assert.Equal(t, c.diskGiB, *disks.Volumes[0].Size)
			assert.Equal(t, types.VolumeTypeGp3, disks.Volumes[0].VolumeType)
			assert.True(t, *disks.Volumes[0].Encrypted)
		})
	}
}

// launchWithCAPA does what CAPA's controller does for a set's first machine, in a cluster that the installer manages.
func (a account) launchWithCAPA(t *testing.T, vpc string, set machineset.Set) types.Instance {
	// CAPA configures its own clients from the environment.
	for name, value := range map[string]string{
		"AWS_ACCESS_KEY_ID": "fake", "AWS_SECRET_ACCESS_KEY": "fake", "AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": "",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull, "AWS_ENDPOINT_URL": motoURL(t),
	} {
		t.Setenv(name, value)
	}
	stored, err := object.Copy(set.Template)
	require.NoError(t, err)
	var template capav1.AWSMachineTemplate
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &template))

	scheme := runtime.NewScheme()
	require.NoError(t, capav1.AddToScheme(scheme))
	require.NoError(t, clusterv1.AddToScheme(scheme))
	c := fake.NewClientBuilder().WithScheme(scheme).Build()
	cluster := &clusterv1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: machinesettest.InfraID}}
	clusterScope, err := scope.NewClusterScope(scope.ClusterScopeParams{Client: c, Cluster: cluster, AWSCluster: &capav1.AWSCluster{
		ObjectMeta: metav1.ObjectMeta{Name: cluster.Name, Annotations: map[string]string{clusterv1.ManagedByAnnotation: ""}},
		Spec:       capav1.AWSClusterSpec{Region: "us-east-1", NetworkSpec: capav1.NetworkSpec{VPC: capav1.VPCSpec{ID: vpc}}},
	}})
	require.NoError(t, err)
	machineScope, err := scope.NewMachineScope(scope.MachineScopeParams{
		Client: c, Cluster: cluster, InfraCluster: clusterScope,
		Machine:    &clusterv1.Machine{Spec: clusterv1.MachineSpec{FailureDomain: set.FailureDomain.Zone}},
		AWSMachine: &capav1.AWSMachine{ObjectMeta: metav1.ObjectMeta{Name: template.Name}, Spec: template.Spec.Template.Spec},
	})
	require.NoError(t, err)

	service := capaec2.NewService(clusterScope)
	service.EC2Client = ec2.NewFromConfig(configOf(motoURL(t)))
	launched, err := service.CreateInstance(t.Context(), machineScope, []byte("{}"), "ignition")
	require.NoError(t, err)

	found, err := a.EC2.DescribeInstances(t.Context(), &ec2.DescribeInstancesInput{InstanceIds: []string{launched.ID}})
	require.NoError(t, err)
	return found.Reservations[0].Instances[0]
}
