package bootimage

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// Options are facts about the cluster, and evidence of which images are stock.
// The less they say, the more is skipped.
type Options struct {
	// Architecture is the control plane's, in either spelling. It stands in for a
	// set's missing autoscaler annotation capacity.cluster-autoscaler.kubernetes.io/labels.
	// A set whose instance type or image shows another architecture is skipped.
	Architecture machineset.Architecture
	// MultiArch says that the cluster runs the multi-architecture payload, so that
	// Architecture holds for the control plane alone.
	MultiArch bool
	// InfraID identifies the cluster's own uploads on Azure and OpenStack. It
	// defaults to the cluster that the object names.
	InfraID string
	// Known holds the stream metadata of other releases. An image that they list
	// is stock, and its release is known, which is what stops a downgrade on AWS.
	Known []*Streams

	// Region is the AWS region, for an object that names neither a region nor a zone.
	Region string
	// AMIOwners maps AMI IDs to the accounts that own them, as EC2 reports it.
	AMIOwners map[string]string
	// WindowsLicenseAMIs lists AMIs that include a Windows license, which the owner
	// does not show. It is needed only for those that no given stream lists.
	WindowsLicenseAMIs []string

	// AzureStack says that the cloud is an Azure Stack Hub, which has no marketplace image.
	AzureStack bool

	// GlanceImage is the name under which the caller has uploaded the disk that
	// [Resolve] gives for the object's OS stream and architecture. Without it,
	// OpenStack objects are skipped.
	GlanceImage string
	// EarlierGlanceImages lists the caller's earlier uploads, which may be replaced.
	// The names that Resolve gives need no listing.
	EarlierGlanceImages []string

	// VSphereTemplates gives the versions of the templates that sets clone, and of
	// any newer imports. A vSphere set whose template is not listed is skipped.
	VSphereTemplates []VSphereTemplate
}

// Update decides whether a Machine API MachineSet or ControlPlaneMachineSet, typed
// or unstructured, should get the image that streams has for it. The object's OS
// stream label picks the stream. Only the image changes, and deciding again on
// the changed object gives [Current].
//
// An error means bad input, such as a missing provider spec; where a field is at
// fault it wraps [machineset.FieldErrors]. The decision is then [Skipped].
func Update(streams *Streams, set runtime.Object, options Options) (Decision, error) {
	return UpdateWithTemplate(streams, set, nil, options)
}

// UpdateWithTemplate is [Update] for a Cluster API MachineSet or MachineDeployment
// and the machine template that it refers to. Templates are immutable, so the
// change is a new template under a new name, and the set pointing at it.
//
// Machine API objects have no template; for them it is ignored.
func UpdateWithTemplate(streams *Streams, set, template runtime.Object, options Options) (Decision, error) {
	return update(streams, set, func(id object.ID) runtime.Object {
		if id.Group != object.InfrastructureGroup {
			return nil
		}
		return template
	}, options)
}

// UpdateAll decides for every set among objects, in order, and finds each Cluster
// API set's template and twin there too. It ignores objects of other kinds, but refuses
// a misspelt kind, and a list of sets: give its items. A bad object does not stop the rest: it is [Skipped], and
// the error joins all such errors.
func UpdateAll[T runtime.Object](streams *Streams, objects []T, options Options) (Decisions, error) {
	var sets []runtime.Object
	byID := make(map[object.ID]runtime.Object, len(objects))
	for _, obj := range objects {
		id, err := object.Identify(obj)
		if err == nil {
			byID[id] = obj
		}
		if err != nil || isCandidate(id) {
			sets = append(sets, obj)
		}
	}
	decisions, errs := make(Decisions, len(sets)), make([]error, len(sets))
	for i, set := range sets {
		decisions[i], errs[i] = update(streams, set, func(id object.ID) runtime.Object { return byID[id] }, options)
	}
	return decisions, errors.Join(errs...)
}

func update(streams *Streams, set runtime.Object, find others, options Options) (Decision, error) {
	s, err := readSet(set)
	if err != nil {
		return Decision{Outcome: Skipped, Reason: ReasonInvalidInput, Message: err.Error()}, err
	}
	s.streams, s.options = streams, options
	decision, err := s.decide(find)
	if err != nil {
		err = fmt.Errorf("%s: %w", s, err)
		decision = Decision{Outcome: Skipped, Reason: ReasonInvalidInput, Message: err.Error()}
	}
	decision.Kind, decision.Namespace, decision.Name = s.Kind, s.Namespace, s.Name
	return decision, err
}
