// Package settings reads what a user says about how to read files: flags, and riverhead.yaml.
package settings

import (
	"maps"
	"slices"
	"strings"
)

// FileName is the name of a settings file.
const FileName = "riverhead.yaml"

// The flags that say how to read files. Only these are taken from the settings file of an input: a repository that
// someone else wrote must not choose the store, an address or a token.
const (
	Dialect  = "dialect"
	Database = "database"
	Schema   = "schema"
	Var      = "var"
	Params   = "params"
	Encoding = "encoding"
	System   = "system"
	Catalog  = "catalog"
	Fold     = "fold"
	Exclude  = "exclude"
	Targets  = "targets"
)

// Reading lists those flags.
var Reading = []string{Dialect, Database, Schema, Var, Params, Encoding, System, Catalog, Fold, Exclude, Targets}

// Two more values name a settings file that outranks the input's own.
const (
	Config       = "config"        // it also stands in for them
	FolderConfig = "folder-config" // of the folder that the command ran in
)

// Values are flags by name, each as it would be given. A flag whose only value is empty is cleared.
type Values map[string][]string

// AddsUp is true of the flags of NAME=VALUE pairs, which outrank each other name by name.
func AddsUp(flag string) bool { return flag == Var || flag == System || flag == Catalog }

// IsPath is true of the flags that name files.
func IsPath(flag string) bool {
	return flag == Schema || flag == Params || flag == Config || flag == FolderConfig
}

// One gives the value of a flag that takes one.
func (v Values) One(flag string) string {
	if values := v[flag]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// All gives the values of a flag that can be repeated.
func (v Values) All(flag string) []string {
	return slices.DeleteFunc(slices.Clone(v[flag]), func(value string) bool { return value == "" })
}

// Pairs gives the values of a flag that AddsUp.
func (v Values) Pairs(flag string) map[string]string {
	pairs := map[string]string{}
	for _, pair := range v.All(flag) {
		name, value, _ := strings.Cut(pair, "=")
		pairs[strings.TrimSpace(name)] = value
	}
	return pairs
}

// SetPairs is the reverse of Pairs. It leaves the flag unset if there are none.
func (v Values) SetPairs(flag string, pairs map[string]string) {
	delete(v, flag)
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		v[flag] = append(v[flag], name+"="+pairs[name])
	}
}

func (v Values) clears(flag string) bool {
	return slices.Contains(v[flag], "") && (AddsUp(flag) || len(v[flag]) == 1)
}

// Over gives these values, and those of lower that they leave open.
func (v Values) Over(lower Values) Values {
	sum := lower.Without(v)
	for flag, values := range v {
		if sum[flag] = append(slices.Clip(sum[flag]), values...); AddsUp(flag) {
			cleared := sum.clears(flag)
			if sum.SetPairs(flag, sum.Pairs(flag)); cleared {
				sum[flag] = append(sum[flag], "")
			}
		}
	}
	return sum
}

// Without gives the values that higher leaves open.
func (v Values) Without(higher Values) Values {
	rest := Values{}
	for flag, values := range v {
		if _, set := higher[flag]; !set {
			rest[flag] = values
		} else if AddsUp(flag) && !higher.clears(flag) {
			pairs, taken := v.Pairs(flag), higher.Pairs(flag)
			maps.DeleteFunc(pairs, func(name, _ string) bool { _, set := taken[name]; return set })
			rest.SetPairs(flag, pairs)
		}
	}
	return rest
}

// Uncleared leaves out the marks of clearing that have nothing in lower to clear.
func (v Values) Uncleared(lower Values) Values {
	rest := Values{}
	for flag, values := range v {
		if len(lower.All(flag)) == 0 {
			values = v.All(flag)
		}
		if len(values) > 0 {
			rest[flag] = values
		}
	}
	return rest
}

// String spells the values as a command line.
func (v Values) String() string {
	var words []string
	for _, flag := range slices.Sorted(maps.Keys(v)) {
		for _, value := range v[flag] {
			if value == "" || strings.ContainsAny(value, " \t'\"\\$*?|&;<>()[]{}^") {
				value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
			}
			words = append(words, "--"+strings.TrimPrefix(flag, "folder-"), value)
		}
	}
	return strings.Join(words, " ")
}
