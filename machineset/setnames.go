package machineset

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
)

// SetNames gives a pool's sets other names than Build would choose.
//
// +kubebuilder:object:generate=true
type SetNames struct {
	// Pool is the name of the pool that these sets make up. A pool of any other
	// name ignores them, so a renamed copy of a pool gets sets of its own.
	Pool string `json:"pool"`

	// ByFailureDomain maps a failure domain's key to the name of its set.
	// +kubebuilder:validation:MaxProperties=100
	ByFailureDomain map[string]string `json:"byFailureDomain"`
}

// Name returns the name that is kept for a pool's set in a failure domain, or "" if there is none.
func (n *SetNames) Name(pool string, domain FailureDomain) string {
	if n == nil || n.Pool != pool {
		return ""
	}
	return n.ByFailureDomain[domain.Key]
}

func (n *SetNames) validate(errs *check.Errors, pool *field.Path) {
	if n == nil {
		return
	}
	if n.Pool == "" {
		errs.Required(pool, "setNames.pool", "repeat the pool's name")
	}
	path := pool.Child("setNames", "byFailureDomain")
	if errs.AtMost(path, "", len(n.ByFailureDomain), MaxFailureDomains) {
		for _, key := range check.SortedKeys(n.ByFailureDomain) {
			errs.Syntax(path.Key(key), "", n.ByFailureDomain[key], isPoolName(n.ByFailureDomain[key]))
		}
	}
}

func (l Layout) setName(pool Pool, placement Placement) string {
	if kept := pool.SetNames.Name(pool.Name, placement.FailureDomain); kept != "" {
		return kept
	}
	return names.Set(l.Cluster.InfraID, pool.Name, placement.NameSuffix, l.MaxNameLength)
}

// validateNames checks the names that are kept or cut short. Any others differ because their suffixes do.
func (l Layout) validateNames(request Request) field.ErrorList {
	if request.Pool.SetNames == nil && l.MaxNameLength <= 0 {
		return nil
	}
	var errs check.Errors
	domains := make(map[string]string, len(l.Placements))
	for _, placement := range l.Placements {
		key, name := placement.FailureDomain.Key, l.setName(request.Pool, placement)
		path := request.Path.Child("setNames", "byFailureDomain").Key(key)
		if other, taken := domains[name]; taken {
			errs.Invalid(path, "", name, fmt.Sprintf("is also the name of the set in failure domain %q; give one of them another", other))
		} else if l.MaxNameLength > 0 && len(name) > l.MaxNameLength {
			errs.Invalid(path, "", name, fmt.Sprintf("these machines need a set name of at most %d characters; shorten it", l.MaxNameLength))
		}
		domains[name] = key
	}
	return field.ErrorList(errs)
}
