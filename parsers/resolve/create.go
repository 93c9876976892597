package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// createTable follows CREATE TABLE and CREATE VIEW.
func (t *tracer) createTable(create *sql.CreateTable) {
	p := t.locate(create.Name)
	def := &table{Table: graph.Table{Name: p.key, Kind: graph.PlainTable, Comment: create.Comment}}
	t.statement.Kind = "create_table"
	if create.View {
		def.Kind, t.statement.Kind = graph.View, "create_view"
	}
	create.Temporary = create.Temporary || create.Altered && t.findTemporary(create.Name, p) != nil
	def.Derived = create.HasQuery
	t.inherit(def, create)
	def.options = append(def.options, create.Options...)
	if location := cmp.Or(create.Location, options(create.Options).get("external_location", "location", "path")); location != "" {
		def.Location = t.session.folderAt(location, false)
	}

	var rows *relation
	var columns []column
	if create.Query != nil {
		rows, columns = t.createdColumns(def, create)
	} else {
		t.listColumns(def, create)
	}
	t.addPartitions(def, create)
	t.computeColumns(def, create)
	t.connect(def, create, p)
	if !def.external && (create.Temporary || create.View && p.local) {
		def.Name, def.Location, def.temporary = p.written, "", &temporary{}
	}
	t.checkDataset(def.Name, create.Span)

	switch {
	case rows != nil && !create.NoData:
		t.draft(t.newRef(p.written, def), columns, rows).creates = true
		t.keepParameters(def, create)
	case rows != nil:
		t.statement.Writes = append(t.statement.Writes, p.written)
	default:
		t.statement.Affects = append(t.statement.Affects, p.written)
	}
	t.standIn(def, create, p)
	t.register(def, create, p)
	t.offerShard(def)
}

// register makes a new table known.
func (t *tracer) register(def *table, create *sql.CreateTable, p place) {
	s, key := t.session, p.key
	if p.local && (def.external || def.temporary != nil) {
		key = p.localKey()
	}
	switch {
	case create.Temporary && !p.local:
		t.keepTemporary(temporaryKey(create.Name, p), def)
		t.keepTemporary(p.written, def)
		return
	case create.IfNotExists && s.own[key] != nil && s.own[key].created && s.known[key] != nil:
		return
	case !def.Derived && s.pass != declaring:
		def = s.withAlterations(key, def, nil)
	}
	if s.create(key, def).scratch = !create.IfNotExists; !create.IfNotExists && def.Kind == graph.PlainTable && !def.external {
		s.noteRemade(key)
	}
	if p.host != "" && !def.external {
		s.see(graph.Table{Name: def.Name, Kind: def.Kind, Hosts: []string{p.host}})
	}
}

func (c *client) keepTemporary(key string, def *table) {
	if c.temporaries == nil {
		c.temporaries = make(map[string]*table)
	}
	c.temporaries[key] = def
}

// inherit follows LIKE.
func (t *tracer) inherit(def *table, create *sql.CreateTable) {
	for _, name := range create.Like {
		written, like := t.findTable(name)
		t.statement.Affects = append(t.statement.Affects, written)
		t.noteDDL(name)
		def.Derived = def.Derived || like.Derived || like.isOpen()
		if len(like.Columns) == 0 {
			def.Columns = append(def.Columns, graph.Column{Name: graph.AllColumns})
		}
		for _, c := range like.Columns {
			_, generated := like.computed[c.Name]
			excluded := generated && slices.Contains(create.Excluding, "generated") ||
				slices.Contains(create.Excluding, "metadata") && slices.Contains(like.metadata, c.Name)
			if !excluded && (len(create.Like) == 1 || columnIndex(def.Columns, c.Name) < 0) {
				def.Columns = append(def.Columns, c)
			}
		}
		def.virtual, def.metadata = slices.Concat(def.virtual, like.virtual), slices.Concat(def.metadata, like.metadata)
		def.invisible = slices.Concat(def.invisible, like.invisible)
		if !slices.Contains(create.Excluding, "generated") {
			def.computed, def.functions = maps.Clone(like.computed), slices.Concat(def.functions, like.functions)
		}
		if t.dialect.LocalCatalog && !slices.Contains(create.Excluding, "options") {
			def.options = slices.Clone(like.options)
		}
	}
}

// listColumns adds the columns that the statement lists.
func (t *tracer) listColumns(def *table, create *sql.CreateTable) {
	inherited := def.Columns
	def.Columns = slices.Grow(def.Columns, len(create.Columns)+len(create.Partition))
	for _, c := range create.Columns {
		if columnIndex(inherited, c.Name) >= 0 {
			continue
		}
		def.Columns = append(def.Columns, declaredColumn(c, false))
		if c.Virtual {
			def.virtual = append(def.virtual, c.Name)
		}
		if c.Invisible {
			def.invisible = append(def.invisible, c.Name)
		}
		if c.Metadata {
			def.metadata = append(def.metadata, c.Name)
		}
	}
	if n := len(inherited); create.BeforeLike > 0 && n+create.BeforeLike <= len(def.Columns) {
		def.Columns = slices.Concat(def.Columns[n:n+create.BeforeLike], def.Columns[:n], def.Columns[n+create.BeforeLike:])
	}
}

