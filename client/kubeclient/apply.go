package kubeclient

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan"
)

// ErrConflict is in the error of a write whose object was changed, created or
// removed after it was listed. Nothing is wrong: read and plan again.
var ErrConflict = errors.New("the cluster changed after it was read")

// Apply makes a plan's writes in order and returns those that it made. It stops at
// the first that fails, since later writes rely on earlier ones. The error names
// that write and wraps the server's answer. Unless it is [ErrConflict], tell the
// user: a webhook, a schema or a role has refused, or the server is out of reach.
func (c Client) Apply(ctx context.Context, changes plan.Plan) ([]plan.Write, error) {
	for i, write := range changes.Writes {
		if err := c.write(ctx, write); err != nil {
			if isConflict(write.Action, err) {
				err = fmt.Errorf("%w: %w", ErrConflict, err)
			}
			return slices.Clone(changes.Writes[:i]), fmt.Errorf("%s: %w", write, err)
		}
	}
	return slices.Clone(changes.Writes), nil
}

func (c Client) write(ctx context.Context, write plan.Write) error {
	if c.api == nil {
		return errNoClient
	}
	// A client writes the server's answer into the object.
	obj, err := object.Copy(write.Object)
	if err != nil {
		return err
	}
	switch write.Action {
	case plan.Create:
		return c.api.Create(ctx, obj)
	case plan.Update:
		return c.api.Update(ctx, obj)
	case plan.Delete:
		options := write.DeleteOptions()
		return client.IgnoreNotFound(c.api.Delete(ctx, obj, &client.DeleteOptions{
			Preconditions: options.Preconditions, PropagationPolicy: options.PropagationPolicy,
		}))
	}
	return fmt.Errorf("%q is not an action", write.Action)
}

// isConflict leaves out a create's NotFound, which means that the namespace is missing.
func isConflict(action plan.Action, err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || action == plan.Update && apierrors.IsNotFound(err)
}
