package document

import (
	"bytes"
	"fmt"
	"strings"
)

const (
	// Real files take 15 bytes or more for a value, and a parsed value takes hundreds.
	// So a file gets freeValues, and one more for each bytesPerValue of its size.
	freeValues    = 100_000
	bytesPerValue = 8
	// The YAML library compares each %TAG directive with every other.
	maxTagDirectives = 100
)

// A tooManyValues gives the limit that a file is over.
type tooManyValues int

func (limit tooManyValues) Error() string {
	return fmt.Sprintf("it has more than %d values; check that it is the right file", int(limit))
}

// CheckValues refuses YAML or JSON that may hold more than maxValues values, without parsing it.
func CheckValues(text []byte, maxValues int) error {
	_, err := newAllowance(text, maxValues)
	return err
}

// An allowance is how many more values a file may bring than its punctuation shows.
type allowance struct{ left, limit int }

func newAllowance(text []byte, maxValues int) (allowance, error) {
	limit := min(maxValues, freeValues+len(text)/bytesPerValue)
	a := allowance{left: limit, limit: limit}
	err := a.spend(countValues(text))
	return a, err
}

func (a *allowance) spend(values int) error {
	if a.left -= values; a.left < 0 {
		return tooManyValues(a.limit)
	}
	return nil
}

// spendOnYAML adds what costs more in YAML than in JSON. There ["a":1] is a list of mappings.
func (a *allowance) spendOnYAML(text []byte) error {
	if bytes.Count(text, []byte("%TAG")) > maxTagDirectives {
		return fmt.Errorf("it has more than %d %%TAG directives; remove them", maxTagDirectives)
	}
	tightColons := 0
	for i := 1; i < len(text); i++ {
		if text[i] == ':' && !isBlank(text, i+1) && (isBlank(text, i-1) || strings.IndexByte(`"']}`, text[i-1]) >= 0) {
			tightColons++
		}
	}
	return a.spend(tightColons)
}

// countValues counts the punctuation that can start a list's item or a mapping's entry. It
// looks inside strings and comments too, since only a parser can tell where those end.
func countValues(text []byte) (count int) {
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			count++
		case '-', ':', '?':
			if isBlank(text, i+1) {
				count++
			}
		}
	}
	return count
}

// isBlank errs towards yes, since some of YAML's line breaks are not ASCII.
func isBlank(text []byte, i int) bool { return i == len(text) || text[i] <= ' ' || text[i] > '~' }
