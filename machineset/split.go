package machineset

import (
	"errors"
	"fmt"
)

// MaxFailureDomains is the most failure domains that a pool can have.
const MaxFailureDomains = 100

// ErrNoZones is Split's answer to no zones. A region without zones counts as one.
var ErrNoZones = errors.New("there are no zones to split over; a region without zones counts as one")

// Split divides total over a number of zones. The shares add up to total and
// differ by at most one; the first zones get the remainder. A negative total, no
// zones, or more than [MaxFailureDomains] is an error.
func Split(total int32, zones int) ([]int32, error) {
	switch {
	case zones <= 0:
		return nil, ErrNoZones
	case zones > MaxFailureDomains:
		return nil, fmt.Errorf("cannot split over %d zones; the limit is %d", zones, MaxFailureDomains)
	case total < 0:
		return nil, fmt.Errorf("cannot split %d; the total must not be negative", total)
	}
	shares := make([]int32, zones)
	for i := range shares {
		shares[i] = share(total, zones, i)
	}
	return shares, nil
}

func share(total int32, zones, index int) int32 {
	each, remainder := total/int32(zones), total%int32(zones)
	if int32(index) < remainder {
		return each + 1
	}
	return each
}
