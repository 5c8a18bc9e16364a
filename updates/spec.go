package updates

import (
	"regexp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	maxChannelLength  = 100
	maxServiceLength  = 2048
	updateServiceFlag = "--update-service"
)

var channelPattern = regexp.MustCompile(`^[a-z0-9.-]+$`)

// Spec says where a cluster's updates come from. Embedded inline in the spec of a resource, it gives the same JSON
// as a HyperShift HostedCluster. From a hosted cluster to its control plane it is copied whole, empty fields too.
//
// +kubebuilder:object:generate=true
type Spec struct {
	// Channel is the set of updates that the cluster is offered, such as stable-4.20.
	// There is no default: without a channel, no updates are retrieved.
	//
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:Pattern=`^[a-z0-9.-]+$`
	Channel string `json:"channel,omitempty"`

	// UpdateService is the URL of the service that gives the update graph.
	// Without it, the cluster-version operator uses its own default.
	//
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && url(self).getScheme() in ['http', 'https'] && url(self).getHostname() != ''",message="must be an absolute http or https URL"
	UpdateService configv1.URL `json:"updateService,omitempty"`
}

// Validate returns every fault of the spec, under path. The errors never quote UpdateService, which may hold
// credentials.
func (s Spec) Validate(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if channel := path.Child("channel"); len(s.Channel) > maxChannelLength {
		errs = append(errs, field.TooLong(channel, "", maxChannelLength))
	} else if s.Channel != "" && !channelPattern.MatchString(s.Channel) {
		errs = append(errs, field.Invalid(channel, s.Channel, `must have only lower-case letters, digits, "-" and ".", as in stable-4.20`))
	}
	if service := path.Child("updateService"); len(s.UpdateService) > maxServiceLength {
		errs = append(errs, field.TooLong(service, "", maxServiceLength))
	} else if _, _, err := parseService(string(s.UpdateService)); s.UpdateService != "" && err != nil {
		errs = append(errs, field.Invalid(service, field.OmitValueType{}, err.Error()))
	}
	return errs
}

// GuestSpec returns the spec that a hosted cluster's ClusterVersion should have, given the one that it has.
//
// The channel and upstream are overwritten, with empty values too, and desiredUpdate is cleared, because the
// management side picks releases. The cluster ID is set unless id is empty. All else stays. The upstream only mirrors
// [Spec.OperatorArgs]: the cluster-version operator writes no updates while the two differ.
func (s Spec) GuestSpec(live configv1.ClusterVersionSpec, id configv1.ClusterID) configv1.ClusterVersionSpec {
	want := *live.DeepCopy()
	want.Channel, want.Upstream, want.DesiredUpdate = s.Channel, s.UpdateService, nil
	if id != "" {
		want.ClusterID = id
	}
	return want
}

// OperatorArgs returns the container arguments of a hosted cluster-version operator: args without any
// --update-service, followed by that flag for UpdateService if it is set. A "$" in the URL is doubled, so that the
// kubelet does not expand environment variables in it.
//
// The operator runs on the management cluster, so the guest's administrators must not choose the address that it
// calls. Without the flag it falls back to the guest's spec.upstream, which [Spec.GuestSpec] can only reset after an
// edit. Where guests are not trusted, always set UpdateService.
func (s Spec) OperatorArgs(args []string) []string {
	var want []string
	for i := 0; i < len(args); i++ {
		if args[i] == updateServiceFlag {
			i++ // its value
		} else if !strings.HasPrefix(args[i], updateServiceFlag+"=") {
			want = append(want, args[i])
		}
	}
	if s.UpdateService != "" {
		want = append(want, updateServiceFlag+"="+strings.ReplaceAll(string(s.UpdateService), "$", "$$"))
	}
	return want
}
