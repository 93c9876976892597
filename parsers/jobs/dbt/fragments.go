package dbt

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// An unknown macro stands in the SQL as ${name}, which is read as a value or a table. Many give a fragment instead, such
// as ", a, b" or "and x > 0". Those are taken out, so that the gap stays on them alone.

// maxFragments bounds how often one query is parsed to find them.
const maxFragments = 20

var (
	standingUnknown = lazyRegexp(`\s(\$\{[^}]*\})[\s,)]`)
	// What follows one of these is an operand.
	leadingWords = strings.Fields(`select distinct all as from join on using where having qualify and or not by case when then else in is like
		ilike between with union intersect except interval limit offset top over escape zone into table view values lateral for partition`)
)

// looseUnknown matches, in its group, an unknown that is outside strings and comments, and is no part of a table's name.
var looseUnknown = lazyRegexp(`(?i)'[^']*'|--[^\n]*|/\*(?s:.*?)\*/|\b(?:from|join|into|table|view|update)\s+[^\s,()]+|\$\{[^}]*\}[\w${}]*\.|(\$\{[^}]*\})`)

// reportUnknowns raises a gap for a variable that may hold SQL, unless another gap says why the text is not whole.
func (c *context) reportUnknowns(sql eval.String) {
	if sql.Known() || len(c.Gaps) > 0 {
		return
	}
	for _, at := range looseUnknown().FindAllStringSubmatchIndex(sql.Text, -1) {
		name := strings.Trim(sql.Text[max(at[2], 0):max(at[3], 0)], "${}")
		if name == "" || name == "date" || name == "column_type" || strings.HasPrefix(name, "target.") {
			continue
		}
		origin, _ := sql.OriginAt(at[2])
		c.Gaps = append(c.Gaps, graph.Gap{
			File: origin.File, Line: max(origin.Line, 1), Severity: graph.Warning, Code: graph.GapUnsupported, Subject: name,
			Message: name + " has no value, and may hold SQL that is missing; give it with --var",
		})
		return
	}
}

// withoutFragments gives a query that is as likely as can be to parse.
func withoutFragments(query eval.String, dialect string) eval.String {
	text := []byte(query.Text + "\n")
	blank := func(at []int) {
		for i := at[2]; i < at[3]; i++ {
			text[i] = ' '
		}
	}
	var left [][]int
	for from := 0; ; {
		at := standingUnknown().FindSubmatchIndex(text[from:])
		if at == nil {
			break
		}
		for i := range at {
			at[i] += from
		}
		if from = at[3]; endsOperand(string(text[max(at[2]-2048, 0):at[2]])) {
			blank(at)
		} else {
			left = append(left, at)
		}
	}
	for range min(maxFragments, len(left)) {
		failure := failureIn(string(text), dialect)
		after := slices.IndexFunc(append(slices.Clip(left), nil), func(at []int) bool { return at == nil || at[2] > failure })
		if failure < 0 || after == 0 {
			break
		}
		suspect, kept := left[after-1], slices.Clone(text)
		blank(suspect)
		if next := failureIn(string(text), dialect); next >= 0 && next <= max(failure, suspect[3]) {
			text = kept
			break
		}
		left = slices.Delete(left, after-1, after)
	}
	query.Text = string(text[:len(query.Text)])
	return query
}

// endsOperand reports whether a text ends in a name, a literal or a bracket, comments aside.
func endsOperand(text string) bool {
	text = strings.TrimRight(trailingComments().ReplaceAllLiteralString(text, ""), " \t\r\n")
	word := text[strings.LastIndexFunc(text, func(r rune) bool {
		return r != '_' && r < 0x80 && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
	})+1:]
	if word == "" {
		return text != "" && strings.ContainsAny(text[len(text)-1:], ")]}'\"`")
	}
	return !slices.Contains(leadingWords, strings.ToLower(word))
}

var trailingComments = lazyRegexp(`(?:\s|--[^\n]*|/\*[^*]*\*/)+\z`)

// failureIn gives the offset of a query's syntax error, or -1.
func failureIn(query, dialect string) int {
	e, ok := engine.Named(dialect)
	if !ok {
		e = engine.Databricks
	}
	var parser sql.Parser
	parser.Reset(query, e)
	parsed := parser.Next()
	if parsed == nil || parsed.Err == nil {
		return -1
	}
	offset := 0
	for range parsed.Err.Line - 1 {
		offset += strings.IndexByte(query[offset:], '\n') + 1
	}
	for range parsed.Err.Column - 1 {
		_, size := utf8.DecodeRuneInString(query[offset:])
		offset += size
	}
	return offset
}
