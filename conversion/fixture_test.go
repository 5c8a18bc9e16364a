package conversion_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/conversion"
)

// resource stands in for a generated API type.
type resource[Spec any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              Spec `json:"spec"`
}

func (r *resource[Spec]) DeepCopyObject() runtime.Object {
	copied := &resource[Spec]{}
	data, err := json.Marshal(r)
	if err != nil || json.Unmarshal(data, copied) != nil {
		panic("the fixture does not survive JSON")
	}
	return copied
}

type (
	hub  = resource[hubSpec]
	oldA = resource[aSpec]
	oldB = resource[bSpec]
)

type hubSpec struct {
	Flavor      string   `json:"flavor,omitempty"`
	FlavorID    string   `json:"flavorID,omitempty"`
	ServerGroup *group   `json:"serverGroup,omitempty"`
	Tags        []string `json:"tags"`
	Ports       []port   `json:"ports,omitempty"`
	UserData    string   `json:"userData,omitempty"`
	Serial      uint64   `json:"serial,omitempty"`
}

type group struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}

type port struct {
	Name    string `json:"name"`
	Trusted bool   `json:"trusted,omitempty"`
}

type aSpec struct {
	// Flavor holds a name, or "id:" and an ID.
	Flavor        string   `json:"flavor,omitempty"`
	ServerGroupID string   `json:"serverGroupID,omitempty"`
	Tags          []string `json:"tags,omitempty"`
	Ports         []string `json:"ports,omitempty"`
	OnlyA         string   `json:"onlyA,omitempty"`
}

type bSpec struct {
	Size  string `json:"size,omitempty"`
	OnlyB string `json:"onlyB,omitempty"`
}

func version(name string) schema.GroupVersion {
	return schema.GroupVersion{Group: "example.com", Version: name}
}

func pairA() conversion.Pair[*oldA, *hub] {
	return conversion.Pair[*oldA, *hub]{
		SpokeVersion: version("v1alpha1"),
		HubVersion:   version("v1"),
		HubUnits:     []conversion.Unit{{"spec.serverGroup"}},
		ToHub: func(in *oldA, out *hub) error {
			out.ObjectMeta = in.ObjectMeta
			out.Spec = hubSpec{Flavor: in.Spec.Flavor, Tags: in.Spec.Tags}
			if in.Spec.ServerGroupID != "" {
				out.Spec.ServerGroup = &group{ID: in.Spec.ServerGroupID}
			}
			for _, name := range in.Spec.Ports {
				out.Spec.Ports = append(out.Spec.Ports, port{Name: name})
			}
			return nil
		},
		FromHub: func(in *hub, out *oldA) error {
			out.ObjectMeta = in.ObjectMeta
			out.Spec = aSpec{Flavor: in.Spec.Flavor, Tags: in.Spec.Tags}
			if in.Spec.FlavorID != "" {
				out.Spec.Flavor = "id:" + in.Spec.FlavorID
			}
			if in.Spec.ServerGroup != nil {
				out.Spec.ServerGroupID = in.Spec.ServerGroup.ID
			}
			for _, p := range in.Spec.Ports {
				out.Spec.Ports = append(out.Spec.Ports, p.Name)
			}
			return nil
		},
	}
}

var (
	converterA = conversion.MustNew(pairA())
	converterB = conversion.MustNew(conversion.Pair[*oldB, *hub]{
		SpokeVersion: version("v1alpha2"),
		HubVersion:   version("v1"),
		ToHub:        func(in *oldB, out *hub) error { out.Spec.Flavor = strings.ToLower(in.Spec.Size); return nil },
		FromHub:      func(in *hub, out *oldB) error { out.Spec.Size = strings.ToUpper(in.Spec.Flavor); return nil },
	})
)

// through converts an object and sends the result through JSON.
func through[In, Out any](t testing.TB, convert func(*resource[In], *resource[Out]) error, in *resource[In]) *resource[Out] {
	t.Helper()
	out := &resource[Out]{}
	require.NoError(t, convert(in, out))
	return out.DeepCopyObject().(*resource[Out])
}

func namedGroup() *hub {
	return &hub{
		ObjectMeta: metav1.ObjectMeta{Name: "worker", UID: "1234"},
		Spec:       hubSpec{Flavor: "small", ServerGroup: &group{Name: "workers"}},
	}
}

func annotated[Spec any](value string) *resource[Spec] {
	return &resource[Spec]{ObjectMeta: metav1.ObjectMeta{Name: "worker", Annotations: map[string]string{conversion.AnnotationKey: value}}}
}
