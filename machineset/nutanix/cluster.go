package nutanix

import machinev1 "github.com/openshift/api/machine/v1"

// Cluster holds the facts that all of a cluster's pools share. It needs InfraID,
// and either the pool's FailureDomains or PrismElement with Subnets.
type Cluster struct {
	// InfraID is the Infrastructure object's status.infrastructureName.
	InfraID string

	// PrismElement and Subnets are where a pool that names no failure domain runs.
	PrismElement machinev1.NutanixResourceIdentifier
	Subnets      []machinev1.NutanixResourceIdentifier
	// FailureDomains are those that a pool can name. A pool never defaults to them.
	FailureDomains []FailureDomain
	// Observed is what live sets use.
	Observed Observed

	// Compute and ControlPlane name what machines of each kind refer to.
	Compute, ControlPlane Resources
	// CredentialsSecret defaults to nutanix-credentials.
	CredentialsSecret string
}

// Observed serves new sets where nothing else is stated. It is never written to a
// running set, since it changes as the sets that showed it come and go.
type Observed struct {
	Image        machinev1.NutanixResourceIdentifier
	PrismElement machinev1.NutanixResourceIdentifier
	Subnets      []machinev1.NutanixResourceIdentifier
}

// Resources names what older and user-provisioned clusters call something else.
type Resources struct {
	// UserDataSecret defaults to worker-user-data or master-user-data.
	UserDataSecret string
}

// FailureDomain is a Prism Element with its subnets.
type FailureDomain struct {
	// Name has at most 64 characters, and must be in the Infrastructure object too.
	Name         string
	PrismElement machinev1.NutanixResourceIdentifier
	// Subnets has 1 to 32 items.
	Subnets []machinev1.NutanixResourceIdentifier
	// StorageContainers and DataSourceImages say what a data disk's reference names mean here.
	StorageContainers, DataSourceImages []StorageReference
}

// ByUUID identifies something in Prism. No UUID gives the zero value.
func ByUUID(uuid string) machinev1.NutanixResourceIdentifier {
	if uuid == "" {
		return machinev1.NutanixResourceIdentifier{}
	}
	return machinev1.NutanixResourceIdentifier{Type: machinev1.NutanixIdentifierUUID, UUID: &uuid}
}

// ByName identifies something in Prism. No name gives the zero value.
func ByName(name string) machinev1.NutanixResourceIdentifier {
	if name == "" {
		return machinev1.NutanixResourceIdentifier{}
	}
	return machinev1.NutanixResourceIdentifier{Type: machinev1.NutanixIdentifierName, Name: &name}
}
