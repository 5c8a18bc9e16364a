package bootimage

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/poolwright/poolwright/internal/document"
)

// ErrInvalidStub is wrapped by every error of [StubTooOld].
var ErrInvalidStub = errors.New("the user data is not an Ignition config")

var ignitionVersion = regexp.MustCompile(`^(\d{1,4})\.\d+\.\d+`)

// StubTooOld says whether user data is an Ignition 2 config, which current images
// cannot read: a new machine would never join. Convert such a stub to Ignition 3
// before applying an update.
//
// It takes the content of the Secret in [Decision.UserDataSecret]: key userData on
// Machine API, and value on Cluster API. An error means that the version cannot
// be told, so hold the update back then too. Errors never quote the data.
func StubTooOld(userData []byte) (bool, error) {
	if len(userData) > maxInputSize {
		return false, fmt.Errorf("%w: it is larger than %d MiB", ErrInvalidStub, maxInputSize>>20)
	}
	var stub struct {
		Ignition struct {
			Version string `json:"version"`
		} `json:"ignition"`
	}
	text, err := document.Text(userData)
	if err != nil || !json.Valid(text) {
		return false, fmt.Errorf("%w: it is not JSON; give the Secret's decoded value", ErrInvalidStub)
	}
	err = json.Unmarshal(text, &stub)
	version := ignitionVersion.FindStringSubmatch(stub.Ignition.Version)
	if err != nil || version == nil {
		return false, fmt.Errorf("%w: it has no ignition.version such as 3.2.0", ErrInvalidStub)
	}
	return number(version[1]) < 3, nil
}
