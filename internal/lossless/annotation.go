package lossless

import (
	"errors"
	"fmt"
	"maps"
)

const (
	// AnnotationKey is the one annotation that holds saved state.
	AnnotationKey = "poolwright.io/conversion-data"
	// MaxAnnotationBytes is the API server's limit on the keys and values of
	// all of an object's annotations together.
	MaxAnnotationBytes = 256 << 10

	formatVersion int64 = 1
)

var (
	// ErrDamaged means that the annotation cannot be read.
	ErrDamaged = errors.New("annotation " + AnnotationKey + " is damaged")
	// ErrNewerFormat means that a later release wrote the annotation.
	ErrNewerFormat = errors.New("annotation " + AnnotationKey + " has a newer format")
	// ErrTooLarge means that the API server would refuse the annotation.
	ErrTooLarge = errors.New("annotation " + AnnotationKey + " is too large")
)

// Saved is the content of the annotation: a state for each "group/version"
// that the object was converted from. Nil is empty.
type Saved map[string]State

// With returns a copy of s in which apiVersion has the given state. A zero
// state removes the entry.
func (s Saved) With(apiVersion string, state State) Saved {
	if state.IsZero() {
		return s.Without(apiVersion)
	}
	saved := make(Saved, len(s)+1)
	maps.Copy(saved, s)
	saved[apiVersion] = state
	return saved
}

// Without returns a copy of s with no entry for apiVersion.
func (s Saved) Without(apiVersion string) Saved {
	saved := maps.Clone(s)
	delete(saved, apiVersion)
	return saved
}

// Read decodes the annotation, if there is one. Its errors wrap [ErrDamaged]
// or [ErrNewerFormat].
func Read(annotations map[string]string) (Saved, error) {
	value, ok := annotations[AnnotationKey]
	if !ok {
		return nil, nil
	}
	if len(value) > MaxAnnotationBytes {
		return nil, damaged("it is longer than the API server allows")
	}
	root, err := Decode([]byte(value))
	if err != nil {
		return nil, damaged(err.Error())
	}
	version, _ := root["version"].(int64)
	if version > formatVersion {
		return nil, fmt.Errorf("%w: it has version %d and this release reads %d; upgrade, or remove the annotation to give up what it saves",
			ErrNewerFormat, version, formatVersion)
	}
	entries, ok := root["saved"].(map[string]any)
	if version != formatVersion || !ok {
		return nil, damaged(`it needs "version" and "saved"`)
	}
	saved := make(Saved, len(entries))
	for apiVersion, value := range entries {
		entry, _ := value.(map[string]any)
		original, plain, ok := both[map[string]any](entry["original"], entry["plain"])
		if !ok {
			return nil, damaged(fmt.Sprintf(`entry %q needs "original" and "plain"`, apiVersion))
		}
		saved[apiVersion] = State{Original: original, Plain: plain}
	}
	return saved, nil
}

func damaged(cause string) error {
	return fmt.Errorf("%w: %s; remove the annotation to give up what it saves", ErrDamaged, cause)
}

// Write returns a copy of annotations that holds s, or that lacks the
// annotation if s is empty. An empty result is nil. Its error wraps
// [ErrTooLarge].
func (s Saved) Write(annotations map[string]string) (map[string]string, error) {
	if len(s) == 0 {
		return Strip(annotations), nil
	}
	entries := make(map[string]any, len(s))
	for apiVersion, state := range s {
		entries[apiVersion] = map[string]any{"original": state.Original, "plain": state.Plain}
	}
	written := make(map[string]string, len(annotations)+1)
	maps.Copy(written, annotations)
	written[AnnotationKey] = string(Append(make([]byte, 0, 2048), map[string]any{"version": formatVersion, "saved": entries}))

	size := 0
	for key, value := range written {
		size += len(key) + len(value)
	}
	if size > MaxAnnotationBytes {
		return nil, fmt.Errorf("%w: its %d bytes bring the object's annotations to %d, and the API server allows %d; shorten the fields that the other version lacks, or other annotations",
			ErrTooLarge, len(written[AnnotationKey]), size, MaxAnnotationBytes)
	}
	return written, nil
}

// Strip returns a copy of annotations without saved state, or nil if nothing
// else is there.
func Strip(annotations map[string]string) map[string]string {
	stripped := maps.Clone(annotations)
	delete(stripped, AnnotationKey)
	if len(stripped) == 0 {
		return nil
	}
	return stripped
}
