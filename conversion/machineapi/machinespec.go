package machineapi

import (
	"encoding/json"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
	capg "sigs.k8s.io/cluster-api-provider-gcp/api/v1beta1"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
)

// MachineSpec is what a Machine API provider spec says, in Cluster API's terms.
// Of the providers' fields, only that of the cluster's platform is set.
type MachineSpec struct {
	AWS       *capa.AWSMachineSpec
	Azure     *capz.AzureMachineSpec
	OpenStack *capo.OpenStackMachineSpec
	GCP       *capg.GCPMachineSpec

	// FailureDomain is the zone, which Cluster API keeps on the Machine.
	FailureDomain string
	// UserDataSecret is the Machine's bootstrap.dataSecretName.
	UserDataSecret string
}

// ToMachineSpec maps a provider spec alone, such as a Machine's. It saves
// nothing for the way back; of the options it uses AllowLoss, Customize and Path.
// Paths start with "value".
func ToMachineSpec(spec machinev1beta1.ProviderSpec, cluster Cluster, options Options) (MachineSpec, []Loss, error) {
	c, err := newConverter(cluster)
	if err != nil {
		return MachineSpec{}, nil, err
	}
	machine := c.machineSpec(spec, options.Path.Child("value"))
	if len(c.errs) == 0 {
		c.correct(machine, spec, options.Path.Child("value"))
	}
	if len(c.errs) == 0 && options.Customize != nil {
		options.Customize(&machine)
		c.requirePlatform(machine, options.Path)
	}
	if len(c.errs) == 0 {
		c.loseRejected("", machine, spec, options.Path.Child("value"))
	}
	losses, err := c.verdict(options)
	if err != nil {
		return MachineSpec{}, losses, err
	}
	return machine, losses, nil
}

// ToProviderSpec is the reverse of [ToMachineSpec]. Of the options it uses
// AllowLoss and Path. Paths start with "spec", as on an AWSMachine.
func ToProviderSpec(spec MachineSpec, cluster Cluster, options Options) (machinev1beta1.ProviderSpec, []Loss, error) {
	c, err := newConverter(cluster)
	if err != nil {
		return machinev1beta1.ProviderSpec{}, nil, err
	}
	var provider machinev1beta1.ProviderSpec
	if c.requirePlatform(spec, options.Path) {
		path := options.Path.Child("spec")
		provider = c.providerSpec(spec, path)
		c.findMachineSpecLosses(spec, path)
		c.loseRejectedByMachineAPI("", provider, path)
		c.noteDifferences(spec, path)
	}
	losses, err := c.verdict(options)
	if err != nil {
		return machinev1beta1.ProviderSpec{}, losses, err
	}
	return provider, losses, nil
}

func (c *converter) requirePlatform(spec MachineSpec, path *field.Path) bool {
	fits := c.cloud.template.fits(spec)
	if !fits {
		c.fail(field.Required(path.Child(string(c.platformType)), "set the machine spec of the cluster's platform, and no other"))
	}
	return fits
}

func (c *converter) machineSpec(spec machinev1beta1.ProviderSpec, path *field.Path) MachineSpec {
	raw, err := providerspec.Raw(spec.Value, path)
	if err != nil {
		c.fail(err)
		return MachineSpec{}
	}
	return c.cloud.toClusterAPI(c, raw, path)
}

func (c *converter) providerSpec(spec MachineSpec, path *field.Path) machinev1beta1.ProviderSpec {
	return machinev1beta1.ProviderSpec{Value: &runtime.RawExtension{Raw: c.encodeProviderSpec(c.cloud.template.deepCopy(spec), path)}}
}

// encodeProviderSpec respells spec, as cloud.toMachineAPI does.
func (c *converter) encodeProviderSpec(spec MachineSpec, path *field.Path) []byte {
	raw, err := json.Marshal(c.cloud.toMachineAPI(c, spec, path))
	if err != nil {
		c.fail(field.InternalError(path, err))
	}
	return raw
}

