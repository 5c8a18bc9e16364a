package conversiontest

import (
	"maps"
	"slices"
)

// shrink removes and simplifies the parts of doc, in place, keeping each change
// after which stillFails is true.
func shrink(doc document, stillFails func() bool) {
	s := shrinker{stillFails: stillFails, progress: true}
	for s.progress {
		s.progress = false
		s.object(doc)
	}
}

type shrinker struct {
	stillFails func() bool
	progress   bool
}

func (s *shrinker) kept() bool {
	kept := s.stillFails()
	s.progress = s.progress || kept
	return kept
}

func (s *shrinker) object(object document) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		value := object[key]
		delete(object, key)
		if !s.kept() {
			object[key] = value
			s.value(value, func(simpler any) { object[key] = simpler })
		}
	}
}

func (s *shrinker) value(value any, set func(any)) {
	switch v := value.(type) {
	case document:
		s.object(v)
	case []any:
		s.list(v, set)
	case string:
		if len(v) > 1 {
			s.replace(v, "a", set)
		}
	case int64:
		if v != 0 && v != 1 {
			s.replace(v, int64(1), set)
		}
	}
}

func (s *shrinker) replace(value, simpler any, set func(any)) {
	if set(simpler); !s.kept() {
		set(value)
	}
}

func (s *shrinker) list(list []any, set func(any)) {
	for i := len(list) - 1; i >= 0; i-- {
		shorter := slices.Delete(slices.Clone(list), i, i+1)
		if set(shorter); s.kept() {
			list = shorter
			continue
		}
		set(list)
		s.value(list[i], func(simpler any) { list[i] = simpler })
	}
}
