// Package document turns files as people save them, YAML or JSON in any common
// encoding, into JSON. Its errors give line numbers and never quote a value,
// since files hold secrets.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// Split returns each document of data as JSON, leaving out empty ones. It
// refuses a repeated YAML key, and aliases that expand out of proportion.
func Split(data []byte) ([]json.RawMessage, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	documents, jsonErr := splitJSON(text)
	if jsonErr == nil {
		return documents, nil
	}
	documents, err = splitYAML(text)
	if err != nil && looksLikeJSON(text) {
		return nil, fmt.Errorf("neither JSON (%w) nor YAML (%w)", jsonErr, err)
	}
	return documents, err
}

func looksLikeJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

// One is Split for a file that must hold exactly one document.
func One(data []byte) (json.RawMessage, error) {
	documents, err := Split(data)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, errors.New("the file is empty")
	case len(documents) > 1:
		return nil, fmt.Errorf("the file holds %d documents; give exactly one", len(documents))
	}
	return documents[0], nil
}

func splitJSON(text []byte) ([]json.RawMessage, error) {
	var documents []json.RawMessage
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var document json.RawMessage
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		case string(document) != "null":
			documents = append(documents, document)
		}
	}
}

func splitYAML(text []byte) ([]json.RawMessage, error) {
	var documents []json.RawMessage
	expansion := newExpansion(len(text))
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, withLikelyCause(err, text)
		}
		value, err := expansion.value(&root, 0)
		if err != nil {
			return nil, err
		}
		if value == nil {
			continue
		}
		document, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}
