package dbt

import (
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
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

var (
	fillsTable = lazyRegexp(`(?is)\b(?:insert\s+(?:into|overwrite)|merge\s+into|update\s[^;]{1,200}?\sset\s|delete\s+from|copy\s+into|create\s[^;]{1,200}?\sas[\s(]+(?:select|with))`)
	namedTable = lazyRegexp(`(?i)\b(?:ref|source)\s*\(\s*['"]|\b(?:from|join|into|update|table)\s+(?:\{\{[^}]*\}\}|[\w"` + "`" + `-]+)(?:\.[\w"` + "`" + `-]+)+`)
)

// A macroText is one of the project's own macros, as it is written.
type macroText struct {
	*jinja.Macro
	text string
}

// noteMacros cuts a file's text at the lines where its macros start.
func (p *project) noteMacros(file string, macros []*jinja.Macro, text string) {
	lines := strings.SplitAfter(text, "\n")
	for i, m := range macros {
		start, end := min(max(m.Line-1, 0), len(lines)-1), len(lines)
		if i+1 < len(macros) {
			end = min(max(macros[i+1].Line-1, start+1), end)
		}
		own := macroText{m, strings.Join(lines[start:end], "")}
		p.macrosIn[file], p.ownMacros[m.Name] = append(p.macrosIn[file], own), own
	}
}

// withCallees gives a macro and those of the project that it may call.
func (p *project) withCallees(m macroText) []macroText {
	all := []macroText{m}
	for i := 0; i < len(all); i++ {
		all[i].Mentions(func(name string) bool {
			if callee, found := p.ownMacros[name]; found && !slices.Contains(all, callee) {
				all = append(all, callee)
			}
			return false
		})
	}
	return all
}

// isOperation tells a macro that sends SQL about tables which it names itself. It counts as run by run-operation if
// nothing calls it, or if it needs no arguments and fills one of the project's tables.
func (p *project) isOperation(m macroText, isCalled func(macro string) bool) bool {
	all := p.withCallees(m)
	uses := func(macros []macroText, names ...string) bool {
		return slices.ContainsFunc(macros, func(m macroText) bool {
			return m.Mentions(func(name string) bool { return slices.Contains(names, name) })
		})
	}
	switch own := all[:1]; {
	case !uses(all, "run_query", "statement") || uses(own, "this", "config"):
		return false
	case !m.NeedsArguments() && uses(own, "run_query", "statement") && uses(own, "ref", "source") && fillsTable().MatchString(m.text):
		return !uses(own, "model")
	}
	// dbt itself calls the macros of an adapter, such as snowflake__drop_schema.
	return !strings.Contains(m.Name, "__") && slices.ContainsFunc(all, namesTable) && !isCalled(m.Name)
}

func namesTable(m macroText) bool {
	return slices.ContainsFunc(namedTable().FindAllString(m.text, -1), func(name string) bool { return !strings.Contains(strings.ToLower(name), "information_schema") })
}

// isCalled reports whether another macro, a node or a hook calls a macro.
func (p *project) isCalled(job parsers.Builder, macro string) bool {
	calls := func(text string) bool {
		for rest, found := text, true; found; {
			var before string
			if before, rest, found = strings.Cut(rest, macro); found && strings.HasPrefix(strings.TrimLeft(rest, " "), "(") && !endsInName().MatchString(before[max(len(before)-1, 0):]) {
				return true
			}
		}
		return false
	}
	for name, other := range p.ownMacros {
		if name != macro && calls(other.text) {
			return true
		}
	}
	return slices.ContainsFunc(once(job, "dbt texts "+p.file, p.nodeTexts), calls)
}

var endsInName = lazyRegexp(`\w$`)

// nodeTexts gives all that can call a macro, other than macros.
func (p *project) nodeTexts(job parsers.Builder) (texts []string) {
	files := slices.AppendSeq([]string{p.file}, maps.Keys(p.properties))
	for _, e := range p.entries {
		if e.kind != seed {
			files = append(files, e.file)
		}
	}
	for _, name := range sets.Sorted(files) {
		if file, found := job.At(name); found {
			texts = append(texts, file.Text)
		}
	}
	return texts
}

// addOperations adds a job for each operation of a file. An argument with no default is unknown.
func (p *project) addOperations(job parsers.Builder, file string, isCalled func(macro string) bool) {
	for _, m := range p.macrosIn[file] {
		if !p.isOperation(m, isCalled) {
			continue
		}
		own := job.Job("macro." + m.Name)
		b := p.newBuild(own)
		c := p.newContext(b, nil, m.Origin)
		c.Do(func() jinja.Value { return c.Call(m.Macro, m.UnknownArguments()) })
		for _, sql := range c.statements {
			c.reportUnknowns(sql)
		}
		// What cannot be told of its SQL is in doubt only for what it names.
		for i, gap := range c.Gaps {
			if len(gap.Mentions) == 0 {
				c.Gaps[i].Mentions = graph.MentionsOf(m.text)
			}
		}
		b.collect(c, m.Origin)
		b.addTo(own)
	}
}
