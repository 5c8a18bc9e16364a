package updates

import "fmt"

// Reason is the CamelCase cause of a result. It fits a status condition.
type Reason string

// ReasonAsExpected is the reason of a condition that is True because all is well.
const ReasonAsExpected Reason = "AsExpected"

// Why updates could not be retrieved. When several hold, the first in this list is given.
const (
	ReasonNotAttempted          Reason = "NotAttempted"          // No retrieval has been tried yet.
	ReasonNoUpstream            Reason = "NoUpstream"            // The update service's URL is empty.
	ReasonInvalidURI            Reason = "InvalidURI"            // It is not an absolute HTTP or HTTPS URL.
	ReasonInvalidID             Reason = "InvalidID"             // The cluster's ID is not a UUID.
	ReasonNoArchitecture        Reason = "NoArchitecture"        // The cluster's architecture is empty.
	ReasonNoCurrentVersion      Reason = "NoCurrentVersion"      // The cluster's version is empty.
	ReasonNoChannel             Reason = "NoChannel"             // The cluster's channel is empty.
	ReasonInvalidCurrentVersion Reason = "InvalidCurrentVersion" // The cluster's version is not strict SemVer.
	ReasonInvalidRequest        Reason = "InvalidRequest"        // The request could not be built.
	ReasonRemoteFailed          Reason = "RemoteFailed"          // The service could not be reached.
	ReasonResponseFailed        Reason = "ResponseFailed"        // The status was not 200, or the body could not be read.
	ReasonResponseInvalid       Reason = "ResponseInvalid"       // The body is not a graph, or is broken at the cluster's version.
	ReasonVersionNotFound       Reason = "VersionNotFound"       // The graph does not have the version.
	ReasonUnknown               Reason = "Unknown"               // The failure was not an [*Error].
)

// Error is a failure to retrieve updates or to plan a path. Reach it with errors.As.
type Error struct {
	// Reason says what kind of failure it is.
	Reason Reason
	// Message is the whole text of the error. It is safe to put in a status.
	Message string
	// Err is the underlying cause, if there is one.
	Err error
}

// Error returns the message.
func (e *Error) Error() string {
	if e == nil {
		return ""
	}
	return e.Message
}

// Unwrap returns the underlying cause.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.Err
}

func failure(reason Reason, format string, args ...any) error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
