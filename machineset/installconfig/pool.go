package installconfig

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/openstack"
)

// Pool is one of an install-config's pools, ready to build.
type Pool struct {
	Spec machineset.Pool
	// Options roots field errors where the pool is in the file.
	Options machineset.Options

	// One of these is the cloud's half, with defaultMachinePlatform merged in.
	AWS       *aws.Pool
	Azure     *azure.Pool
	OpenStack *openstack.Pool

	config *Config
	// own is the image that the platform section names.
	own machineset.Image
	// origins maps the paths in errors to where the file has those values.
	origins []origin
}

type origin struct{ reported, actual string }

// ControlPlane returns the pool for machineset.BuildControlPlane.
func (c *Config) ControlPlane() Pool {
	if c == nil {
		return Pool{}
	}
	return c.handOut(c.controlPlane)
}

// Compute returns the compute pools in the file's order. A worker pool is added if
// there is none, and an edge pool with a machine per edge subnet if the facts show any.
func (c *Config) Compute() []Pool {
	if c == nil {
		return nil
	}
	var pools []Pool
	for _, pool := range c.compute {
		pools = append(pools, c.handOut(pool))
	}
	if count := edgeSubnets(c.AWS); count > 0 && c.implicitEdge != nil {
		edge := c.handOut(*c.implicitEdge)
		edge.Spec.Replicas = &count
		pools = append(pools, edge)
	}
	return pools
}

func (c *Config) handOut(pool Pool) Pool {
	pool.config = c
	pool.Spec, pool.AWS, pool.Azure, pool.OpenStack = *pool.Spec.DeepCopy(), pool.AWS.DeepCopy(), pool.Azure.DeepCopy(), pool.OpenStack.DeepCopy()
	return pool
}

type cloudProvider interface {
	machineset.ControlPlaneProvider
	ImageQuery(machineset.Pool) machineset.ImageQuery
}

func (p Pool) cloudProvider(image machineset.Image) cloudProvider {
	switch c := p.config; {
	case c == nil:
	case c.AWS != nil && p.AWS != nil:
		return aws.Provider{Cluster: *c.AWS, Image: image, Pool: *p.AWS}
	case c.Azure != nil && p.Azure != nil:
		return azure.Provider{Cluster: *c.Azure, Image: image, Pool: *p.Azure}
	case c.OpenStack != nil && p.OpenStack != nil:
		return openstack.Provider{Cluster: *c.OpenStack, Image: image, Pool: *p.OpenStack}
	}
	return nil
}

// ImageQuery asks which image the pool should boot; package bootimage answers.
func (p Pool) ImageQuery() machineset.ImageQuery {
	provider := p.cloudProvider(machineset.Image{})
	if provider == nil {
		return machineset.ImageQuery{}
	}
	query := provider.ImageQuery(p.Spec)
	if query.Own.IsZero() {
		query.Own = p.own
	}
	return query
}

// Provider joins the pool to its Config's facts as they are now, and to the
// release's image. An image that the file names wins over that one. The result is
// nil for a Pool that came from no Config.
func (p Pool) Provider(image machineset.Image) machineset.ControlPlaneProvider {
	if !p.own.IsZero() {
		image = p.own
	}
	provider := p.cloudProvider(image)
	if provider == nil {
		return nil
	}
	return located{provider, p.origins}
}

// located makes a provider's errors name the place in the file that must change.
type located struct {
	provider machineset.ControlPlaneProvider
	origins  []origin
}

func (l located) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	layout, errs := l.provider.Place(request)
	return layout, l.locate(errs)
}

func (l located) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	layout, errs := l.provider.PlaceControlPlane(request)
	return layout, l.locate(errs)
}

func (l located) locate(errs field.ErrorList) field.ErrorList {
	for _, err := range errs {
		if i := slices.IndexFunc(l.origins, func(o origin) bool { return isWithin(err.Field, o.reported) }); i >= 0 {
			err.Field = l.origins[i].actual + err.Field[len(l.origins[i].reported):]
		}
	}
	return errs
}

func isWithin(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// stated notes that these cluster facts come from the platform section, under the same keys.
func (p *Pool) stated(platform *field.Path, keys ...string) {
	for _, key := range keys {
		p.origins = append(p.origins, origin{"cluster." + key, platform.Child(key).String()})
	}
}
