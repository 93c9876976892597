package live

import (
	"maps"
	"slices"
	"strings"
)

func doubleQuoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func backticked(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// standardString spells a string as PostgreSQL and Trino do.
func standardString(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

var backslashes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// escapedString spells a string as MySQL and Hive do.
func escapedString(text string) string { return "'" + backslashes.Replace(text) + "'" }

// optionList spells the options that have a value, in brackets.
func optionList(options map[string]string, quote func(string) string) string {
	var list []string
	for _, key := range slices.Sorted(maps.Keys(options)) {
		if options[key] != "" {
			list = append(list, quote(key)+" = "+quote(options[key]))
		}
	}
	return "(" + strings.Join(list, ", ") + ")"
}

func joined[T any](items []T, separator string, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return strings.Join(texts, separator)
}
