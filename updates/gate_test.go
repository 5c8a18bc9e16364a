package updates_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/updates"
)

func TestCheckRelease(t *testing.T) {
	status := &updates.Status{Desired: configv1.Release{Version: "4.20.3", Image: "image:4.20.3"}}
	upgradeable := func(is metav1.ConditionStatus) updates.Observed {
		return updates.Observed{Status: status, Conditions: []metav1.Condition{{Type: updates.ConditionClusterVersionUpgradeable, Status: is, Message: "old APIs"}}}
	}
	held := upgradeable(metav1.ConditionFalse)
	for name, c := range map[string]struct {
		cluster    updates.Observed
		to         string
		force      *string
		ownRelease bool
		allowed    bool
		reason     updates.Reason
	}{
		"the first release":           {cluster: updates.Observed{Conditions: held.Conditions}, to: "4.21.0", allowed: true, reason: "AsExpected"},
		"the same release":            {cluster: held, to: "4.20.3", force: new("old"), allowed: true, reason: "AsExpected"},
		"no condition":                {cluster: updates.Observed{Status: status}, to: "4.21.0", allowed: true, reason: "AsExpected"},
		"upgradeable":                 {cluster: upgradeable(metav1.ConditionTrue), to: "4.21.0", force: new("old"), allowed: true, reason: "AsExpected"},
		"a later minor":               {cluster: held, to: "4.21.0", reason: "NotUpgradeable"},
		"an earlier minor":            {cluster: held, to: "4.19.9", reason: "NotUpgradeable"},
		"the same minor of a major":   {cluster: held, to: "5.20.0", reason: "NotUpgradeable"},
		"not known to be upgradeable": {cluster: upgradeable(metav1.ConditionUnknown), to: "4.21.0", reason: "NotUpgradeable"},
		"a patch":                     {cluster: held, to: "4.20.4", allowed: true, reason: "PatchUpdate"},
		"a control plane release":     {cluster: held, to: "4.21.0", force: new("old"), ownRelease: true, allowed: true, reason: "ControlPlaneRelease"},
		"forced":                      {cluster: held, to: "4.21.0", force: new("image:4.21.0"), allowed: true, reason: "Forced"},
		"a patch, forced elsewhere":   {cluster: held, to: "4.20.4", force: new("old"), reason: "ForcedOtherImage"},
		"an empty annotation":         {cluster: held, to: "4.20.4", force: new(""), reason: "ForcedOtherImage"},
		"no version":                  {cluster: held, to: "latest", reason: "ValidationFailed"},
	} {
		t.Run(name, func(t *testing.T) {
			request := updates.ReleaseRequest{Release: configv1.Release{Version: c.to, Image: "image:" + c.to}, HasControlPlaneRelease: c.ownRelease}
			if c.force != nil {
				request.Annotations = map[string]string{updates.ForceUpgradeAnnotation: *c.force}
			}
			got := updates.CheckRelease(c.cluster, request)
			assert.Equal(t, c.allowed, got.Allowed)
			assert.Equal(t, c.reason, got.Reason)
			if c.reason != updates.ReasonAsExpected {
				assert.Contains(t, got.Message, "old APIs")
			}
		})
	}
}
