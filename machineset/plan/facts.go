package plan

import (
	"maps"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// lostFacts returns the fields that facts once gave, and that nothing gives now.
func (d domain) lostFacts() (lost []string) {
	for _, path := range d.record.FromFacts {
		_, built := specOf(d.want.set, d.want.template)
		defaulted := slices.Contains(d.want.Unstated, path) || slices.Contains(d.want.Unstated, path+"[0]")
		absent := path != userDataField && jsonpath.Parse(path).Get(built) == nil && !slices.Contains(d.want.Cleared, path)
		if (defaulted || absent) && !slices.Contains(d.want.FromFacts, path) {
			lost = append(lost, path)
		}
	}
	return lost
}

// noteFacts keeps the record of what a lost fact had us write, so that the next fact can replace it.
func (r *specRecord) noteFacts(d domain) {
	lost := d.lostFacts()
	r.FromFacts = slices.Sorted(slices.Values(slices.Concat(d.want.FromFacts, lost)))
	for _, path := range lost {
		key := jsonpath.Parse(path)[0].Key
		written, asked := maps.Clone(d.record.MachineSpec[key]), r.MachineSpec[key]
		if written == nil {
			continue
		}
		for name := range asked { // The pool may add items of its own meanwhile.
			if r.MachineSpec.States(jsonpath.Keys(key, name)) {
				written[name] = asked[name]
			}
		}
		r.MachineSpec[key] = written
	}
}
