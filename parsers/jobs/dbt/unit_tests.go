package dbt

import (
	"path"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// A unit test fails if a fixture names a column that its table lacks. So each fixture is traced as a query of those.

func (p *project) addUnitTests(job parsers.Builder, file string) {
	if _, isProperties := p.properties[file]; !isProperties {
		return
	}
	if text, _ := job.At(file); strings.Contains(text.Text, "unit_tests:") {
		whole, _ := decode(text) // the gap of a file that is broken is the project's already
		for _, unitTest := range whole.at("unit_tests").items() {
			if unitTest.at("config").at("enabled").value != false {
				p.addUnitTest(job.Job("unit_test."+unitTest.at("name").text()), unitTest)
			}
		}
	}
}

func (p *project) addUnitTest(job parsers.Builder, unitTest document) {
	b, tested := p.newBuild(job), unitTest.at("model")
	versions := unitTest.at("versions").at("include").or(unitTest.at("version")).texts()
	if len(versions) == 0 {
		versions = []string{""}
	}
	for _, version := range versions {
		if b.byName[tested.text()] != nil && b.find(reference{from: p.own, name: tested.text(), version: version}) == nil {
			continue // it is disabled with its model
		}
		own := "ref('" + tested.text() + "', v='" + version + "')"
		for _, given := range unitTest.at("given").items() {
			input := strings.Trim(given.at("input").text(), "{} ")
			if input == "this" {
				input = own
			}
			b.selectFrom(input, b.fixtureColumns(given, false), given.at("input").origin())
		}
		b.selectFrom(own, b.fixtureColumns(unitTest.at("expect"), true), tested.origin())
	}
	b.addTo(job)
}

// selectFrom adds a query of what a call of ref or source gives, which may be an ephemeral model.
func (b *build) selectFrom(call string, columns []string, at eval.Origin) {
	items := "1"
	for _, name := range columns {
		if name = strings.ToLower(name); b.target.upperCase {
			name = strings.ToUpper(name)
		}
		items += ", " + b.target.quoted(name)
	}
	n := &node{entry: &entry{kind: test, file: at.File, pkg: b.own, fqn: []string{b.own.name}}}
	var err error
	if n.template, err = jinja.Parse("SELECT "+items+" FROM {{ "+call+" }}", at); err != nil {
		b.report(jinja.SyntaxGap(err, items+" "+call))
		return
	}
	queries, _ := b.render(n, false)
	for _, query := range queries {
		b.add(at, query)
	}
}

var lastAlias = lazyRegexp(`(?im)\bas\s+["` + "`" + `]?(\w+)["` + "`" + `]?\s*(?:,|$|union\b|from\b)`)

// fixtureColumns gives the columns that a fixture names. One in SQL takes the place of an input, and so needs none of it.
func (b *build) fixtureColumns(fixture document, isExpected bool) (columns []string) {
	format, text := fixture.at("format").text(), fixture.at("rows").text()
	if name := fixture.at("fixture"); name.exists() && !fixture.at("rows").exists() {
		text = b.fixtureFile(name, format)
	}
	switch {
	case format == "sql" && isExpected:
		for _, alias := range lastAlias().FindAllStringSubmatch(text, -1) {
			columns = append(columns, alias[1])
		}
	case format == "csv" && text != "":
		columns = headerOf(text, ',')
	}
	for _, row := range fixture.at("rows").items() {
		for name := range row.fields() {
			columns = append(columns, name)
		}
	}
	return slices.DeleteFunc(sets.Sorted(columns), func(name string) bool { return name == "" || jinja.HasTags(name) })
}

func (b *build) fixtureFile(name document, format string) string {
	for _, folder := range b.own.foldersOf(test) {
		for _, file := range b.job.List(join(folder, "fixtures")) {
			if path.Base(file) == name.text()+"."+format {
				found, _ := b.job.Head(file)
				return found.Text
			}
		}
	}
	b.report(graph.Gap{
		File: name.file, Line: name.origin().Line, Severity: graph.Warning, Code: graph.GapMissingFile, Subject: name.text(),
		Message: "the fixture " + name.text() + " is not among the project's files",
	})
	return ""
}
