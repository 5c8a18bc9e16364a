package updates

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
)

// The types of matching rule.
const (
	ruleAlways = "Always"
	rulePromQL = "PromQL"
)

// What the ClusterVersion CRD allows.
const (
	maxRisksPerUpdate = 200
	maxRiskNameLength = 256
)

// A group is the risks that some conditional edges share.
type group struct {
	risks []configv1.ConditionalUpdateRisk // in the graph's order, with their usable rules
	flaw  *flaw                            // why the group's edges cannot be offered
}

// A flaw keeps an update out of both lists.
type flaw struct {
	reason  Reason
	message string
}

func flawf(reason Reason, format string, args ...any) *flaw {
	return &flaw{reason, fmt.Sprintf(format, args...)}
}

func newGroup(wire []wireRisk) *group {
	if len(wire) == 0 || len(wire) > maxRisksPerUpdate {
		return &group{flaw: flawf(ReasonInvalidRisk, "It has %d risks, and a conditional update has 1 to %d.", len(wire), maxRisksPerUpdate)}
	}
	risks := make([]configv1.ConditionalUpdateRisk, 0, len(wire))
	for _, w := range wire {
		risk := configv1.ConditionalUpdateRisk{
			URL: w.URL, Name: w.Name, Message: w.Message,
			MatchingRules: slices.DeleteFunc(w.MatchingRules, isUnusable),
		}
		if f := riskFlaw(risk); f != nil {
			return &group{flaw: f}
		}
		twin := slices.IndexFunc(risks, func(r configv1.ConditionalUpdateRisk) bool { return r.Name == risk.Name })
		if twin < 0 {
			risks = append(risks, risk)
		} else if !reflect.DeepEqual(risks[twin], risk) {
			return &group{flaw: flawf(ReasonInvalidRisk, "It has two different risks named %q.", risk.Name)}
		}
	}
	return &group{risks: risks}
}

func isUnusable(rule configv1.ClusterCondition) bool {
	switch rule.Type {
	case ruleAlways:
		return rule.PromQL != nil
	case rulePromQL:
		return rule.PromQL == nil || rule.PromQL.PromQL == ""
	default:
		return true
	}
}

// riskFlaw finds what would make a risk impossible to evaluate, or the API server refuse the whole status.
func riskFlaw(risk configv1.ConditionalUpdateRisk) *flaw {
	_, urlErr := url.ParseRequestURI(risk.URL) // the API server's test of the format "uri"
	switch {
	case len(risk.MatchingRules) == 0:
		return flawf(ReasonNoUsableRule, "Its risk %.64q has no usable Always or PromQL rule.", risk.Name)
	case risk.Name == "" || len(risk.Name) > maxRiskNameLength:
		return flawf(ReasonInvalidRisk, "Its risk %.64q needs a name of 1 to %d characters.", risk.Name, maxRiskNameLength)
	case risk.Message == "":
		return flawf(ReasonInvalidRisk, "Its risk %q has no message.", risk.Name)
	case urlErr != nil:
		return flawf(ReasonInvalidRisk, "Its risk %q has no valid URL.", risk.Name)
	default:
		return nil
	}
}
