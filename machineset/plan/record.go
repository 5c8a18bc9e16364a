package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// The annotations that a plan adds to the marks of package machineset.
const (
	// OwnerAnnotation holds [Options.Owner]. Removing it lets go of an object.
	OwnerAnnotation = names.Prefix + "owner"
	// RecordAnnotation holds the names of the fields that were last written, so that
	// they can be told from other people's. docs/adoption.md has its format.
	RecordAnnotation = names.Prefix + "record"
)

const recordVersion = 1

var (
	ownerPath  = jsonpath.Annotation(OwnerAnnotation)
	recordPath = jsonpath.Annotation(RecordAnnotation)
	domainPath = jsonpath.Annotation(machineset.FailureDomainAnnotation)
	poolPath   = jsonpath.Label(machineset.PoolLabel)
)

// A record is all that one plan tells the next. It is stored in users' clusters:
// a change to its meaning needs a new version.
type record struct {
	Version int `json:"version"`

	// Zone is needed once the failure domain is no longer built.
	Zone string `json:"zone,omitempty"`
	// Architecture says whether the live image and instance type can still serve.
	Architecture machineset.Architecture `json:"architecture,omitempty"`
	// Autoscaled says that a Cluster API set's bounds are ours.
	Autoscaled bool `json:"autoscaled,omitempty"`
	// Incoming is how many of the set's machines take over from others, which wait for them.
	Incoming int32 `json:"incoming,omitempty"`
	// Share is the set's part of the pool's bounds, while it waits and has others.
	Share *machineset.Autoscaling `json:"share,omitempty"`
	// Late says that the facts added the set to a running pool, so it only takes growth.
	Late bool `json:"late,omitempty"`
	// Carry is what an autoscaled pool ran when its machines began to change zones.
	Carry int32 `json:"carry,omitempty"`

	Fields merge.Fields `json:"fields,omitempty"`
	specRecord

	// Adopted says that someone else made the set, or that its first record was lost.
	Adopted bool           `json:"adopted,omitempty"`
	Retired retiredIndexes `json:"retired,omitempty"`
	// InfraID is there if it is not the set's cluster label.
	InfraID string `json:"infraID,omitempty"`
}

// A specRecord is about the provider spec, or the template that the set refers to.
type specRecord struct {
	MachineSpec merge.Fields `json:"machineSpec,omitempty"`
	// FromFacts lists the fields that the facts gave, also if they no longer do.
	FromFacts []string `json:"fromFacts,omitempty"`
	// Chosen lists those of them for which the facts gave several values, or have since lost the set's own.
	Chosen []string `json:"chosen,omitempty"`
	// Digest is of all that the pool stated but the image. It shows an edit even if the template is gone.
	Digest      string `json:"digest,omitempty"`
	ImageDigest string `json:"imageDigest,omitempty"`
	// OSStream says whether the live image can still serve.
	OSStream string `json:"osStream,omitempty"`
}

var errDamagedRecord = errors.New("its record is damaged; remove the annotation " + RecordAnnotation + " to start a new one")

// readRecord gives a zero version if the object has no record.
func readRecord(content map[string]any) (record, error) {
	text := recordPath.Text(content)
	if text == "" {
		return record{}, nil
	}
	var r record
	err := json.Unmarshal([]byte(text), &r)
	switch {
	case r.Version > recordVersion:
		return record{}, fmt.Errorf("its record has version %d and this release reads %d; upgrade the operator", r.Version, recordVersion)
	case err != nil || r.Version < 1 || !r.isPlausible():
		return record{}, errDamagedRecord
	}
	return r, nil
}

// isPlausible refuses sizes that no plan gives, and fields that an object cannot do without.
func (r record) isPlausible() bool {
	if slices.ContainsFunc(r.FromFacts, func(path string) bool { return len(jsonpath.Parse(path)) == 0 }) {
		return false
	}
	if r.Incoming < 0 || r.Carry < 0 || r.Share != nil && (r.Share.Min < 0 || r.Share.Max < r.Share.Min) {
		return false
	}
	return hasOnly(r.Fields, "metadata", "spec") && hasOnly(r.Fields["metadata"], mergedMetadata...) &&
		!slices.ContainsFunc(neverRecorded, r.Fields.Has)
}

var neverRecorded = [][]string{
	{"spec", "replicas"}, {"spec", "selector"}, {"spec", "template", "spec", "providerSpec"},
	{"spec", "template", "spec", "infrastructureRef", "name"},
}

func hasOnly(fields merge.Fields, allowed ...string) bool {
	for name := range fields {
		if !slices.Contains(allowed, name) {
			return false
		}
	}
	return true
}

func (r record) store(content map[string]any) {
	r.Version = recordVersion
	text, _ := json.Marshal(r) // strings, numbers and maps of them cannot fail
	recordPath.Set(content, string(text))
}
