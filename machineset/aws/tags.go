package aws

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

const (
	// The installer allows 25 tags. EC2 allows 50, of which the cluster's own and Name are two.
	advisedTags = 25
	maxTags     = 48
	maxTagKey   = 128
	maxTagValue = 256
)

// reservedTag matches the keys that the installer keeps for itself, and that EC2 would take.
var reservedTag = regexp.MustCompile(`^(Name$|([^/]*\.)?(kubernetes|openshift)\.io(/|$))`)

func (b *builder) validateTags() {
	limit := advisedTags
	if b.Lenient {
		limit = maxTags
	}
	b.CheckTags(b.cluster.UserTags, b.pool.UserTags, limit, func(key, value string) string {
		if key == b.clusterTag() {
			return "every machine has this tag already; remove it"
		}
		return objectionToTag(key, value)
	})
	b.adviseOnTags(check.Cluster, b.cluster.UserTags)
	b.adviseOnTags(b.Platform, b.pool.UserTags)
}

func (b *builder) adviseOnTags(parent *field.Path, tags map[string]string) {
	if len(tags) > maxTags {
		return // refused as a whole
	}
	for _, key := range check.SortedKeys(tags) {
		if reservedTag.MatchString(key) && key != b.clusterTag() {
			b.Advise(field.Invalid(parent.Child("userTags").Key(key), tags[key], "Name, kubernetes.io and openshift.io keys are reserved; choose another key"))
		}
	}
}

func objectionToTag(key, value string) string {
	switch {
	case key == "" || utf8.RuneCountInString(key) > maxTagKey:
		return fmt.Sprintf("the key must have 1 to %d characters", maxTagKey)
	case utf8.RuneCountInString(value) > maxTagValue:
		return fmt.Sprintf("the value can have at most %d characters", maxTagValue)
	case strings.HasPrefix(strings.ToLower(key), "aws:"):
		return "keys that start with aws: are EC2's own; choose another key"
	}
	return ""
}
