package machineset

import (
	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
)

// Image is what a pool's machines boot. Set the field that your cloud knows it
// by, or get one from package bootimage.
//
// +kubebuilder:object:generate=true
type Image struct {
	// ID is an AMI ID, an Azure resource ID or a GCP image path.
	// +optional
	ID string `json:"id,omitempty"`

	// Name is a Glance image's name, or the Name tag of an AMI that is still being copied.
	// +optional
	Name string `json:"name,omitempty"`

	// Marketplace is an Azure Marketplace image.
	// +optional
	Marketplace *MarketplaceImage `json:"marketplace,omitempty"`

	// URL is the disk file that someone must upload, on Azure and OpenStack. With
	// only a URL, machines boot the image under the name that the installer gives that upload.
	// +optional
	URL string `json:"url,omitempty"`

	// Architecture is what the image runs on. If it is set, Build refuses a pool of another.
	// +optional
	Architecture Architecture `json:"architecture,omitempty"`
}

// IsZero says that no image is named.
func (i Image) IsZero() bool {
	return i.ID == "" && i.Name == "" && i.Marketplace == nil && i.URL == ""
}

// MarketplaceImage holds the four parts of an Azure Marketplace URN.
//
// +kubebuilder:object:generate=true
type MarketplaceImage struct {
	Publisher string `json:"publisher"`
	Offer     string `json:"offer"`
	SKU       string `json:"sku"`
	Version   string `json:"version"`

	// PurchasePlan says that the image is sold under a plan, as the paid offers are.
	// +optional
	PurchasePlan bool `json:"purchasePlan,omitempty"`
}

// ImageQuery is everything about a pool that decides which image it boots. Each
// cloud's Provider makes one, and package bootimage answers it.
type ImageQuery struct {
	Platform     configv1.PlatformType
	InfraID      string
	Region       string
	Architecture Architecture
	OSStream     string

	// Own is the image that the pool itself names, if it does.
	Own Image

	// The remaining fields matter on Azure only.

	// InstanceType decides the image's generation.
	InstanceType InstanceType
	// SecurityType rules out the marketplace image.
	SecurityType machinev1beta1.SecurityTypes
	// AzureStack says that the cloud is an Azure Stack Hub, which has no marketplace image.
	AzureStack bool
	// SubscriptionID and ResourceGroup say where the cluster's own image is uploaded.
	SubscriptionID, ResourceGroup string
}
