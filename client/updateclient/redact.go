package updateclient

import (
	"errors"
	"net/url"
	"regexp"
)

var (
	userInfo   = regexp.MustCompile(`//[^/\s"]*@`)
	parameters = regexp.MustCompile(`\?[^\s"]+`)
)

// redacted is an error whose text has no credentials. It does not unwrap, so that a logger which walks the chain
// cannot print them either.
type redacted struct {
	text  string
	cause error
}

func (r redacted) Error() string        { return r.text }
func (r redacted) Is(target error) bool { return errors.Is(r.cause, target) }

// redact removes the parts of URLs that can hold credentials. net/http hides only the password, and redirects and
// wrapping transports quote URLs of their own. An error that has nothing to hide is returned as it is.
func redact(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok && request.Err != nil {
		err = request.Err
	}
	text := parameters.ReplaceAllString(userInfo.ReplaceAllString(err.Error(), "//"), "")
	if text == err.Error() {
		return err
	}
	return redacted{text, err}
}
