package bootimage

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/coreos/stream-metadata-go/stream"
	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/internal/document"
)

const (
	maxInputSize = 16 << 20
	// maxValues bounds the memory that parsing takes. A release's streams have a few thousand.
	maxValues     = 200_000
	configMapName = "coreos-bootimages"
	// defaultOSStream is what every release before OS streams calls its only one.
	defaultOSStream = "rhel-9"
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB, and a release's is well under 1 MiB; check that it is the right file", maxInputSize>>20)

// Streams is the stream metadata of one release: a stream for each operating
// system that it can boot. It never changes, so goroutines may share it.
type Streams struct {
	unnamed *stream.Stream // for pools that name no OS stream; may be nil
	named   map[string]*stream.Stream
	listed  map[string]listing
}

// Parse reads a bare stream, as `openshift-install coreos print-stream-json`
// prints it, or the coreos-bootimages ConfigMap, alone or in a List. The data is
// JSON or YAML of at most 16 MiB. Keys that it does not know are ignored.
func Parse(data []byte) (*Streams, error) {
	return invalidOnError(parse(data))
}

// FromConfigMap reads the keys stream and streams of the ConfigMap
// coreos-bootimages in openshift-machine-config-operator. Either is enough.
func FromConfigMap(configMap *corev1.ConfigMap) (*Streams, error) {
	if configMap == nil {
		return invalidOnError(nil, errors.New("the ConfigMap is nil"))
	}
	return invalidOnError(fromKeys(configMap.Data["stream"], configMap.Data["streams"]))
}

// FromStream copies a stream that is already decoded.
func FromStream(decoded *stream.Stream) (*Streams, error) {
	data, err := json.Marshal(decoded)
	if err != nil {
		return invalidOnError(nil, err)
	}
	return invalidOnError(fromBare(data))
}

// OSStreams returns the sorted names that a pool's OSStream, or an object's OS
// stream label, may have. Metadata with a single stream calls it rhel-9, unless
// its images are of a later RHEL.
func (s *Streams) OSStreams() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.named))
}

func (s *Streams) isEmpty() bool { return s == nil || len(s.named) == 0 }

func invalidOnError(streams *Streams, err error) (*Streams, error) {
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidStream, err)
	}
	return streams, nil
}

// A manifest is as much of a ConfigMap, or of a List of them, as Parse needs.
type manifest struct {
	Kind     string `json:"kind"`
	Metadata struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Data struct {
		Stream  string `json:"stream"`
		Streams string `json:"streams"`
	} `json:"data"`
	Items []manifest `json:"items"`
}

func parse(data []byte) (*Streams, error) {
	if len(data) > maxInputSize {
		return nil, errTooLarge
	}
	data, err := document.One(data, maxValues)
	if err != nil {
		return nil, err
	}
	var file manifest
	if err := unmarshal(data, &file); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(file.Items, func(item manifest) bool { return item.Metadata.Name == configMapName }); i >= 0 {
		file = file.Items[i]
	}
	switch {
	case file.Kind == "ConfigMap", file.Data.Stream != "", file.Data.Streams != "":
		return fromKeys(file.Data.Stream, file.Data.Streams)
	case file.Kind != "":
		return nil, fmt.Errorf("this is a %.60s; give a stream, or the ConfigMap %s", file.Kind, configMapName)
	}
	return fromBare(data)
}

func fromBare(data []byte) (*Streams, error) {
	only, err := decodeStream(data)
	if err != nil {
		return nil, err
	}
	return newStreams(only, nil), nil
}

func fromKeys(single, multiple string) (*Streams, error) {
	if len(single)+len(multiple) > maxInputSize {
		return nil, errTooLarge
	}
	if err := document.CheckValues([]byte(single+multiple), maxValues); err != nil { // escapes can hide them in the file
		return nil, err
	}
	named, err := decodeNamed(multiple)
	if err != nil {
		return nil, fmt.Errorf("data.streams: %w", err)
	}
	if single == "" {
		if len(named) == 0 {
			return nil, fmt.Errorf("the ConfigMap has no stream in data.stream or data.streams; give %s", configMapName)
		}
		return newStreams(named[defaultOSStream], named), nil
	}
	unnamed, err := decodeStream([]byte(single))
	if err != nil {
		return nil, fmt.Errorf("data.stream: %w", err)
	}
	return newStreams(unnamed, named), nil
}

func decodeNamed(data string) (map[string]*stream.Stream, error) {
	var raw map[string]json.RawMessage
	if data != "" {
		if err := unmarshal([]byte(data), &raw); err != nil {
			return nil, err
		}
	}
	named := make(map[string]*stream.Stream, len(raw))
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		var err error
		if named[name], err = decodeStream(raw[name]); err != nil {
			return nil, fmt.Errorf("%.60q: %w", name, err)
		}
	}
	return named, nil
}

func decodeStream(data []byte) (*stream.Stream, error) {
	var decoded stream.Stream
	if err := unmarshal(data, &decoded); err != nil {
		return nil, err
	}
	if len(decoded.Architectures) == 0 {
		return nil, errors.New("it lists no architectures, so it is not a CoreOS stream")
	}
	return &decoded, nil
}

// unmarshal words a wrongly typed value without Go's type names.
func unmarshal(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case mistyped.Field == "":
		return fmt.Errorf("it must be a JSON object, but is of type %s", mistyped.Value)
	}
	return fmt.Errorf("%s cannot be of type %s", mistyped.Field, mistyped.Value)
}

func newStreams(unnamed *stream.Stream, named map[string]*stream.Stream) *Streams {
	s := &Streams{unnamed: unnamed, named: named, listed: map[string]listing{}}
	for _, name := range s.OSStreams() {
		s.list(named[name])
	}
	s.list(unnamed)
	if len(named) == 0 {
		s.named = map[string]*stream.Stream{osStreamOf(unnamed): unnamed}
	}
	return s
}

// osStreamOf goes by the releases in a stream, since its own name is no version.
func osStreamOf(only *stream.Stream) string {
	major := 0
	for _, arch := range only.Architectures {
		for _, artifact := range arch.Artifacts {
			major = max(major, parseRelease(artifact.Release).rhelMajor())
		}
		for _, image := range imagesOf(arch) {
			major = max(major, parseRelease(image.release).rhelMajor())
		}
	}
	if major > 9 {
		return fmt.Sprint("rhel-", major)
	}
	return defaultOSStream
}
