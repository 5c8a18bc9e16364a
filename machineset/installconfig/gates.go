package installconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

const (
	gateOSStreams      configv1.FeatureGateName = "OSStreams"
	gateDedicatedHosts configv1.FeatureGateName = "AWSDedicatedHosts"
	gateAWSDualStack   configv1.FeatureGateName = "AWSDualStackInstall"
	gateAzureDualStack configv1.FeatureGateName = "AzureDualStackInstall"
	gateAzureMultiDisk configv1.FeatureGateName = "AzureMultiDisk"
	gateDiskSetup      configv1.FeatureGateName = "MultiDiskSetup"
	// gateClusterAPI is followed by the platform's name.
	gateClusterAPI configv1.FeatureGateName = "ClusterAPIMachineManagement"
)

// previewGates concern machines and are reported for any platform; the preview feature
// sets turn every one on. Keeping the list here spares importers openshift/api's features package.
var previewGates = []configv1.FeatureGateName{
	gateDedicatedHosts, gateAWSDualStack, gateAzureDualStack, gateAzureMultiDisk,
	gateClusterAPI + "AWS", gateClusterAPI + "Azure", gateClusterAPI + "GCP", gateClusterAPI + "OpenStack",
	gateDiskSetup, gateOSStreams,
}

var releaseVersion = regexp.MustCompile(`^v?([4-9]|[1-9][0-9])\.[0-9]+([.-].+)?$`)

func isSince5(release string) (bool, error) {
	parts := releaseVersion.FindStringSubmatch(release)
	if release != "" && parts == nil {
		return false, fmt.Errorf("release %q is not an OpenShift version; write it like 4.20 or 5.0.1", release)
	}
	return release == "" || parts[1] != "4", nil
}

var before416 = regexp.MustCompile(`^v?4\.([0-9]|1[0-5])([.-]|$)`)

func (p *parser) readGates() {
	switch p.file.FeatureSet {
	case configv1.TechPreviewNoUpgrade, configv1.DevPreviewNoUpgrade:
		p.config.FeatureGates = slices.Clone(previewGates)
	case configv1.CustomNoUpgrade:
		p.readCustomGates()
		return
	case configv1.Default, configv1.OKD:
		if p.since5 {
			p.config.FeatureGates = []configv1.FeatureGateName{gateOSStreams}
		}
	default:
		check.OneOf(&p.errs, nil, "featureSet", p.file.FeatureSet, configv1.TechPreviewNoUpgrade, configv1.DevPreviewNoUpgrade, configv1.CustomNoUpgrade, configv1.OKD)
	}
	if len(p.file.FeatureGates) > 0 {
		p.errs.Forbidden(nil, "featureGates", "needs featureSet: CustomNoUpgrade")
	}
}

// readCustomGates turns on only what is listed, not even the default gates.
func (p *parser) readCustomGates() {
	enabled := map[configv1.FeatureGateName]bool{}
	for i, entry := range p.file.FeatureGates {
		name, value, _ := strings.Cut(entry, "=")
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			p.errs.Invalid(field.NewPath("featureGates").Index(i), "", fmt.Sprintf("%.60s", entry), "write it as Name=true or Name=false")
		}
		enabled[configv1.FeatureGateName(strings.TrimSpace(name))] = on
	}
	p.customGates = enabled
	p.config.FeatureGates = slices.DeleteFunc(slices.Clone(previewGates), func(gate configv1.FeatureGateName) bool { return !enabled[gate] })
}

// addGates adds those of one platform's own gates that the feature set turns on.
func (p *parser) addGates(onByDefault bool, gates ...configv1.FeatureGateName) {
	set := p.file.FeatureSet
	preview := set == configv1.TechPreviewNoUpgrade || set == configv1.DevPreviewNoUpgrade
	for _, gate := range gates {
		if preview || p.customGates[gate] || onByDefault && set != configv1.CustomNoUpgrade {
			p.config.FeatureGates = append(p.config.FeatureGates, gate)
		}
	}
	slices.Sort(p.config.FeatureGates)
}

func (p *parser) enabled(gate configv1.FeatureGateName) bool {
	return slices.Contains(p.config.FeatureGates, gate)
}

// needGate reports a field that is used without its gate.
func (p *parser) needGate(used bool, gate configv1.FeatureGateName, parent *field.Path, name string) {
	if used && !p.enabled(gate) {
		p.errs.Forbidden(parent, name, fmt.Sprintf("needs the feature gate %s; set featureSet: TechPreviewNoUpgrade, or list the gate under CustomNoUpgrade", gate))
	}
}
