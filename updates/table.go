package updates

import (
	"cmp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// String returns a table with a row for each update: the available ones, the other conditional ones, and those left
// out. It is for people, and its layout may change.
func (r Recommendation) String() string {
	rows := [][]string{{"VERSION", "RECOMMENDED", "REASON", "RISKS"}}
	conditional := map[string]configv1.ConditionalUpdate{}
	for _, update := range r.ConditionalUpdates {
		conditional[update.Release.Version] = update
	}
	for _, release := range r.AvailableUpdates {
		if update, found := conditional[release.Version]; found {
			rows = append(rows, conditionalRow(update))
			delete(conditional, release.Version)
		} else {
			rows = append(rows, []string{release.Version, string(metav1.ConditionTrue), "", ""})
		}
	}
	for _, update := range r.ConditionalUpdates {
		if _, left := conditional[update.Release.Version]; left {
			rows = append(rows, conditionalRow(update))
		}
	}
	for _, omitted := range r.Omitted {
		rows = append(rows, []string{omitted.Version, "Omitted", string(omitted.Reason), ""})
	}
	return report.Table(rows)
}

// String returns a table with a row for each hop. It is for people, and its layout may change.
func (p Path) String() string {
	rows := [][]string{{"FROM", "TO", "CHANNEL", "RECOMMENDED", "REASON", "RISKS"}}
	from := p.From.Version
	for _, hop := range p.Hops {
		rows = append(rows, []string{from, hop.Release.Version, hop.Channel, string(hop.Recommended.Status), hop.Recommended.Reason, riskNames(hop.Risks)})
		from = hop.Release.Version
	}
	return report.Table(rows)
}

func conditionalRow(update configv1.ConditionalUpdate) []string {
	recommended := cmp.Or(meta.FindStatusCondition(update.Conditions, ConditionRecommended), &metav1.Condition{})
	return []string{update.Release.Version, string(recommended.Status), recommended.Reason, riskNames(update.Risks)}
}

func riskNames(risks []configv1.ConditionalUpdateRisk) string {
	names := make([]string, len(risks))
	for i, risk := range risks {
		names[i] = risk.Name
	}
	return strings.Join(names, ",")
}
