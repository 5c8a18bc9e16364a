// Command apirecord keeps a text record of the module's exported API, one line a
// name. It runs in the module's root folder.
//
//	apirecord check FILE     fails if the API differs from the record
//	apirecord record FILE    takes in additions, and refuses anything else
package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 2 || args[0] != "check" && args[0] != "record" {
		return errors.New("usage: apirecord check|record FILE")
	}
	current, err := describeModule()
	if err != nil {
		return err
	}
	data, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}
	recorded := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })

	if lost := broken(recorded, current); len(lost) > 0 {
		return fmt.Errorf("- %s\nremoving or changing these would break programs that use the library; see docs/compatibility.md",
			strings.Join(lost, "\n- "))
	}
	if args[0] == "record" {
		return os.WriteFile(args[1], []byte(strings.Join(current, "\n")+"\n"), 0o644)
	}
	if added := slices.DeleteFunc(current, func(line string) bool { return slices.Contains(recorded, line) }); len(added) > 0 {
		return fmt.Errorf("+ %s\nrun '.ci/api record' and commit the result, so that these additions are protected too",
			strings.Join(added, "\n+ "))
	}
	return nil
}

// broken returns the recorded lines that no longer hold. A name may gain traits.
func broken(recorded, current []string) (lost []string) {
	traitsOf := map[string][]string{}
	for _, line := range current {
		declaration, traits := splitTraits(line)
		traitsOf[declaration] = traits
	}
	for _, line := range recorded {
		declaration, had := splitTraits(line)
		has, exists := traitsOf[declaration]
		if !exists || slices.ContainsFunc(had, func(trait string) bool { return !slices.Contains(has, trait) }) {
			lost = append(lost, line)
		}
	}
	return lost
}

func splitTraits(line string) (declaration string, traits []string) {
	// A constant's text can hold the separator too, but its line then ends in a quote.
	i := strings.LastIndex(line, traitSeparator)
	if i < 0 || strings.HasSuffix(line, `"`) {
		return line, nil
	}
	return line[:i], strings.Split(line[i+len(traitSeparator):], ", ")
}
