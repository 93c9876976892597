// Package code reads lineage from Python, Java and Scala programs and notebooks. Package program evaluates them, and
// this one knows what their libraries mean: SQL clients, DataFrames, streams, settings and Airflow.
package code

import (
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/program"
)

// Format reads a program.
var Format = parsers.Format{Name: "program", Claims: claims, Read: read}

// maxProgramBytes is far above any program that people write.
const maxProgramBytes = 8 << 20

func claims(file parsers.File) bool {
	return languageOf(file) != nil || isNotebook(file)
}

var testLibrary = lazy.Regexp(`(?m)^\s*(?:import|from)\s+(?:static\s+)?(?:pytest|unittest|org\.junit|org\.scalatest|org\.testng|org\.specs2)\b`)

// isTest is true of a unit test, whose tables are fixtures and no part of the warehouse.
func isTest(file parsers.File) bool {
	name := strings.ToLower(file.Path)
	return (strings.Contains(name, "test") || strings.HasSuffix(name, "spec.scala") || strings.HasSuffix(name, "suite.scala")) && testLibrary().MatchString(file.Text)
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	if isTest(file) {
		return
	}
	r := newReader(job, file, call)
	if len(file.Text) > maxProgramBytes && !isNotebook(file) {
		r.gap(eval.Origin{File: file.Path, Line: 1}, graph.GapLimit, file.Path, file.Text, "the program is larger than %d MB", maxProgramBytes>>20)
		return
	}
	start := parse(file)
	if !mayAct(start) {
		return
	}
	var module *program.Module
	r.guard(func() { module = r.Start(start) })
	if module != nil {
		r.In(module)
		r.enter(module)
	}
	r.finish(start)
}

// mayAct is false for most of an application: classes that nothing starts, and that name nothing about data.
func mayAct(file *program.File) (acts bool) {
	if !file.Language.Declares {
		return true
	}
	file.Tree.Walk(func(n *program.Node) bool {
		acts = acts || n.Kind == program.Func && n.Text == "main" || n.Has(program.Singleton) || isWrite(n) || isSQL(n.Text)
		return !acts
	})
	return acts || slices.ContainsFunc(file.Tree.Kids, func(n *program.Node) bool { return n.Kind == program.Apply || n.Kind == program.Declare })
}

// enter calls what a launcher would, and then what nothing has reached, since a framework may call it.
func (r *reader) enter(module *program.Module) {
	var mains, others []program.Entrance
	r.guard(func() { mains, others = r.Entrances(module) })
	for _, main := range mains {
		r.guard(func() { main.Call(r.arguments()) })
	}
	r.guard(func() { r.inheritedMains(module) })
	r.runTasks()
	r.guessing = true
	touching := slices.DeleteFunc(slices.Clone(others), func(e program.Entrance) bool { return !touchesData(e.Body) })
	for _, other := range callersFirst(others) {
		for len(touching) > 0 && r.Reached(touching[0].Body) {
			touching = touching[1:]
		}
		if !r.Reached(other.Body) && (r.emitted == 0 && isEntryName(other.Name) || len(touching) > 0) {
			r.guard(func() { other.Call() })
		}
	}
	r.runTasks()
}

func (r *reader) inheritedMains(module *program.Module) {
	for _, main := range r.InheritedMains(module) {
		r.Guess(main, nil, r.arguments())
	}
}

func isEntryName(name string) bool {
	return slices.Contains([]string{"main", "run", "handler", "lambda_handler", "execute", "process", "job"}, name)
}

// callersFirst puts each function ahead of those that it names, so that they are reached with its arguments.
func callersFirst(entrances []program.Entrance) []program.Entrance {
	named := map[string]bool{}
	for _, e := range entrances {
		e.Body.Walk(func(n *program.Node) bool {
			if (n.Kind == program.Name || n.Kind == program.Member) && n.Text != e.Name {
				named[n.Text] = true
			}
			return true
		})
	}
	var first, later []program.Entrance
	for _, e := range entrances {
		if named[e.Name] {
			later = append(later, e)
		} else {
			first = append(first, e)
		}
	}
	return append(first, later...)
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }
