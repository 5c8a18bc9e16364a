package bootimage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
)

const (
	gcpStockPrefix = "projects/rhcos-cloud/global/images/"
	gcpURLPrefix   = "https://www.googleapis.com/compute/v1/"
)

func (s *candidate) gcpBootDisks() []jsonpath.Node {
	if s.IsClusterAPI() {
		return []jsonpath.Node{s.spec} // it has the image at the top
	}
	return slices.DeleteFunc(s.spec.Items("disks"), func(disk jsonpath.Node) bool { return !disk.Flag("boot") })
}

func gcpImageArchitecture(s *candidate) machineset.Architecture {
	image, _ := s.listed(s.row.Image.Text(s.spec.Fields))
	return image.architecture
}

func gcpSwaps(s *candidate, in lookup) ([]swap, *skip) {
	bootDisks := s.gcpBootDisks()
	if len(bootDisks) == 0 {
		return nil, skipf(ReasonUnknownOrigin, "has no boot disk, so it names no image; set boot: true on one of its disks")
	}
	target, err := in.gcpImage()
	swaps := make([]swap, len(bootDisks))
	for i, disk := range bootDisks {
		path := disk.Text("image")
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
			downgrade: isNewer(cmp.Or(current.release, path), cmp.Or(target.Release, target.Image.ID)),
			apply:     func(edited *candidate) { edited.gcpBootDisks()[i].Set("image", target.Image.ID) },
		}
	}
	return swaps, nil
}
