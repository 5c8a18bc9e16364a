package bootimage

import (
	"cmp"
	"strings"

	"github.com/poolwright/poolwright/machineset"
)

const (
	gcpStockPrefix = "projects/rhcos-cloud/global/images/"
	gcpURLPrefix   = "https://www.googleapis.com/compute/v1/"
)

func gcpSwaps(s *subject, in lookup) ([]swap, *skip) {
	bootDisks := []node{s.spec} // Cluster API has the image at the top
	if !s.isClusterAPI() {
		bootDisks = nil
		for _, disk := range s.spec.items("disks") {
			if disk.flag("boot") {
				bootDisks = append(bootDisks, disk)
			}
		}
	}
	if len(bootDisks) == 0 {
		return nil, skipf(ReasonUnknownOrigin, "has no boot disk, so it names no image; set boot: true on one of its disks")
	}
	target, err := in.gcpImage()
	swaps := make([]swap, len(bootDisks))
	for i, disk := range bootDisks {
		path := disk.text("image")
		current, listed := s.listed(path)
		isTarget := strings.TrimPrefix(path, gcpURLPrefix) == target.Image.ID
		switch {
		case path == "":
			return nil, skipf(ReasonUnknownOrigin, "names no image for its boot disk; set one to have it updated")
		case !isTarget && !listed && !strings.HasPrefix(path, gcpStockPrefix):
			return nil, skipf(ReasonCustomImage, "boots %s, a custom image; a stock one is written as %sNAME", path, gcpStockPrefix)
		case err != nil:
			return nil, skipMissing(err)
		}
		swaps[i] = swap{
			from: path, to: target.Image.ID, current: isTarget,
			downgrade:    isNewer(cmp.Or(current.release, path), cmp.Or(target.Release, target.Image.ID)),
			architecture: cmp.Or(current.architecture, architectureInName(path)),
			apply:        func() { disk.set("image", target.Image.ID) },
		}
	}
	return swaps, nil
}

// architectureInName reads the ending that GCP and Glance names have, or returns "".
func architectureInName(name string) machineset.Architecture {
	if strings.HasSuffix(name, "-x86-64") {
		return machineset.AMD64
	}
	architecture, _ := machineset.ParseArchitecture(name[strings.LastIndexByte(name, '-')+1:])
	return architecture
}
