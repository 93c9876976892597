package sql

import "github.com/riverhead-lineage/riverhead/parsers/eval"

// substitute fills in the variables that have values, inside strings too, as the engines' clients do.
func substitute(text string, lookup func(string) (string, bool)) (filled string, ok bool) {
	return eval.Placeholders{Braces: true}.Expand(text, lookup)
}
