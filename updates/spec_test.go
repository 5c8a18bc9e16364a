package updates_test

import (
	"encoding/json"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/updates"
)

func TestJSONIsHyperShifts(t *testing.T) {
	for want, value := range map[string]any{
		`{}`: updates.Spec{},
		`{"channel": "fast-4.20", "updateService": "https://example.com"}`:                             updates.Spec{Channel: "fast-4.20", UpdateService: "https://example.com"},
		`{"desired": {"version": "", "image": ""}, "observedGeneration": 0, "availableUpdates": null}`: updates.Status{},
		`{"desired": {"version": "", "image": ""}, "observedGeneration": 0, "availableUpdates": [],
		  "history": [{"state": "", "startedTime": null, "completionTime": null, "version": "", "image": "", "verified": false}],
		  "conditionalUpdates": [{"release": {"version": "", "image": ""}, "risks": null}]}`: updates.Status{
			History: []configv1.UpdateHistory{{}}, AvailableUpdates: []configv1.Release{}, ConditionalUpdates: []configv1.ConditionalUpdate{{}},
		},
	} {
		got, err := json.Marshal(value)
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got))
	}
}

func TestSpecValidate(t *testing.T) {
	for name, c := range map[string]struct {
		spec updates.Spec
		want []string
	}{
		"good":               {updates.Spec{Channel: strings.Repeat("a", 100), UpdateService: "http://me:secret@[::1]:80/graph?a=b"}, nil},
		"both bad at once":   {updates.Spec{Channel: "Stable 4.20", UpdateService: "/graph?secret"}, []string{"spec.channel FieldValueInvalid", "spec.updateService FieldValueInvalid"}},
		"both too long":      {updates.Spec{Channel: strings.Repeat("a", 101), UpdateService: configv1.URL(strings.Repeat("secret", 400))}, []string{"spec.channel FieldValueTooLong", "spec.updateService FieldValueTooLong"}},
		"not HTTP":           {updates.Spec{UpdateService: "ftp://me:secret@example.com"}, []string{"spec.updateService FieldValueInvalid"}},
		"no host":            {updates.Spec{UpdateService: "https://:443/graph"}, []string{"spec.updateService FieldValueInvalid"}},
		"a pasted line feed": {updates.Spec{Channel: "fast-4.20\n"}, []string{"spec.channel FieldValueInvalid"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, err := range c.spec.Validate(field.NewPath("spec")) {
				got = append(got, err.Field+" "+string(err.Type))
				assert.NotContains(t, err.Error(), "secret")
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestGuestSpecUndoesTheGuestsEdits(t *testing.T) {
	overrides := []configv1.ComponentOverride{{Name: "kept"}}
	live := configv1.ClusterVersionSpec{
		ClusterID: "old", Channel: "candidate-4.21", Upstream: "https://guest.example.com",
		DesiredUpdate: &configv1.Update{Version: "4.21.0"}, Overrides: overrides,
	}
	assert.Equal(t, configv1.ClusterVersionSpec{ClusterID: "old", Overrides: overrides}, updates.Spec{}.GuestSpec(live, ""))

	got := updates.Spec{Channel: "fast-4.20", UpdateService: "https://example.com"}.GuestSpec(live, clusterID)
	assert.Equal(t, configv1.ClusterVersionSpec{ClusterID: clusterID, Channel: "fast-4.20", Upstream: "https://example.com", Overrides: overrides}, got)
	assert.NotSame(t, &overrides[0], &got.Overrides[0])
}

func TestOperatorArgsHaveOnlyTheManagementSidesService(t *testing.T) {
	live := []string{"start", "--update-service=https://a.example.com", "--v=2", "--update-service", "https://b.example.com"}
	assert.Equal(t, []string{"start", "--v=2"}, updates.Spec{}.OperatorArgs(live))

	spec := updates.Spec{UpdateService: "https://example.com/$(TOKEN)"}
	want := []string{"start", "--v=2", "--update-service=https://example.com/$$(TOKEN)"}
	assert.Equal(t, want, spec.OperatorArgs(live))
	assert.Equal(t, want, spec.OperatorArgs(want))
}
