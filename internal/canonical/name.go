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
func TemplateName(setName, kind string, spec map[string]any) string {
	suffix := suffixOf(kind, spec)
	return names.Fit(setName, maxNameLength-len(suffix)) + suffix
}

// Rename returns the name of the template that takes the place of templateName
// and holds spec. A hash at the end of the name is replaced; a name without one
// gains one. If spec is an edited copy of a live template's, take the copy from
// [AsWritten], so that the name is the one a fresh build would give.
func Rename(templateName, kind string, spec map[string]any) string {
	return TemplateName(hashSuffix.ReplaceAllString(templateName, ""), kind, spec)
}

// AsWritten returns a live template's spec without the values that a webhook
// generated (CAPZ's random SSH key). It knows them by the template's name, which
// then hashes the spec without them. The result shares memory with spec.
func AsWritten(templateName, kind string, spec map[string]any) map[string]any {
	written := maps.Clone(spec)
	for _, key := range rulesOf(kind).generated {
		delete(written, key)
	}
	if len(written) < len(spec) && strings.HasSuffix(templateName, suffixOf(kind, written)) {
		return written
	}
	return spec
}

func suffixOf(kind string, spec map[string]any) string {
	sum := sha256.Sum256(encode(make([]byte, 0, 1024), Form(kind, spec)))
	return "-" + hashVersion + hex.EncodeToString(sum[:hashBytes])
}
