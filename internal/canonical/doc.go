// Package canonical reduces a machine spec to the one form that all its
// spellings share. That form decides whether two specs mean the same, and it is
// what a machine template's name hashes.
//
// It works on decoded JSON, so it depends on no provider's Go types. A spec is
// either the spec.template.spec of a Cluster API machine template or a Machine
// API provider spec, and its cloud's row has a [Table] of exceptions to these rules:
//
//   - The order of keys, and the Go type of a number, mean nothing.
//   - A null, "", false, 0, [] or {} under a key is the same as no key.
//   - The order of a list matters, and so does each item, even an empty one.
//
// The tables of the template kinds are part of every template's name. An entry that
// changes the form of a spec which could be written before renames templates,
// and so replaces machines. The tables of the provider specs feed no name.
package canonical
