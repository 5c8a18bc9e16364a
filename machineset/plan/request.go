package plan

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// userDataField is how a Cluster API build lists the one unstated field that is on the set, not in its template.
const userDataField = "bootstrap.dataSecretName"

// A specRequest is what a pool asks of one set's machine spec.
type specRequest struct {
	*cloud.Spec
	built map[string]any
	live  map[string]any // nil for a new set, or if its template is gone
	// want is built without its empty values, and with its defaults marked as such.
	want   map[string]any
	record specRecord

	// released lists the defaults that are written after all, since the live values no longer fit.
	released []string
	// keptImage is the live image, if that is left to whoever updates it.
	keptImage any
	// keepsNoImage says the same of a template that names none, and has its provider look one up.
	keepsNoImage bool
	// staysWindows says that the image is kept because the pool's is for another operating system.
	staysWindows bool
}

func (p *pool) askFor(d domain) specRequest {
	var ask specRequest
	ask.Spec, ask.built = specOf(d.want.set, d.want.template)
	if d.live != nil {
		if _, ask.live = specOf(d.live, d.template); d.template != nil {
			ask.live = ask.Canonical.AsWritten(d.template.id.Name, ask.live)
		}
	}
	ask.built = ask.withImageOnLiveVolume(d)
	ask.want = ask.marked(d)
	ask.record = specRecord{MachineSpec: ask.claims(d), OSStream: p.result.Pool.OSStream}
	ask.record.noteFacts(d)
	ask.record.Digest, ask.record.ImageDigest = ask.digests()

	newArchitecture := d.record.Architecture != "" && d.record.Architecture != p.result.Pool.Architecture
	newImage := newArchitecture || d.live != nil && d.osStream() != p.result.Pool.OSStream
	ask.staysWindows = p.leavesWindows(d, ask)
	if ask.staysWindows || p.options.KeepImage && !newImage && d.live != nil {
		ask.keptImage = ask.liveImage()
		_, named := ask.Image.Find(ask.Canonical.Trim(ask.live))
		ask.keepsNoImage = d.template != nil && !named
		// Whatever the built image does meanwhile, the record has no reason to change.
		ask.record.ImageDigest = d.record.ImageDigest
	}
	ask.released = ask.toRelease(d, newArchitecture, newImage)
	return ask
}

// leavesWindows says that someone else made a set run Windows, and that the pool names neither an operating system nor an image.
func (p *pool) leavesWindows(d domain, ask specRequest) bool {
	label := machineLabelsPath.Child(names.OSLabel)
	if d.live == nil || p.result.Pool.OperatingSystem != "" || p.result.OwnImage || label.Get(d.want.set.Object) != nil || d.record.Fields.States(label) {
		return false
	}
	windows := string(machineset.Windows)
	return strings.EqualFold(label.Text(d.live.Object), windows) || ask.OperatingSystem.Text(ask.live) == windows
}

// withImageOnLiveVolume returns the built spec. If an adopted set boots from a volume of
// which the pool says nothing, the image is moved there, where alone it has an effect.
func (ask specRequest) withImageOnLiveVolume(d domain) map[string]any {
	from, has := ask.Image.Find(ask.built)
	to, had := ask.Image.Find(ask.live)
	size, hasVolume := ask.BootDiskGiB.Find(ask.live)
	if !has || !had || !hasVolume || from.String() == to.String() || size.Get(ask.built) != nil || d.record.MachineSpec.States(size) {
		return ask.built
	}
	moved := runtime.DeepCopyJSON(ask.built)
	from.Set(moved, nil)
	if !slices.Contains(d.want.Unstated, from.String()) {
		to.Set(moved, from.Get(ask.built))
	}
	return moved
}

