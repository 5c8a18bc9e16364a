package gcp

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

const (
	maxLabels       = 32
	maxResourceTags = 50
)

var (
	labelKeySyntax   = syntax{regexp.MustCompile(`^[a-z][0-9a-z_-]{0,62}$`).MatchString, "give up to 63 lower-case letters, digits, _ and -, starting with a letter"}
	labelValueSyntax = syntax{regexp.MustCompile(`^[0-9a-z_-]{1,63}$`).MatchString, "give 1 to 63 lower-case letters, digits, _ and -"}

	tagParentSyntax = syntax{
		regexp.MustCompile(`^([1-9][0-9]{0,31}|[a-z][a-z0-9-]{4,28}[a-z0-9])$`).MatchString,
		"give the number of the organization, or the ID of the project, that has the tag",
	}
	tagKeySyntax = syntax{
		regexp.MustCompile(`^[a-zA-Z0-9]([0-9A-Za-z_.-]{0,61}[a-zA-Z0-9])?$`).MatchString,
		"give up to 63 letters, digits and ._-, with a letter or digit at each end",
	}
	tagValueSyntax = syntax{
		regexp.MustCompile(`^[a-zA-Z0-9]([0-9A-Za-z_.@%=+:,*#&()\[\]{} -]{0,61}[a-zA-Z0-9])?$`).MatchString,
		"give up to 63 letters, digits, spaces and ._-@%=+:,*#&()[]{}, with a letter or digit at each end",
	}
)

// labels lays the pool's labels over the cluster's. The result is nil if there are none.
func (b *builder) labels() map[string]string {
	if len(b.cluster.UserLabels)+len(b.pool.UserLabels) == 0 {
		return nil
	}
	labels := map[string]string{}
	for _, label := range slices.Concat(b.cluster.UserLabels, b.pool.UserLabels) {
		labels[label.Key] = label.Value
	}
	return labels
}

// noteLabels lets a running set keep a label or tag that the facts lose. The disks' copies
// of the pool's labels are defaults, since many sets label only their instances.
func (b *builder) noteLabels(disks int) {
	for _, label := range b.pool.UserLabels {
		for i := range disks {
			b.Unstated(fmt.Sprintf("disks[%d].labels[%s]", i, label.Key))
		}
	}
	for i := range b.cluster.UserTags {
		b.FromFacts(fmt.Sprintf("resourceManagerTags[%d]", i))
	}
	for _, label := range b.cluster.UserLabels {
		if slices.ContainsFunc(b.pool.UserLabels, func(own Label) bool { return own.Key == label.Key }) {
			continue
		}
		b.FromFacts("labels[" + label.Key + "]")
		for i := range disks {
			b.FromFacts(fmt.Sprintf("disks[%d].labels[%s]", i, label.Key))
		}
	}
}

func (l Label) isReserved() bool {
	return strings.HasPrefix(l.Key, "kubernetes-io") || strings.HasPrefix(l.Key, "openshift-io")
}

func (b *builder) validateLabels() {
	clusterFits := b.validateLabelsUnder(check.Cluster, b.cluster.UserLabels)
	poolFits := b.validateLabelsUnder(b.Platform, b.pool.UserLabels)
	if !clusterFits || !poolFits {
		return
	}
	if count := len(b.labels()); count > maxLabels {
		b.Errs.Invalid(b.Platform, "userLabels", field.OmitValueType{}, fmt.Sprintf("together with the cluster's there are %d labels; the limit is %d", count, maxLabels))
	}
}

// validateLabelsUnder says whether the labels are few enough to have been read.
func (b *builder) validateLabelsUnder(parent *field.Path, labels []Label) bool {
	if !b.Errs.AtMost(parent, "userLabels", len(labels), maxLabels) {
		return false
	}
	for i, label := range labels {
		path := parent.Child("userLabels").Index(i)
		b.required(path, "key", label.Key, labelKeySyntax)
		if slices.ContainsFunc(labels[:i], func(earlier Label) bool { return earlier.Key == label.Key }) {
			b.Errs = append(b.Errs, field.Duplicate(path.Child("key"), label.Key))
		}
		if label.isReserved() {
			b.Advise(field.Invalid(path.Child("key"), label.Key, "keys that start with kubernetes-io or openshift-io are reserved; choose another key"))
		}
		b.optional(path, "value", label.Value, labelValueSyntax)
		if label.Value == "" { // Google takes it, and the installer does not
			b.Advise(field.Required(path.Child("value"), labelValueSyntax.cure))
		}
	}
	return true
}

func (b *builder) validateResourceTags() {
	tags := b.cluster.UserTags
	if !b.Errs.AtMost(check.Cluster, "userTags", len(tags), maxResourceTags) {
		return
	}
	for i, tag := range tags {
		path := check.Cluster.Child("userTags").Index(i)
		b.required(path, "parentID", tag.ParentID, tagParentSyntax)
		b.required(path, "key", tag.Key, tagKeySyntax)
		b.required(path, "value", tag.Value, tagValueSyntax)
		if slices.ContainsFunc(tags[:i], func(earlier machinev1beta1.ResourceManagerTag) bool { return earlier.Key == tag.Key }) {
			b.Errs = append(b.Errs, field.Duplicate(path.Child("key"), tag.Key))
		}
	}
}
