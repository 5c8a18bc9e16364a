package machineapi

import (
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Cluster is what a conversion must know about the cluster that runs the machines.
type Cluster struct {
	// Infrastructure is the object named "cluster", with its status. Required.
	Infrastructure *configv1.Infrastructure
	// AzureSubscriptionID is required for an Azure image or identity that is
	// named relative to the subscription. The Infrastructure does not record it.
	AzureSubscriptionID string
	// AzureLocation, AzureVirtualNetwork and AzureLoadBalancer are the region, the
	// network's name and the outbound load balancer's name. Cluster API has them on
	// the AzureCluster, and Machine API in each provider spec. Those that are given
	// are checked towards Cluster API, and written towards Machine API.
	AzureLocation, AzureVirtualNetwork, AzureLoadBalancer string
	// GCPNetwork and GCPNetworkProjectID are the network's name and, for a shared VPC,
	// its host project. Cluster API has them on the GCPCluster; they are used as Azure's are.
	GCPNetwork, GCPNetworkProjectID string
}

// Options adjust a conversion. The zero value is the safest choice.
type Options struct {
	// AllowLoss converts even if a loss changes how machines behave.
	AllowLoss bool
	// Unpaused makes a set that starts machines as soon as it is created.
	Unpaused bool
	// OneWay saves nothing for the way back.
	OneWay bool
	// Namespace is that of the result. The default is openshift-cluster-api or
	// openshift-machine-api, or on the way back the original's.
	Namespace string
	// ClusterName names the Cluster that Cluster API objects belong to. The
	// default is the infrastructure name, or on the way back the original's.
	ClusterName string
	// Customize edits a Cluster API machine spec after the mapping and before
	// its template is named. It is the place for fields that only Cluster API has.
	Customize func(*MachineSpec)
	// Path is put before the path of each field of the source, in errors and losses.
	Path *field.Path
}
