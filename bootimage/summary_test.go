package bootimage_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/poolwright/poolwright/bootimage"
)

func TestCondition(t *testing.T) {
	current := bootimage.Decision{Outcome: bootimage.Current, Reason: bootimage.ReasonUpToDate}
	updated := bootimage.Decision{Outcome: bootimage.Updated, Reason: bootimage.ReasonOutdated}
	secure := bootimage.Decision{Outcome: bootimage.Skipped, Reason: bootimage.ReasonUnsupportedSecurityType}
	custom := bootimage.Decision{Outcome: bootimage.Skipped, Reason: bootimage.ReasonCustomImage}
	for name, test := range map[string]struct {
		decisions bootimage.Decisions
		want      string
	}{
		"no sets":                     {nil, "Unknown NoSets"},
		"all current":                 {bootimage.Decisions{current, current}, "True UpToDate"},
		"skipped is not up to date":   {bootimage.Decisions{current, secure}, "False UnsupportedSecurityType"},
		"skipped for several reasons": {bootimage.Decisions{custom, secure}, "False SeveralSkipped"},
		"an update that is due leads": {bootimage.Decisions{custom, updated}, "False Outdated"},
		"a zero decision is not fine": {bootimage.Decisions{{}}, "False InvalidInput"},
	} {
		t.Run(name, func(t *testing.T) {
			var conditions []metav1.Condition
			meta.SetStatusCondition(&conditions, test.decisions.Condition())
			assert.Empty(t, validation.ValidateConditions(conditions, nil))
			assert.Equal(t, "BootImagesUpToDate "+test.want, fmt.Sprint(conditions[0].Type, " ", conditions[0].Status, " ", conditions[0].Reason))
		})
	}
}

func TestTheConditionsMessageIsShortAndStable(t *testing.T) {
	decisions := make(bootimage.Decisions, 1000)
	for i := range decisions {
		decisions[i] = bootimage.Decision{Kind: "Set", Name: fmt.Sprintf("%03d", i), Outcome: bootimage.Skipped, Reason: bootimage.ReasonOwned}
	}
	slices.Reverse(decisions)
	assert.Equal(t, "0 of 1000 boot images are up to date; Owned: Set/000, Set/001, Set/002, Set/003, Set/004, and 995 more", decisions.Condition().Message)
}
