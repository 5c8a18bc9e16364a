package bootimage

import (
	"github.com/coreos/stream-metadata-go/stream"
	"github.com/coreos/stream-metadata-go/stream/rhcos"
)

// Variant is an Azure Marketplace offer, spelled as in a stream.
//
// +kubebuilder:validation:Enum=no-purchase-plan;ocp;opp;oke;ocp-emea;opp-emea;oke-emea
type Variant string

// The unpaid offer, and the paid ones of OpenShift Container Platform, Platform
// Plus and Kubernetes Engine, which have another publisher in EMEA.
const (
	VariantUnpaid  Variant = "no-purchase-plan"
	VariantOCP     Variant = "ocp"
	VariantOPP     Variant = "opp"
	VariantOKE     Variant = "oke"
	VariantOCPEMEA Variant = "ocp-emea"
	VariantOPPEMEA Variant = "opp-emea"
	VariantOKEEMEA Variant = "oke-emea"
)

var variants = []Variant{VariantUnpaid, VariantOCP, VariantOPP, VariantOKE, VariantOCPEMEA, VariantOPPEMEA, VariantOKEEMEA}

// in returns the variant's image of one Hyper-V generation, or nil unless all four parts are there.
func (v Variant) in(arch stream.Arch, generation2 bool) *rhcos.AzureMarketplaceImage {
	marketplace := orZero(orZero(orZero(arch.RHELCoreOSExtensions).Marketplace).Azure)
	images := orZero(map[Variant]*rhcos.AzureMarketplaceImages{
		VariantUnpaid: marketplace.NoPurchasePlan,
		VariantOCP:    marketplace.OCP, VariantOCPEMEA: marketplace.OCPEMEA,
		VariantOPP: marketplace.OPP, VariantOPPEMEA: marketplace.OPPEMEA,
		VariantOKE: marketplace.OKE, VariantOKEEMEA: marketplace.OKEEMEA,
	}[v])
	image := images.Gen1
	if generation2 {
		image = images.Gen2
	}
	if image == nil || image.Publisher == "" || image.Offer == "" || image.SKU == "" || image.Version == "" {
		return nil
	}
	return image
}

// orZero reads a level of a stream, any of which may be absent.
func orZero[T any](level *T) (value T) {
	if level != nil {
		value = *level
	}
	return value
}
