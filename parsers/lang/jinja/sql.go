package jinja

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
)

var statementTag = lazy.Regexp(`\{%[-+]?\s*(?:if|for|set|macro|include|import|from|extends|block|call|with)\s`)

// RenderSQL gives the texts that templated SQL could be, whoever renders it. It gives false for SQL that needs no more
// than its variables filled in, which the SQL parser does.
func RenderSQL(job parsers.Builder, file parsers.File, vars map[string]string) (variants []eval.String, rendered bool) {
	if !HasTags(file.Text) {
		return nil, false
	}
	at := eval.Origin{File: file.Path, Line: max(file.Line, 1)}
	t, err := Parse(file.Text, at)
	if err != nil {
		if statementTag().MatchString(file.Text) { // else the braces are SQL's own
			job.Gap(SyntaxGap(err, file.Text))
		}
		return nil, false
	}
	if !strings.Contains(file.Text, "{#") && !slices.ContainsFunc(t.body, needsRendering) {
		return nil, false
	}
	global := func(name string) Value {
		// Where it is not called, a name such as source or var is a variable like any other.
		if call := dbtCall(vars, name); call != nil && strings.Contains(file.Text, name+"(") {
			return call
		}
		return Given(vars, name)
	}
	r := NewRenderer(Environment{Open: true, Global: global, Load: Loader(job)}, at)
	variants = r.Do(func() Value { return r.Render(t) })
	for _, gap := range r.Gaps {
		if gap.Code != graph.GapMissingFile {
			gap.Mentions = graph.MentionsOf(file.Text)
		}
		job.Gap(gap)
	}
	return variants, true
}

func needsRendering(s statement) bool {
	tag, prints := s.node.(*printTag)
	if !prints {
		return !isText(s.node)
	}
	for x := tag.value; ; {
		switch part := x.(type) {
		case *attribute:
			x = part.of
		case *variable:
			return false
		default:
			return true
		}
	}
}

// Given finds a variable under its own name, or under the one that Airflow's templates have for it.
func Given(vars map[string]string, name string) Value {
	for _, prefix := range []string{"", "params.", "var.value.", "dag_run.conf."} {
		if bare, ok := strings.CutPrefix(name, prefix); ok {
			if text, ok := vars[bare]; ok {
				return FromText(text)
			}
		}
	}
	return nil
}

// dbtCall gives what the calls of a dbt model mean away from its project: the names that dbt takes by default.
func dbtCall(vars map[string]string, name string) Value {
	switch name {
	case "source":
		return Func(func(r *Renderer, a Args) Value { return r.joined(a.Positional, ".") })
	case "ref":
		return Func(func(r *Renderer, a Args) Value {
			return r.joined([]Value{new(eval.Unknown("target.schema")), a.Get(len(a.Positional)-1, "")}, ".")
		})
	case "config":
		return Func(func(*Renderer, Args) Value { return Str("") })
	case "is_incremental":
		return Func(func(r *Renderer, a Args) Value { return r.Unknown(name, a) })
	case "var":
		return Func(func(r *Renderer, a Args) Value {
			variable := r.Text(a.Get(0, "")).Text
			if text, ok := vars[variable]; ok {
				return FromText(text)
			}
			return cmp.Or[Value](a.find(1, "default"), new(eval.Unknown(variable)))
		})
	}
	return nil
}

// FromText reads a value from the command line. A list, a map, a truth value or a whole number is written as in YAML.
func FromText(text string) Value {
	if s := eval.Received(text); !s.Known() {
		return &s
	}
	v, err := Decode(text)
	switch held := v.(type) {
	case bool:
		return v
	case int:
		if eval.Number(held).Text == text {
			return v
		}
	case *eval.Object:
		if err == nil && strings.IndexAny(text, "[{") == 0 {
			return v
		}
	}
	return Str(text)
}

// Loader finds the templates that others include among a job's files.
func Loader(job parsers.Builder) func(name, from string) (*Template, bool) {
	loaded := map[[2]string]*Template{}
	return func(name, from string) (*Template, bool) {
		t, known := loaded[[2]string{name, from}]
		if known {
			return t, t != nil
		}
		if file, ok := job.Open(name, from); ok {
			var err error
			if t, err = Parse(file.Text, eval.Origin{File: file.Path, Line: 1}); err != nil {
				job.Gap(SyntaxGap(err, file.Text))
			}
		}
		loaded[[2]string{name, from}] = t
		return t, t != nil
	}
}

// SyntaxGap reports the error that Parse gave for a text.
func SyntaxGap(err error, text string) graph.Gap {
	gap := graph.Gap{Line: 1, Severity: graph.Error, Code: graph.GapSyntax, Message: err.Error(), Mentions: graph.MentionsOf(text)}
	if bad, ok := errors.AsType[*SyntaxError](err); ok {
		gap.File, gap.Line, gap.Message = bad.File, max(bad.Line, 1), "not valid Jinja: "+bad.Problem
	}
	return gap
}
