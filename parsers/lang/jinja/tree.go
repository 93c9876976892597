// Package jinja finds the texts that a Jinja template could render to. What the template is not given stays visible as
// ${name}, both arms of an unknown test are followed, and the text remembers the lines that it came from.
package jinja

import (
	"fmt"
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

// The limits. Passing one is a gap.
const (
	maxTemplateBytes = 16 << 20
	maxNesting       = 200   // of tags and brackets
	maxDepth         = 2_000 // of tags, expressions and macro calls that are being rendered
	maxItems         = 1 << 20
	maxGaps          = 50 // of one template, so that it does not bury the others
	maxVariants      = 16 // of one template's text
)

var limits = eval.Limits{Noun: "the template", Steps: 1_000_000, ValueBytes: 32 << 20, BuiltBytes: 512 << 20}

// A Template is a parsed file or string. Many renderers may share it.
type Template struct {
	// Macros and Snapshots have those at the top level. A dbt test is the macro test_NAME.
	Macros    []*Macro
	Snapshots []*Macro
	body      []statement
}

// A Macro is a named body with parameters.
type Macro struct {
	Name string
	eval.Origin
	parameters []string
	defaults   []expression // nil where there is none
	body       []statement
	variadic   bool // its body names varargs or kwargs
}

// Template gives the macro's body as one.
func (m *Macro) Template() *Template { return &Template{body: m.body} }

// NeedsArguments reports whether a parameter has no default.
func (m *Macro) NeedsArguments() bool { return slices.Contains(m.defaults, nil) }

// UnknownArguments gives an unknown value to each parameter that has no default.
func (m *Macro) UnknownArguments() (a Args) {
	for i, name := range m.parameters {
		if m.defaults[i] != nil {
			break
		}
		a.Positional = append(a.Positional, new(eval.Unknown(name)))
	}
	return a
}

// Mentions reports whether the macro may read a variable of one of the names.
func (m *Macro) Mentions(names func(string) bool) bool { return mentions(m.body, names) }

// A SyntaxError is text that is not Jinja.
type SyntaxError struct {
	eval.Origin
	Problem string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// A statement is a tag or a run of text, with where it starts.
type statement struct {
	at   []eval.Mark // one, ready to mark what it prints; none in a template without a file
	node any
}

type (
	printTag struct {
		value   expression
		written string
	}
	ifTag struct {
		test            expression
		then, otherwise []statement
	}
	forTag struct {
		names           []string
		items, filter   expression
		body, otherwise []statement
	}
	setTag struct {
		names []string
		field string // of the namespace that is the one name
		value expression
	}
	withTag struct {
		sets []setTag
		body []statement
	}
	doTag      struct{ value expression }
	jumpTag    struct{ breaks bool }
	includeTag struct {
		file     expression
		optional bool
	}
	importTag struct {
		file           expression
		module         string
		names, aliases []string
	}
	extendsTag struct{ file expression }
	blockTag   struct{ *Macro }
)

// An expression is one of the types below.
type expression any

type (
	constant  struct{ value Value }
	variable  struct{ name string }
	attribute struct {
		of   expression
		name string
	}
	subscript struct{ of, key expression }
	slice     struct{ of, from, to, step expression }
	argument  struct {
		name  string // or * or **
		value expression
	}
	call struct {
		callee    expression
		arguments []argument
	}
	filter struct {
		of        expression
		name      string
		arguments []argument
		isTest    bool
	}
	unary struct {
		operator string
		of       expression
	}
	binary struct {
		operator    string
		left, right expression
	}
	conditional struct{ test, then, otherwise expression }
	sequence    struct {
		items   []expression
		isTuple bool
	}
	dictionary struct{ keys, values []expression }
	captured   struct{ body []statement } // the text of a block
	lambda     struct{ *Macro }           // the body of a call tag
)
