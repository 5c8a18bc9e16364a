package nutanix

import (
	"cmp"

	machinev1 "github.com/openshift/api/machine/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
)

type (
	providerSpec = machinev1.NutanixMachineProviderConfig
	identifier   = machinev1.NutanixResourceIdentifier
)

const (
	defaultSockets             = 4
	defaultControlPlaneSockets = 8
	defaultMemoryMiB           = 16384
	defaultDiskGiB             = 120
)

// sharedSpec is the part of the provider spec that is the same in every domain.
// It shares memory with the inputs, and leaves the package only as JSON.
func (b *builder) sharedSpec() providerSpec {
	base := &b.Builder
	placement.ClearedIfNone(base, "categories", b.pool.Categories)
	placement.ClearedIfNone(base, "gpus", b.pool.GPUs)
	placement.ClearedIfNone(base, "dataDisks", b.pool.DataDisks)
	sockets := int32(defaultSockets)
	if b.ControlPlane {
		sockets = defaultControlPlaneSockets
	}
	credentials := b.Fact("credentialsSecret.name", b.cluster.CredentialsSecret, "nutanix-credentials")
	return providerSpec{
		TypeMeta:          metav1.TypeMeta{APIVersion: "machine.openshift.io/v1", Kind: providerspec.NutanixKind},
		UserDataSecret:    &corev1.LocalObjectReference{Name: b.UserDataSecret(b.resources.UserDataSecret)},
		CredentialsSecret: &corev1.LocalObjectReference{Name: credentials},
		Image:             b.bootImage(),
		VCPUSockets:       placement.Or(base, "vcpuSockets", b.pool.Sockets, sockets),
		VCPUsPerSocket:    placement.Or(base, "vcpusPerSocket", b.pool.CoresPerSocket, 1),
		MemorySize:        bytes(placement.Or(base, "memorySize", b.pool.MemoryMiB, defaultMemoryMiB) << 20),
		SystemDiskSize:    bytes(placement.Or(base, "systemDiskSize", b.pool.OSDisk.SizeGiB, defaultDiskGiB) << 30),
		BootType:          b.pool.BootType,
		Project:           ptr.Deref(b.pool.Project, identifier{}),
		Categories:        b.pool.Categories,
		GPUs:              b.pool.GPUs,
	}
}

func bytes(count int64) resource.Quantity { return *resource.NewQuantity(count, resource.BinarySI) }

func (b *builder) bootImage() identifier {
	if stated := cmp.Or(ByUUID(b.image.ID), ByName(b.image.Name)); stated.Type != "" {
		return stated
	}
	b.Unstated("image")
	b.Defaulted("image")
	if observed := b.cluster.Observed.Image; textOf(observed) != "" {
		return observed
	}
	return ByName(names.ImportedImage(b.cluster.InfraID))
}

// textOf returns the UUID or the name, whichever the identifier's type says.
func textOf(id identifier) string {
	switch id.Type {
	case machinev1.NutanixIdentifierUUID:
		return ptr.Deref(id.UUID, "")
	case machinev1.NutanixIdentifierName:
		return ptr.Deref(id.Name, "")
	}
	return ""
}
