package plan

import (
	"math"
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
)

// A path leads into decoded JSON. Each step is a key (string) or an index (int).
type path []any

var (
	replicasPath       = parsePath("spec.replicas")
	selectorPath       = parsePath("spec.selector")
	machineLabelsPath  = parsePath("spec.template.metadata.labels")
	providerSpecPath   = parsePath("spec.template.spec.providerSpec.value")
	templateRefPath    = parsePath("spec.template.spec.infrastructureRef")
	templateNamePath   = parsePath("spec.template.spec.infrastructureRef.name")
	templateSpecPath   = parsePath("spec.template.spec")
	strategyPath       = parsePath("spec.rollout.strategy")
	maxSurgePath       = parsePath("spec.rollout.strategy.rollingUpdate.maxSurge")
	scaleTargetPath    = parsePath("spec.scaleTargetRef.name")
	minReplicasPath    = parsePath("spec.minReplicas")
	maxReplicasPath    = parsePath("spec.maxReplicas")
	statusReplicasPath = parsePath("status.replicas")
	minSizePath        = annotationPath(names.ClusterAPIMinSize)
	maxSizePath        = annotationPath(names.ClusterAPIMaxSize)
	readyReplicasPath  = parsePath("status.readyReplicas")
)

// parsePath reads a path such as "networkInterfaces[0].subnetName".
func parsePath(text string) path {
	var steps path
	for part := range strings.SplitSeq(text, ".") {
		key, rest, _ := strings.Cut(part, "[")
		steps = append(steps, key)
		if index, err := strconv.Atoi(strings.TrimSuffix(rest, "]")); err == nil {
			steps = append(steps, index)
		}
	}
	return steps
}

func labelPath(key string) path      { return path{"metadata", "labels", key} }
func annotationPath(key string) path { return path{"metadata", "annotations", key} }

// get returns nil if there is no value.
func (p path) get(value any) any {
	for _, step := range p {
		switch step := step.(type) {
		case string:
			object, _ := value.(map[string]any)
			value = object[step]
		case int:
			list, _ := value.([]any)
			if step < 0 || step >= len(list) {
				return nil
			}
			value = list[step]
		}
	}
	return value
}

func (p path) text(value any) string {
	text, _ := p.get(value).(string)
	return text
}

func (p path) object(value any) map[string]any {
	object, _ := p.get(value).(map[string]any)
	return object
}

// count returns a number of machines, and whether there is one.
func (p path) count(value any) (int32, bool) {
	var number float64
	switch v := p.get(value).(type) {
	case int64:
		number = float64(v)
	case int:
		number = float64(v)
	case int32:
		number = float64(v)
	case float64:
		number = v
	default:
		return 0, false
	}
	if number < 0 || number > math.MaxInt32 || number != math.Trunc(number) {
		return 0, false
	}
	return int32(number), true
}

// set stores a value under the path's last key, making objects on the way. Nil removes the key.
func (p path) set(root map[string]any, value any) {
	key, isKey := p[len(p)-1].(string)
	if !isKey {
		return
	}
	parent := p[:len(p)-1]
	if value == nil {
		delete(parent.object(root), key)
	} else if object := parent.object(root); object != nil {
		object[key] = value
	} else if len(parent) > 0 {
		parent.set(root, map[string]any{key: value})
	}
}
