package updates

import (
	"regexp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// What the schema of metav1.Condition allows.
const (
	maxReasonLength  = 1024
	maxMessageLength = 32768
)

var reasonPattern = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`)

// reasonOr returns text if a condition may have it as its reason.
func reasonOr(text string, fallback Reason) Reason {
	if len(text) <= maxReasonLength && reasonPattern.MatchString(text) {
		return Reason(text)
	}
	return fallback
}

// newCondition shortens a message that the API server would refuse.
func newCondition(kind string, status metav1.ConditionStatus, reason Reason, message string) metav1.Condition {
	if len(message) > maxMessageLength {
		const ellipsis = "..."
		message = strings.ToValidUTF8(message[:maxMessageLength-len(ellipsis)], "") + ellipsis
	}
	return metav1.Condition{Type: kind, Status: status, Reason: string(reason), Message: message}
}

// timestamp is never zero, which would be written as null in fields that require a time.
func timestamp(now time.Time) metav1.Time {
	if now.IsZero() {
		now = time.Unix(0, 0).UTC()
	}
	return metav1.NewTime(now.Truncate(time.Second)) // as the API server stores it
}
