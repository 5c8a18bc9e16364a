package cli

import (
	"bytes"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// PrintObjects writes objects to standard output as YAML documents.
func PrintObjects[T runtime.Object](s Streams, objects []T) error {
	documents := make([][]byte, len(objects))
	for i, obj := range objects {
		var err error
		if documents[i], err = yaml.Marshal(obj); err != nil {
			return err
		}
	}
	_, err := s.Out.Write(bytes.Join(documents, []byte("---\n")))
	return err
}

// PrintJSON writes a value to standard output as indented JSON.
func (s Streams) PrintJSON(value any) error {
	encoder := json.NewEncoder(s.Out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
