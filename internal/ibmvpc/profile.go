package ibmvpc

import (
	"regexp"
	"strconv"
	"strings"
)

// The sizes end a profile's name: bx2-4x16, or with two GPUs gx3-32x160x2l4.
var sizes = regexp.MustCompile(`-([0-9]{1,5})x([0-9]{1,6})(?:x([0-9]{1,2})[a-z][a-z0-9]*)?$`)

// Size returns what a profile's name says, or zeros if it says nothing.
func Size(profile string) (vcpus, memoryMiB, gpus int64) {
	parts := sizes.FindStringSubmatch(profile)
	if parts == nil {
		return 0, 0, 0
	}
	number := func(digits string) int64 {
		value, _ := strconv.ParseInt(digits, 10, 64) // only "" fails, and means none
		return value
	}
	return number(parts[1]), number(parts[2]) << 10, number(parts[3])
}

// Family is the start of an instance or host profile's name, such as bx2.
func Family(profile string) string {
	family, _, _ := strings.Cut(profile, "-")
	return family
}
