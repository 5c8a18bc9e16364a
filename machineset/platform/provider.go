package platform

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
)

// Provider places one pool on whichever cloud its cluster is on. It builds what
// that cloud's own Provider builds, and refuses a pool that names another cloud.
type Provider struct {
	Cluster Cluster
	// Image is what the machines boot, unless Pool names an image. bootimage.Fill finds one.
	Image machineset.Image
	Pool  Pool
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot. If the provider already has
// one, the query holds it as the pool's own.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	cloud, ok := p.Cluster.cloud()
	if !ok {
		return machineset.ImageQuery{}
	}
	query := cloud.provider(p).ImageQuery(pool)
	if query.Own.IsZero() && !p.Image.IsZero() {
		query.Own = *p.Image.DeepCopy()
	}
	return query
}

// WithImage returns the provider with another image.
func (p Provider) WithImage(image machineset.Image) Provider {
	p.Image = *image.DeepCopy()
	return p
}

// Place implements [machineset.Provider].
func (p Provider) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	provider, errs := p.choose(request.Path)
	if len(errs) > 0 {
		return machineset.Layout{}, errs
	}
	return provider.Place(request)
}

// PlaceControlPlane implements [machineset.ControlPlaneProvider].
func (p Provider) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	provider, errs := p.choose(request.Path)
	if len(errs) > 0 {
		return machineset.ControlPlaneLayout{}, errs
	}
	return provider.PlaceControlPlane(request)
}

func (p Provider) choose(pool *field.Path) (cloudProvider, field.ErrorList) {
	own, ok := p.Cluster.cloud()
	if !ok {
		return nil, field.ErrorList{notOneCloud()}
	}
	for _, other := range clouds {
		if other.platform != own.platform && other.inPool(p.Pool) {
			cure := fmt.Sprintf("the cluster is on %s; remove %s", own.platform, other.key())
			return nil, field.ErrorList{field.Forbidden(pool.Child("platform"), cure)}
		}
	}
	return own.provider(p), nil
}
