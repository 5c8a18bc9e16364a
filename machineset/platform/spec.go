package platform

import "github.com/poolwright/poolwright/machineset"

// Spec is all that a user says about a pool. Inline it in a custom resource's spec.
//
// +kubebuilder:object:generate=true
type Spec struct {
	machineset.Pool `json:",inline"`

	// Image is what the machines boot. Leave it out for the image of the cluster's release.
	// +optional
	Image machineset.Image `json:"image,omitzero"`
	// Platform may name only the cluster's own cloud.
	// +optional
	Platform Pool `json:"platform,omitzero"`
}

// Provider joins the spec to a cluster's facts.
func (s Spec) Provider(cluster Cluster) Provider {
	return Provider{Cluster: cluster, Image: s.Image, Pool: s.Platform}
}
