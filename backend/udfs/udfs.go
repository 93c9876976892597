// Package udfs finds the user-defined functions that a job calls, and the jars that hold them.
package udfs

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A Function is a user-defined function that is called.
type Function struct {
	Name  string   `json:"name"`
	Class string   `json:"class,omitempty"`
	Jars  []string `json:"jars"`
	From  string   `json:"from,omitempty" doc:"What named its jars: declaration or registry"`
	Job   string   `json:"job" doc:"Of its first call"`
	Line  int      `json:"line" doc:"Where the statement with its first call starts"`
}

// A Report lists what some jobs need.
type Report struct {
	Dialects     []string    `json:"dialects" doc:"Whose built-in functions were left out"`
	Functions    []Function  `json:"functions"`
	Jars         []string    `json:"jars"`
	Missing      []string    `json:"missing" doc:"The functions with no known jar"`
	Hidden       []string    `json:"hidden,omitempty" doc:"Declared functions that a built-in of the same name outranks"`
	PipelineJars string      `json:"pipelineJars" doc:"The value for Flink's pipeline.jars"`
	LibDirs      string      `json:"providedLibDirs" doc:"The folders to add to Flink's yarn.provided.lib.dirs"`
	Gaps         []graph.Gap `json:"gaps" doc:"What was not read, and may call further functions"`
}

// A Context is what is known beside the jobs.
type Context struct {
	Registry Registry
	DDL      []*resolve.Result // that ran before them
	Guessed  bool              // nobody named their dialect
}

// Find reports the functions that traced jobs call, also through the views and tables of earlier DDL. All must have
// been traced with resolve.Options.Details.
func Find(results []*resolve.Result, known Context) *Report {
	report := &Report{Dialects: []string{}, Functions: []Function{}, Jars: []string{}, Missing: []string{}, Gaps: []graph.Gap{}}
	before := schemaOf(known.DDL)
	found := map[[3]string]Function{}
	for _, result := range results {
		declared, seen := scope{declarations: slices.Clone(before.declarations)}, map[string]bool{}
		for _, statement := range result.Statements {
			report.Dialects = append(report.Dialects, statement.Dialect)
			calls := before.calls(statement, seen)
			if known.Guessed {
				calls = append(calls, known.Registry.takenForBuiltIn(statement)...)
			}
			for _, name := range declared.expand(calls) {
				f := known.Registry.complete(declared.find(name, statement))
				f.Job, f.Line = statement.Job, statement.Line
				if key := [3]string{f.Name, f.Class, strings.Join(f.Jars, ";")}; found[key].Name == "" {
					found[key] = f
				}
			}
			declared.follow(statement)
		}
		report.Hidden = append(report.Hidden, declared.hidden...)
		for _, gap := range result.Job.Gaps {
			if gap.Severity == graph.Error || gap.Code == graph.GapMissingFile || gap.Code == graph.GapUnsupported {
				report.Gaps = append(report.Gaps, gap)
			}
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(found), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		f := found[key]
		if len(f.Jars) == 0 {
			f.Jars, report.Missing = []string{}, append(report.Missing, f.Name)
		}
		report.Functions, report.Jars = append(report.Functions, f), append(report.Jars, f.Jars...)
	}
	for _, list := range []*[]string{&report.Dialects, &report.Jars, &report.Missing, &report.Hidden} {
		*list = set(*list)
	}
	var urls, folders []string
	for _, jar := range report.Jars {
		urls = append(urls, urlOf(jar))
		folders = append(folders, cmp.Or(jar[:max(0, strings.LastIndexByte(jar, '/'))], "."))
	}
	report.PipelineJars, report.LibDirs = strings.Join(urls, ";"), strings.Join(set(folders), ";")
	return report
}

func set(items []string) []string {
	slices.Sort(items)
	return slices.Compact(slices.DeleteFunc(items, func(item string) bool { return item == "" }))
}

// urlOf gives a local path the scheme that pipeline.jars demands.
func urlOf(jar string) string {
	if strings.HasPrefix(jar, "/") {
		return (&url.URL{Scheme: "file", Path: jar}).String()
	}
	return jar
}
