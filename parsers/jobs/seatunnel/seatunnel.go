// Package seatunnel reads SeaTunnel job files: sources, transforms and sinks.
package seatunnel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// Format reads jobs in HOCON or JSON.
var Format = parsers.Format{Name: "seatunnel", Claims: claims, Read: read}

var (
	section = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:sink\s*=?\s*\{|"sink"\s*:\s*\[)`)
	})
	withDefault = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+):([^{}]*)\}`) })
	insertInto  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^\s*(?:insert|replace|upsert)\s+(?:ignore\s+)?into\s+([^\s(]+)\s*(?:\(([^)]*)\))?\s*values`)
	})
)

func claims(file parsers.File) bool {
	return strings.Contains(file.Text, "sink") && strings.Contains(file.Text, "source") && section().MatchString(file.Text) &&
		(!strings.Contains(file.Text, `"sink"`) || strings.Contains(file.Text, "plugin_name"))
}

func read(job parsers.Builder, file parsers.File, call parsers.Call) {
	text := withDefault().ReplaceAllStringFunc(file.Text, func(variable string) string {
		name, fallback, _ := strings.Cut(variable[2:len(variable)-1], ":")
		return cmp.Or(call.Vars[name], fallback)
	})
	text = transfer.Fill(text, call.Vars)
	root, err := hocon.Parse(text, max(file.Line, 1))
	if err != nil {
		job.Gap(graph.Gap{File: file.Path, Line: err.Line, Severity: graph.Error, Code: graph.GapSyntax, Message: "not a readable SeaTunnel job: " + err.Message})
		return
	}
	p := pipeline{file: file.Path, text: text, sources: plugins(root, "source"), transforms: plugins(root, "transform"), sinks: plugins(root, "sink")}
	job.Add(p)
}

type plugin struct {
	*hocon.Node
	name string // in lower case
}

func plugins(root *hocon.Node, key string) (all []plugin) {
	for _, block := range root.Fields() {
		for _, node := range block.Fields() {
			if block.Key == key && node.IsObject {
				all = append(all, plugin{node, strings.ToLower(cmp.Or(node.First("plugin_name"), node.Key))})
			}
		}
	}
	return all
}

func (p plugin) output() string { return p.First("plugin_output", "result_table_name") }

// A pipeline is the unit of one file.
type pipeline struct {
	file, text                 string
	sources, transforms, sinks []plugin
}

// A table is the rows of one source table as they pass through. A plugin may carry several.
type table struct {
	resolve.Stream
	source resolve.Dataset
}

// A tracer follows the tables from plugin to plugin.
type tracer struct {
	pipeline
	*resolve.Session
	named map[string][]table
	last  []table // what a plugin that names no input gets
}

const maxTables = 10_000

func (p pipeline) Trace(s *resolve.Session) {
	t := &tracer{pipeline: p, Session: s, named: map[string][]table{}}
	for _, source := range p.sources {
		t.emit(source, t.read(source))
	}
	for _, transform := range p.transforms {
		tables := t.input(transform)
		for i := range tables {
			tables[i].Stream = t.transform(transform, tables[i].Stream)
		}
		t.emit(transform, tables)
	}
	for _, sink := range p.sinks {
		for _, from := range t.input(sink) {
			t.write(sink, from)
		}
	}
}

func (t *tracer) emit(p plugin, tables []table) { t.named[p.output()], t.last = tables, tables }

func (t *tracer) input(p plugin) (tables []table) {
	names := p.Strings("plugin_input", "source_table_name")
	if len(names) == 0 {
		return slices.Clone(t.last)
	}
	for _, name := range names {
		from, ok := t.named[name]
		switch {
		case !ok && len(t.sources) == 1: // a straight pipeline is run whatever its names
			from = t.last
		case !ok:
			t.gap(p, graph.GapUnsupported, "no plugin before this one gives "+name)
		case len(tables)+len(from) > maxTables:
			t.gap(p, graph.GapLimit, "more than 10,000 tables pass through one plugin")
			return tables
		}
		tables = append(tables, from...)
	}
	return tables
}

func (t *tracer) origin(node *hocon.Node) resolve.Origin {
	return resolve.Origin{File: t.file, Line: node.Line}
}

func (t *tracer) gap(p plugin, code, message string) {
	t.Gap(graph.Gap{File: t.file, Line: p.Line, Severity: graph.Warning, Code: code, Message: message})
}

func (t *tracer) read(p plugin) (tables []table) {
	entries := p.Get("table_list", "tables_configs").Items()
	if len(entries) == 0 {
		entries = []*hocon.Node{p.Node}
	}
	for _, entry := range entries {
		e := transfer.EndpointOf(p.name, entry, p.Node)
		query := entry.Get("query", "sql")
		switch {
		case e.Nowhere:
		case query != nil && query.Text != "":
			script := resolve.Script{Origin: t.origin(query), Connection: transfer.Connection(e.Info), Dialect: e.Dialect, Text: query.Text}
			tables = append(tables, table{t.Query(script), append(e.Datasets, resolve.Dataset{})[0]})
		case len(e.Datasets) == 0:
			t.gap(p, graph.GapUnsupported, "the source "+p.name+" names no dataset in a known way")
		default:
			for _, dataset := range e.Datasets {
				source := transfer.Source{Dataset: dataset, Dialect: e.Dialect, Columns: entry.Strings("read_columns")}
				tables = append(tables, table{declared(source.Stream(t.Session, t.origin(entry)), entry.Get("schema.fields")), dataset})
			}
		}
	}
	return tables
}

// declared gives a stream of unknown shape the fields that its plugin lists.
func declared(stream resolve.Stream, fields *hocon.Node) resolve.Stream {
	if len(stream.Open) != 1 || len(fields.Fields()) == 0 {
		return stream
	}
	shaped := resolve.Stream{Reads: stream.Reads, Rows: stream.Rows}
	for _, node := range fields.Fields() {
		field, _ := stream.Field(node.Key)
		shaped.Fields = append(shaped.Fields, field)
	}
	return shaped
}

func (t *tracer) write(p plugin, from table) {
	e := transfer.EndpointOf(p.name, p.Node)
	write := resolve.Write{Origin: t.origin(p.Node), Kind: "seatunnel", Text: t.text, From: from.Stream, ByName: true}
	if match := insertInto().FindStringSubmatch(p.First("query")); match != nil { // its ? marks take the fields in order
		e.Datasets = []resolve.Dataset{{Connection: transfer.Connection(e.Info), Name: match[1]}}
		write.ByName, write.Columns = false, strings.FieldsFunc(match[2], func(r rune) bool { return strings.ContainsRune(", \t\r\n`\"", r) })
	}
	if len(e.Datasets) == 0 && !e.Nowhere {
		if e.Dialect == "" || from.source.Name == "" || p.First("query") != "" {
			t.gap(p, graph.GapUnsupported, "the sink "+p.name+" names no dataset in a known way")
			return
		}
		e.Datasets = []resolve.Dataset{{Connection: transfer.Connection(e.Info), Name: "${table_name}"}}
	}
	placeholders := placeholdersOf(from.source)
	for _, write.To = range e.Datasets {
		for _, part := range []*string{&write.To.Name, &write.To.Database, &write.To.Path} {
			*part = transfer.Fill(*part, placeholders)
		}
		t.Write(write)
	}
}

// placeholdersOf gives the variables with which a sink names its table after the source's.
func placeholdersOf(source resolve.Dataset) map[string]string {
	if source.Name == "" {
		return nil
	}
	parts := strings.Split(source.Name, ".")
	vars := map[string]string{"table_name": parts[len(parts)-1], "database_name": source.Database}
	if len(parts) > 1 {
		vars["database_name"], vars["schema_name"] = parts[0], parts[len(parts)-2]
	}
	return vars
}