// createdColumns traces the query of a CTAS or view, and names its columns.
func (t *tracer) createdColumns(def *table, create *sql.CreateTable) (*relation, []column) {
	for _, p := range create.Parameters {
		argument := &table{Table: graph.Table{Name: p.Name}, traits: traits{temporary: &temporary{}}}
		for _, name := range p.Columns {
			argument.Columns = append(argument.Columns, graph.Column{Name: name})
		}
		t.keepTemporary(p.Name, argument)
	}
	if create.View {
		defer t.enterSchemaOf(create.Name)()
	}
	rows := t.query(create.Query, nil)
	columns := t.columnsOf(rows)
	t.listColumns(def, create)
	if declared := t.temporaries[create.Name[0]]; declared != nil && isVariable(declared.Name) && !declared.Derived && len(def.Columns) == 0 {
		def.Columns = slices.Clone(declared.Columns) // a variable keeps the shape that it was declared with
	}
	listed := def.Columns
	// Where a table's list comes before a query, MySQL and Flink match the two by name.
	byName := len(listed) > 0 && !create.View && (t.dialect.QueryAddsToList || t.dialect.LocalCatalog)
	if len(listed) > 0 && !byName {
		names := make([]string, len(listed))
		for i, c := range listed {
			names[i] = c.Name
		}
		columns = t.bind(columns, names, create.Span, false)
		def.Columns = nil
	}
	def.Columns = slices.Grow(def.Columns, len(columns))
	for i, c := range columns {
		switch {
		case byName && columnIndex(listed, c.name) >= 0:
		case !byName && i < len(listed) && listed[i].Name == c.name:
			def.Columns = append(def.Columns, listed[i])
		case c.isStar() && columnIndex(def.Columns, c.name) >= 0:
		default:
			def.Columns = append(def.Columns, graph.Column{Name: c.name, Type: t.typeOf(c)})
		}
	}
	return rows, columns
}

// addPartitions adds the columns of PARTITIONED BY, or marks those that it only names.
func (t *tracer) addPartitions(def *table, create *sql.CreateTable) {
	keepsOrder := create.Provider == "iceberg" || create.Provider == "delta" || create.Provider == "paimon"
	for _, c := range create.Partition {
		switch at := columnIndex(def.Columns, c.Name); {
		case at < 0 && c.Type != "":
			if len(def.Columns) == 0 { // the others come from a schema file
				def.Columns = append(def.Columns, graph.Column{Name: graph.AllColumns})
			}
			def.Columns = append(def.Columns, declaredColumn(c, true))
		case at >= 0 && t.dialect.PartitionsLast && !keepsOrder:
			moved := def.Columns[at]
			moved.Partition = true
			def.Columns = append(slices.Delete(def.Columns, at, at+1), moved)
		}
	}
	if keys := options(create.Options).get("partitioned_by"); keys != "" {
		for i, c := range def.Columns {
			def.Columns[i].Partition = slices.Contains(strings.FieldsFunc(strings.ToLower(keys), isNameSeparator), c.Name)
		}
	}
}

func isNameSeparator(r rune) bool { return strings.ContainsRune("[]', ", r) }

// computeColumns traces the columns that the engine computes from the table's others.
func (t *tracer) computeColumns(def *table, create *sql.CreateTable) {
	if create.Watermark == nil && !slices.ContainsFunc(create.Columns, func(c sql.ColumnDef) bool { return c.Computed != nil }) {
		return
	}
	self := t.newRef(def.Name, def.clone())
	sc := t.newScope(nil, 1)
	sc.sources = append(sc.sources, source{relation: &self.rows})
	functions := len(t.statement.Functions)
	t.value(sc, create.Watermark)
	var stored []column
	for _, c := range create.Columns {
		if c.Computed == nil {
			continue
		}
		value := t.value(sc, c.Computed).as(c.Name)
		if !t.dialect.LocalCatalog {
			stored = append(stored, value)
			continue
		}
		if def.computed == nil {
			def.computed = make(map[string][]graph.ColumnEdge)
		}
		def.computed[c.Name] = nil
		for _, edge := range t.edges(self, []column{value}, sc.result).edges {
			def.computed[c.Name] = edge.Columns
		}
	}
	def.functions = sets.Sorted(slices.Concat(def.functions, t.statement.Functions[functions:]))
	if slices.ContainsFunc(stored, func(c column) bool { return len(c.origins) > 0 }) {
		t.draft(self, stored, sc.result).silent = true
	}
}

// keepParameters keeps the edges from a view's table parameters, for each call to continue.
func (t *tracer) keepParameters(def *table, create *sql.CreateTable) {
	d := &t.steps[len(t.steps)-1]
	for _, declared := range create.Parameters {
		p := parameter{names: slices.DeleteFunc(slices.Clone(declared.Columns), func(name string) bool { return name == graph.AllColumns })}
		if i := slices.IndexFunc(d.edges, func(edge graph.Edge) bool { return edge.From == declared.Name }); i >= 0 {
			p.isTable, p.columns = true, d.edges[i].Columns
		}
		def.parameters = append(def.parameters, p)
		delete(t.temporaries, declared.Name)
	}
}
