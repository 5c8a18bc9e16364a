package installconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/document"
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

// MaxSize is the largest install-config that Parse reads, in bytes.
const MaxSize = 4 << 20

// ErrUnsupportedPlatform is in the error for a platform that [Config] has no field for.
var ErrUnsupportedPlatform = platform.ErrUnsupportedPlatform

// Options holds what an install-config does not say. The zero value is ready to use.
type Options struct {
	// InfraID is the cluster's infrastructure name. Building needs it.
	InfraID string
	// Release is the OpenShift version that the file is for, such as 4.20 or
	// 5.0.1. The default is 5.0. Before 5.0 there is no default OS stream, and no
	// pool becomes Cluster API unless it says so. Before 4.16 AWS subnets and
	// security groups have the names that those installers gave them.
	Release string
}

// Config is what an install-config says about machines.
type Config struct {
	// Name is the cluster's name.
	Name     string
	Platform configv1.PlatformType
	// FeatureGates lists the enabled gates that concern machines, sorted.
	FeatureGates []configv1.FeatureGateName
	// TaintPropagation says that the release's Cluster API passes taints on to Nodes.
	TaintPropagation bool
	// Warnings tell of keys that were ignored but look as if they were meant to count.
	Warnings []machineset.Warning

	// One of these holds the facts that the file states. Add those that only the
	// cloud knows before you call Compute or ControlPlane.
	AWS       *aws.Cluster
	Azure     *azure.Cluster
	OpenStack *openstack.Cluster
	GCP       *gcp.Cluster
	VSphere   *vsphere.Cluster
	Nutanix   *nutanix.Cluster
	IBMCloud  *ibmcloud.Cluster

	controlPlane Pool
	compute      []Pool
	// implicitEdge is nil unless an edge subnet would add a pool.
	implicitEdge *Pool
}

// file is the part of an install-config that is read at all.
type file struct {
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	ControlPlane    json.RawMessage            `json:"controlPlane"`
	Compute         []json.RawMessage          `json:"compute"`
	Platform        map[string]json.RawMessage `json:"platform"`
	FeatureSet      configv1.FeatureSet        `json:"featureSet"`
	FeatureGates    []string                   `json:"featureGates"`
	OSImageStream   string                     `json:"osImageStream"`
	Publish         string                     `json:"publish"`
	CredentialsMode string                     `json:"credentialsMode"`
	Networking      struct {
		MachineCIDR    string `json:"machineCIDR"`
		MachineNetwork []struct {
			CIDR string `json:"cidr"`
		} `json:"machineNetwork"`
	} `json:"networking"`
}

// pullSecretKey is the one top-level key of a pull secret, as JSON has it in a string or outside one.
var pullSecretKey = regexp.MustCompile(`"auths\\?"(\s|\\[nrt])*:(\s|\\[nrt])*\{`)

// holdsPullSecret finds a secret that was indented by mistake, and would be
// copied to every machine as a tag or be quoted in an error.
func (f file) holdsPullSecret() bool {
	content, err := json.Marshal(f)
	return err != nil || pullSecretKey.Match(content)
}

// A parser gathers every problem in one file.
type parser struct {
	file    file
	options Options
	since5  bool
	config  Config
	cloud   cloud
	// customGates holds what featureGates lists under CustomNoUpgrade.
	customGates map[configv1.FeatureGateName]bool
	errs        check.Errors
}

// maxValues bounds the memory that Parse takes. A large install-config has a few hundred.
const maxValues = 50_000

// Parse reads an install-config in YAML or JSON, in UTF-8 or UTF-16. Problems
// with its fields come all at once, as [machineset.FieldErrors]; those that depend
// on facts or on merged values come when a pool is built.
func Parse(data []byte, options Options) (*Config, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("the install-config is larger than %d MiB; check that it is the right file", MaxSize>>20)
	}
	since5, err := isSince5(options.Release)
	if err != nil {
		return nil, err
	}
	content, err := document.One(data, maxValues)
	if err != nil {
		return nil, fmt.Errorf("reading the install-config: %w", err)
	}
	if content[0] != '{' {
		return nil, errors.New("this is not an install-config: it should be a mapping with a platform key")
	}
	p := parser{options: options, since5: since5}
	if p.lenient(content, &p.file, nil); len(p.errs) > 0 {
		return nil, machineset.FieldErrors(p.errs)
	}
	if p.file.holdsPullSecret() {
		return nil, errors.New("the pull secret has slipped into another section; start its line with `pullSecret: `, unindented")
	}
	check.OneOf(&p.errs, nil, "publish", p.file.Publish, "External", "Internal", "Mixed")
	p.config.Name, p.config.TaintPropagation = p.file.Metadata.Name, since5
	p.readGates()
	if err := p.readPlatform(); err != nil {
		return nil, err
	}
	p.readPools()
	if len(p.errs) > 0 {
		return nil, machineset.FieldErrors(p.errs)
	}
	return &p.config, nil
}

// A cloud is one platform's part in reading pools.
type cloud struct {
	key string
	// machineAPIOnly says that no feature gate gives its pools Cluster API.
	machineAPIOnly bool
	// readPool decodes the pool's section for this cloud, which may be absent, and merges the defaults in.
	readPool func(pool *Pool, section json.RawMessage)
}

func (p *parser) readPlatform() error {
	readers := map[string]func(json.RawMessage, *field.Path){
		"aws":       p.readAWS,
		"azure":     p.readAzure,
		"openstack": p.readOpenStack,
		"gcp":       p.readGCP,
		"vsphere":   p.readVSphere,
		"nutanix":   p.readNutanix,
		"ibmcloud":  p.readIBMCloud,
	}
	supported := strings.Join(check.SortedKeys(readers), ", ")
	keys := slices.DeleteFunc(check.SortedKeys(p.file.Platform), func(key string) bool { return isAbsent(p.file.Platform[key]) })
	path := field.NewPath("platform")
	if len(keys) != 1 {
		return machineset.FieldErrors{field.Required(path, "give exactly one of "+supported)}
	}
	p.cloud.key = strings.ToLower(keys[0])
	read, ok := readers[p.cloud.key]
	if !ok {
		return fmt.Errorf("%w %.40q: machines can be built for %s", ErrUnsupportedPlatform, keys[0], supported)
	}
	read(p.file.Platform[keys[0]], path.Child(p.cloud.key))
	return nil
}

func isAbsent(section json.RawMessage) bool { return len(section) == 0 || string(section) == "null" }

// strict decodes a pool or a part of one, where an unknown key is a mistake.
func (p *parser) strict(section json.RawMessage, into any, path *field.Path) {
	if !isAbsent(section) {
		p.errs = append(p.errs, decode.Strict(section, into, path)...)
	}
}

// lenient decodes a section that also holds keys which do not concern machines.
func (p *parser) lenient(section json.RawMessage, into any, path *field.Path) {
	unknown, errs := decode.JSON(section, into, path)
	p.errs = append(p.errs, errs...)
	for _, key := range unknown {
		if key.Meant != "" {
			p.warn(key.Path, "unknown key, ignored; did you mean "+key.Meant+"?")
		}
	}
}

// hideValues keeps the values out of the errors since the given one. It is for a
// section with a login, which a slip of the finger can put under any key.
func (p *parser) hideValues(since int) {
	for _, problem := range p.errs[since:] {
		problem.BadValue = field.OmitValueType{}
	}
}

func (p *parser) warn(path *field.Path, message string) {
	p.config.Warnings = append(p.config.Warnings, machineset.Warning{Field: path.String(), Message: message})
}
