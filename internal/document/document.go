// Package document turns files as people save them, YAML or JSON in any common
// encoding, into JSON or its values. Its errors give line numbers and never quote a value,
// since files hold secrets.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// One returns a file's only document as JSON, for a reader that knows the fields' types.
// A number or boolean that JSON would spell otherwise comes as jsonpath.Unquoted gives it.
//
// It refuses a repeated YAML key, more than maxValues values, and aliases that
// expand out of proportion.
func One(data []byte, maxValues int) (json.RawMessage, error) {
	documents, err := split(data, maxValues, true)
	switch {
	case err != nil:
		return nil, err
	case len(documents) == 0:
		return nil, errors.New("the file is empty")
	case len(documents) > 1:
		return nil, fmt.Errorf("the file holds %d documents; give exactly one", len(documents))
	}
	if asWritten, ok := documents[0].(json.RawMessage); ok {
		return asWritten, nil
	}
	return json.Marshal(documents[0])
}

// Objects returns each document that is not empty, with the Go types of an unstructured
// Kubernetes object. It refuses what [One] does. With no schema at hand, it goes by
// the keys to tell whether an unquoted 4.0 or yes is text.
func Objects(data []byte, maxValues int) ([]any, error) {
	documents, err := split(data, maxValues, false)
	for i, document := range documents {
		if asWritten, ok := document.(json.RawMessage); ok {
			documents[i] = nil
			if err := utiljson.Unmarshal(asWritten, &documents[i]); err != nil {
				return nil, fmt.Errorf("document %d: %w", i+1, err)
			}
		}
	}
	return documents, err
}

// split gives a JSON document as a json.RawMessage, and a YAML one as its value.
func split(data []byte, maxValues int, typed bool) ([]any, error) {
	text, err := Text(data)
	if err != nil {
		return nil, err
	}
	values, err := newAllowance(text, maxValues)
	if err != nil {
		return nil, err
	}
	documents, jsonErr := splitJSON(text, values)
	if jsonErr == nil || errors.As(jsonErr, new(tooManyValues)) {
		return documents, jsonErr
	}
	if err = values.spendOnYAML(text); err == nil {
		documents, err = newReader(len(text), values, typed).documents(text)
	}
	if err != nil && looksLikeJSON(text) {
		return nil, fmt.Errorf("neither JSON (%w) nor YAML (%w)", jsonErr, err)
	}
	return documents, err
}

func looksLikeJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

func splitJSON(text []byte, values allowance) ([]any, error) {
	if json.Valid(text) && looksLikeJSON(text) { // the usual case, for which a decoder would make two copies
		return []any{json.RawMessage(bytes.TrimSpace(text))}, nil
	}
	var documents []any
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
		if err := values.spend(1); err != nil { // no punctuation need stand between documents
			return nil, err
		}
	}
}
