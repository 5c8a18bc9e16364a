// Package jsonpath reads and writes single values in JSON, decoded or raw. What is absent,
// or lies under a value of the wrong type, reads as nil.
package jsonpath

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A Path leads to one value. The empty path leads to the document itself.
type Path []Step

// A Step goes to the value under a key, or to one item of a list.
type Step struct {
	// Key is the key to follow or, in a list, the key by which the item is chosen.
	Key string
	// InList says that the step chooses an item: the first whose Key has the text
	// Equals or, if there is no Key, the one at Index.
	InList bool
	Equals string
	Index  int

	anyCase bool
}

// Parse reads a path in the notation of field errors, with one addition:
//
//	spec.replicas            keys
//	labels[example.com/a]    a key with dots in it
//	disks[0].size            an item by its place
//	disks[boot=true].image   the first item with that value; [name=] is one without a name
func Parse(text string) Path {
	var path Path
	for text != "" {
		if inside, isBracket := strings.CutPrefix(text, "["); isBracket {
			inside, text, _ = strings.Cut(inside, "]")
			path = append(path, parseBracket(inside))
		} else {
			end := strings.IndexAny(text, ".[")
			if end < 0 {
				end = len(text)
			}
			path, text = append(path, Step{Key: text[:end]}), text[end:]
		}
		text = strings.TrimPrefix(text, ".")
	}
	return slices.Clip(path)
}

func parseBracket(inside string) Step {
	if index, err := strconv.Atoi(inside); err == nil {
		return Step{InList: true, Index: index}
	}
	key, value, chooses := strings.Cut(inside, "=")
	return Step{Key: key, InList: chooses, Equals: value}
}

// Keys returns the path through keys that are taken as they are, dots and all.
func Keys(keys ...string) Path { return Path(nil).Child(keys...) }

// Label returns the path of one of an object's labels.
func Label(key string) Path { return Path{{Key: "metadata"}, {Key: "labels"}, {Key: key}} }

// Annotation returns the path of one of an object's annotations.
func Annotation(key string) Path { return Path{{Key: "metadata"}, {Key: "annotations"}, {Key: key}} }

// Child returns the path with keys added.
func (p Path) Child(keys ...string) Path {
	child := append(make(Path, 0, len(p)+len(keys)), p...)
	for _, key := range keys {
		child = append(child, Step{Key: key})
	}
	return child
}

// AnyCase returns a path that also finds its keys in another letter case, as the
// decoders of provider specs do. The exact spelling wins.
func (p Path) AnyCase() Path {
	lenient := slices.Clone(p)
	for i := range lenient {
		lenient[i].anyCase = true
	}
	return lenient
}

// Field returns the path for a field error.
func (p Path) Field() *field.Path {
	var path *field.Path
	for _, step := range p {
		switch {
		case step.InList && step.Key == "":
			path = path.Index(step.Index)
		case step.InList:
			path = path.Key(step.Key + "=" + step.Equals)
		case strings.Contains(step.Key, "."):
			path = path.Key(step.Key)
		default:
			path = path.Child(step.Key)
		}
	}
	return path
}

// String returns the notation that [Parse] reads.
func (p Path) String() string {
	if len(p) == 0 {
		return ""
	}
	return p.Field().String()
}
