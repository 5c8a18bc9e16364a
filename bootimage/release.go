package bootimage

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// A release is a CoreOS version in a form that sorts. The zero value is unknown.
//
// Up to OpenShift 4.18 a version starts with OpenShift's (410.84.202111111322-0,
// or 4.18.2025031114 on Azure), and from then on with RHEL's (9.8.20260403-0). As
// 4 is less than 9, one pair of numbers orders both.
type release struct {
	major, minor int
	// stamp is the build's date and time as 14 digits; versions give 8 to 14.
	stamp string
	build int
	// fedora marks Fedora CoreOS (41.20250105.3.0), which has no minor version.
	fedora bool
}

// releasePattern allows dashes for dots, as GCP's image names have them.
var releasePattern = regexp.MustCompile(`(?:^|\D)(\d{1,3})(?:[.-](\d{1,3}))?[.-](20\d{6,12})(?:[.-](\d{1,4}))?(?:\D|$)`)

// parseRelease finds the version in a release string or an image's name.
func parseRelease(text string) release {
	parts := releasePattern.FindStringSubmatch(text)
	if parts == nil {
		return release{}
	}
	r := release{
		major: number(parts[1]), minor: number(parts[2]), build: number(parts[4]),
		stamp: parts[3] + strings.Repeat("0", 14-len(parts[3])), fedora: parts[2] == "",
	}
	if r.fedora || parts[1][0] != '4' {
		return r
	}
	rhelMinor := 6
	if r.major != 4 { // 410.84 is OpenShift 4.10 on RHEL 8.4
		r.major, r.minor, rhelMinor = 4, number(parts[1][1:]), r.minor%10
	}
	if r.minor >= 19 { // both spellings were in use: 419.6 is 9.6
		r.major, r.minor = 9, rhelMinor
	}
	return r
}

// number is for digits that a pattern has matched; none are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (r release) known() bool { return r != release{} }

func (r release) rhelMajor() int {
	if r.fedora {
		return 0
	}
	return r.major
}

// after puts the version before the date: RHEL 9 is still built after RHEL 10's
// first image. It is false if either release is unknown.
func (r release) after(other release) bool {
	return r.known() && other.known() && cmp.Or(
		cmp.Compare(r.major, other.major), cmp.Compare(r.minor, other.minor),
		cmp.Compare(r.stamp, other.stamp), cmp.Compare(r.build, other.build),
	) > 0
}

// isNewer compares the releases in two versions or image names.
func isNewer(version, than string) bool { return parseRelease(version).after(parseRelease(than)) }
