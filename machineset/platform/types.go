package platform

import (
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/vsphere"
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
	// +optional
	VSphere *vsphere.Pool `json:"vsphere,omitempty"`
	// +optional
	Nutanix *nutanix.Pool `json:"nutanix,omitempty"`
	// +optional
	IBMCloud *ibmcloud.Pool `json:"ibmcloud,omitempty"`
}

// Cluster holds the facts of a cluster on exactly one cloud. It can be stored as
// JSON, and holds no credentials.
type Cluster struct {
	AWS       *aws.Cluster       `json:"aws,omitempty"`
	Azure     *azure.Cluster     `json:"azure,omitempty"`
	OpenStack *openstack.Cluster `json:"openstack,omitempty"`
	GCP       *gcp.Cluster       `json:"gcp,omitempty"`
	VSphere   *vsphere.Cluster   `json:"vsphere,omitempty"`
	Nutanix   *nutanix.Cluster   `json:"nutanix,omitempty"`
	IBMCloud  *ibmcloud.Cluster  `json:"ibmcloud,omitempty"`
}

// clouds has an entry for each field of Pool and Cluster, in the same order.
var clouds = []cloud{
	awsCloud,
	azureCloud,
	openStackCloud,
	gcpCloud,
	vSphereCloud,
	nutanixCloud,
	ibmCloud,
}
