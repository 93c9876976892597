// Package engine holds one record for each SQL engine. Other packages ask a record how its engine behaves, and never
// which engine it is.
package engine

import (
	"slices"
	"strings"
)

// An Engine says how one engine differs from the others.
type Engine struct {
	Name    string
	Aliases []string
	Syntax
	Meaning
}

// Named finds an engine by its name or another that it goes by.
func Named(name string) (*Engine, bool) {
	name = strings.ToLower(name)
	for _, e := range All {
		if e.Name == name || slices.Contains(e.Aliases, name) {
			return e, true
		}
	}
	return nil, false
}

// Names lists the engines.
func Names() []string {
	names := make([]string, len(All))
	for i, e := range All {
		names[i] = e.Name
	}
	return names
}
