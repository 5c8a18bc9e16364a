package updates

import (
	"errors"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// ConditionRecommended is the type of the condition that each conditional update has. It is False if a risk
// applies and is not accepted, else Unknown if a risk could not be evaluated, else True.
const ConditionRecommended = "Recommended"

// Reasons of the Recommended condition. When a single risk applies, its name is the reason.
const (
	ReasonNotExposedToRisks       Reason = "NotExposedToRisks"       // No risk applies.
	ReasonAllExposedRisksAccepted Reason = "AllExposedRisksAccepted" // The risks that apply are accepted.
	ReasonEvaluationFailed        Reason = "EvaluationFailed"        // No rule of a risk gave an answer.
	ReasonExposedToRisks          Reason = "ExposedToRisks"          // A risk applies whose name cannot be a reason.
	ReasonMultipleReasons         Reason = "MultipleReasons"         // The risks give different reasons.
)

// ConditionApplies is the type of the condition that each risk has when the cluster can accept risks.
const ConditionApplies = "Applies"

// Reasons of the Applies condition, which is Unknown with [ReasonEvaluationFailed].
const (
	ReasonMatch    Reason = "Match"    // The risk applies.
	ReasonNotMatch Reason = "NotMatch" // The risk does not apply.
)

var errNoPromQL = errors.New("nothing is set up to answer PromQL")

// An evaluator judges risks for one cluster, during one call.
type evaluator struct {
	cluster  Cluster
	promQL   PromQL
	now      metav1.Time
	answers  map[string]answer
	verdicts map[*group]*verdict
}

type answer struct {
	applies bool
	err     error
}

// A verdict is what a group's risks mean for the cluster. It shares memory with the graph.
type verdict struct {
	risks       []configv1.ConditionalUpdateRisk
	recommended metav1.Condition
	exposure    exposure
}

// exposure counts the risks that stand in the way of an update.
type exposure struct{ applying, unknown int }

func newEvaluator(cluster Cluster, options Options) *evaluator {
	return &evaluator{
		cluster: cluster, promQL: options.PromQL, now: timestamp(options.Now),
		answers: map[string]answer{}, verdicts: map[*group]*verdict{},
	}
}

func (e *evaluator) verdict(g *group) *verdict {
	v := e.verdicts[g]
	if v == nil {
		v = e.judge(e.clusterRisks(g))
		e.verdicts[g] = v
	}
	return v
}

// clusterRisks returns a group's risks as this cluster evaluates and shows them.
func (e *evaluator) clusterRisks(g *group) []configv1.ConditionalUpdateRisk {
	switch {
	case e.cluster.Hosted:
		return withClusterID(g.risks, e.cluster.ID)
	case e.cluster.acceptsRisks():
		risks := slices.SortedFunc(slices.Values(g.risks), compareRiskNames)
		e.setApplies(risks)
		return risks
	default:
		return g.risks
	}
}

func compareRiskNames(a, b configv1.ConditionalUpdateRisk) int {
	return strings.Compare(a.Name, b.Name)
}

func withClusterID(risks []configv1.ConditionalUpdateRisk, id string) []configv1.ConditionalUpdateRisk {
	risks = deepCopies(risks)
	for _, risk := range risks {
		for _, rule := range risk.MatchingRules {
			if rule.PromQL != nil {
				rule.PromQL.PromQL = strings.ReplaceAll(rule.PromQL.PromQL, `_id=""`, `_id="`+id+`"`)
			}
		}
	}
	return risks
}

func (e *evaluator) setApplies(risks []configv1.ConditionalUpdateRisk) {
	for i, risk := range risks {
		risks[i].Conditions = []metav1.Condition{e.stamp(e.evaluate(risk.MatchingRules).condition())}
	}
}

func (e *evaluator) judge(risks []configv1.ConditionalUpdateRisk) *verdict {
	v := &verdict{risks: risks}
	var reason Reason
	var messages []string
	for _, risk := range risks {
		switch result := e.evaluate(risk.MatchingRules); {
		case result.err != nil:
			v.exposure.unknown++
			reason = combine(reason, ReasonEvaluationFailed)
			messages = append(messages, "Could not tell whether "+risk.Name+" applies: "+result.err.Error()+"\n"+risk.Message+" "+risk.URL)
		case !result.applies:
		case e.cluster.acceptsRisks() && slices.Contains(e.cluster.AcceptedRisks, risk.Name):
			reason = combine(reason, ReasonAllExposedRisksAccepted)
			messages = append(messages, risk.Name+" applies and is accepted.")
		default:
			v.exposure.applying++
			reason = combine(reason, reasonOr(risk.Name, ReasonExposedToRisks))
			messages = append(messages, risk.Message+" "+risk.URL)
		}
	}
	v.recommended = e.stamp(v.exposure.condition(reason, strings.Join(messages, "\n\n")))
	return v
}

// evaluate returns the answer of the first rule that has one, or else the first failure.
func (e *evaluator) evaluate(rules []configv1.ClusterCondition) answer {
	var failed answer
	for _, rule := range rules {
		if rule.Type == ruleAlways {
			return answer{applies: true}
		}
		result := e.ask(rule.PromQL.PromQL)
		if result.err == nil {
			return result
		}
		if failed.err == nil {
			failed = result
		}
	}
	return failed
}

func (e *evaluator) ask(query string) answer {
	if e.promQL == nil {
		return answer{err: errNoPromQL}
	}
	result, asked := e.answers[query]
	if !asked {
		result.applies, result.err = e.promQL(query)
		e.answers[query] = result
	}
	return result
}

func (e *evaluator) stamp(condition metav1.Condition) metav1.Condition {
	condition.LastTransitionTime = e.now
	return condition
}

// combine folds the next risk's reason into the reason so far. As in the cluster-version operator, order matters:
// a named risk and then an accepted one give MultipleReasons, the reverse gives the name.
func combine(sofar, next Reason) Reason {
	unnamed := func(r Reason) bool { return r == ReasonEvaluationFailed || r == ReasonExposedToRisks }
	switch {
	case sofar == "" || sofar == next || sofar == ReasonAllExposedRisksAccepted:
		return next
	case unnamed(sofar) && next == ReasonAllExposedRisksAccepted:
		return sofar
	case unnamed(sofar) && unnamed(next):
		return ReasonExposedToRisks
	default:
		return ReasonMultipleReasons
	}
}

func (a answer) condition() metav1.Condition {
	switch {
	case a.err != nil:
		return report.Condition(ConditionApplies, metav1.ConditionUnknown, ReasonEvaluationFailed, a.err.Error())
	case a.applies:
		return report.Condition(ConditionApplies, metav1.ConditionTrue, ReasonMatch, "")
	default:
		return report.Condition(ConditionApplies, metav1.ConditionFalse, ReasonNotMatch, "")
	}
}

func (x exposure) condition(reason Reason, message string) metav1.Condition {
	switch {
	case x.applying > 0:
		return report.Condition(ConditionRecommended, metav1.ConditionFalse, reason, message)
	case x.unknown > 0:
		return report.Condition(ConditionRecommended, metav1.ConditionUnknown, reason, message)
	case reason != "":
		return report.Condition(ConditionRecommended, metav1.ConditionTrue, reason, message)
	default:
		return report.Condition(ConditionRecommended, metav1.ConditionTrue, ReasonNotExposedToRisks, "No known risk of this update applies to the cluster.")
	}
}
