// Package seatunnel reads SeaTunnel job files: sources, transforms and sinks.
package seatunnel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/eval"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads jobs in HOCON or JSON.
var Format = parsers.Format{Name: "seatunnel", Claims: claims, Read: read}

func claims(file parsers.File) bool {
	if !strings.Contains(file.Text, "source") {
		return false
	}
	for rest := file.Text; ; {
		before, after, found := strings.Cut(rest, "sink")
		if !found {
			return false
		}
		if opensSinks(strings.TrimRight(before, " \t"), after) && (!strings.HasSuffix(before, `"`) || strings.Contains(file.Text, "plugin_name")) {
			return true
		}
		rest = after
	}
}

// opensSinks reports whether the word sink, between two texts, is the key of a block in HOCON or of a list in JSON.
func opensSinks(before, after string) bool {
	value := strings.TrimLeft(after, "\"=: \t\r\n")
	if strings.HasSuffix(before, `"`) {
		return strings.HasPrefix(after, `"`) && strings.HasPrefix(value, "[")
	}
	return (before == "" || strings.ContainsAny(before[len(before)-1:], "\n}")) && strings.IndexAny(value[:min(len(value), 1)], "{[") == 0
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	text := fill(file.Text, call.Vars, func(name string) bool { return call.Vars[name] != "" || !slices.Contains(tablePlaceholders, name) })
	root, err := hocon.Parse(text, max(file.Line, 1))
	if err != nil {
		job.Gap(transfer.Unreadable(file.Path, err, "SeaTunnel job", text))
		return
	}
	job.Add(pipeline{file: file.Path, text: text, sources: plugins(root, "source"), transforms: plugins(root, "transform"), sinks: plugins(root, "sink")})
}

// fill replaces ${name} and ${name:default} for the names that are due.
func fill(text string, vars map[string]string, due func(name string) bool) string {
	filled, _ := eval.Placeholders{}.Expand(text, func(variable string) (string, bool) {
		name, fallback, hasDefault := strings.Cut(variable, ":")
		return cmp.Or(vars[name], fallback), due(name) && (vars[name] != "" || hasDefault)
	})
	return filled
}

func plugins(root *hocon.Node, key string) (all []*hocon.Node) {
	for _, block := range root.Fields() {
		for _, node := range block.Fields() {
			if block.Key == key && node.IsObject {
				all = append(all, node)
			}
		}
	}
	return all
}

// A pipeline is the unit of one file.
type pipeline struct {
	file, text                 string
	sources, transforms, sinks []*hocon.Node
}

// A plugin is a source, transform or sink while it is traced.
type plugin struct {
	*transfer.Options
	name string // in lower case
	at   resolve.Origin
}

func (p plugin) with(entry *hocon.Node) plugin {
	p.Options, p.at.Line = p.With(entry), entry.Line
	return p
}

func (p plugin) inputs() []string { return p.Strings("plugin_input", "source_table_name") }

// A table is the rows of one source table as they pass through. A plugin may carry several.
type table struct {
	resolve.Stream
	path tablePath
}

// A tracer follows the tables from plugin to plugin.
type tracer struct {
	pipeline
	*resolve.Session
	named    map[string][]table
	reported map[complaint]bool
	last     []table // what a plugin that names no input gets
}

const maxTables = 10_000

func (p pipeline) Trace(s *resolve.Session) {
	t := &tracer{pipeline: p, Session: s, named: map[string][]table{}, reported: map[complaint]bool{}}
	for _, node := range p.sources {
		source := t.plugin(node)
		t.emit(source, t.read(source))
	}
	for waiting := slices.Clone(p.transforms); len(waiting) > 0; {
		next := max(0, slices.IndexFunc(waiting[:min(len(waiting), maxLookahead)], t.isReady))
		transform := t.plugin(waiting[next])
		t.emit(transform, t.transformAll(transform))
		copy(waiting[1:], waiting[:next])
		waiting = waiting[1:]
	}
	for _, node := range p.sinks {
		t.writeAll(t.plugin(node))
	}
}

// A transform may be listed this far before the one that feeds it.
const maxLookahead = 100

func (t *tracer) isReady(node *hocon.Node) bool {
	return !slices.ContainsFunc(t.plugin(node).inputs(), func(name string) bool { _, ok := t.named[name]; return !ok })
}

func (t *tracer) plugin(node *hocon.Node) plugin {
	p := plugin{Options: transfer.OptionsOf(node), at: resolve.Origin{File: t.file, Line: node.Line}}
	p.name = strings.ToLower(cmp.Or(p.First("plugin_name"), node.Key))
	return p
}

func (t *tracer) emit(p plugin, tables []table) {
	t.named[p.First("plugin_output", "result_table_name")], t.last = tables, tables
}

func (t *tracer) input(p plugin) (tables []table) {
	names := p.inputs()
	if len(names) == 0 {
		return slices.Clone(t.last)
	}
	for _, name := range names {
		from, ok := t.named[name]
		switch {
		case !ok && len(t.sources) == 1: // a straight pipeline is run whatever its names
			from = t.last
		case !ok:
			t.gap(p, "no plugin before this one gives "+name)
		case len(tables)+len(from) > maxTables:
			t.Gap(graph.Gap{File: t.file, Line: p.at.Line, Code: graph.GapLimit, Message: "more than 10,000 tables pass through one plugin"})
			return tables
		}
		tables = append(tables, from...)
	}
	return tables
}

func (t *tracer) gap(p plugin, message string) {
	if key := (complaint{p.at.Line, message}); !t.reported[key] { // for each of many tables
		t.reported[key] = true
		t.Gap(transfer.NotUnderstood(p.at, message, t.text))
	}
}

type complaint struct {
	line    int
	message string
}

func (t *tracer) reportUnfollowed(p plugin) {
	for _, gap := range p.Unfollowed(harmless, t.file, "the plugin "+p.name, t.text) {
		t.Gap(gap)
	}
}

func (t *tracer) script(e transfer.Endpoint, text *hocon.Node) resolve.Script {
	return resolve.Script{Origin: resolve.Origin{File: t.file, Line: text.Line}, Connection: transfer.Connection(e.Info), Dialect: e.Dialect, Text: text.Text}
}

// matcher matches a whole text, as Java does. An expression that Go cannot read is a gap, and matches all.
func (t *tracer) matcher(p plugin, option string) func(text string) bool {
	compiled, err := regexp.Compile("^(?:" + cmp.Or(p.First(option), ".*") + ")$")
	if err != nil {
		t.gap(p, "the regular expression in "+option+" could not be read")
		return func(string) bool { return true }
	}
	return compiled.MatchString
}
