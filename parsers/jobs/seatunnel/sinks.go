package seatunnel

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func (t *tracer) writeAll(p plugin) {
	tables, entries, understood := t.input(p), p.Get("table_list").Items(), true
	for _, from := range tables {
		sink := p
		if len(entries) > 0 { // each takes the table of its name, or the only one all
			at := slices.IndexFunc(entries, func(entry *hocon.Node) bool { return entry.First("table_name") == from.path.table })
			sink = p.with(entries[max(at, 0)])
		}
		understood = t.write(sink, from) && understood
	}
	if understood && len(tables) > 0 {
		t.reportUnfollowed(p)
		for _, group := range []string{"doris.config", "starrocks.config", "selectdb.config", "sink.properties"} {
			for _, name := range transfer.LoadProperties {
				if node := cmp.Or(p.Get(group).Get(name), p.Get(group+"."+name)); node != nil {
					t.Gap(transfer.NotFollowed(t.file, node, "the load into "+p.name, t.text))
				}
			}
		}
	}
}

// write reports whether the sink leads to a known place.
func (t *tracer) write(p plugin, from table) bool {
	e := transfer.EndpointOf(p.name, p.Options)
	if e.Nowhere {
		return false
	}
	e.Database = from.path.fill(e.Database)
	if custom, mode := p.Get("custom_sql"), p.First("data_save_mode"); custom != nil && strings.EqualFold(mode, "CUSTOM_PROCESSING") {
		script := t.script(e, custom)
		script.Text = from.path.fill(script.Text)
		script.Trace(t.Session)
	}
	prefix, suffix := p.First("tablePrefix", "catalog.tablePrefix"), p.First("tableSuffix", "catalog.tableSuffix")
	if query := p.Get("query"); query != nil && e.Dialect+p.First("driver") != "" {
		script := t.script(e, query)
		script.Text = from.path.fill(script.Text)
		t.writePrepared(p, script, from.Stream)
		return true
	}
	if len(e.Datasets) == 0 {
		if e.Dialect == "" || from.path.table == "" {
			t.gap(p, "the sink "+p.name+" names no dataset in a known way")
			return false
		}
		e.Datasets = []resolve.Dataset{e.Table("${table_name}")}
	}
	write := resolve.Write{
		Origin: p.at, Kind: "seatunnel", Text: t.text, From: t.stored(p, from.Stream), ByName: true,
		Static: transfer.PartitionKeys(p.First("partition_spec")),
	}
	for _, to := range e.Datasets {
		to.Database, to.Path, to.Name = from.path.fill(to.Database), from.path.fill(to.Path), from.path.fill(to.Name)
		if schema := from.path.fill(cmp.Or(e.Qualifier, p.First("catalog.schema"))); to.Name != "" && schema+prefix+suffix != "" {
			last := strings.LastIndexByte(to.Name, '.')
			to.Name = dotted(cmp.Or(schema, to.Name[:max(last, 0)]), prefix+to.Name[last+1:]+suffix)
		}
		if write.To = to; !strings.EqualFold(p.First("field_ide"), "LOWERCASE") {
			write.To = transfer.Quoted(to)
		}
		t.Write(write)
	}
	return true
}

// stored gives the fields that a sink keeps, under the names that it gives them.
func (t *tracer) stored(p plugin, rows resolve.Stream) resolve.Stream {
	if len(rows.Fields)+len(rows.Open) == 0 {
		p.Skip("sink_columns", "fields", "rowkey_column", "family_name")
		return rows
	}
	rows = transfer.Pick(t.Session, p.at, rows, listOf(p.Strings("sink_columns", "fields"))...)
	if families := p.Get("family_name"); families != nil {
		familyOf := func(name string) string { return families.First(name, "all_columns") }
		return transfer.Cells(t.Session, p.at, rows, p.Strings("rowkey_column"), familyOf, false)
	}
	return rows
}

var (
	// A quoted text and PostgreSQL's cast hide a mark.
	parameterMark = lazy.Regexp(`'[^']*'|::|\$\{[^}]*\}|\?|:[\pL_][\pL\d_]*`)
	insertValues  = lazy.Regexp(`(?is)^\s*(?:insert|replace|upsert)\s+(?:ignore\s+)?into\s+([^\s(]+)\s*(?:\(([^)]*)\))?\s*values\s*\([\s?,]*\)`)
)

// incoming is what a sink's statement calls its rows, once each mark is written as a query of them.
const incoming = "incoming_rows"

// writePrepared follows a sink's own statement. A ? takes the next field, and a :name the field of that name.
func (t *tracer) writePrepared(p plugin, statement resolve.Script, rows resolve.Stream) {
	if match := insertValues().FindStringSubmatch(statement.Text); match != nil {
		t.Write(resolve.Write{
			Origin: p.at, Kind: "seatunnel", Text: t.text, From: rows, To: resolve.Dataset{Connection: statement.Connection, Name: match[1]},
			Columns: strings.FieldsFunc(match[2], func(r rune) bool { return r == ',' || unicode.IsSpace(r) }),
		})
		return
	}
	bound := rows
	bound.Fields, bound.Open = nil, nil
	position, unknown := 0, false
	statement.Text = parameterMark().ReplaceAllStringFunc(statement.Text, func(mark string) string {
		var field resolve.Field
		switch {
		case mark == "?":
			if unknown = len(rows.Open) > 0; !unknown && position < len(rows.Fields) {
				field = rows.Fields[position]
			}
			position++
		case mark[0] == ':' && mark != "::":
			field = transfer.FieldOf(t.Session, p.at, rows, mark[1:])
		default:
			return mark
		}
		field.Name = "field_" + strconv.Itoa(len(bound.Fields)+1)
		bound.Fields = append(bound.Fields, field)
		return "(SELECT " + field.Name + " FROM " + incoming + ")"
	})
	if unknown {
		t.Gap(graph.Gap{
			File: t.file, Line: p.at.Line, Code: graph.GapUnknownSchema, Subject: rows.Open[0],
			Message: "the statement takes columns of " + rows.Open[0] + " by their positions, which are not known",
		})
	}
	t.QueryOver(statement, map[string]resolve.Stream{incoming: bound})
}
