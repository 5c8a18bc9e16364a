package gcp

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/placement"
)

const defaultDiskGiB = 128

// disks returns the boot disk, and then the data disks.
func (b *builder) disks(labels map[string]string) []*machinev1beta1.GCPDisk {
	boot := b.disk("disks[0]", b.pool.OSDisk, labels)
	boot.Boot, boot.Image = true, b.image.ID
	disks := append(make([]*machinev1beta1.GCPDisk, 0, 1+len(b.pool.DataDisks)), boot)
	for _, disk := range b.pool.DataDisks {
		path := "disks[" + strconv.Itoa(len(disks)) + "]"
		data := b.disk(path, disk.Disk, labels)
		data.Image = b.or(path+".image", disk.Image.path(), "")
		disks = append(disks, data)
	}
	return disks
}

func (b *builder) disk(path string, disk Disk, labels map[string]string) *machinev1beta1.GCPDisk {
	b.Unstated(path + ".autoDelete") // a disk that someone chose to keep must not start being deleted
	return &machinev1beta1.GCPDisk{
		AutoDelete:    true,
		SizeGB:        placement.Or(&b.Builder, path+".sizeGb", disk.DiskSizeGB, defaultDiskGiB),
		Type:          b.or(path+".type", disk.DiskType, b.machineType.DefaultDisk()),
		Labels:        labels,
		EncryptionKey: b.encryptionKey(disk.EncryptionKey),
	}
}

func (b *builder) encryptionKey(key *EncryptionKey) *machinev1beta1.GCPEncryptionKeyReference {
	if key == nil {
		return nil
	}
	return &machinev1beta1.GCPEncryptionKeyReference{
		KMSKeyServiceAccount: key.KMSKeyServiceAccount,
		KMSKey: &machinev1beta1.GCPKMSKeyReference{
			Name:      key.KMSKey.Name,
			KeyRing:   key.KMSKey.KeyRing,
			Location:  cmp.Or(key.KMSKey.Location, b.cluster.Region),
			ProjectID: cmp.Or(key.KMSKey.ProjectID, b.cluster.ProjectID),
		},
	}
}

func (b *builder) validateDisks() {
	boot := b.Platform.Child("osDisk")
	b.validateDisk(boot, b.pool.OSDisk)
	if b.ControlPlane && b.pool.OSDisk.DiskType == gce.StandardDisk {
		b.Advise(field.Invalid(boot.Child("diskType"), gce.StandardDisk, "is too slow for etcd; use "+b.machineType.DefaultDisk()))
	}
	if !b.Errs.AtMost(b.Platform, "dataDisks", len(b.pool.DataDisks), gce.MaxDataDisks) {
		return
	}
	for i, disk := range b.pool.DataDisks {
		path := b.Platform.Child("dataDisks").Index(i)
		if disk.DiskSizeGB == 0 {
			b.Errs.Required(path, "diskSizeGB", "give the disk's size in GiB")
		}
		b.validateDisk(path, disk.Disk)
		if disk.Image != nil {
			b.validateOwnImage(path.Child("image"), *disk.Image)
		} else {
			b.Warn(path.Child("image"), "Machine API's webhook fills in a CoreOS image, so the disk will not be blank; name an empty image")
		}
	}
}

func (b *builder) validateDisk(path *field.Path, disk Disk) {
	if size := disk.DiskSizeGB; size != 0 && (size < gce.MinDiskGiB || size > gce.MaxDiskGiB) {
		b.Errs.Invalid(path, "diskSizeGB", size, fmt.Sprintf("must be %d to %d", gce.MinDiskGiB, gce.MaxDiskGiB))
	}
	switch {
	case disk.DiskType == "" && !b.machineType.Known():
		b.Warn(path.Child("diskType"), fmt.Sprintf("the disks that %s takes are not known; %s is assumed", b.machineType, b.machineType.DefaultDisk()))
	case b.machineType.RefusesDisk(disk.DiskType):
		b.Errs.Invalid(path, "diskType", disk.DiskType, fmt.Sprintf("%s cannot attach it; use %s", b.machineType, strings.Join(b.machineType.Disks(), " or ")))
	case !slices.Contains(gce.DiskTypes, disk.DiskType):
		check.OneOf(&b.Errs, path, "diskType", disk.DiskType, gce.DiskTypes...)
	}
	if disk.EncryptionKey != nil {
		b.validateKey(path.Child("encryptionKey"), *disk.EncryptionKey)
	}
}

func (b *builder) validateKey(path *field.Path, key EncryptionKey) {
	b.optional(path, "kmsKeyServiceAccount", key.KMSKeyServiceAccount, accountSyntax)
	if key.KMSKey == (KMSKey{}) {
		b.Errs.Required(path, "kmsKey", "give the key's name and keyRing, or remove encryptionKey")
		return
	}
	b.required(path, "kmsKey.name", key.KMSKey.Name, keySyntax)
	b.required(path, "kmsKey.keyRing", key.KMSKey.KeyRing, keySyntax)
	b.optional(path, "kmsKey.location", key.KMSKey.Location, nameSyntax)
	b.optional(path, "kmsKey.projectID", key.KMSKey.ProjectID, projectSyntax)
}
