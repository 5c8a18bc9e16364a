package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/document"
)

const (
	maxFileSize = 64 << 20
	// These bound memory. A MachineSet has 100 to 250 values, and an instance type 20.
	maxObjectValues, maxOtherValues = 3_000_000, 300_000
	maxProblems                     = 100
)

var errNotAnObject = errors.New("not a Kubernetes object: it needs apiVersion and kind")

// ReadFile returns the named file, standard input for "-", or sample for "".
func (s Streams) ReadFile(name string, sample []byte) ([]byte, error) {
	source := s.In
	switch name {
	case "":
		return sample, nil
	case "-":
	default:
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", Label(name), maxFileSize>>20)
	}
	return data, err
}

// CheckStdin refuses "-" for two files, since the second would be read as empty.
func CheckStdin(names ...string) error {
	if first := slices.Index(names, "-"); first >= 0 && slices.Contains(names[first+1:], "-") {
		return errors.New("only one of the files can be standard input")
	}
	return nil
}

// Label names a file argument in a message.
func Label(name string) string {
	switch name {
	case "":
		return "the sample"
	case "-":
		return "standard input"
	}
	return name
}

// ReadInto decodes a YAML or JSON file into a struct or slice, refusing unknown keys.
func (s Streams) ReadInto(name string, sample []byte, into any) error {
	data, err := s.ReadFile(name, sample)
	if err != nil {
		return err
	}
	if data, err = document.One(data, maxOtherValues); err == nil {
		problems := decode.Strict(data, into, nil)
		err = problems[:min(len(problems), maxProblems)].ToAggregate()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", Label(name), err)
	}
	return nil
}

// ReadObjects returns the objects in a file of YAML documents, JSON, arrays or
// the List that `oc get -o yaml` prints. Each is an *unstructured.Unstructured.
func (s Streams) ReadObjects(name string, sample []byte) ([]runtime.Object, error) {
	data, err := s.ReadFile(name, sample)
	if err != nil {
		return nil, err
	}
	documents, err := document.Objects(data, maxObjectValues)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Label(name), err)
	}
	var objects []runtime.Object
	for i, value := range documents {
		if objects, err = appendObjects(objects, value); err != nil {
			return nil, fmt.Errorf("%s: document %d: %w", Label(name), i+1, err)
		}
	}
	return objects, nil
}

func appendObjects(objects []runtime.Object, value any) ([]runtime.Object, error) {
	items, isList := value.([]any)
	if !isList {
		content, _ := value.(map[string]any)
		obj := &unstructured.Unstructured{Object: content}
		if obj.GetKind() == "" || obj.GetAPIVersion() == "" {
			return nil, errNotAnObject
		}
		if !strings.HasSuffix(obj.GetKind(), "List") {
			return append(objects, obj), nil
		}
		if items, isList = content["items"].([]any); !isList && content["items"] != nil {
			return nil, fmt.Errorf("the items of a %s must be a list", obj.GetKind())
		}
	}
	for i, item := range items {
		var err error
		if objects, err = appendObjects(objects, item); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return objects, nil
}
