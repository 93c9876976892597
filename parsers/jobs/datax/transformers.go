package datax

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/internal/script"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A transformer changes the records between the reader and the writer. It knows their fields by position.
type transformer func(resolve.Stream) resolve.Stream

func (f jobFile) transformers(nodes []*hocon.Node) (all []transformer) {
	for _, node := range nodes {
		name, parameter := node.First("name", "stepType"), node.Get("parameter")
		t := transformerOf(name, parameter)
		if t == nil {
			at := resolve.Origin{File: f.origin.File, Line: node.Line}
			f.job.Gap(transfer.NotUnderstood(at, "the transformer "+name+" is not followed, so the columns after it are not traced", f.text))
			t = transfer.WithoutColumns
		}
		all = append(all, t)
	}
	return all
}

func transformerOf(name string, parameter *hocon.Node) transformer {
	position := positionOf(parameter.First("columnIndex"))
	switch {
	case name == "dx_groovy":
		return groovy(parameter.First("code"))
	case position == constant:
	case name == "dx_filter":
		return func(rows resolve.Stream) resolve.Stream {
			return transfer.Filtered(rows, pick(rows.Fields, []int{position})...)
		}
	case slices.Contains([]string{"dx_substr", "dx_pad", "dx_replace", "dx_digest"}, name):
		return func(rows resolve.Stream) resolve.Stream {
			if position < len(rows.Fields) {
				field := rows.Fields[position]
				expression := name + "(" + strings.Join(append([]string{field.Name}, parameter.Strings("paras")...), ", ") + ")"
				rows.Fields = slices.Clone(rows.Fields)
				rows.Fields[position] = transfer.Computed(field.Name, graph.Transformation, expression, field)
			}
			return rows
		}
	}
	return nil
}

// The variables that stand for a record's columns before and after the code, and for its being dropped.
const (
	before  = "$before"
	after   = "$after"
	dropped = "$dropped"
)

var (
	getColumn  = lazy.Regexp(`\brecord\.getColumn\(\s*(\d{1,4})\s*\)`)
	setColumn  = lazy.Regexp(`\brecord\.setColumn\(\s*(\d{1,4})\s*,`)
	returnNull = lazy.Regexp(`\breturn\s+null\b`)
	otherUse   = lazy.Regexp(`\brecord\b`)
	passesOn   = lazy.Regexp(`\breturn\s+record\b`)
)

// groovy follows code that gets and sets columns by their numbers. It is nil for code that uses the record otherwise.
func groovy(code string) transformer {
	code = getColumn().ReplaceAllString(code, "$"+before+"${1}")
	code = setColumn().ReplaceAllString(code, "$"+after+"${1} = (")
	code = passesOn().ReplaceAllLiteralString(returnNull().ReplaceAllLiteralString(code, dropped+" = 1"), "return")
	if otherUse().MatchString(script.WithoutComments(code)) {
		return nil
	}
	parsed := script.Parse(code)
	return func(rows resolve.Stream) resolve.Stream {
		in := rows.Fields
		rows = transfer.Filtered(rows, valueOf(parsed, dropped, in))
		rows.Fields = slices.Clone(in)
		for _, name := range parsed.Assigned() {
			if position, ok := numberAfter(name, after); ok {
				rows.Fields = append(rows.Fields, make([]resolve.Field, max(0, position+1-len(rows.Fields)))...)
				rows.Fields[position].Sources, rows.Fields[position].Formula = valueOf(parsed, name, in).Sources, 0
			}
		}
		return rows
	}
}

// valueOf gives what a variable of the code is made from. A column that is set under a condition may keep its value.
func valueOf(code *script.Script, name string, in []resolve.Field) (value resolve.Field) {
	expression := strings.ReplaceAll(code.Value(name), before, "column")
	conditional := false
	add := func(kind graph.Kind, position int) {
		value.Sources = append(value.Sources, transfer.Computed("", kind, expression, pick(in, []int{position})...).Sources...)
	}
	for _, use := range code.InputsOf(name) {
		position, isColumn := numberAfter(use.Name, before)
		conditional = conditional || use.Condition
		switch {
		case isColumn && use.Condition:
			add(graph.Conditional, position)
		case isColumn:
			add(graph.Transformation, position)
		}
	}
	if position, ok := numberAfter(name, after); ok && conditional {
		add(graph.Transformation, position)
	}
	return value
}

func numberAfter(name, prefix string) (int, bool) {
	digits, ok := strings.CutPrefix(name, prefix)
	position := positionOf(digits)
	return position, ok && position != constant && len(digits) <= 4
}