// findMachineSpecLosses compares spec with its own round trip, so that a field
// which a provider adds later is reported without a line of code here.
func (c *converter) findMachineSpecLosses(spec MachineSpec, path *field.Path) {
	trial, respelled := c.aside(), c.cloud.template.deepCopy(spec)
	returned := c.cloud.toClusterAPI(trial, trial.encodeProviderSpec(respelled, nil), nil)
	for _, lost := range c.row.Canonical.Diff(c.specDocument(respelled), c.specDocument(returned)) {
		c.lose(path.Child(lost), "Machine API cannot say this")
	}
}

// specDocument returns the JSON of the provider's part of spec.
func (c *converter) specDocument(spec MachineSpec) map[string]any {
	return c.document(c.cloud.template.providerPart(spec))
}

func (c *converter) noteDifferences(spec MachineSpec, path *field.Path) {
	if c.cloud.noteDifferences != nil {
		c.cloud.noteDifferences(c, spec, path)
	}
}

func (c *converter) correct(spec MachineSpec, source machinev1beta1.ProviderSpec, path *field.Path) {
	if raw, err := providerspec.Raw(source.Value, path); err == nil && c.cloud.correct != nil {
		c.cloud.correct(c, spec, raw, path)
	}
}

// indexIn returns the path of the item of a provider spec's list whose key field has
// the given value. If there is none, as after Options.Customize, it returns the list's.
func indexIn(providerSpec []byte, root *field.Path, list, key, value string) *field.Path {
	document, _ := jsonpath.ParseRaw(providerSpec)
	for i, item := range document.At(jsonpath.Keys(list)).Items() {
		if item.At(jsonpath.Keys(key)).Text() == value {
			return root.Child(list).Index(i)
		}
	}
	return root.Child(list)
}

// noteClusterTags reports the Infrastructure's tags that a spec lacks. Writing
// them into it would rename, and so roll, templates that work.
func (c *converter) noteClusterTags(ofCluster []string, has func(key string) bool, path *field.Path, message string) {
	if missing := slices.DeleteFunc(ofCluster, has); len(missing) > 0 {
		c.note(path, "Machine API adds the Infrastructure's resourceTags ("+strings.Join(missing, ", ")+") to every machine"+message)
	}
}

// deadKeys left the provider specs long ago, and still stand in old manifests.
var deadKeys = []string{"sshPrivateKey"}

// decodeProviderSpec reports whether into can be used.
func (c *converter) decodeProviderSpec(raw []byte, kind string, into metav1.Object, path *field.Path) bool {
	unknown, errs := providerspec.Decode(raw, kind, into, path)
	c.fail(errs...)
	c.loseUnknown(unknown, path, deadKeys)
	c.noteIgnored(path, present{"metadata": into.GetName() != "" || into.GetNamespace() != "" ||
		len(into.GetLabels())+len(into.GetAnnotations()) > 0})
	return len(errs) == 0
}

func (c *converter) loseUnknown(unknown []*field.Path, root *field.Path, dead []string) {
	for _, path := range unknown {
		if !slices.ContainsFunc(dead, func(key string) bool { return root.Child(key).String() == path.String() }) {
			c.lose(path, "unknown key: misspelt, or newer than this library")
		}
	}
}

// defaultUserData is the one Secret that OpenShift copies to Cluster API's namespace.
const defaultUserData = "worker-user-data"

func (c *converter) userDataSecret(name string, path *field.Path) string {
	if name != "" && name != defaultUserData {
		c.note(path.Child("userDataSecret", "name"),
			"OpenShift copies only "+defaultUserData+" to Cluster API; copy this Secret there, with the keys value and format")
	}
	return name
}

// localSecret returns the name of a Secret that Cluster API will look for
// beside the machine.
func (c *converter) localSecret(secret *corev1.SecretReference, path *field.Path) string {
	if namespace := valueOf(secret).Namespace; namespace != "" && namespace != names.MachineAPINamespace {
		c.note(path.Child("namespace"), "Cluster API reads Secrets in the machine's own namespace")
	}
	return valueOf(secret).Name
}

// loseUnlessCluster reports a value that Cluster API has once per cluster, if it
// is known to differ from the cluster's.
func (c *converter) loseUnlessCluster(path *field.Path, value, ofCluster string, same func(a, b string) bool) {
	if value != "" && ofCluster != "" && !same(value, ofCluster) {
		c.lose(path, "Cluster API uses the cluster's, which is "+ofCluster)
	}
}

func exactly(a, b string) bool { return a == b }
