package fleet

import (
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Machine is a Machine of either API, with what its Node says.
type Machine struct {
	client.Object
	Zone string
	// Node and Type are empty until the machine has joined.
	Node, Type string
	// Ready says that the Node is ready and the Machine is not being deleted.
	Ready bool
}

// Machines are sorted by name.
type Machines []Machine

// Counts are numbers of machines by zone.
type Counts = map[string]int

// Machines returns the machines that exist, those that are being deleted included.
func (f *Fleet) Machines() Machines { return f.history.latest() }

// Where returns the machines that a function picks.
func (all Machines) Where(pick func(Machine) bool) Machines {
	return slices.DeleteFunc(slices.Clone(all), func(m Machine) bool { return !pick(m) })
}

// Ready returns the ready machines.
func (all Machines) Ready() Machines { return all.Where(func(m Machine) bool { return m.Ready }) }

// Leaving returns the machines that are being deleted.
func (all Machines) Leaving() Machines {
	return all.Where(func(m Machine) bool { return m.GetDeletionTimestamp() != nil })
}

// OfType returns the machines whose Nodes have an instance type.
func (all Machines) OfType(name string) Machines {
	return all.Where(func(m Machine) bool { return m.Type == name })
}

// ByZone counts the machines.
func (all Machines) ByZone() Counts {
	counts := Counts{}
	for _, m := range all {
		counts[m.Zone]++
	}
	return counts
}

// Names returns the machines' names.
func (all Machines) Names() (names []string) {
	for _, m := range all {
		names = append(names, m.GetName())
	}
	return names
}
