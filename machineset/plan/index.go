package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
)

// An index finds live objects in constant time, which keeps a plan's cost linear.
type index struct {
	*listing
	// adopted has the objects that this plan marks as ours, as they will then be.
	adopted map[object.ID]*item
}

// A listing holds the caller's objects. Most are other people's, and are opened only when they are asked for.
type listing struct {
	// owners has the present owner and the former ones.
	owners    []string
	poolLabel string // see Takeover

	given  map[object.ID]runtime.Object
	opened map[object.ID]*item
	// err is about an object that could not be opened. The plan is then void.
	err error

	sets        []object.ID            // in the caller's order
	byPool      map[poolKey][]*item    // only ours
	byPoolName  map[string][]*item     // our sets, in any cluster
	labelled    map[string][]object.ID // the sets that have poolLabel, by its value
	autoscalers map[object.ID][]*item  // by the set that they scale
	users       map[object.ID][]*item  // see usersOf
	others      map[object.ID][]*item  // see othersSets

	controlled    map[object.ID][]object.ID // a set's Machines, and a MachineDeployment's sets
	listsMachines map[string]bool           // by API group
}

func newIndex(options Options, count int) *index {
	return &index{listing: &listing{
		owners: append([]string{options.Owner}, options.Takeover.FormerOwners...), poolLabel: options.Takeover.PoolLabel,
		given: make(map[object.ID]runtime.Object, count), opened: map[object.ID]*item{},
		byPool: map[poolKey][]*item{}, byPoolName: map[string][]*item{}, labelled: map[string][]object.ID{},
		autoscalers: map[object.ID][]*item{},
		controlled:  map[object.ID][]object.ID{}, listsMachines: map[string]bool{},
	}}
}

func (l *listing) add(obj runtime.Object) error {
	id, err := object.Identify(obj)
	switch {
	case err != nil:
		return err
	case id.Name != "" && id.Namespace != "" && (id.IsMachine() || id.IsInfrastructureMachine() || isHealthCheck(id)):
	case !id.IsSet() && !id.IsTemplate() && !id.IsAutoscaler():
		return nil
	case id.Name == "" || id.Namespace == "":
		return fmt.Errorf("%s needs a name and a namespace", id)
	}
	earlier, repeated := l.given[id]
	if repeated {
		return checkSame(earlier, obj)
	}
	l.given[id] = obj
	l.addControlled(id, obj)
	if id.IsMachine() || id.IsInfrastructureMachine() {
		return nil
	}
	if id.IsSet() {
		l.sets = append(l.sets, id)
		if name := object.Label(obj, l.poolLabel); name != "" {
			l.labelled[name] = append(l.labelled[name], id)
		}
	}
	if !id.IsAutoscaler() && !l.isOwner(object.Annotation(obj, OwnerAnnotation)) {
		return nil
	}
	it, err := open(obj)
	if err != nil {
		return err
	}
	l.opened[id] = it
	if l.isOurs(it) {
		l.byPool[it.pool()] = append(l.byPool[it.pool()], it)
		if name := it.pool().name; id.IsSet() {
			l.byPoolName[name] = append(l.byPoolName[name], it)
		}
	}
	if id.IsAutoscaler() {
		target := object.ID{GroupKind: object.MachineAPISet, Namespace: id.Namespace, Name: scaleTargetPath.Text(it.Object)}
		l.autoscalers[target] = append(l.autoscalers[target], it)
	}
	return nil
}

func checkSame(earlier, later runtime.Object) error {
	a, err := open(earlier)
	if err != nil {
		return err
	}
	b, err := open(later)
	if err == nil && !object.EqualJSON(a.Object, b.Object) {
		return fmt.Errorf("%s is given twice, with different content; list each kind once", a)
	}
	return err
}

// get returns the live object that has an ID, or nil.
func (x *index) get(id object.ID) *item {
	if it := x.adopted[id]; it != nil {
		return it
	}
	return x.listed(id)
}

// listed is get for an object as it was before this plan's adoptions.
func (l *listing) listed(id object.ID) *item {
	if obj := l.given[id]; obj != nil && l.opened[id] == nil {
		it, err := open(obj)
		if l.opened[id] = it; err != nil && l.err == nil {
			l.err = fmt.Errorf("%w: %w", ErrInvalidObject, err)
		}
	}
	return l.opened[id]
}

// usersOf returns the sets, anyone's, that refer to a template.
func (l *listing) usersOf(template object.ID) []*item {
	if l.users == nil {
		l.users = map[object.ID][]*item{}
		for _, id := range l.sets {
			if !id.IsClusterAPI() {
				continue
			}
			if set := l.listed(id); set != nil {
				l.users[set.templateID()] = append(l.users[set.templateID()], set)
			}
		}
	}
	return l.users[template]
}

// othersSets returns the sets of one kind and namespace that stand alone and are not ours, oldest first.
func (l *listing) othersSets(kind object.ID) []*item {
	if l.others == nil {
		l.others = map[object.ID][]*item{}
		for _, id := range l.sets {
			if set := l.listed(id); set != nil && !l.isOurs(set) && !set.inDeployment() {
				l.others[id.Named("")] = append(l.others[id.Named("")], set)
			}
		}
		for _, sets := range l.others {
			slices.SortFunc(sets, oldestFirst)
		}
	}
	return l.others[kind]
}

func (l *listing) isOwner(name string) bool { return name != "" && slices.Contains(l.owners, name) }

// isOurs asks for all four marks, so that removing any one lets go of an object.
func (l *listing) isOurs(it *item) bool {
	key := it.pool()
	return l.isOwner(ownerPath.Text(it.Object)) && key.cluster != "" && key.name != "" &&
		domainPath.Get(it.Object) != nil && !it.inDeployment()
}

// isMirror says that a set only follows its twin in the other API, or is being handed over to it.
func (l *listing) isMirror(set *item) bool {
	return set.view().Authority(l.listed(set.id.Twin()).view()) != object.Authoritative
}
