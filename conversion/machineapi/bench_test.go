package machineapi_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

// A set as the installer writes it, on a cluster that has run for a while.
const (
	installedSet = `metadata: {labels: {machine.openshift.io/cluster-api-cluster: demo}, annotations: {machine.openshift.io/GPU: "1",
			machine.openshift.io/memoryMb: "16384", machine.openshift.io/vCPU: "4", capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64}},
		spec: {selector: {matchLabels: {machine.openshift.io/cluster-api-cluster: demo}}, template: {metadata: {labels: {
			machine.openshift.io/cluster-api-cluster: demo, machine.openshift.io/cluster-api-machine-role: worker, machine.openshift.io/cluster-api-machine-type: worker}}}}`
	installedAWS = `apiVersion: machine.openshift.io/v1beta1, metadata: {creationTimestamp: null}, capacityReservationId: "", deviceIndex: 0,
		blockDevices: [{ebs: {encrypted: true, iops: 0, kmsKey: {arn: ""}, volumeSize: 120, volumeType: gp3}}], metadataServiceOptions: {},
		credentialsSecret: {name: aws-cloud-credentials}, userDataSecret: {name: worker-user-data}, iamInstanceProfile: {id: demo-worker-profile},
		placement: {availabilityZone: eu-west-1a, region: eu-west-1}, tags: [{name: kubernetes.io/cluster/demo, value: owned}],
		securityGroups: [{filters: [{name: "tag:Name", values: [demo-node]}]}, {filters: [{name: "tag:Name", values: [demo-lb]}]}],
		subnet: {filters: [{name: "tag:Name", values: [demo-subnet-private-eu-west-1a]}]}`
)

func BenchmarkToClusterAPI(b *testing.B) {
	set := aws.set(b, installedAWS, installedSet)
	for name, opts := range map[string]machineapi.Options{"saving the way back": {}, "one way": {OneWay: true}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				aws.forward(b, set, opts)
			}
		})
	}
}

func TestTheWayBackStaysWithinItsAllocations(t *testing.T) {
	converted := aws.forward(t, aws.set(t, installedAWS, installedSet), machineapi.Options{})
	allocations := testing.AllocsPerRun(5, func() {
		_, _, err := machineapi.ToMachineAPI(converted.MachineSet, converted.Template, aws.cluster, machineapi.Options{})
		require.NoError(t, err)
	})
	require.LessOrEqual(t, allocations, 3800.0)
}

func BenchmarkToMachineAPI(b *testing.B) {
	converted := aws.forward(b, aws.set(b, installedAWS, installedSet), machineapi.Options{})
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := machineapi.ToMachineAPI(converted.MachineSet, converted.Template, aws.cluster, machineapi.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
