package installconfig

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

const (
	controlPlaneName = "master"
	workerName       = "worker"
	edgeName         = "edge"
	defaultOSStream  = "rhel-10"
)

// poolSection is controlPlane, or an item of compute.
type poolSection struct {
	Name         string                     `json:"name"`
	Replicas     *int32                     `json:"replicas"`
	Architecture string                     `json:"architecture"`
	Management   machineset.Management      `json:"management"`
	Platform     map[string]json.RawMessage `json:"platform"`

	// These become MachineConfigs or Secrets, and change no machine object.
	Hyperthreading string            `json:"hyperthreading"`
	DiskSetup      []json.RawMessage `json:"diskSetup"`
	Fencing        json.RawMessage   `json:"fencing"`
}

func (p *parser) readPools() {
	p.needGate(p.file.OSImageStream != "", gateOSStreams, nil, "osImageStream")
	check.OneOf(&p.errs, nil, "osImageStream", p.file.OSImageStream, "rhel-9", defaultOSStream)
	p.config.controlPlane = p.readPool(p.file.ControlPlane, field.NewPath("controlPlane"), controlPlaneName)

	compute := field.NewPath("compute")
	if limit := 2; len(p.file.Compute) > limit {
		p.errs.Invalid(compute, "", len(p.file.Compute), "an install-config has at most two compute pools: worker, and on AWS edge")
		return
	}
	for i, section := range p.file.Compute {
		p.config.compute = append(p.config.compute, p.readPool(section, compute.Index(i), ""))
	}
	if !p.hasPool(workerName) {
		p.config.compute = append(p.config.compute, p.readPool(nil, compute.Key(workerName), workerName))
	}
	if p.config.AWS != nil && !p.hasPool(edgeName) {
		p.config.implicitEdge = new(p.readPool(nil, compute.Key(edgeName), edgeName))
	}
}

func (p *parser) hasPool(name string) bool {
	return slices.ContainsFunc(p.config.compute, func(pool Pool) bool { return pool.Spec.Name == name })
}

// readPool takes the name from the section unless the pool's place fixes it.
func (p *parser) readPool(content json.RawMessage, path *field.Path, fixedName string) Pool {
	var section poolSection
	before := len(p.errs)
	p.strict(content, &section, path)
	pool := Pool{
		Spec:    machineset.Pool{Name: cmp.Or(fixedName, section.Name), Replicas: section.Replicas, OSStream: p.osStream()},
		Options: machineset.Options{Path: path},
	}
	if fixedName == controlPlaneName {
		pool.Spec.Role = controlPlaneName
	} else if decoded := len(p.errs) == before || section.Name != ""; fixedName == "" && decoded {
		p.checkComputeName(pool)
	}
	if section.Replicas != nil && *section.Replicas < 0 {
		p.errs.Invalid(path, "replicas", *section.Replicas, "must not be negative")
	}
	check.OneOf(&p.errs, path, "hyperthreading", section.Hyperthreading, "Enabled", "Disabled")
	p.needGate(len(section.DiskSetup) > 0, gateDiskSetup, path, "diskSetup")
	pool.Spec.Architecture = p.architecture(pool, section.Architecture)
	pool.Spec.Management = p.management(pool, section.Management)

	var own json.RawMessage
	for _, key := range check.SortedKeys(section.Platform) {
		if strings.EqualFold(key, p.cloud.key) && own == nil {
			own = section.Platform[key]
		} else if !isAbsent(section.Platform[key]) {
			p.errs.Forbidden(path.Child("platform"), key, "the only key here is the cluster's platform, "+p.cloud.key)
		}
	}
	p.cloud.readPool(&pool, own)
	return pool
}

func (p *parser) checkComputeName(pool Pool) {
	choices := []string{workerName}
	if p.config.AWS != nil {
		choices = append(choices, edgeName)
	}
	check.RequiredOneOf(&p.errs, pool.Options.Path, "name", pool.Spec.Name, choices...)
	if p.hasPool(pool.Spec.Name) {
		p.errs = append(p.errs, field.Duplicate(pool.Options.Path.Child("name"), pool.Spec.Name))
	}
}

func (p *parser) osStream() string {
	if p.since5 && p.enabled(gateOSStreams) {
		return cmp.Or(p.file.OSImageStream, defaultOSStream)
	}
	return p.file.OSImageStream
}

func (p *parser) architecture(pool Pool, given string) machineset.Architecture {
	if given == "" && pool.Spec.Name == edgeName && len(p.config.compute) > 0 {
		return p.config.compute[0].Spec.Architecture
	}
	architecture, err := machineset.ParseArchitecture(cmp.Or(given, string(machineset.AMD64)))
	if err != nil {
		check.OneOf(&p.errs, pool.Options.Path, "architecture", machineset.Architecture(given), machineset.AMD64, machineset.ARM64, machineset.PPC64LE, machineset.S390X)
	}
	if plane := p.config.controlPlane.Spec.Architecture; err == nil && plane != "" && plane != architecture && p.config.AWS == nil && p.config.GCP == nil {
		p.errs.Invalid(pool.Options.Path, "architecture", architecture, "must be the control plane's, "+string(plane)+"; only AWS and GCP install mixed clusters")
	}
	return architecture
}

func (p *parser) management(pool Pool, given machineset.Management) machineset.Management {
	path := pool.Options.Path
	check.OneOf(&p.errs, path, "management", given, machineset.MachineAPI, machineset.ClusterAPI)
	if pool.Spec.Name == controlPlaneName {
		if given == machineset.ClusterAPI {
			p.errs.Invalid(path, "management", given, "a control plane runs on MachineAPI only")
		}
		return machineset.MachineAPI
	}
	if given == machineset.ClusterAPI && p.cloud.machineAPIOnly {
		p.errs.Invalid(path, "management", given, "pools on "+p.cloud.key+" run on MachineAPI only")
		return given
	}
	p.needGate(given == machineset.ClusterAPI, gateClusterAPI+configv1.FeatureGateName(p.config.Platform), path, "management")
	if !p.since5 {
		return cmp.Or(given, machineset.MachineAPI)
	}
	return cmp.Or(given, machineset.DefaultManagement(p.config.Platform, p.config.FeatureGates))
}
