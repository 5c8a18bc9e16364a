package plan

import (
	"maps"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/object"
)

// lostFacts returns the fields that facts once gave, and that nothing gives now.
func (d domain) lostFacts() (lost []string) {
	for _, path := range d.record.FromFacts {
		_, built := specOf(d.want.set, d.want.template)
		defaulted := slices.ContainsFunc(d.want.Unstated, func(unstated string) bool { return isWithin(path, unstated) || unstated == path+"[0]" })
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
	r.FromFacts = slices.Sorted(slices.Values(slices.DeleteFunc(slices.Concat(d.want.FromFacts, lost), merge.IsEntry)))
	for _, path := range r.FromFacts {
		// A fact that is missing altogether was no choice, unless it was one before.
		if slices.Contains(d.want.Defaulted, path) && (slices.Contains(d.record.Chosen, path) || !slices.Contains(d.want.Unstated, path) && !slices.Contains(lost, path)) {
			r.Chosen = append(r.Chosen, path)
		}
	}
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

// claims returns the fields that are ours to withdraw. The entries that facts add to a list
// or a map, such as the cluster's tags, are not: one that goes may only be missing.
func (ask specRequest) claims(d domain) merge.Fields {
	if !slices.ContainsFunc(d.want.FromFacts, merge.IsEntry) {
		return ask.Merge.FieldsOf(ask.want)
	}
	claimed := ask.marked(d)
	for _, path := range d.want.FromFacts {
		if merge.IsEntry(path) {
			merge.Disown(claimed, path)
		}
	}
	return ask.Merge.FieldsOf(claimed)
}

// withoutGuesses restricts a domain that the pool did not name, if its new set would
// have to guess at a name which the facts gave to the running sets and now lack.
func (p matchedPool) withoutGuesses(d domain) domain {
	if !d.isVacant() || d.restriction() != "" || p.result.Scope.Exact || len(p.result.Scope.Zones) > 0 {
		return d
	}
	for _, sibling := range p.domains {
		if sibling.want == nil {
			continue
		}
		for _, path := range sibling.lostFacts() {
			if slices.Contains(d.want.Defaulted, path) {
				restricted := *d.want
				restricted.Restriction = "the facts no longer give " + path + "; restore that, or name the pool's zones"
				d.want = &restricted
				return d
			}
		}
	}
	return d
}

// withChoicesKept lets a set stay in one of several subnets when the facts come to list only another.
func (d domain) withChoicesKept() domain {
	if d.want == nil || len(d.record.Chosen) == 0 {
		return d
	}
	_, live := specOf(d.live, d.template)
	_, built := specOf(d.want.set, d.want.template)
	want := *d.want
	for _, path := range d.record.Chosen {
		if at := jsonpath.Parse(path); slices.Contains(want.FromFacts, path) && !slices.Contains(want.Defaulted, path) && !object.EqualJSON(at.Get(live), at.Get(built)) {
			want.Defaulted = append(slices.Clip(want.Defaulted), path)
		}
	}
	d.want = &want
	return d
}
