// Package ibmvpc describes machines in an IBM Cloud VPC. Their provider spec is not
// in openshift/api, and its own module would bring an SDK along.
package ibmvpc

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// APIVersion is that of a ProviderSpec.
const APIVersion = "ibmcloudproviderconfig.openshift.io/v1beta1"

// ProviderSpec is an IBMCloudMachineProviderSpec. The provider finds everything in it by name.
type ProviderSpec struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta `json:"metadata"`

	Profile                 string           `json:"profile"`
	Region                  string           `json:"region"`
	Zone                    string           `json:"zone"`
	Image                   string           `json:"image"`
	VPC                     string           `json:"vpc"`
	ResourceGroup           string           `json:"resourceGroup"`
	NetworkResourceGroup    string           `json:"networkResourceGroup,omitempty"`
	PrimaryNetworkInterface NetworkInterface `json:"primaryNetworkInterface"`
	BootVolume              BootVolume       `json:"bootVolume"`
	DedicatedHost           string           `json:"dedicatedHost,omitempty"`
	Tags                    []Tag            `json:"tags,omitempty"`

	UserDataSecret    corev1.LocalObjectReference `json:"userDataSecret"`
	CredentialsSecret corev1.LocalObjectReference `json:"credentialsSecret"`
}

// NetworkInterface names a subnet and its security groups.
type NetworkInterface struct {
	Subnet         string   `json:"subnet"`
	SecurityGroups []string `json:"securityGroups"`
}

// BootVolume is a machine's only disk.
type BootVolume struct {
	EncryptionKey string `json:"encryptionKey"`
	Profile       string `json:"profile,omitempty"`
	SizeGiB       int64  `json:"sizeGiB,omitempty"`
	IOPS          int64  `json:"iops,omitempty"`
	Bandwidth     int64  `json:"bandwidth,omitempty"`
}

// A Tag is accepted by the provider, which then ignores it.
type Tag struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}
