package bootimage_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/coreos/stream-metadata-go/stream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/bootimage"
)

func configMapJSON(data map[string]string) string {
	return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"coreos-bootimages"},"data":` + toJSON(data) + `}`
}

func TestParseReadsEveryForm(t *testing.T) {
	both, nine := []string{"rhel-10", "rhel-9"}, []string{"rhel-9"}
	asYAML := string(must(yaml.JSONToYAML([]byte(configMapJSON(configMap.Data)))))
	for name, test := range map[string]struct {
		text      string
		osStreams []string
		ami       string
	}{
		"a bare stream":                  {rhel9JSON, nine, "ami-9"},
		"a bare stream of RHEL 10":       {rhel10JSON, []string{"rhel-10"}, "ami-10"},
		"a bare stream of RHEL 8":        {testdata("old.json"), nine, "ami-old"},
		"a ConfigMap":                    {configMapJSON(configMap.Data), both, "ami-9"},
		"YAML saved on Windows":          {"\ufeff" + strings.ReplaceAll(asYAML, "\n", "\r\n"), both, "ami-9"},
		"a ConfigMap with only stream":   {configMapJSON(map[string]string{"stream": rhel9JSON}), nine, "ami-9"},
		"a ConfigMap with only streams":  {configMapJSON(map[string]string{"streams": configMap.Data["streams"]}), both, "ami-9"},
		"a ConfigMap whose streams null": {configMapJSON(map[string]string{"stream": rhel9JSON, "streams": "null"}), nine, "ami-9"},
		"a List of ConfigMaps":           {`{"kind":"List","items":[{"kind":"ConfigMap"},` + configMapJSON(configMap.Data) + `]}`, both, "ami-9"},
	} {
		t.Run(name, func(t *testing.T) {
			streams, err := bootimage.Parse([]byte(test.text))
			require.NoError(t, err)
			assert.Equal(t, test.osStreams, streams.OSStreams())
			assert.Equal(t, test.ami, must(bootimage.Resolve(streams, awsQuery(), bootimage.ResolveOptions{})).Image.ID)
		})
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "empty",
		"null":                             "empty",
		"[]":                               "must be a JSON object",
		"{}":                               "no architectures",
		`{"architectures":null}`:           "no architectures",
		`{"architectures":{"x86_64":[1]}}`: "architectures cannot be of type array",
		`{"kind":"MachineSet"}`:            "this is a MachineSet",
		`{"kind":"ConfigMap","data":null}`: "no stream in data.stream or data.streams",
		rhel9JSON + rhel9JSON:              "2 documents",
		configMapJSON(map[string]string{"stream": "{"}):                 "data.stream: unexpected end",
		configMapJSON(map[string]string{"streams": `{"rhel-10":null}`}): `data.streams: "rhel-10": it lists no architectures`,
	} {
		streams, err := bootimage.Parse([]byte(text))
		assert.Nil(t, streams)
		assert.ErrorIs(t, err, bootimage.ErrInvalidStream)
		assert.ErrorContains(t, err, want)
	}
}

func TestStreamsMayBe16MiB(t *testing.T) {
	largest := append([]byte(rhel9JSON), bytes.Repeat([]byte(" "), 16<<20-len(rhel9JSON))...)
	_, err := bootimage.Parse(largest)
	require.NoError(t, err)

	_, err = bootimage.Parse(append(largest, ' '))
	assert.ErrorContains(t, err, "16 MiB")
	_, err = bootimage.FromConfigMap(&corev1.ConfigMap{Data: map[string]string{"stream": string(largest), "streams": "{}"}})
	assert.ErrorContains(t, err, "16 MiB")
}

func TestFromStreamKeepsItsOwnCopy(t *testing.T) {
	var decoded stream.Stream
	require.NoError(t, json.Unmarshal([]byte(rhel9JSON), &decoded))
	streams := must(bootimage.FromStream(&decoded))
	clear(decoded.Architectures)
	assert.Equal(t, "ami-9", must(bootimage.Resolve(streams, awsQuery(), bootimage.ResolveOptions{})).Image.ID)
}
