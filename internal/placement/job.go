package placement

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

// Job is what a provider knows and has found wrong while it places one pool.
type Job struct {
	machineset.Request
	ControlPlane bool
	// Platform is the root of errors in the cloud's half of the pool.
	Platform *field.Path
	Errs     check.Errors
	Warnings []machineset.Warning
}

// NewJob roots the cloud's half at path, or else where install-config has it.
func NewJob(request machineset.Request, controlPlane bool, path *field.Path, cloud string) Job {
	if path == nil {
		path = request.Path.Child("platform", cloud)
	}
	request.Pool.Architecture = cmp.Or(request.Pool.Architecture, machineset.AMD64)
	return Job{Request: request, ControlPlane: controlPlane, Platform: path}
}

// Kind is the word in the names of the infrastructure that the installer makes
// for these machines, whatever their pool's name or role.
func (j *Job) Kind() string {
	if j.ControlPlane {
		return "master"
	}
	return "worker"
}

// UserDataSecret returns given, or else the installer's name.
func (j *Job) UserDataSecret(given string) string {
	if j.ControlPlane {
		return cmp.Or(given, "master-user-data")
	}
	return cmp.Or(given, "worker-user-data")
}

// Warn notes something that is valid but may surprise.
func (j *Job) Warn(path *field.Path, message string) {
	j.Warnings = append(j.Warnings, machineset.Warning{Field: path.String(), Message: message})
}

// Encode returns a provider spec as JSON.
func (j *Job) Encode(spec any) json.RawMessage {
	raw, err := json.Marshal(spec)
	if err != nil {
		j.Errs = append(j.Errs, field.InternalError(j.Platform, err))
	}
	return raw
}

// Tags lays the pool's tags over the cluster's. The result is nil if there are none.
func Tags(cluster, pool map[string]string) map[string]string {
	if len(cluster)+len(pool) == 0 {
		return nil
	}
	tags := make(map[string]string, len(cluster)+len(pool))
	maps.Copy(tags, cluster)
	maps.Copy(tags, pool)
	return tags
}

// CheckTags applies a cloud's rule to the cluster's tags and the pool's, each
// under its own path. The rule returns a cure, or "" for a good tag.
func (j *Job) CheckTags(cluster, pool map[string]string, limit int, rule func(key, value string) string) {
	checkUnder := func(path *field.Path, tags map[string]string) {
		for _, key := range check.SortedKeys(tags) {
			if cure := rule(key, tags[key]); cure != "" {
				j.Errs.Invalid(path.Child("userTags").Key(key), "", tags[key], cure)
			}
		}
	}
	checkUnder(check.Cluster, cluster)
	checkUnder(j.Platform, pool)
	if j.Errs.AtMost(check.Cluster, "userTags", len(cluster), limit) && len(cluster)+len(pool) > limit {
		if count := len(Tags(cluster, pool)); count > limit {
			j.Errs.Invalid(j.Platform, "userTags", field.OmitValueType{}, fmt.Sprintf("together with the cluster's there are %d tags; the limit is %d", count, limit))
		}
	}
}
