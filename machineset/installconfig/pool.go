package installconfig

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/platform"
	"github.com/poolwright/poolwright/machineset/vsphere"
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
	GCP       *gcp.Pool
	VSphere   *vsphere.Pool
	Nutanix   *nutanix.Pool
	IBMCloud  *ibmcloud.Pool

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

// Cluster returns the Config's facts as one value. It points at them, so it sees what you add later.
func (c *Config) Cluster() platform.Cluster {
	if c == nil {
		return platform.Cluster{}
	}
	return platform.Cluster{
		AWS:       c.AWS,
		Azure:     c.Azure,
		OpenStack: c.OpenStack,
		GCP:       c.GCP,
		VSphere:   c.VSphere,
		Nutanix:   c.Nutanix,
		IBMCloud:  c.IBMCloud,
	}
}

func (c *Config) handOut(pool Pool) Pool {
	pool.config, pool.Spec = c, *pool.Spec.DeepCopy()
	pool.AWS = pool.AWS.DeepCopy()
	pool.Azure = pool.Azure.DeepCopy()
	pool.OpenStack = pool.OpenStack.DeepCopy()
	pool.GCP = pool.GCP.DeepCopy()
	pool.VSphere = pool.VSphere.DeepCopy()
	pool.Nutanix = pool.Nutanix.DeepCopy()
	pool.IBMCloud = pool.IBMCloud.DeepCopy()
	return pool
}

// provider holds shallow copies, so that a later assignment to the Config or the Pool does not reach it.
func (p Pool) provider(image machineset.Image) (provider platform.Provider, ok bool) {
	cluster := p.config.Cluster()
	pool := platform.Pool{
		AWS:       p.AWS,
		Azure:     p.Azure,
		OpenStack: p.OpenStack,
		GCP:       p.GCP,
		VSphere:   p.VSphere,
		Nutanix:   p.Nutanix,
		IBMCloud:  p.IBMCloud,
	}
	return platform.Provider{Cluster: detach(cluster), Image: image, Pool: detach(pool)}, cluster.Type() != "" && pool != platform.Pool{}
}

// detach points each field of a one-of type at a copy of its value.
func detach[OneOf platform.Cluster | platform.Pool](oneOf OneOf) OneOf {
	for _, cloud := range reflect.ValueOf(&oneOf).Elem().Fields() {
		if !cloud.IsNil() {
			copied := reflect.New(cloud.Type().Elem())
			copied.Elem().Set(cloud.Elem())
			cloud.Set(copied)
		}
	}
	return oneOf
}

// ImageQuery asks which image the pool should boot; package bootimage answers.
func (p Pool) ImageQuery() machineset.ImageQuery {
	provider, ok := p.provider(p.own)
	if !ok {
		return machineset.ImageQuery{}
	}
	return provider.ImageQuery(p.Spec)
}

// Provider joins the pool to its Config's facts as they are now, and to the
// release's image. An image that the file names wins over that one. The result is
// nil for a Pool that came from no Config.
func (p Pool) Provider(image machineset.Image) machineset.ControlPlaneProvider {
	if !p.own.IsZero() {
		image = p.own
	}
	provider, ok := p.provider(image)
	if !ok {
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
func (p *Pool) stated(section *field.Path, keys ...string) {
	for _, key := range keys {
		p.origins = append(p.origins, origin{"cluster." + key, section.Child(key).String()})
	}
}
