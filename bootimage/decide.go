package bootimage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

var errNoStreams = errors.New("there is no stream metadata to decide by; get it from Parse")

// A skip is why an object is left alone. Its text follows the object's name.
type skip struct {
	reason Reason
	text   string
}

func skipf(reason Reason, format string, args ...any) *skip {
	return &skip{reason, fmt.Sprintf(format, args...)}
}

// A swap pairs a stock image in a spec with the one that the stream has in its place.
type swap struct {
	from, to string
	// current says that from is as good as to.
	current bool
	// downgrade says that from is known to be the newer.
	downgrade bool
	// apply makes the change in an editable copy of the set.
	apply func(*candidate)
}

func (s *candidate) decide(find others) (Decision, error) {
	if s.streams.isEmpty() {
		return Decision{}, errNoStreams
	}
	swaps, skipped := s.judge(find)
	if len(s.errs) > 0 {
		return Decision{}, machineset.FieldErrors(s.errs[:1]) // the rest follow from the first
	}
	if skipped != nil {
		return Decision{Outcome: Skipped, Reason: skipped.reason, Message: s.String() + " " + skipped.text}, nil
	}
	image := swaps[0].from
	if swaps = slices.DeleteFunc(swaps, func(w swap) bool { return w.current }); len(swaps) == 0 {
		return Decision{Outcome: Current, Reason: ReasonUpToDate, Message: s.String() + " already boots " + image}, nil
	}
	return s.change(swaps)
}

// judge applies the rules in their documented order. Its results mean nothing if s.errs is not empty.
func (s *candidate) judge(find others) ([]swap, *skip) {
	// These need no template, which a deployment's old sets may have outlived.
	if skipped := cmp.Or(s.skipOwned(s.metadata, "is"), s.skipMirror(find)); skipped != nil {
		return nil, skipped
	}
	if s.IsClusterAPI() {
		s.findTemplate(find)
	} else {
		s.openProviderSpec()
	}
	if len(s.errs) > 0 {
		return nil, nil
	}
	architecture, unknown := s.architecture()
	if skipped := cmp.Or(s.skipOwnedTemplate(), s.skipWindows(), s.skipUnsupported(), unknown); skipped != nil {
		return nil, skipped
	}
	in := lookup{streams: s.streams, osStream: s.label(names.OSStreamLabel), platform: s.platform(), architecture: architecture}
	swaps, skipped := platforms[s.platform()].swaps(s, in)
	for _, w := range swaps {
		if w.downgrade && !w.current {
			return nil, skipf(ReasonDowngrade, "boots %s, which is newer than the stream's %s; if it runs another OS stream, say so in its label %s",
				w.from, w.to, names.OSStreamLabel)
		}
	}
	return swaps, skipped
}

// listed looks an image up in the release's streams and then in the known ones.
func (s *candidate) listed(key string) (listing, bool) {
	if image, found := s.streams.listed[key]; found {
		return image, true
	}
	for _, known := range s.options.Known {
		if image, found := orZero(known).listed[key]; found {
			return image, true
		}
	}
	return listing{}, false
}

// skipMissing words a failed lookup, whose cure is meant for new pools, for an update.
func skipMissing(err error) *skip {
	if missing, ok := errors.AsType[*NotInStreamError](err); ok {
		missing.cure = ""
	}
	return skipf(ReasonNotInStream, "keeps its image: %v", err)
}
