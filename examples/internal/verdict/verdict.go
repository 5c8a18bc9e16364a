// Package verdict reads a file of limits and prints a quota report, for the
// example programs that check quota.
package verdict

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/quota"
)

// The errors that make a program exit 1 after it has printed its report.
var (
	ErrShort   = errors.New("the machines do not fit the quota")
	ErrUnknown = errors.New("it is not known whether the machines fit the quota")
)

// ReadLimits reads a list of quota.Limit, or the sample for "". Without either,
// every limit is unknown.
func ReadLimits(s cli.Streams, file string, sample []byte) ([]quota.Limit, error) {
	if file == "" && sample == nil {
		return []quota.Limit{{Unknown: "none were given; pass -limits"}}, nil
	}
	var entries []struct {
		quota.Limit
		// Max hides the one in Limit, so that a forgotten limit is not read as none allowed.
		Max *int64 `json:"limit"`
	}
	if err := s.ReadInto(file, sample, &entries); err != nil {
		return nil, err
	}
	var errs field.ErrorList
	limits := make([]quota.Limit, len(entries))
	for i, entry := range entries {
		path := field.NewPath("limits").Index(i)
		switch limits[i] = entry.Limit; {
		case entry.Unknown != "":
		case entry.Quota == "":
			errs = append(errs, field.Required(path.Child("quota"), "name the quota, such as ec2/L-1216C47A or cores"))
		case entry.Max == nil:
			errs = append(errs, field.Required(path.Child("limit"), "give a number, or -1 for no limit"))
		default:
			limits[i].Max = *entry.Max
		}
	}
	if len(errs) > 0 {
		return nil, fmt.Errorf("%s: %w", cli.Label(file), errs.ToAggregate())
	}
	return limits, nil
}

// Text is the report's table, and then its condition.
func Text(report quota.Report) string {
	condition := report.Condition()
	return fmt.Sprintf("%s\n%s=%s (%s)\n", report, condition.Type, condition.Status, condition.Reason)
}

// Err is ErrShort for a shortfall. If strict, it is ErrUnknown for a report that cannot tell.
func Err(report quota.Report, strict bool) error {
	switch outcome := report.Outcome(); {
	case outcome == quota.Short:
		return ErrShort
	case outcome == quota.Unknown && strict:
		return ErrUnknown
	}
	return nil
}
