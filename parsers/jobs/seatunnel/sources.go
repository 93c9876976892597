package seatunnel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/transfer"
	"github.com/riverhead-lineage/riverhead/parsers/lang/hocon"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func (t *tracer) read(p plugin) (tables []table) {
	entries := []plugin{p}
	if list := p.Get("table_list", "tables_configs", "index_list").Items(); len(list) > 0 {
		entries = make([]plugin, len(list))
		for i, entry := range list {
			entries[i] = p.with(entry)
		}
	}
	for _, entry := range entries {
		tables = append(tables, t.readEntry(entry)...)
	}
	return tables
}

func (t *tracer) readEntry(p plugin) (tables []table) {
	e := transfer.EndpointOf(p.name, p.Options)
	declared := p.First("schema.table")
	switch query := t.queryOf(p, e); {
	case e.Nowhere:
		return []table{{path: pathOf(resolve.Dataset{Name: declared})}}
	case query != nil:
		rows := transfer.Input{Query: t.script(e, query)}.Stream(t.Session, p.at)
		tables = []table{{rows, pathOf(append(e.Datasets, resolve.Dataset{})[0])}}
	case len(e.Datasets) == 0:
		t.gap(p, "the source "+p.name+" names no dataset in a known way")
		return nil
	default:
		for _, dataset := range e.Datasets {
			if isPattern(p, dataset) {
				t.gap(p, "the source "+p.name+" reads all that matches "+dataset.Name+", which only its server can list")
			}
			tables = append(tables, table{t.Read(transfer.Quoted(dataset)), pathOf(dataset)})
		}
	}
	for i := range tables {
		tables[i].Stream = t.narrow(p, e, tables[i].Stream)
		if declared != "" {
			tables[i].path = pathOf(resolve.Dataset{Name: declared})
		}
	}
	t.reportUnfollowed(p)
	return tables
}

func isPattern(p plugin, d resolve.Dataset) bool {
	return (p.Is("pattern") || p.Is("use_regex") || p.Get("table-pattern", "topic-pattern") != nil) && strings.ContainsAny(d.Name, `*+?[(|\`)
}

// queryOf gives a source's SQL. Search engines take a query too, in JSON.
func (t *tracer) queryOf(p plugin, e transfer.Endpoint) *hocon.Node {
	if e.System == "elasticsearch" || e.System == "easysearch" || e.System == "typesense" || e.System == "neo4j" {
		return p.Get("sql_query")
	}
	if query := p.Get("query", "sql", "cql"); query != nil && query.Text != "" {
		return query
	}
	return nil
}

// narrow applies the options that choose a source's rows and fields.
func (t *tracer) narrow(p plugin, e transfer.Endpoint, rows resolve.Stream) resolve.Stream {
	if condition := p.First("where_condition", "doris.filter.query", "scan_filter", "filter_query", "filter"); condition != "" {
		if len(condition) < len("where ") || !strings.EqualFold(condition[:len("where")], "where") {
			condition = "WHERE " + condition
		}
		query := resolve.Script{Origin: p.at, Connection: transfer.Connection(e.Info), Dialect: e.Dialect, Text: "SELECT * FROM tmp " + condition}
		rows = t.QueryOver(query, map[string]resolve.Stream{"tmp": rows})
	}
	filters := slices.Concat(p.Strings("partition_column"), transfer.QueriedFields(p.First("match.query")),
		transfer.PartitionKeys(p.First("read_partitions", "partition_spec")))
	if strings.HasSuffix(e.System, "search") {
		filters = append(filters, searchedFields(p.Get("query"))...)
	}
	rows = transfer.FilterBy(t.Session, p.at, rows, filters...)
	return transfer.Pick(t.Session, p.at, t.shaped(p, e, rows), listOf(p.Strings("read_columns", "doris.read.field", "source", "query_columns"))...)
}

// searchedFields gives the fields that a query of Elasticsearch's tests.
func searchedFields(query *hocon.Node) (names []string) {
	for _, node := range query.Fields() {
		switch {
		case query.Key == "exists":
			names = append(names, node.Text)
		case slices.Contains(strings.Fields("term terms range match match_phrase prefix wildcard regexp"), query.Key):
			name, _, _ := strings.Cut(node.Key, ".")
			names = append(names, name)
		default:
			names = append(names, searchedFields(node)...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "boost" })
}

// shaped gives the rows the fields that the source declares. A text file's are matched by position, and others by name.
func (t *tracer) shaped(p plugin, e transfer.Endpoint, rows resolve.Stream) resolve.Stream {
	var names []string
	for _, field := range p.Get("schema.fields", "fields").Fields() {
		names = append(names, cmp.Or(field.Key, field.Text))
	}
	for _, column := range p.Get("schema.columns").Items() {
		names = append(names, column.First("name"))
	}
	p.Skip("schema")
	isFile, format := len(e.Datasets) > 0 && e.Datasets[0].Path != "", strings.ToLower(p.First("file_format_type", "type"))
	byPosition := isFile && (format == "text" || format == "csv") || p.Get("sql", "cql") != nil
	if len(names) == 0 || !byPosition || len(rows.Open) > 0 {
		return transfer.Pick(t.Session, p.at, rows, names...)
	}
	rows.Fields = slices.Clone(rows.Fields[:min(len(rows.Fields), len(names))])
	for i := range rows.Fields {
		rows.Fields[i].Name = strings.ToLower(names[i])
	}
	return rows
}

// listOf also splits each text at its commas.
func listOf(texts []string) []string {
	return strings.FieldsFunc(strings.Join(texts, ","), func(r rune) bool { return r == ',' || r == ' ' })
}
