package bootimage_test

import (
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/bootimage"
)

type workload struct {
	name    string
	set     runtime.Object
	outcome bootimage.Outcome
	// managedFields says that a typed set still has them. Their cost is the
	// conversion's and grows with their size, so the limits leave them out.
	managedFields bool
}

// workloads are full-size sets, typed and unstructured.
func workloads() (all []workload) {
	text := testdata("machineset.yaml")
	for _, w := range []struct {
		name    string
		ami     string
		azure   string
		outcome bootimage.Outcome
	}{
		{"AWS/Current", "ami-9", "", bootimage.Current},
		{"AWS/Updated", "ami-old", "", bootimage.Updated},
		{"Azure/Current", "", azureURN(unpaidGen2), bootimage.Current},
		{"Azure/Updated", "", azureID(gallery + "-gen2/versions/latest"), bootimage.Updated},
	} {
		set := fromYAML("%s", strings.Replace(text, "ami-old", w.ami, 1))
		if w.azure != "" {
			with(set, "spec template spec providerSpec value", strings.TrimSuffix(w.azure, "}")+azureRest)
		}
		plain := typed[machinev1beta1.MachineSet](set)
		plain.ManagedFields = nil
		all = append(all,
			workload{name: w.name + "/unstructured", set: set, outcome: w.outcome},
			workload{name: w.name + "/typed", set: plain, outcome: w.outcome},
			workload{name: w.name + "/typed+managedFields", set: typed[machinev1beta1.MachineSet](set), outcome: w.outcome, managedFields: true})
	}
	return all
}

const azureRest = `, apiVersion: machine.openshift.io/v1beta1, metadata: {}, location: centralus, zone: "1", vmSize: Standard_D4s_v5,
  acceleratedNetworking: true, diagnostics: {}, publicIP: false, publicLoadBalancer: demo-x1, managedIdentity: demo-x1-identity,
  networkResourceGroup: rg, vnet: demo-x1-vnet, subnet: demo-x1-worker-subnet, securityProfile: {settings: {}},
  osDisk: {osType: Linux, diskSizeGB: 128, diskSettings: {}, managedDisk: {storageAccountType: Premium_LRS, securityProfile: {diskEncryptionSet: {}}}},
  credentialsSecret: {name: azure-cloud-credentials, namespace: openshift-machine-api}, userDataSecret: {name: worker-user-data}}`

func BenchmarkUpdate(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			options := cluster()
			b.ReportAllocs()
			for b.Loop() {
				if d, err := bootimage.Update(release, w.set, options); d.Outcome != w.outcome {
					b.Fatal(d.Message, err)
				}
			}
		})
	}
}

func BenchmarkParse(b *testing.B) {
	data := []byte(configMapJSON(configMap.Data))
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		must(bootimage.Parse(data))
	}
}
