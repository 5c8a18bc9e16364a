package openstackclient

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"

	"github.com/gophercloud/gophercloud/v2"
)

var (
	// ErrOverQuota means that a create would take the project over its quota.
	ErrOverQuota = errors.New("over quota")
	// ErrForbidden means that the cloud's policy does not allow the call.
	ErrForbidden = errors.New("forbidden")
	// ErrNotFound means that no resource has the ID, or that it is another
	// project's. A name that matches nothing gives servergroup.ErrNoMatch.
	ErrNotFound = errors.New("not found")
	// ErrNoService means that the call needs a service that the [Client] lacks.
	ErrNoService = errors.New("no such service")
)

var errEmptyReply = errors.New("the reply lacks what was asked for; check the service's endpoint")

// classify adds the sentinel that fits err, if one does.
func classify(err error) error {
	reply, ok := errors.AsType[gophercloud.ErrUnexpectedResponseCode](err)
	switch {
	case !ok:
		return err
	case reply.Actual == http.StatusNotFound:
		return fmt.Errorf("%w: %w", ErrNotFound, err)
	case reply.Actual != http.StatusForbidden:
		return err
	// Nova answers 403 for both, and only the text tells them apart.
	case bytes.Contains(reply.Body, []byte("Quota exceeded")):
		return fmt.Errorf("%w; have it raised, or delete what is unused: %w", ErrOverQuota, err)
	default:
		return fmt.Errorf("%w; check the user's roles in the project: %w", ErrForbidden, err)
	}
}
