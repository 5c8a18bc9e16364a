package bootimage

import (
	"errors"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
)

// Errors to test for with errors.Is.
var (
	// ErrInvalidStream is wrapped by every error of [Parse], [FromConfigMap] and [FromStream].
	ErrInvalidStream = errors.New("invalid stream metadata")
	// ErrInvalidQuery says that no stream could answer a query to [Resolve].
	ErrInvalidQuery = errors.New("invalid image query")
)

// NotInStreamError says that the stream metadata lacks the image that was asked for.
type NotInStreamError struct {
	// Stream is the stream's own name, such as rhcos-4.21, if a stream was found.
	Stream string
	// OSStream is the OS stream that was asked for, such as rhel-10, if one was.
	OSStream     string
	Platform     configv1.PlatformType
	Architecture machineset.Architecture
	Region       string

	missing, cure string
	// osStreams are the ones to choose from, if none was found.
	osStreams []string
}

// Error names the stream, the architecture, the region and what is missing.
func (e *NotInStreamError) Error() string {
	if e == nil {
		return "the image is not in the stream"
	}
	text := "the stream metadata"
	if e.Stream != "" {
		text = fmt.Sprintf("stream %q", e.Stream)
	}
	if e.OSStream != "" {
		text += fmt.Sprintf(" (OS stream %q)", e.OSStream)
	}
	text += fmt.Sprintf(" has no %s for %s", e.missing, e.Architecture.RPM())
	if e.Region != "" {
		text += fmt.Sprintf(" in region %q", e.Region)
	}
	if len(e.osStreams) > 0 {
		text += ", since its only OS streams are: " + strings.Join(e.osStreams, ", ")
	}
	if e.cure != "" {
		text += "; " + e.cure
	}
	return text
}
