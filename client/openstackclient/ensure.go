package openstackclient

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/poolwright/poolwright/servergroup"
)

// Ensured is the result of [Client.EnsureServerGroups].
type Ensured struct {
	// Created are the sorted IDs of the caller's groups that still exist. Store
	// them, even after an error, and pass them back as Options.Created: a group
	// that is missing from this record can never be deleted.
	Created []string `json:"created"`

	// Done are the creates and deletes that were carried out, in order.
	Done []servergroup.Decision `json:"done,omitempty"`

	// Plan is how things stand afterwards. It gives each group's ID, the
	// conflicts and a status condition. It is the zero Plan, whose condition is
	// Unknown, if the input was bad or the groups could not be listed.
	Plan servergroup.Plan `json:"plan"`
}

// EnsureServerGroups lists the groups and carries out the plan that
// [servergroup.Diff] makes for them. Calling it again changes nothing. Deletes
// come first, as they free quota. One failure does not stop the rest, and the
// error joins them all. A conflict is not an error: see [Ensured.Plan].
//
// Nova lets two callers create the same name. So after a create the groups are
// listed again, and a caller whose group lost deletes it. Two races remain,
// which no client can close:
//
//   - A caller that lists before a rival's group appears holds another ID than
//     the rival until its next call. If servers join both groups meanwhile, both
//     stay, and the plan reports the shared name.
//   - Nova deletes a group even if it has members. Each group is read again just
//     before it is deleted, but a server can still join between the two calls.
func (c Client) EnsureServerGroups(ctx context.Context, wanted []servergroup.Wanted, options servergroup.Options) (Ensured, error) {
	e := ensurer{client: c, wanted: wanted, options: options, created: sets.New(options.Created...)}
	plan, err := e.run(ctx)
	return Ensured{Created: sets.List(e.created), Done: e.done, Plan: plan}, errors.Join(append(e.errs, err)...)
}

// ensurer is the state of one call of EnsureServerGroups.
type ensurer struct {
	client  Client
	wanted  []servergroup.Wanted
	options servergroup.Options

	live    []servergroup.Group
	created sets.Set[string]
	done    []servergroup.Decision
	errs    []error
}

func (e *ensurer) run(ctx context.Context) (servergroup.Plan, error) {
	// With no groups yet this only validates, so bad input costs no call.
	if _, err := e.diff(); err != nil {
		return servergroup.Plan{}, err
	}
	plan, err := e.listAndDelete(ctx)
	if err != nil {
		return servergroup.Plan{}, err
	}
	missing := decided(plan, servergroup.Create)
	if len(missing) == 0 {
		return plan, nil
	}

	createErrs := make(map[string]error, len(missing))
	for _, d := range missing {
		createErrs[d.Group.Name] = e.create(ctx, d)
	}
	// A failed create does no harm if a rival has made the group meanwhile.
	if plan, err = e.listAndDelete(ctx); err == nil {
		missing = decided(plan, servergroup.Create)
	}
	for _, d := range missing {
		e.errs = append(e.errs, createErrs[d.Group.Name])
	}
	return plan, err
}

func (e *ensurer) diff() (servergroup.Plan, error) {
	options := e.options
	options.Created = e.created.UnsortedList()
	return servergroup.Diff(e.wanted, e.live, options)
}

func decided(plan servergroup.Plan, outcome servergroup.Outcome) []servergroup.Decision {
	return slices.DeleteFunc(slices.Clone(plan.Decisions), func(d servergroup.Decision) bool { return d.Outcome != outcome })
}

// listAndDelete returns the plan that is left once the deletes are done.
func (e *ensurer) listAndDelete(ctx context.Context) (servergroup.Plan, error) {
	if err := e.list(ctx); err != nil {
		return servergroup.Plan{}, err
	}
	plan, err := e.diff()
	if err != nil {
		return servergroup.Plan{}, err
	}
	e.errs = nil // a delete that failed in an earlier round is tried again now
	for _, d := range decided(plan, servergroup.Delete) {
		if err := e.delete(ctx, d); err != nil {
			e.errs = append(e.errs, fmt.Errorf("deleting server group %q (%s): %w", d.Group.Name, d.Group.ID, err))
		}
	}
	return e.diff()
}

// list asks by ID for each recorded group that the listing lacks. A listing can
// miss a group, which must then be neither forgotten nor created again.
func (e *ensurer) list(ctx context.Context) (err error) {
	if e.live, err = e.client.ServerGroups(ctx); err != nil {
		return err
	}
	unlisted := e.created.Clone()
	for _, g := range e.live {
		unlisted.Delete(g.ID)
	}
	for _, id := range sets.List(unlisted) {
		group, err := e.client.ServerGroup(ctx, id)
		switch {
		case errors.Is(err, ErrNotFound):
			e.created.Delete(id)
		case err != nil:
			return err
		default:
			e.drop(group.ID)
			e.live = append(e.live, group)
		}
	}
	return nil
}

func (e *ensurer) create(ctx context.Context, d servergroup.Decision) (err error) {
	if d.Group, err = e.client.createGroup(ctx, d.Group); err != nil {
		return err
	}
	e.created.Insert(d.Group.ID)
	e.done = append(e.done, d)
	return nil
}

func (e *ensurer) delete(ctx context.Context, d servergroup.Decision) error {
	id := d.Group.ID
	current, err := e.client.ServerGroup(ctx, id)
	if err == nil && len(current.Members) > 0 {
		e.drop(id)
		e.live = append(e.live, current)
		return nil
	}
	if err == nil {
		err = e.client.deleteGroup(ctx, id)
	}
	if err == nil {
		e.done = append(e.done, d)
	} else if !errors.Is(err, ErrNotFound) {
		return err
	}
	e.drop(id)
	e.created.Delete(id)
	return nil
}

func (e *ensurer) drop(id string) {
	e.live = slices.DeleteFunc(e.live, func(g servergroup.Group) bool { return g.ID == id })
}
