package bootimage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

var (
	glanceID = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	// uploadEnding is what Resolve appends to a hosted upload's name. Any other
	// ending, such as -hardened, makes it the customer's own.
	uploadEnding = regexp.MustCompile(`^-\d+(\.\d+)?\.20\d{6,12}[-.\d]*(-aarch64|-ppc64le|-s390x)?$`)
)

// A glanceRef is a key that holds an image's name.
type glanceRef struct {
	holder node
	key    string
}

func (s *subject) glanceRefs() []glanceRef {
	refs := []glanceRef{{s.spec.child("rootVolume"), "sourceUUID"}, {s.spec, "image"}} // sourceUUID holds a name too
	if s.isClusterAPI() {
		refs = []glanceRef{{s.spec.child("image", "filter"), "name"}}
	}
	return slices.DeleteFunc(refs, func(ref glanceRef) bool { return ref.holder.text(ref.key) == "" })
}

func openStackSwaps(s *subject, in lookup) ([]swap, *skip) {
	refs, target := s.glanceRefs(), s.options.GlanceImage
	if len(refs) == 0 || s.isClusterAPI() && len(refs[0].holder.fields) > 1 {
		return nil, skipf(ReasonUnknownOrigin, "does not give its image by name alone, so whose it is cannot be known")
	}
	swaps := make([]swap, len(refs))
	for i, ref := range refs {
		name := ref.holder.text(ref.key)
		if skipped := s.skipGlanceImage(name); skipped != nil {
			return nil, skipped
		}
		swaps[i] = swap{
			from: name, to: target, current: name == target, architecture: architectureInName(name),
			apply: func() { ref.holder.set(ref.key, target) },
		}
	}
	disk, err := in.openStackDisk()
	if err != nil {
		return nil, skipMissing(err)
	}
	uploaded, wanted, uploadedFor := parseRelease(target), parseRelease(disk.Release), architectureInName(target)
	if uploadedFor == "" && isHostedUpload(target, s.infraID()) {
		uploadedFor = machineset.AMD64 // the only one that Resolve leaves out of the name
	}
	if uploaded.known() && wanted.known() && uploaded.major != wanted.major || uploadedFor != "" && uploadedFor != in.architecture {
		return nil, skipf(ReasonNotInStream, "needs release %s for %s, which the upload %s is not; give the upload for its OS stream and architecture",
			disk.Release, in.architecture.RPM(), target)
	}
	if !uploaded.known() {
		uploaded = wanted
	}
	for i := range swaps {
		swaps[i].downgrade = parseRelease(swaps[i].from).after(uploaded)
	}
	return swaps, nil
}

func (s *subject) skipGlanceImage(name string) *skip {
	infraID := s.infraID()
	switch {
	case name == s.options.GlanceImage, slices.Contains(s.options.EarlierGlanceImages, name):
	case name == names.GlanceImage(infraID), isHostedUpload(name, infraID):
	case glanceID.MatchString(name), infraID == "":
		return skipf(ReasonUnknownOrigin, "boots %s, and nothing shows whose that is; if it is stock, list it as an earlier upload", name)
	default:
		return skipf(ReasonCustomImage, "boots %s, a custom image; if it is stock, list it as an earlier upload", name)
	}
	return nil
}

func isHostedUpload(name, infraID string) bool {
	ending, found := strings.CutPrefix(name, names.GlanceImage(infraID))
	if !found {
		ending, found = strings.CutPrefix(name, "rhcos")
	}
	return found && uploadEnding.MatchString(ending)
}
