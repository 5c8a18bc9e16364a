package pools

import (
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// hints say how to supply each fact, by the paths of the field errors that its lack can cause.
var hints = []struct {
	fact  string
	paths *regexp.Regexp
	hint  string
}{
	{"cluster.infraID", regexp.MustCompile(`^cluster\.infraID$`),
		"pass -infra-id; `oc get infrastructure cluster -o jsonpath={.status.infrastructureName}` prints it"},
	{"image", regexp.MustCompile(`^image\b`), "pass -image, or -stream with the release's stream metadata"},
	{"cluster.zones", regexp.MustCompile(`^cluster\.(zones|outboundType)\b|\.aws\.(defaultMachinePlatform\.)?zones\[`),
		"pass -zones, or list zones in the -facts file, as edge zones must be"},
	{"cluster.subnets", regexp.MustCompile(`^cluster\.subnets\b`), "list each subnet's id, zone and public under subnets in the -facts file"},
	{"the subnets' zones", regexp.MustCompile(`\.ibmcloud\.(compute|controlPlane)Subnets$`),
		"list each subnet's name as id, and its zone, under subnets in the -facts file"},
	{"cluster.hosts", regexp.MustCompile(`\.hostPlacement\..*\.id$`), "list each host's id and zone under hosts in the -facts file"},
	{"cluster.subscriptionID", regexp.MustCompile(`\.subscriptionI[Dd]$`), "pass -subscription"},
	{"cluster.storageSuffix", regexp.MustCompile(`^cluster\.storageSuffix$`), "set storageSuffix in the -facts file"},
	{"controlPlanePort.network", regexp.MustCompile(`\.controlPlanePort\.network\b`),
		"name the network in the install-config, or set networkID in the -facts file"},
}

// Explain adds to a build's error how this program is given the facts that its field errors point at.
func Explain(err error) error {
	paths := fieldsOf(err)
	for _, known := range hints {
		if slices.ContainsFunc(paths, known.paths.MatchString) {
			err = fmt.Errorf("%w\nto supply %s: %s", err, known.fact, known.hint)
		}
	}
	return err
}

// fieldsOf returns the paths of all the field errors in err, where errors.As would find only the first.
func fieldsOf(err error) (paths []string) {
	switch err := err.(type) { //nolint:errorlint // This is the walk itself.
	case *field.Error:
		return []string{err.Field}
	case interface{ Unwrap() error }:
		return fieldsOf(err.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range err.Unwrap() {
			paths = append(paths, fieldsOf(inner)...)
		}
	}
	return paths
}
