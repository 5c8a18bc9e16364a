package machineapi

import (
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capg "sigs.k8s.io/cluster-api-provider-gcp/api/v1beta1"

	"github.com/poolwright/poolwright/internal/gce"
)

var gcpCloud = cloud{
	templateKind: capg.GroupVersion.WithKind("GCPMachineTemplate"),
	template: typedTemplate[*capg.GCPMachineTemplate, capg.GCPMachineSpec]{
		create:   func() *capg.GCPMachineTemplate { return &capg.GCPMachineTemplate{} },
		spec:     func(t *capg.GCPMachineTemplate) *capg.GCPMachineSpec { return &t.Spec.Template.Spec },
		slot:     func(m *MachineSpec) **capg.GCPMachineSpec { return &m.GCP },
		copySpec: (*capg.GCPMachineSpec).DeepCopy,
		machineMetadata: func(t *capg.GCPMachineTemplate) (labels, annotations map[string]string) {
			return t.Spec.Template.ObjectMeta.Labels, t.Spec.Template.ObjectMeta.Annotations
		},
	},
	toClusterAPI:    (*converter).gcpMachineSpec,
	toMachineAPI:    (*converter).gcpProviderSpec,
	machineAPIUnits: unitsAt(savedProviderSpec, []string{"preemptible", "provisioningModel", "restartPolicy"}),
	clusterAPIUnits: unitsAt(savedMachineSpec, []string{"image", "imageFamily"}),
	machineAPIKeys:  keysAt(savedProviderSpec, "gcpMetadata[*].key", "resourceManagerTags[*].key"),
	clusterAPIKeys:  keysAt(savedMachineSpec, "additionalMetadata[*].key", "resourceManagerTags[*].key"),
	rejected:        (*converter).rejectedOnGCP,
	noteDifferences: (*converter).noteGCPDifferences,
}

const gcpCredentials = "gcp-cloud-credentials"

// gcpCluster is what the caller may say of the GCPCluster.
type gcpCluster struct{ network, hostProject string }

func (c *converter) noteGCPDifferences(spec MachineSpec, path *field.Path) {
	if !slices.Contains(spec.GCP.AdditionalNetworkTags, c.gcpWorkerTag()) {
		c.note(path.Child("additionalNetworkTags"), "Machine API does not add CAPG's tags "+c.infraID+"-node and "+c.infraID+"; check the firewall rules")
	}
	if c.gcpCluster.network == "" {
		c.note(path, "takes the network to be the installer's, "+c.infraID+"-network; give the GCPCluster's if it is another")
	}
}

// gcpWorkerTag is the network tag that the installer's firewall rules know compute machines by.
func (c *converter) gcpWorkerTag() string { return c.infraID + "-worker" }

// withGCPClusterLabels adds what Machine API puts on every machine and CAPG does not.
// Without the owned label, destroying the cluster would leave the machines running.
func (c *converter) withGCPClusterLabels(own map[string]string) capg.Labels {
	labels := capg.Labels{}
	for _, label := range valueOf(c.platform.GCP).ResourceLabels {
		labels[label.Key] = label.Value
	}
	labels.AddLabels(own)
	labels[gce.OwnedLabel(c.infraID)] = "owned"
	return labels
}

// withGCPClusterTags does the same for Resource Manager tags.
func (c *converter) withGCPClusterTags(own capg.ResourceManagerTags) capg.ResourceManagerTags {
	for _, tag := range valueOf(c.platform.GCP).ResourceTags {
		if !slices.ContainsFunc(own, func(other capg.ResourceManagerTag) bool { return other.Key == tag.Key }) {
			own = append(own, capg.ResourceManagerTag(tag))
		}
	}
	return own
}

// gcpAccelerator is a GPU type as CAPG passes it to Compute Engine, which takes no bare name.
func gcpAccelerator(zone, gpuType string) string {
	return "zones/" + zone + "/acceleratorTypes/" + gce.LastName(gpuType)
}

func gcpInterruptible(spec *machinev1beta1.GCPMachineProviderSpec) bool {
	return spec.Preemptible || valueOf(spec.ProvisioningModel) == machinev1beta1.GCPSpotInstance
}
