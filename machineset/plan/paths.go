package plan

import (
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
)

var (
	replicasPath       = jsonpath.Parse("spec.replicas")
	selectorPath       = jsonpath.Parse("spec.selector")
	labelsPath         = jsonpath.Parse("metadata.labels")
	matchLabelsPath    = jsonpath.Parse("spec.selector.matchLabels")
	failureDomainPath  = jsonpath.Parse("spec.template.spec.failureDomain")
	machineLabelsPath  = jsonpath.Parse("spec.template.metadata.labels")
	providerSpecPath   = jsonpath.Parse("spec.template.spec.providerSpec.value")
	templateNamePath   = jsonpath.Parse("spec.template.spec.infrastructureRef.name")
	templateSpecPath   = jsonpath.Parse("spec.template.spec")
	strategyPath       = jsonpath.Parse("spec.rollout.strategy")
	maxSurgePath       = jsonpath.Parse("spec.rollout.strategy.rollingUpdate.maxSurge")
	scaleTargetPath    = jsonpath.Parse("spec.scaleTargetRef.name")
	minReplicasPath    = jsonpath.Parse("spec.minReplicas")
	maxReplicasPath    = jsonpath.Parse("spec.maxReplicas")
	statusReplicasPath = jsonpath.Parse("status.replicas")
	minSizePath        = jsonpath.Annotation(names.ClusterAPIMinSize)
	maxSizePath        = jsonpath.Annotation(names.ClusterAPIMaxSize)
	readyReplicasPath  = jsonpath.Parse("status.readyReplicas")
)
