package sql

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func dialectOf(tb testing.TB, name string) *engine.Engine {
	tb.Helper()
	d, ok := engine.Named(name)
	if !ok {
		tb.Fatalf("no dialect %q", name)
	}
	return d
}

// eachFile hands over the files that match a pattern, each with its name without the extension.
func eachFile(tb testing.TB, pattern string, do func(name, text string)) {
	tb.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no files match %s: %v", pattern, err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		do(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), string(text))
	}
}

// visit calls do with every value in a tree, and the name of the field that holds it.
func visit(field string, v reflect.Value, do func(field string, value any)) {
	if !v.IsValid() || !v.CanInterface() || v.IsZero() {
		return
	}
	do(field, v.Interface())
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		visit(field, v.Elem(), do)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			visit(field, v.Index(i), do)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			visit(v.Type().Field(i).Name, v.Field(i), do)
		}
	default:
	}
}

var exprMarks = map[ExprKind]string{
	Constant: "const", Star: "*", Operator: "op", Condition: "if", Field: "field", Row: "row", Subquery: "subquery",
	Exists: "exists", Lambda: "lambda", TableArg: "table", Key: "key", Element: "element",
}

// spell writes a tree on one line, without its spans and its empty fields.
func spell(v reflect.Value) string {
	if !v.IsValid() {
		return "nil"
	}
	switch value := v.Interface().(type) {
	case Name:
		return strings.Join(value, ".")
	case *Expr:
		if value != nil {
			return spellExpr(value)
		}
	case Query: // the common wrappers only clutter
		if reflect.DeepEqual(value, Query{Select: value.Select}) {
			return spell(reflect.ValueOf(value.Select))
		}
	case Source:
		if value.Span = (Span{}); value.Table != nil && reflect.DeepEqual(value, Source{Table: value.Table}) {
			return strings.Join(value.Table, ".")
		}
	case Item:
		if value.Alias == "" && value.Aliases == nil {
			return spellExpr(value.Expr)
		}
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return spell(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, spell(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for i := range v.NumField() {
			name, field := v.Type().Field(i).Name, v.Field(i)
			switch {
			case field.Type() == reflect.TypeFor[Span]() || field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0:
			case field.Kind() == reflect.Bool:
				parts = append(parts, name)
			case name == "Expr":
				parts = append(parts, spell(field))
			default:
				parts = append(parts, name+":"+spell(field))
			}
		}
		return "{" + strings.Join(parts, " ") + "}"
	default:
		return fmt.Sprint(v.Interface())
	}
}

func spellExpr(e *Expr) string {
	text := exprMarks[e.Kind]
	for _, part := range []string{strings.Join(e.Name, "."), e.Text} {
		if text != "" && part != "" {
			text += ":"
		}
		text += part
	}
	if len(e.Args) > 0 || e.Kind == Call {
		args := spell(reflect.ValueOf(e.Args))
		text += "(" + args[1:len(args)-1] + ")"
	}
	if e.Query != nil {
		text += spell(reflect.ValueOf(e.Query))
	}
	if e.Extra != nil {
		text += spell(reflect.ValueOf(e.Extra))
	}
	return text
}

// outline gives a result's tree or error on one line.
func outline(parsed *Parsed) string {
	line := "skimmed"
	if parsed.Err != nil {
		line = parsed.Err.Code + " " + parsed.Err.Error()
	} else if parsed.Statement != nil {
		tree := reflect.ValueOf(parsed.Statement).Elem()
		line = tree.Type().Name() + spell(tree)
	}
	return strings.Join(append([]string{line}, parsed.Loose...), " loose:")
}

func outlines(p *Parser, script string, d *engine.Engine) (lines []string) {
	p.Reset(script, d)
	for parsed := p.Next(); parsed != nil; parsed = p.Next() {
		lines = append(lines, outline(parsed))
	}
	return lines
}
