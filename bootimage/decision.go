package bootimage

import (
	"encoding/json"

	"github.com/poolwright/poolwright/machineset"
)

// Outcome says what should happen to an object's image.
type Outcome string

// The outcomes. Only Current means that the object is up to date.
const (
	Updated Outcome = "Updated" // It should get another image; the decision holds the change.
	Current Outcome = "Current" // It has the stream's image.
	Skipped Outcome = "Skipped" // It is left alone, however old its image is.
)

// Reason says why, in a form that fits a status condition.
type Reason string

// The reasons for [Current] and [Updated].
const (
	ReasonUpToDate Reason = "UpToDate"
	ReasonOutdated Reason = "Outdated"
)

// The reasons for [Skipped], in the order in which they are checked.
const (
	ReasonOwned                   Reason = "Owned"                   // Another object owns it, and would undo the change.
	ReasonNotAuthoritative        Reason = "NotAuthoritative"        // It mirrors a set of the other API.
	ReasonWindows                 Reason = "Windows"                 // Its machines run Windows.
	ReasonUnsupportedPlatform     Reason = "UnsupportedPlatform"     // There is no image to offer on its platform.
	ReasonUnsupportedSecurityType Reason = "UnsupportedSecurityType" // It has an Azure security type.
	ReasonUnknownArchitecture     Reason = "UnknownArchitecture"     // Its architecture is not known for sure.
	ReasonUnknownOrigin           Reason = "UnknownOrigin"           // Nothing shows whose image it boots.
	ReasonAWSMarketplace          Reason = "AWSMarketplace"          // Its AMI was bought in the AWS Marketplace.
	ReasonCustomImage             Reason = "CustomImage"             // It boots the customer's own image.
	ReasonNotInStream             Reason = "NotInStream"             // The stream has no image for it.
	ReasonDowngrade               Reason = "Downgrade"               // Its image is newer than the stream's.
	ReasonNeedsImport             Reason = "NeedsImport"             // Its vSphere template is outdated, and no current one is known.
)

// ReasonInvalidInput marks the [Skipped] decision that comes with an error, so
// that a summary does not overlook the object.
const ReasonInvalidInput Reason = "InvalidInput"

// Decision is the answer for one object. Nothing has been applied yet.
type Decision struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`

	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`
	// Message names the object and, for a skip, the cure if there is one.
	Message string `json:"message"`

	// The remaining fields are set only if the outcome is Updated.

	// From and To are the old and the new image: an ID, a name or an Azure URN.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// ReplacesMachines says that applying the change replaces running machines,
	// as on an active ControlPlaneMachineSet or a MachineDeployment, unless its
	// strategy is OnDelete. Otherwise only new machines boot the image.
	ReplacesMachines bool `json:"replacesMachines,omitempty"`
	// UserDataSecret names the Secret to check with [StubTooOld] first, if the object has one.
	UserDataSecret string `json:"userDataSecret,omitempty"`
	// Template is a Cluster API set's new machine template, of the same Go type as
	// the old one. Create it before changing the set.
	Template machineset.Object `json:"template,omitempty"`
	// Object is the changed copy, of the same Go type as the input.
	Object machineset.Object `json:"object,omitempty"`
	// Patch is the same change as a JSON merge patch. It holds the input's
	// resourceVersion, so the API server refuses it if the object has changed since.
	Patch json.RawMessage `json:"patch,omitempty"`
}
