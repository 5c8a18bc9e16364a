package machineapi

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	capg "sigs.k8s.io/cluster-api-provider-gcp/api/v1beta1"

	"github.com/poolwright/poolwright/internal/gce"
)

// What CAPG's CRD and webhook refuse, although Machine API may have run it.

const maxGCPKeyName, maxGCPKeyAccount = 160, 85

var (
	gcpKeyName    = regexp.MustCompile(`^projects/[-_:A-Za-z0-9]+/locations/[-\w]+/keyRings/[-\w]+/cryptoKeys/[-\w]+$`)
	gcpKeyAccount = regexp.MustCompile(`^[-\w.]+@[-\w.]+\.iam\.gserviceaccount\.com$`)
)

func (c *converter) rejectedOnGCP(machine MachineSpec, _ []byte, path *field.Path) {
	spec := machine.GCP
	policy := string(valueOf(spec.ConfidentialCompute))
	if families := gce.ConfidentialFamilies(policy); families != nil {
		c.loseIf(gce.MachineType(spec.InstanceType).LacksConfidential(policy), path, "confidentialCompute",
			"Cluster API takes it only on the families "+strings.Join(families, ", "))
		c.loseIf(valueOf(spec.OnHostMaintenance) != capg.HostMaintenancePolicyTerminate, path, "onHostMaintenance", "confidential machines need Terminate")
	}
	// A data disk's key has been reported already unless it is this one.
	key := valueOf(spec.RootDiskEncryptionKey)
	if name := valueOf(key.ManagedKey).KMSKeyName; name != "" {
		c.loseIf(len(name) > maxGCPKeyName || !gcpKeyName.MatchString(name), path, "disks",
			"Cluster API takes a key whose path has at most 160 characters, and whose project has no domain; give the project's number, or use another key")
	}
	if account := valueOf(key.KMSKeyServiceAccount); account != "" {
		c.loseIf(len(account) > maxGCPKeyAccount || !gcpKeyAccount.MatchString(account), path, "disks",
			"Cluster API takes a kmsKeyServiceAccount of at most 85 characters that ends in .iam.gserviceaccount.com")
	}
}
