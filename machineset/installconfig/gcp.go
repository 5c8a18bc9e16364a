package installconfig

import (
	"encoding/json"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/machineset/gcp"
)

type gcpSection struct {
	ProjectID          string                              `json:"projectID"`
	Region             string                              `json:"region"`
	Network            string                              `json:"network"`
	NetworkProjectID   string                              `json:"networkProjectID"`
	ComputeSubnet      string                              `json:"computeSubnet"`
	ControlPlaneSubnet string                              `json:"controlPlaneSubnet"`
	UserLabels         []gcp.Label                         `json:"userLabels"`
	UserTags           []machinev1beta1.ResourceManagerTag `json:"userTags"`
	Defaults           json.RawMessage                     `json:"defaultMachinePlatform"`
}

func (p *parser) readGCP(content json.RawMessage, path *field.Path) {
	var section gcpSection
	p.lenient(content, &section, path)
	p.config.Platform = configv1.GCPPlatformType
	p.config.GCP = &gcp.Cluster{
		InfraID:          p.options.InfraID,
		ProjectID:        section.ProjectID,
		Region:           section.Region,
		Network:          section.Network,
		NetworkProjectID: section.NetworkProjectID,
		UserLabels:       section.UserLabels,
		UserTags:         section.UserTags,
		Compute:          gcp.Resources{Subnet: section.ComputeSubnet},
		ControlPlane:     gcp.Resources{Subnet: section.ControlPlaneSubnet},
	}
	p.checkGCPNetwork(section, path)

	var defaults gcp.Pool
	p.strict(section.Defaults, &defaults, path.Child(defaultsKey))
	if defaults.OSDisk.DiskType == gce.StandardDisk {
		p.errs.Invalid(path.Child(defaultsKey), "osDisk.diskType", gce.StandardDisk, "is too slow for the control plane; set it on the compute pool alone")
	}
	p.cloud.readPool = func(pool *Pool, content json.RawMessage) {
		pool.GCP = &gcp.Pool{}
		p.strict(content, pool.GCP, pool.Options.Path.Child("platform", "gcp"))
		inherit(pool, pool.GCP, &defaults, "gcp")
		pool.stated(path, "projectID", "region", "network", "networkProjectID", "userLabels", "userTags")
		pool.origins = append(pool.origins,
			origin{"cluster.compute.subnet", path.Child("computeSubnet").String()},
			origin{"cluster.controlPlane.subnet", path.Child("controlPlaneSubnet").String()})
	}
}

func (p *parser) checkGCPNetwork(section gcpSection, path *field.Path) {
	if section.Network+section.NetworkProjectID+section.ComputeSubnet+section.ControlPlaneSubnet == "" {
		return
	}
	need := func(key, value string) {
		if value == "" {
			p.errs.Required(path, key, "a network of your own needs all of network, computeSubnet and controlPlaneSubnet")
		}
	}
	need("network", section.Network)
	need("computeSubnet", section.ComputeSubnet)
	need("controlPlaneSubnet", section.ControlPlaneSubnet)
	if mode := p.file.CredentialsMode; section.NetworkProjectID != "" && mode != "Manual" && mode != "Passthrough" {
		p.errs.Invalid(nil, "credentialsMode", mode, "must be Manual or Passthrough for a shared VPC, which platform.gcp.networkProjectID names")
	}
}
