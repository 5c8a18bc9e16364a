package placement

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// Builder is what a provider knows and has found wrong while it places one pool.
type Builder struct {
	machineset.Request
	ControlPlane bool
	// Platform is the root of errors in the cloud's half of the pool.
	Platform *field.Path
	Errs     check.Errors
	Warnings []machineset.Warning

	unstated, fromFacts, cleared, defaulted []string
	// restriction holds everywhere, and zoneRestrictions in one zone each.
	restriction      string
	zoneRestrictions map[string]string
}

// NewBuilder roots the cloud's half at path, or else where install-config has it.
func NewBuilder(request machineset.Request, controlPlane bool, path *field.Path, cloud string) Builder {
	if path == nil {
		path = request.Path.Child("platform", cloud)
	}
	request.Pool.Architecture = cmp.Or(request.Pool.Architecture, machineset.AMD64)
	return Builder{Request: request, ControlPlane: controlPlane, Platform: path}
}

// Kind is the word in the names of the infrastructure that the installer makes
// for these machines, whatever their pool's name or role.
func (b *Builder) Kind() string {
	if b.ControlPlane {
		return "master"
	}
	return "worker"
}

// Windows says that the pool's machines run Windows.
func (b *Builder) Windows() bool { return b.Pool.OperatingSystem == machineset.Windows }

// UserDataSecret returns the pool's Secret, else the one in the facts, else the
// installer's. The last two hold an Ignition config, which Windows cannot read.
func (b *Builder) UserDataSecret(inFacts string) string {
	if b.Windows() {
		return cmp.Or(b.Pool.UserDataSecret, names.WindowsUserData)
	}
	byDefault := "worker-user-data"
	if b.ControlPlane {
		byDefault = "master-user-data"
	}
	return b.Choose("userDataSecret.name", b.Pool.UserDataSecret, inFacts, byDefault)
}

// CloudLabels returns the labels that the kubelet and the cloud's controllers put on a Node, for
// [machineset.Placement]. The zone is spelled as in those labels. The instance type
// is empty if it is a default, which a running set may not have. csiZoneKey, which
// may be empty, is the label by which the cloud's volumes choose their Nodes.
func (b *Builder) CloudLabels(region, zone, instanceType, csiZoneKey string) map[string]string {
	if b.Pool.Autoscaling == nil {
		return nil // only the autoscaler reads them
	}
	labels := map[string]string{
		corev1.LabelTopologyRegion: region, corev1.LabelTopologyZone: zone, corev1.LabelInstanceTypeStable: instanceType, csiZoneKey: zone,
	}
	maps.DeleteFunc(labels, func(key, value string) bool {
		return key == "" || value == "" || len(validation.IsValidLabelValue(value)) > 0
	})
	if b.Pool.UserDataSecret == "" {
		labels[names.WorkerRoleLabel] = "" // the kubelet's own, under the workers' user data
	}
	return labels
}

// SetName returns the name that Build will give a set. limit is the layout's MaxNameLength.
func (b *Builder) SetName(infraID string, domain machineset.FailureDomain, suffix string, limit int) string {
	return cmp.Or(b.Pool.SetNames.Name(b.Pool.Name, domain), names.Set(infraID, b.Pool.Name, suffix, limit))
}

// Complete adds to a layout all that was noted while it was made.
func (b *Builder) Complete(layout machineset.Layout) machineset.Layout {
	layout.ProviderPath, layout.Warnings = b.Platform.String(), b.Warnings
	for i := range layout.Placements {
		placed := &layout.Placements[i]
		placed.Unstated = join(b.unstated, placed.Unstated)
		placed.FromFacts = join(b.fromFacts, placed.FromFacts)
		placed.Cleared = join(b.cleared, placed.Cleared)
		placed.Defaulted = join(b.defaulted, placed.Defaulted)
		placed.Restriction = cmp.Or(placed.Restriction, b.zoneRestrictions[placed.FailureDomain.Zone], b.restriction)
	}
	return layout
}

// Encode returns a provider spec as JSON.
func (b *Builder) Encode(spec any) json.RawMessage {
	raw, err := json.Marshal(spec)
	if err != nil {
		b.Errs = append(b.Errs, field.InternalError(b.Platform, err))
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
func (b *Builder) CheckTags(cluster, pool map[string]string, limit int, rule func(key, value string) string) {
	checkUnder := func(path *field.Path, tags map[string]string) {
		for _, key := range check.SortedKeys(tags) {
			if cure := rule(key, tags[key]); cure != "" {
				b.Errs.Invalid(path.Child("userTags").Key(key), "", tags[key], cure)
			}
		}
	}
	checkUnder(check.Cluster, cluster)
	checkUnder(b.Platform, pool)
	if b.Errs.AtMost(check.Cluster, "userTags", len(cluster), limit) && len(cluster)+len(pool) > limit {
		if count := len(Tags(cluster, pool)); count > limit {
			b.Errs.Invalid(b.Platform, "userTags", field.OmitValueType{}, fmt.Sprintf("together with the cluster's there are %d tags; the limit is %d", count, limit))
		}
	}
}
