package refusal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/refusal"
)

// The providers' tests hold each rule that a pool can break. These are specs that only a person could write.
func TestSpecsAreJudgedByTheirKind(t *testing.T) {
	const aws = `"kind": "AWSMachineProviderConfig", "ami": {"id": "ami-1"}`
	for spec, want := range map[string]string{
		`{` + aws + `, "blockDevices": [{"deviceName": "/dev/xvda", "ebs": {"volumeType": "sc1"}}]}`:       "value.blockDevices[0].ebs.volumeType",
		`{` + aws + `, "blockDevices": [{"deviceName": "/dev/sdb", "ebs": {"volumeType": "sc1"}}]}`:        "",
		`{` + aws + `, "blockDevices": [{"ebs": {"volumeType": "gp2", "iops": 100}}]}`:                     "",
		`{` + aws + `, "placement": {"host": {"dedicatedHost": {"id": "h-123"}}}}`:                         "value.placement.host.dedicatedHost.id",
		`{"kind": "AzureMachineProviderSpec", "dataDisks": [{"nameSuffix": "a-", "diskSizeGB": 8}]}`:       "value.dataDisks[0].nameSuffix",
		`{"kind": "OpenstackProviderSpec", "tags": [` + strings.Repeat(`"tag", `, 48) + `"one-too-many"]}`: "value.tags",
		`{"kind": "AnotherCloudsSpec"}`: "",
		`{` + aws + `, "tags": 7}`:      "",
		`[`:                             "",
	} {
		var got []string
		for _, problem := range refusal.MachineAPI("set", []byte(spec), field.NewPath("value")).All() {
			got = append(got, problem.Field)
		}
		assert.Equal(t, want, strings.Join(got, " "), spec)
	}
}
