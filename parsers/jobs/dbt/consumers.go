package dbt

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Tests and exposures write nothing, but break with what they read. Each is traced as a query of that.

// addProperties adds the sources, tests and exposures of a properties file.
func (p *project) addProperties(job parsers.Builder, file string) {
	properties := p.properties[file]
	if !properties.exists() {
		return
	}
	b := p.newBuild(job)
	if sources := p.sourcesIn[file]; len(sources) > 0 {
		job.Add(shapes{p, sources})
		for _, s := range sources {
			b.tests(s.relation, s.properties, testsIn(s.properties))
		}
	}
	for _, e := range p.describedIn[file] {
		if tests := slices.Concat(testsIn(e.properties), testsIn(e.version)); len(tests) > 0 {
			if n := p.nodeOf(job, e); n.enabled && !n.relation.isCTE {
				b.tests(n.relation, e.properties, withinVersion(tests, e.version))
			}
		}
	}
	for _, semantic := range properties.at("semantic_models").items() {
		for _, rel := range b.relationsIn(semantic.at("model")) {
			b.query(semantic.at("model").origin(), []string{"*"}, rel)
		}
	}
	b.addTo(job)
	for _, exposed := range properties.at("exposures").items() {
		name := exposed.at("name")
		own := job.Job("exposure." + name.text())
		b := p.newBuild(own)
		b.expose(own, name.text(), name.origin(), exposed.at("owner"), b.relationsIn(exposed.at("depends_on").items()...))
	}
}

// A genericTest is one use of a test such as not_null.
type genericTest struct {
	column    string // that it is listed under
	arguments document
}

func testsIn(properties document) (tests []genericTest) {
	for _, owner := range append(properties.at("columns").items(), properties) {
		for _, listed := range owner.at("data_tests", "tests").items() {
			t := genericTest{arguments: listed}
			if owner != properties {
				t.column = owner.at("name").text()
			}
			if !listed.at("test_name").exists() {
				for _, arguments := range listed.fields() {
					t.arguments = arguments
				}
			}
			if t.arguments.at("config").at("enabled").or(t.arguments.at("enabled")).value != false {
				tests = append(tests, t)
			}
		}
	}
	return tests
}

// withinVersion leaves out the tests of the columns that a version lacks.
func withinVersion(tests []genericTest, version document) []genericTest {
	for _, item := range version.at("columns").items() {
		included := item.at("include")
		tests = slices.DeleteFunc(tests, func(t genericTest) bool {
			return slices.Contains(item.at("exclude").texts(), t.column) ||
				t.column != "" && jinja.ListOf(included.value) != nil && !slices.Contains(included.texts(), t.column)
		})
	}
	return tests
}

// tests adds one query of all that the tests of a relation name.
func (b *build) tests(of relation, properties document, tests []genericTest) {
	var items []string
	for _, t := range tests {
		items = append(items, t.column)
		for _, arguments := range []document{t.arguments, t.arguments.at("arguments"), t.arguments.at("config")} {
			for key, value := range arguments.fields() {
				switch {
				case key == "model", key == "where" && b.own.macros["get_where_subquery"] != nil: // which gives it a meaning of its own
				case isReference().MatchString(value.text()):
					for _, other := range b.relationsIn(value) {
						b.query(value.origin(), append(arguments.at("field", "compare_column_name").texts(), "1"), other)
					}
				case key == "expression" && startsWithOperator().MatchString(value.text()):
					items = append(items, t.column+" "+value.text())
				case slices.Contains(columnArguments, key):
					items = append(items, value.texts()...)
				}
			}
		}
	}
	if len(tests) > 0 {
		b.query(properties.at("name").origin(), append(items, "1"), of)
	}
}

// columnArguments are those that hold columns, or SQL over them, in the tests of dbt and of the common packages.
var columnArguments = []string{
	"column_name", "combination_of_columns", "column_list", "column_A", "column_B", "expression", "where", "row_condition", "from_condition",
	"group_by", "group_by_columns", "partition_by", "lower_bound_column", "upper_bound_column", "timestamp_column", "compare_columns",
}

var (
	isReference        = lazyRegexp(`^\s*(?:\{\{\s*)?(?:ref|source)\s*\(`)
	startsWithOperator = lazyRegexp(`(?i)^\s*(?:[-+*/<>=!~]|(?:is|in|not|like|between)\b)`)
)

// relationsIn gives the tables that calls of ref and source name.
func (b *build) relationsIn(calls ...document) []relation {
	inner := &build{project: b.project, job: b.job, found: b.found}
	for _, call := range calls {
		n := &node{entry: &entry{kind: test, file: call.file, pkg: b.own, fqn: []string{b.own.name}}}
		n.template, _ = jinja.Parse(callsIn(call.text(), false), call.origin())
		inner.render(n, false)
	}
	b.report(inner.gaps...)
	return inner.parents
}

func (b *build) query(at eval.Origin, items []string, from relation) {
	seen := map[string]bool{"": true}
	items = slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated || jinja.HasTags(item)
	})
	b.scripts = append(b.scripts, resolve.Script{
		Origin: resolve.Origin{File: at.File, Line: at.Line, Flat: true}, Connection: b.connection(), Dialect: b.target.Dialect,
		Text: "SELECT " + strings.Join(items, "\n, ") + "\nFROM " + from.String(), Continues: len(b.scripts) > 0,
	})
}

// An exposure is a dashboard or the like. It is a dataset of its own, which may use any column of those that it reads.
type exposure struct {
	resolve.Origin
	name   string
	reads  []relation
	owners resolve.Owners
}

func (b *build) expose(job parsers.Builder, name string, at eval.Origin, owner document, reads []relation) {
	for _, rel := range reads {
		b.query(at, []string{"*"}, rel)
	}
	b.addTo(job)
	job.Add(exposure{resolve.Origin{File: at.File, Line: at.Line}, name, reads, ownersIn(owner, graph.FromDBTExposure, "")})
}

// Trace implements resolve.Unit.
func (e exposure) Trace(s *resolve.Session) {
	w := resolve.Write{Origin: e.Origin, Kind: "dbt_exposure", To: resolve.Dataset{Connection: resolve.Connection{System: "exposure"}, Name: "`" + e.name + "`"}}
	for _, rel := range e.reads {
		w.From.Reads = append(w.From.Reads, s.Name(rel.dataset()))
	}
	if e.owners.Trace(s); len(e.reads) > 0 {
		s.Write(w)
	}
}
