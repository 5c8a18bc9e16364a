package document

import "fmt"

const (
	// Real files take 15 bytes or more for a value, and a parsed value takes hundreds.
	// So a file gets freeValues, and one more for each bytesPerValue of its size.
	freeValues    = 100_000
	bytesPerValue = 8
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

// countValues counts the punctuation that can start a list's item or a mapping's entry. It
// looks inside strings and comments too, since only a parser can tell where those end.
func countValues(text []byte) (count int) {
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			count++
		case '-', ':', '?':
			// Some of YAML's line breaks are not ASCII.
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				count++
			}
		}
	}
	return count
}
