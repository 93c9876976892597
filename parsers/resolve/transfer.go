package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file lets the readers of job files move Streams. A Stream enters the tracer as a temporary table, so that
// binding, folding and gaps are those of SQL.

// dataset gives what is known of a dataset that a job file names.
func (s *Session) dataset(d Dataset) *table {
	s.finishAltering()
	if d.Path != "" {
		return s.tableInFolder(s.folderAt(d.Path, false))
	}
	if s.pass == declaring {
		s.datasets = append(s.datasets, d)
	}
	c := s.connect(&Script{Connection: d.Connection, Dialect: cmp.Or(d.Dialect, "hive")})
	name := sql.ParseName(d.Name)
	switch {
	case graph.KindOf(d.System+":x") == graph.Topic || d.System == "elasticsearch":
		c.Database, name = "", sql.Name{d.Name}
	case len(name) == 0 || strings.ContainsAny(d.Name, `*+\`): // a pattern stays whole
		name = sql.Name{cmp.Or(lowerName(d.Name), "${table}")}
	}
	if c.naming.QuotedCase != engine.CaseIgnored && len(name) > 0 && strings.HasSuffix(d.Name, `"`) {
		_, quoted, _ := strings.Cut(d.Name[strings.LastIndex(d.Name, `."`)+1:], `"`)
		name[len(name)-1] = c.naming.QuotedCase.Of(strings.TrimSuffix(quoted, `"`))
		if schema, _, both := strings.Cut(d.Name[1:], `"."`); both && len(name) == 2 && d.Name[0] == '"' {
			name[0] = c.naming.QuotedCase.Of(schema)
		}
	}
	c.isTool = true
	_, def := c.findTable(name)
	return def
}

// Name gives a dataset's name in the graph.
func (s *Session) Name(d Dataset) string { return s.dataset(d).Name }

// Define declares a dataset whose shape a job file states.
func (s *Session) Define(d Dataset, t graph.Table) {
	known := s.dataset(d)
	t.Name, t.Kind = known.Name, cmp.Or(t.Kind, known.Kind)
	if len(t.Columns) == 0 || d.Path != "" && known.Kind != graph.Folder {
		t.Columns, t.Derived = known.Columns, true
	}
	s.create(t.Name, &table{Table: t}).derived = len(t.Columns) == 0
}

// Read gives the rows of a whole dataset.
func (s *Session) Read(d Dataset) Stream {
	def := s.dataset(d)
	stream := Stream{Reads: []string{def.Name}}
	for _, twin := range def.twins {
		stream.Reads = append(stream.Reads, twin.Name)
	}
	if def.isOpen() {
		stream.Open = []string{def.Name}
	}
	for _, c := range def.Columns {
		if c.Name == graph.AllColumns {
			stream.openAt = len(stream.Fields)
		} else if !c.Partition || d.Path == "" {
			stream.Fields = append(stream.Fields, Field{
				Name: strings.ToLower(c.Name), Sources: []Source{{Table: def.Name, Column: c.Name, Kind: graph.Identity}},
			})
		}
	}
	return stream
}

// Query gives the rows of a script's last SELECT. Its other statements are traced as usual.
func (s *Session) Query(q Script) Stream { return s.QueryOver(q, nil) }

// QueryOver is Query where some names, in any letter case, stand for streams.
func (s *Session) QueryOver(q Script, streams map[string]Stream) Stream {
	if s.pass == declaring {
		s.scripts = append(s.scripts, &q)
		return Stream{}
	}
	c := s.connect(&q)
	for name, stream := range streams {
		c.keepTemporary(lowerName(name), stream.asTable(s, name, func(_ int, f Field) string { return f.Name }))
	}
	return c.lastRows()
}

// lastRows traces the client's script, and gives the rows of its last SELECT.
func (c *client) lastRows() (rows Stream) {
	c.each(func(t *tracer) {
		query, ok := t.parsed.Statement.(*sql.Query)
		if !ok {
			t.trace(t.parsed.Statement)
			t.commit()
			return
		}
		rows = t.stream(t.query(query, nil))
		t.statement.Kind = "select"
		t.feedsStream = true
		t.commit()
	})
	return rows
}

// stream turns a relation into a Stream.
func (t *tracer) stream(rel *relation) (stream Stream) {
	columns := slices.Clone(t.columnsOf(rel))
	for i, c := range columns {
		if c.isStar() {
			stream.openAt = len(stream.Fields)
			continue
		}
		columns[i] = t.settle(c).as(strconv.Itoa(len(stream.Fields))) // names may repeat
		stream.Fields = append(stream.Fields, Field{Name: lowerName(c.name), Formula: c.formula})
	}
	d := t.edges(t.newRef("", unknownTable("stream")), columns, rel)
	edges, _ := t.fold(&d)
	stream.Formula = d.formula
	for _, edge := range edges {
		stream.Reads = append(stream.Reads, edge.From)
		for _, c := range edge.Columns {
			source := Source{Table: edge.From, Column: c.From, Field: c.FromField, Kind: c.Kind, Expression: c.Expression}
			if i, err := strconv.Atoi(c.To); err == nil && i < len(stream.Fields) {
				stream.Fields[i].Sources = append(stream.Fields[i].Sources, source)
			} else if c.To == "" {
				stream.Rows = append(stream.Rows, source)
			} else if isStarCopy(c) && !slices.Contains(stream.Open, edge.From) {
				stream.Open = append(stream.Open, edge.From)
			}
		}
	}
	return stream
}

// asTable gives a temporary table that holds the stream, with its fields under the names that columnName gives.
func (stream Stream) asTable(s *Session, name string, columnName func(int, Field) string) *table {
	def := &table{Table: graph.Table{Name: name}, traits: traits{temporary: &temporary{formulas: map[string]uint64{}}}}
	edges := make([]graph.Edge, 0, len(stream.Reads))
	add := func(to string, sources ...Source) {
		for _, source := range sources {
			c := graph.ColumnEdge{From: source.Column, FromField: source.Field, To: to, Kind: source.Kind, Expression: s.maskText(source.Expression, "")}
			edges = append(edges, graph.Edge{From: source.Table, To: name, Columns: []graph.ColumnEdge{c}})
			def.temporary.formulas[to] = combine(def.temporary.formulas[to], sourceFormula(source))
		}
	}
	for _, table := range stream.Reads {
		edges = append(edges, graph.Edge{From: table, To: name})
	}
	for i, field := range stream.Fields {
		def.Columns = append(def.Columns, graph.Column{Name: columnName(i, field)})
		add(def.Columns[i].Name, field.Sources...)
		if field.Formula != 0 {
			def.temporary.formulas[def.Columns[i].Name] = field.Formula
		}
	}
	for _, table := range stream.Open {
		add(graph.AllColumns, Source{Table: table, Column: graph.AllColumns, Kind: graph.Identity})
	}
	if len(stream.Open) > 0 {
		def.Columns = slices.Insert(def.Columns, min(stream.openAt, len(def.Columns)), graph.Column{Name: graph.AllColumns})
	}
	add("", stream.Rows...)
	def.temporary.formulas[""] = combine(def.temporary.formulas[""], stream.Formula)
	if len(edges) > 0 {
		def.temporary.rows = &graph.Scratch{Feeds: graph.FeedsOf(graph.Merge(edges), nil)}
	}
	return def
}

// Write adds the step that puts a stream into a dataset.
func (s *Session) Write(w Write) {
	def := s.dataset(w.To)
	if s.pass == declaring {
		if def.Kind == graph.Folder {
			s.create(def.Name, def).derived = true
		}
		return
	}
	c := s.connect(&Script{Origin: w.Origin, Dialect: "hive"})
	s.tracer.begin(c, &sql.Parsed{Text: w.Text, Line: 1})
	s.tracer.text = s.maskText(w.Text, w.Dialect)
	s.tracer.guard(func(t *tracer) { t.transfer(&w, def) })
}

func (t *tracer) transfer(w *Write, def *table) {
	const fieldPrefix = "field " // which no column's name has
	from := t.newRef("stream", w.From.asTable(t.session, "stream", func(i int, _ Field) string { return fieldPrefix + strconv.Itoa(i) }))
	var columns []column
	if len(from.Columns) > 0 {
		columns = slices.Clone(t.columnsOf(&from.rows))
	}
	fields := w.From.Fields
	for i := range columns {
		if !columns[i].isStar() {
			columns[i].name, fields = fields[0].Name, fields[1:]
			columns[i].unnamed = columns[i].name == ""
		}
	}
	target := t.newRef(def.Name, def)
	spec := &sql.Target{}
	if w.To.Path == "" {
		spec.Table = sql.Name{def.Name}
	}
	for _, name := range w.Columns {
		spec.Columns = append(spec.Columns, target.spelling(ColumnName(name)))
	}
	for _, name := range w.Static {
		spec.Partition = append(spec.Partition, sql.PartitionKey{Name: ColumnName(name), Static: true})
	}
	if len(columns) > 0 {
		columns = t.fill(target, spec, columns, w.ByName && len(w.Columns) == 0)
	}
	t.statement = Statement{
		Job: t.session.job.Name, File: w.File, Line: t.script.fileLine(1), Kind: w.Kind, Dialect: w.Dialect, SQL: t.masked(),
		Writes: []string{def.Name}, Functions: slices.Clone(w.Functions),
	}
	d := t.draft(target, columns, &from.rows)
	t.keep(d)
	t.statement.Edges, _ = t.fold(d)
	if t.keepsUses() {
		t.noteTransfer(d)
	}
	t.checkDataset(def.Name, sql.Span{})
	for _, edge := range t.statement.Edges {
		t.statement.Reads = append(t.statement.Reads, edge.From)
		t.checkDataset(edge.From, sql.Span{})
		if slices.ContainsFunc(edge.Columns, isStarCopy) && graph.KindOf(edge.From) != graph.Folder {
			t.unknownSchema(edge.From, sql.Span{})
		}
	}
	t.report([]string{def.Name})
}
