package platform

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

// ErrUnsupportedPlatform is in the error for a cluster or a set on a platform that [Cluster] has no field for.
var ErrUnsupportedPlatform = errors.New("unsupported platform")

// A cloud is one platform's part in this package. Each has a file of its own.
type cloud struct {
	platform configv1.PlatformType
	// inCluster says that the cloud's field is set, and inPool that it states something.
	inCluster func(Cluster) bool
	inPool    func(Pool) bool

	// facts and provider are called only if inCluster holds.
	facts    func(Cluster) (infraID string, instanceTypes []machineset.InstanceType)
	provider func(Provider) cloudProvider

	learn func([]machinev1beta1.MachineSet) (Learned, error)
	// learnCluster gets a copy of the Infrastructure object, which has a platform
	// status, and the sets in the order of livesets.ModelFirst. There may be none.
	learnCluster func(*configv1.Infrastructure, []machinev1beta1.MachineSet) (Cluster, error)
}

// A cloudProvider is the Provider of a cloud's own package.
type cloudProvider interface {
	machineset.ControlPlaneProvider
	ImageQuery(machineset.Pool) machineset.ImageQuery
}

// key is the cloud's JSON key in Pool and Cluster.
func (c cloud) key() string { return strings.ToLower(string(c.platform)) }

func keys() string {
	keys := make([]string, len(clouds))
	for i, cloud := range clouds {
		keys[i] = cloud.key()
	}
	return strings.Join(keys, ", ")
}

func cloudOf(platform configv1.PlatformType) (cloud, error) {
	i := slices.IndexFunc(clouds, func(c cloud) bool { return c.platform == platform })
	if i < 0 {
		return cloud{}, fmt.Errorf("%w %q: machines can be built for %s", ErrUnsupportedPlatform, platform, keys())
	}
	return clouds[i], nil
}

// states lets an empty section pass, as typed clients write one for every cloud.
func states[CloudPool any](pool *CloudPool) bool {
	return pool != nil && !reflect.ValueOf(pool).Elem().IsZero()
}

func (c Cluster) cloud() (found cloud, ok bool) {
	count := 0
	for _, cloud := range clouds {
		if cloud.inCluster(c) {
			found, count = cloud, count+1
		}
	}
	if count != 1 {
		return cloud{}, false
	}
	return found, true
}

func notOneCloud() *field.Error {
	return field.Required(check.Cluster, "give exactly one of "+keys()+", with its infraID")
}

// Validate checks that the facts name one cloud and one cluster. A build checks the rest.
func (c Cluster) Validate() error {
	if c.InfraID() == "" {
		return machineset.FieldErrors{notOneCloud()}
	}
	return nil
}

// Type returns the cluster's platform, or "" unless exactly one cloud is set.
func (c Cluster) Type() configv1.PlatformType {
	cloud, _ := c.cloud()
	return cloud.platform
}

// InfraID returns the cluster's infrastructure name, or "" unless exactly one cloud is set.
func (c Cluster) InfraID() (infraID string) {
	if cloud, ok := c.cloud(); ok {
		infraID, _ = cloud.facts(c)
	}
	return infraID
}

// InstanceTypes returns a copy of the types that the facts describe, as a quota check takes them.
func (c Cluster) InstanceTypes() []machineset.InstanceType {
	cloud, ok := c.cloud()
	if !ok {
		return nil
	}
	_, known := cloud.facts(c)
	types := slices.Clone(known)
	for i := range known {
		known[i].DeepCopyInto(&types[i])
	}
	return types
}
