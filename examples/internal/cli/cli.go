// Package cli is the plumbing that the example programs share.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

// Streams are a program's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// An ExitError is a finding that a script tells from bad input by the exit status.
type ExitError struct {
	Status  int
	Message string
}

func (e *ExitError) Error() string { return e.Message }

// Main runs a program. On an error it prints it and exits 1, or with an [ExitError]'s status.
func Main(run func(args []string, s Streams) error) {
	err := run(os.Args[1:], Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "error:", err)
		if exit, ok := errors.AsType[*ExitError](err); ok {
			os.Exit(exit.Status)
		}
		os.Exit(1)
	}
}

// Flags returns a flag set whose -h prints usage and then the flags.
func (s Streams) Flags(usage string) *flag.FlagSet {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(s.Err)
	flags.Usage = func() {
		s.Notef("%s\n", strings.TrimSpace(usage))
		flags.PrintDefaults()
	}
	return flags
}

// Notef prints a line to standard error.
func (s Streams) Notef(format string, args ...any) {
	_, _ = fmt.Fprintf(s.Err, format+"\n", args...) // there is nowhere left to report this failure
}

// Parse reads the flags, before or after the one file argument, and returns
// that argument or "".
func Parse(flags *flag.FlagSet, args []string) (file string, err error) {
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return "", err
	}
	file = flags.Arg(0)
	if err := flags.Parse(flags.Args()[1:]); err != nil {
		return "", err
	}
	if flags.NArg() > 0 {
		return "", fmt.Errorf("unexpected argument %q; give one file", flags.Arg(0))
	}
	return file, nil
}

// List is a flag that can be repeated.
type List []string

func (l *List) String() string { return strings.Join(*l, ",") }

// Set adds a value.
func (l *List) Set(value string) error {
	*l = append(*l, value)
	return nil
}
