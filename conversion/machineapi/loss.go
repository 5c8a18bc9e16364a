package machineapi

import (
	"errors"
	"fmt"
	"strings"
)

// ErrLoss means that a conversion was refused because it would change how
// machines behave. The losses are returned beside it.
var ErrLoss = errors.New("converting would change how machines behave")

// LossKind says how much a [Loss] matters.
type LossKind string

const (
	// ChangesBehavior marks a loss after which machines differ from the
	// source's. It refuses the conversion unless [Options.AllowLoss] is set.
	ChangesBehavior LossKind = "ChangesBehavior"
	// Note marks a field that had no effect, or that keeps its effect only if
	// the cluster is set up for it. It never refuses a conversion.
	Note LossKind = "Note"
)

// A Loss is a field of the source that has no exact counterpart.
type Loss struct {
	// Path is the field in the source set. A field of a source machine template
	// starts with its kind, as in AWSMachineTemplate.spec.template.spec.ami.
	Path string   `json:"path"`
	Kind LossKind `json:"kind"`
	// Message is for people, and may change between releases.
	Message string `json:"message"`
}

// String gives the loss as one line.
func (l Loss) String() string {
	return fmt.Sprintf("%s: %s: %s", l.Kind, l.Path, l.Message)
}

func refusalFor(losses []Loss) error {
	var paths []string
	for _, loss := range losses {
		if loss.Kind == ChangesBehavior {
			paths = append(paths, loss.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	return fmt.Errorf("%w: %s; change the source, or allow the loss", ErrLoss, strings.Join(paths, ", "))
}
