package canonical

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"regexp"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
)

const (
	// hashVersion names the form and the hash function, so that a later scheme
	// can tell the names of this one and leave them be.
	hashVersion   = "v1"
	hashBytes     = 5
	maxNameLength = 253
)

// hashSuffix matches our suffix, and the eight digits that cluster-capi-operator
// and HyperShift append.
var hashSuffix = regexp.MustCompile(`-(v1[0-9a-f]{10}|[0-9a-f]{8})$`)

// TemplateName returns the name of a set's machine template: the set's name,
// shortened if need be, then "-v1" and ten hexadecimal digits that depend only
// on the canonical form of spec.
func (r Rules) TemplateName(setName string, spec map[string]any) string {
	suffix := r.suffixOf(spec)
	return names.Fit(setName, maxNameLength-len(suffix)) + suffix
}

// Rename returns the name of the template that takes the place of templateName
// and holds spec. A hash at the end of the name is replaced; a name without one
// gains one. If spec is an edited copy of a live template's, take the copy from
// [Rules.AsWritten], so that the name is the one a fresh build would give.
func (r Rules) Rename(templateName string, spec map[string]any) string {
	return r.TemplateName(hashSuffix.ReplaceAllString(templateName, ""), spec)
}

// AsWritten returns a live template's spec without the values that a webhook
// generated at random. It knows them by the template's name, which
// then hashes the spec without them. The result shares memory with spec.
func (r Rules) AsWritten(templateName string, spec map[string]any) map[string]any {
	written := maps.Clone(spec)
	for _, key := range r.generated {
		delete(written, key)
	}
	if len(written) < len(spec) && strings.HasSuffix(templateName, r.suffixOf(written)) {
		return written
	}
	return spec
}

func (r Rules) suffixOf(spec map[string]any) string {
	if r.notInNames {
		r = General
	}
	sum := sha256.Sum256(encode(make([]byte, 0, 1024), r.Form(spec)))
	return "-" + hashVersion + hex.EncodeToString(sum[:hashBytes])
}

// HasOurHash says that a name ends as those of [Rules.TemplateName] do.
func HasOurHash(templateName string) bool {
	return strings.HasPrefix(hashSuffix.FindString(templateName), "-"+hashVersion)
}

// Digest returns eight hexadecimal digits that depend only on a value's form under
// the general rules. Records store digests, so it may not change.
func Digest(value any) string {
	if value = general.reduce(value); isEmpty(value) {
		value = nil
	}
	sum := sha256.Sum256(encode(make([]byte, 0, 128), value))
	return hex.EncodeToString(sum[:4])
}