// marked returns the built spec with a [merge.Default] for each value that the pool did not state, but for some.
func (ask specRequest) marked(d domain, except ...string) map[string]any {
	lasting := make(map[string]bool, len(d.want.Unstated)+len(d.want.Defaulted))
	for _, path := range d.want.Unstated {
		lasting[path] = false
	}
	for _, path := range d.want.Defaulted {
		lasting[path] = true
	}
	for _, lost := range d.lostFacts() {
		if jsonpath.Parse(lost).Get(ask.built) == nil {
			lasting[lost] = true
		}
		for _, path := range d.want.Unstated {
			lasting[path] = lasting[path] || isWithin(path, lost) || isWithin(lost, path)
		}
	}
	delete(lasting, userDataField)
	for _, path := range except {
		delete(lasting, path)
	}
	want := ask.Canonical.Trim(ask.built)
	merge.MarkDefaults(want, lasting, !d.isAdopted())
	return want
}

// digests returns one of all that the pool states but its image, and one of the image if it states that.
func (ask specRequest) digests() (spec, image string) {
	stated := merge.Stated(ask.want).(map[string]any)
	if place, found := ask.Image.Find(stated); found {
		image = canonical.Digest(place.Get(stated))
		place.Set(stated, nil)
	}
	return canonical.Digest(ask.Canonical.Form(stated)), image
}

// osStream returns the stream that the live image was chosen from.
func (d domain) osStream() string {
	label := jsonpath.Label(names.OSStreamLabel)
	if d.record.Digest != "" {
		return d.record.OSStream
	}
	if d.record.Fields.States(label) || label.Get(d.want.set.Object) != nil {
		return label.Text(d.live.Object)
	}
	return ""
}

func (ask specRequest) imageField() string {
	place, _ := ask.Image.Find(ask.built)
	return place.Numbered(ask.built).String()
}

// liveImage returns nil unless the live image fits where the built spec has its own.
func (ask specRequest) liveImage() any {
	from, had := ask.Image.Find(ask.live)
	to, has := ask.Image.Find(ask.built)
	if had && has && reflect.TypeOf(from.Get(ask.live)) == reflect.TypeOf(to.Get(ask.built)) {
		return from.Get(ask.live)
	}
	return nil
}

// toRelease picks the defaults whose live values were chosen for another architecture, stream or size.
func (ask specRequest) toRelease(d domain, newArchitecture, newImage bool) []string {
	typeIsStated := !slices.ContainsFunc(d.want.Defaulted, ask.InstanceType.Has)
	resized := newArchitecture || typeIsStated && ask.TypeOf(ask.built) != ask.TypeOf(ask.live)
	if ask.live == nil || !resized && !newImage {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(d.want.Defaulted, d.want.Unstated), func(path string) bool {
		switch {
		case ask.InstanceType.Has(path):
			return !newArchitecture
		case isWithin(path, ask.imageField()):
			return !newImage || canonical.Digest(jsonpath.Parse(path).Get(ask.built)) == canonical.Digest(nil)
		case ask.FollowsType.Has(path):
			// What a new size cannot do is turned off, whoever turned it on.
			return !resized || d.isAdopted() && jsonpath.Parse(path).Get(ask.built) == true
		}
		return true
	})
}

// mergeInto returns a copy of the live spec with what the pool asks for.
func (ask specRequest) mergeInto(d domain) map[string]any {
	want := ask.want
	if len(ask.released) > 0 || ask.keepsNoImage {
		want = ask.marked(d, ask.released...)
	}
	if place, found := ask.Image.Find(ask.built); found && ask.keepsNoImage {
		place.Set(want, merge.Default{Lasting: true})
	}
	merged := runtime.DeepCopyJSON(ask.Merge.Object(ask.live, want, d.record.MachineSpec))
	for _, path := range slices.Concat(d.want.Cleared, ask.released) {
		if field := jsonpath.Parse(path); field.Get(want) == nil {
			field.Set(merged, nil)
		}
	}
	if ask.keptImage != nil {
		place, _ := ask.Image.Find(ask.built)
		place.Set(merged, runtime.DeepCopyJSONValue(ask.keptImage))
	}
	return merged
}
