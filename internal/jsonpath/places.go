package jsonpath

import "slices"

// Places are the paths at which one thing may be written, best first.
type Places []Path

// AnyOf parses paths whose keys may be in any letter case.
func AnyOf(paths ...string) Places {
	places := make(Places, len(paths))
	for i, path := range paths {
		places[i] = Parse(path).AnyCase()
	}
	return places
}

// Find returns the first path that leads to something other than "".
func (p Places) Find(value any) (path Path, found bool) {
	for _, path := range p {
		if at := path.Get(value); at != nil && at != "" {
			return path, true
		}
	}
	return nil, false
}

// Text returns the first text that is not empty.
func (p Places) Text(value any) string {
	for _, path := range p {
		if text := path.Text(value); text != "" {
			return text
		}
	}
	return ""
}

// Has says that a path, in the notation of [Parse], is one of the places.
func (p Places) Has(path string) bool {
	return slices.ContainsFunc(p, func(place Path) bool { return place.String() == path })
}
