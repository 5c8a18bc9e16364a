package bootimage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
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
	holder jsonpath.Node
	key    string
}

func (r glanceRef) name() string { return r.holder.Text(r.key) }

func (s *candidate) glanceRefs() []glanceRef {
	refs := []glanceRef{{s.spec.Child("rootVolume"), "sourceUUID"}, {s.spec, "image"}} // sourceUUID holds a name too
	if s.IsClusterAPI() {
		refs = []glanceRef{{s.spec.Child("image", "filter"), "name"}}
	}
	return slices.DeleteFunc(refs, func(ref glanceRef) bool { return ref.name() == "" })
}

func openStackUnsupported(s *candidate) *skip {
	if s.options.GlanceImage == "" {
		return skipf(ReasonUnsupportedPlatform, "is on OpenStack, where the stream has only a download; upload it to Glance and give the image's name")
	}
	return nil
}

func openStackSwaps(s *candidate, in lookup) ([]swap, *skip) {
	refs, target := s.glanceRefs(), s.options.GlanceImage
	if len(refs) == 0 || s.IsClusterAPI() && len(refs[0].holder.Fields) > 1 {
		return nil, skipf(ReasonUnknownOrigin, "does not give its image by name alone, so whose it is cannot be known")
	}
	for _, ref := range refs {
		if skipped := s.skipGlanceImage(ref.name()); skipped != nil {
			return nil, skipped
		}
	}
	disk, err := in.openStackDisk()
	if err != nil {
		return nil, skipMissing(err)
	}
	if !couldHold(target, s.infraID(), disk) {
		return nil, skipf(ReasonNotInStream, "needs release %s for %s, which the upload %s is not; upload that disk and give its name",
			disk.Release, in.architecture.RPM(), target)
	}
	swaps := make([]swap, len(refs))
	for i, ref := range refs {
		name := ref.name()
		swaps[i] = swap{
			from: name, to: target, current: name == target,
			downgrade: isNewer(name, disk.Release) || isNewer(name, target),
			apply:     func(edited *candidate) { edited.glanceRefs()[i].holder.Set(ref.key, target) },
		}
	}
	return swaps, nil
}

// couldHold is false if an upload's name shows that it holds another disk. A name
// from Resolve tells exactly; the caller's own may hold the date of the upload.
func couldHold(name, infraID string, disk Resolution) bool {
	have, want, architecture := parseRelease(name), parseRelease(disk.Release), cloud.ArchitectureOfImage(name)
	sameRelease := have.major == want.major
	if isHostedUpload(name, infraID) {
		sameRelease, architecture = have == want, cmp.Or(architecture, machineset.AMD64)
	}
	return (sameRelease || !have.known() || !want.known()) && (architecture == "" || architecture == disk.Image.Architecture)
}

func (s *candidate) skipGlanceImage(name string) *skip {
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
