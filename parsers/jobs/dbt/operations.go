package dbt

import (
	"slices"

	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/lang/jinja"
)

// Some SQL belongs to no node: the hooks of a whole run, and macros that are run by `dbt run-operation`.

func (p *project) addRunHooks(job parsers.Builder, of *pkg) {
	b := p.newBuild(job)
	b.hooks(nil, slices.Concat(of.settings.at("on-run-start").items(), of.settings.at("on-run-end").items()))
	b.addTo(job)
}

// addTo ends the reading of a build that has no node.
func (b *build) addTo(job parsers.Builder) {
	if b.job = nil; len(b.scripts)+len(b.gaps) > 0 {
		job.Add(unit{build: b})
	}
}

var fillsTable = lazyRegexp(`(?is)\b(?:insert\s+(?:into|overwrite)|merge\s+into|update\s[^;]{1,200}?\sset\s|delete\s+from|copy\s+into|create\s[^;]{1,200}?\sas[\s(]+(?:select|with))`)

// isOperation tells a macro that could be run by itself, and then moves rows to or from the project's tables.
func isOperation(m *jinja.Macro, file string) bool {
	uses := func(names ...string) bool {
		return m.Mentions(func(name string) bool { return slices.Contains(names, name) })
	}
	return !m.NeedsArguments() && uses("run_query", "statement") && uses("ref", "source") && !uses("this", "model", "config") &&
		fillsTable().MatchString(file)
}

func (p *project) addOperation(job parsers.Builder, m *jinja.Macro) {
	b := p.newBuild(job)
	c := p.newContext(b, nil, m.Origin)
	c.Do(func() jinja.Value { return c.Call(m, jinja.Args{}) })
	b.collect(c, m.Origin)
	b.addTo(job)
}
