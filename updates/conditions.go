package updates

import (
	"regexp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// maxReasonLength is what the schema of metav1.Condition allows.
const maxReasonLength = 1024

var reasonPattern = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`)

// reasonOr returns text if a condition may have it as its reason.
func reasonOr(text string, fallback Reason) Reason {
	if len(text) <= maxReasonLength && reasonPattern.MatchString(text) {
		return Reason(text)
	}
	return fallback
}

// timestamp is never zero, which would be written as null in fields that require a time.
func timestamp(now time.Time) metav1.Time {
	if now.IsZero() {
		now = time.Unix(0, 0).UTC()
	}
	return metav1.NewTime(now.Truncate(time.Second)) // as the API server stores it
}
