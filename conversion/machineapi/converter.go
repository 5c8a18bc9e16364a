package machineapi

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	rows "github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/machineset"
)

// A converter maps objects for one cluster, and gathers what it has to report.
type converter struct {
	cloud        *cloud
	row          *rows.Spec // of the template
	platformType configv1.PlatformType
	infraID      string
	platform     configv1.PlatformStatus
	subscription string
	azureCluster azureCluster
	gcpCluster   gcpCluster

	losses []Loss
	errs   check.Errors
}

func newConverter(cluster Cluster) (*converter, error) {
	path := field.NewPath("Infrastructure")
	if cluster.Infrastructure == nil {
		return nil, invalid(field.Required(path, `give the cluster's Infrastructure object, which is named "cluster"`))
	}
	status := cluster.Infrastructure.Status
	c := &converter{infraID: status.InfrastructureName, platform: valueOf(status.PlatformStatus), subscription: cluster.AzureSubscriptionID}
	c.azureCluster = azureCluster{cluster.AzureLocation, cluster.AzureVirtualNetwork, cluster.AzureLoadBalancer}
	c.gcpCluster = gcpCluster{cluster.GCPNetwork, cluster.GCPNetworkProjectID}
	if c.infraID == "" {
		c.fail(field.Required(path.Child("status", "infrastructureName"), "give the Infrastructure with its status"))
	}
	c.platformType = cmp.Or(c.platform.Type, status.Platform, cluster.Infrastructure.Spec.PlatformSpec.Type) //nolint:staticcheck // Old clusters have only status.platform.
	if c.cloud = clouds[c.platformType]; c.cloud == nil {
		c.fail(field.NotSupported(path.Child("status", "platformStatus", "type"), c.platformType, sortedKeys(clouds)))
	} else {
		c.row = rows.OfKind(c.cloud.templateKind.Kind)
	}
	if c.subscription != "" && !isPathSegment(c.subscription) {
		c.fail(field.Invalid(field.NewPath("AzureSubscriptionID"), c.subscription, "give the ID alone"))
	}
	return c, invalid(c.errs...)
}

// aside returns a converter for a trial, whose findings are not the caller's.
// It lacks the optional facts, so that saved state never depends on them.
func (c *converter) aside() *converter {
	trial := *c
	trial.losses, trial.errs, trial.azureCluster, trial.gcpCluster = nil, nil, azureCluster{}, gcpCluster{}
	return &trial
}

func (c *converter) fail(errs ...*field.Error) {
	c.errs = append(c.errs, errs...)
}

func (c *converter) lose(path *field.Path, message string) {
	c.losses = append(c.losses, Loss{Path: path.String(), Kind: ChangesBehavior, Message: message})
}

// loseIf makes no path unless it is needed.
func (c *converter) loseIf(lost bool, parent *field.Path, name, message string) {
	if lost {
		c.lose(parent.Child(name), message)
	}
}

// hasLossUnder reports whether a field has already been refused, in whole or in part.
func (c *converter) hasLossUnder(path *field.Path) bool {
	return slices.ContainsFunc(c.losses, func(l Loss) bool { return l.Kind == ChangesBehavior && strings.HasPrefix(l.Path, path.String()) })
}

func (c *converter) note(path *field.Path, message string) {
	c.losses = append(c.losses, Loss{Path: path.String(), Kind: Note, Message: message})
}

// present says, by key, which fields of an object are set.
type present map[string]bool

func (p present) each(do func(key string)) {
	var keys []string
	for key, isSet := range p {
		if isSet {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	for _, key := range keys {
		do(key)
	}
}

// loseFields reports fields that have an effect and no counterpart.
func (c *converter) loseFields(path *field.Path, fields present) {
	fields.each(func(key string) { c.lose(path.Child(key), "the other API has no such field") })
}

// noteIgnored reports fields that have no counterpart, and had no effect.
func (c *converter) noteIgnored(path *field.Path, fields present) {
	fields.each(func(key string) { c.note(path.Child(key), "left out; it has no effect on the machines") })
}

// loseIfUnset reports a field that Cluster API needs. It is a loss and not an
// error because Machine API has defaults, and Options.Customize can supply one.
func (c *converter) loseIfUnset(path *field.Path, value string) {
	if value == "" {
		c.lose(path, "not set, and Cluster API has no fitting default; set it")
	}
}

// verdict ends a conversion's checks. The error is nil if it may go on.
func (c *converter) verdict(options Options) ([]Loss, error) {
	if len(c.errs) > 0 {
		return nil, invalid(c.errs...)
	}
	slices.SortStableFunc(c.losses, func(a, b Loss) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message)) })
	if options.AllowLoss {
		return c.losses, nil
	}
	return c.losses, refusalFor(c.losses)
}

func invalid(errs ...*field.Error) error {
	if len(errs) == 0 {
		return nil
	}
	return machineset.FieldErrors(errs)
}

// An enum pairs each Machine API value of a field with its counterpart.
type enum[M ~string, C comparable] map[M]C

// forward gives the zero value for no value, and an error for an unknown one.
func (e enum[M, C]) forward(c *converter, path *field.Path, value M) C {
	counterpart, ok := e[value]
	if !ok && value != "" {
		c.fail(field.NotSupported(path, string(value), sortedKeys(e)))
	}
	return counterpart
}

// back gives "" for a value with no counterpart.
func (e enum[M, C]) back(counterpart C) M {
	for value, candidate := range e {
		if candidate == counterpart {
			return value
		}
	}
	return ""
}

// oneOf checks a field that both APIs spell alike.
func oneOf[T ~string](c *converter, path *field.Path, value T, choices ...T) string {
	if value != "" && !slices.Contains(choices, value) {
		c.fail(field.NotSupported(path, string(value), choices))
	}
	return string(value)
}

// isPathSegment reports whether a name stays one segment when it goes into a resource's ID or URL.
func isPathSegment(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.ContainsAny(name, "/\\?#% \t\r\n")
}

func sortedKeys[K ~string, V any](m map[K]V) []K {
	return slices.Sorted(maps.Keys(m))
}

// valueOf gives the zero value for nil.
func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// nilIfZero gives nil for the zero value.
func nilIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}

func clonePointer[T any](pointer *T) *T {
	if pointer == nil {
		return nil
	}
	return new(*pointer)
}
