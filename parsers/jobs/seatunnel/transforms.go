package seatunnel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var fromClause = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bfrom\s+(\w+)`) })

func (t *tracer) transform(p plugin, in resolve.Stream) resolve.Stream {
	out := in
	out.Fields = slices.Clone(in.Fields)
	switch p.name {
	case "sql":
		return t.sql(p, in)
	case "fieldmapper":
		out.Fields, out.Open = nil, nil
		for _, pair := range p.Get("field_mapper").Fields() {
			set(&out, pair.Text, sourcesOf(in, pair.Key, ""))
		}
	case "filter":
		if kept := p.Strings("include_fields", "fields"); len(kept) > 0 {
			out.Fields, out.Open = nil, nil
			for _, name := range kept {
				set(&out, name, sourcesOf(in, name, ""))
			}
		}
		for _, name := range p.Strings("exclude_fields") {
			out.Fields = slices.DeleteFunc(out.Fields, func(f resolve.Field) bool { return strings.EqualFold(f.Name, name) })
		}
	case "copy":
		for _, pair := range p.Get("fields").Fields() {
			set(&out, pair.Key, sourcesOf(in, pair.Text, ""))
		}
		set(&out, p.First("dest_field"), sourcesOf(in, p.First("src_field"), ""))
	case "replace":
		for _, name := range p.Strings("replace_fields", "replace_field") {
			set(&out, name, sourcesOf(in, name, "Replace"))
		}
	case "split":
		for _, name := range p.Strings("output_fields", "fields") {
			set(&out, name, sourcesOf(in, p.First("split_field", "source_field"), "Split"))
		}
	case "jsonpath":
		for _, column := range p.Get("columns").Items() {
			set(&out, column.First("dest_field"), sourcesOf(in, column.First("src_field"), "JsonPath"))
		}
	case "filterrowkind", "rowkindextractor", "metadata":
	default:
		t.gap(p, graph.GapUnsupported, "the transform "+p.name+" is not followed, so the columns after it are not traced")
		return resolve.Stream{Reads: in.Reads, Rows: in.Rows}
	}
	return out
}

// sql gives the query its input under whatever name it selects from, as the engine does. Older engines let it join the
// outputs of other plugins.
func (t *tracer) sql(p plugin, in resolve.Stream) resolve.Stream {
	query := cmp.Or(p.Get("query", "sql"), p.Node)
	tables := map[string]resolve.Stream{}
	for name, named := range t.named {
		if len(named) == 1 && name != "" {
			tables[strings.ToLower(name)] = named[0].Stream
		}
	}
	for _, match := range fromClause().FindAllStringSubmatch(query.Text, -1) {
		if _, named := tables[strings.ToLower(match[1])]; !named {
			tables[strings.ToLower(match[1])] = in
		}
	}
	return t.QueryOver(resolve.Script{Origin: t.origin(query), Dialect: "spark", Text: query.Text}, tables)
}

// sourcesOf gives the sources of a field, as changed by a transform if one is named.
func sourcesOf(in resolve.Stream, name, transform string) []resolve.Source {
	field, _ := in.Field(name)
	sources := slices.Clone(field.Sources)
	for i := range sources {
		if transform != "" && sources[i].Kind == graph.Identity {
			sources[i].Kind, sources[i].Expression = graph.Transformation, transform+"("+name+")"
		}
	}
	return sources
}

func set(stream *resolve.Stream, name string, sources []resolve.Source) {
	field := resolve.Field{Name: strings.ToLower(name), Sources: sources}
	if i := slices.IndexFunc(stream.Fields, func(f resolve.Field) bool { return f.Name == field.Name }); i >= 0 {
		stream.Fields[i] = field
	} else if name != "" {
		stream.Fields = append(stream.Fields, field)
	}
}
