package platform

import (
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/openstack"
)

// Pool is the cloud's half of a pool. Set the cluster's own cloud, or none for
// that cloud's defaults. Embed it in a custom resource under the key platform,
// which is where field errors point.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:MaxProperties=1
type Pool struct {
	// +optional
	AWS *aws.Pool `json:"aws,omitempty"`
	// +optional
	Azure *azure.Pool `json:"azure,omitempty"`
	// +optional
	OpenStack *openstack.Pool `json:"openstack,omitempty"`
	// +optional
	GCP *gcp.Pool `json:"gcp,omitempty"`
}

// Cluster holds the facts of a cluster on exactly one cloud. It can be stored as
// JSON, and holds no credentials.
type Cluster struct {
	AWS       *aws.Cluster       `json:"aws,omitempty"`
	Azure     *azure.Cluster     `json:"azure,omitempty"`
	OpenStack *openstack.Cluster `json:"openstack,omitempty"`
	GCP       *gcp.Cluster       `json:"gcp,omitempty"`
}

// clouds has an entry for each field of Pool and Cluster, in the same order.
var clouds = []cloud{
	awsCloud,
	azureCloud,
	openStackCloud,
	gcpCloud,
}
