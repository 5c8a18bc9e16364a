package servergroup

import (
	"fmt"
	"math"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Group is a server group as Nova reports it.
type Group struct {
	// ID is the group's UUID.
	ID string `json:"id,omitempty"`
	// Name need not be unique, even within a project.
	Name string `json:"name"`
	// Policy is how the members are placed.
	Policy Policy `json:"policy"`
	// MaxServersPerHost is the rule max_server_per_host, or 0 if there is none.
	MaxServersPerHost int32 `json:"maxServersPerHost,omitempty"`
	// Members are the IDs of the servers in the group.
	Members []string `json:"members,omitempty"`
}

func (g Group) placement() placement { return placementOf(g.Policy, g.MaxServersPerHost) }

// Wanted is a server group that should exist.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!has(self.maxServersPerHost) || self.maxServersPerHost == 0 || (has(self.policy) && self.policy == 'anti-affinity')",message="maxServersPerHost needs the anti-affinity policy"
type Wanted struct {
	// Name is the group's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name"`

	// Policy defaults to soft-anti-affinity.
	// +optional
	Policy Policy `json:"policy,omitempty"`

	// MaxServersPerHost lets that many members share a host. It needs the
	// anti-affinity policy, under which Nova's default is 1.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxServersPerHost int32 `json:"maxServersPerHost,omitempty"`

	// Members is how many servers the group must be able to hold.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Members int32 `json:"members,omitempty"`
}

// Validate refuses a negative count and whatever Nova would refuse to create.
func (w Wanted) Validate(path *field.Path) field.ErrorList {
	errs := validateText(w.Name, path, "name")
	if w.Name == "" {
		errs = append(errs, field.Required(path.Child("name"), "a managed group is known by its name"))
	}
	errs = append(errs, w.Policy.Validate(path.Child("policy"))...)
	switch rule := path.Child("maxServersPerHost"); {
	case w.MaxServersPerHost < 0:
		errs = append(errs, field.Invalid(rule, w.MaxServersPerHost, "must not be negative"))
	case w.MaxServersPerHost > 0 && w.Policy != AntiAffinity:
		errs = append(errs, field.Forbidden(rule, "needs the anti-affinity policy"))
	}
	if w.Members < 0 {
		errs = append(errs, field.Invalid(path.Child("members"), w.Members, "must not be negative"))
	}
	return errs
}

func (w Wanted) placement() placement { return placementOf(w.Policy, w.MaxServersPerHost) }

func (w Wanted) group() Group {
	return Group{Name: w.Name, Policy: w.Policy, MaxServersPerHost: w.MaxServersPerHost}
}

// merge validates wanted and returns it by name. Pools may share a group, so
// entries of one name add up, provided that they agree on the policy.
func merge(wanted []Wanted, path *field.Path) (map[string]Wanted, field.ErrorList) {
	var errs field.ErrorList
	merged := make(map[string]Wanted, len(wanted))
	for i, w := range wanted {
		if invalid := w.Validate(path.Index(i)); len(invalid) > 0 {
			errs = append(errs, invalid...)
			continue
		}
		earlier, repeated := merged[w.Name]
		if repeated && earlier.placement() != w.placement() {
			errs = append(errs, field.Invalid(path.Index(i).Child("policy"), w.placement().String(),
				fmt.Sprintf("group %q is also wanted as %s; use one policy or two names", w.Name, earlier.placement())))
			continue
		}
		w.Policy = w.placement().policy
		w.MaxServersPerHost = max(w.MaxServersPerHost, earlier.MaxServersPerHost)
		w.Members = int32(min(int64(w.Members)+int64(earlier.Members), math.MaxInt32))
		merged[w.Name] = w
	}
	return merged, errs
}
