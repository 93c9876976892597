package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A place is where a name leads.
type place struct {
	written string // as the SQL has it, with its database
	key     string // the dataset's name in the graph
	host    string
	foreign bool // it is in a system that keeps letter case, and is named from outside
	local   bool // it is in Flink's own catalog, which lasts as long as the job
}

// A catalog is the first part of a three-part name.
type catalog struct {
	Connection
	inMemory bool
}

// localPrefix keeps the names in Flink's own catalog apart from the warehouse's.
const localPrefix = "flink:"

func (p place) localKey() string { return localPrefix + p.key }

// findTable gives a table's name as written, and what is known of it.
func (c *client) findTable(name sql.Name) (string, *table) {
	if c.bound != nil && len(name) == 1 {
		if def := c.bound[lowerName(name[0])]; def != nil {
			return def.Name, def
		}
	}
	p := c.qualify(name)
	if def := c.findTemporary(name, p); def != nil {
		return p.written, def
	}
	if def := c.findElsewhere(name, p); def != nil {
		return p.written, def
	}
	if p.local {
		if def := c.session.find(p.localKey()); def != nil {
			return p.written, def
		}
	}
	def := c.session.find(p.key)
	if def == nil && (p.foreign || c.naming.QuotedCase != engine.CaseIgnored) {
		def = c.session.respelled(p)
	}
	if def == nil {
		def = unknownTable(p.key)
	}
	if p.host != "" {
		c.session.see(graph.Table{Name: def.Name, Kind: def.Kind, Hosts: []string{p.host}})
	}
	return p.written, def
}

func (c *client) findTemporary(name sql.Name, p place) *table {
	if len(c.temporaries) == 0 {
		return nil
	}
	return cmp.Or(c.temporaries[temporaryKey(name, p)], c.temporaries[p.written])
}

// temporaryKey gives the name that finds a temporary table whichever database is the current one.
func temporaryKey(name sql.Name, p place) string {
	if len(name) == 1 || name[0] == "global_temp" || name[0] == "pg_temp" {
		return name[len(name)-1]
	}
	return p.key
}

// qualify completes a name from the current catalog, database and schema.
func (c *client) qualify(name sql.Name) place {
	if len(name) > 1 {
		return c.locate(name)
	}
	for _, schema := range c.searchPath {
		if p := c.locate(sql.Name{schema, name[0]}); c.session.find(p.key) != nil {
			return p
		}
	}
	p, ok := c.places[name[0]]
	if !ok {
		if p = c.locate(name); c.places == nil {
			c.places = make(map[string]place)
		}
		c.places[name[0]] = p
	}
	return p
}

// locate gives the place of a name whether or not a table is there, as CREATE does.
func (c *client) locate(name sql.Name) place {
	if c.dialect.Branches {
		if base := c.withoutBranch(name); len(base) < len(name) {
			name = base
		} else if last := len(name) - 1; base[last] != name[last] {
			p := c.locate(base)
			p.written += name[last][len(base[last]):]
			return p
		}
	}
	n := len(name)
	table := name[n-1]
	part := func(fromEnd int) string {
		if n < fromEnd {
			return ""
		}
		return name[n-fromEnd]
	}
	at := catalog{Connection: c.Connection}
	p := place{written: strings.Join(name, ".")}
	if c.naming.Schemas {
		if n == 1 {
			p.written = dotted(cmp.Or(c.Schema, c.Database, c.naming.DefaultSchema), table)
		}
		at.Host = cmp.Or(part(4), at.Host) // a linked server
		at.Database, at.Schema = cmp.Or(part(3), at.Database), cmp.Or(part(2), at.Schema)
	} else {
		if n == 1 {
			p.written = dotted(c.Database, table)
		}
		database := cmp.Or(part(2), c.Database)
		if c.dialect.ProjectSchemas && (n >= 3 || strings.EqualFold(c.settings["odps.namespace.schema"], "true")) {
			schema := cmp.Or(part(2), strings.ToLower(c.settings["odps.default.schema"]), "default")
			database = strings.TrimSuffix(cmp.Or(part(3), c.Database)+"."+schema, ".default")
		} else {
			at = c.catalogNamed(cmp.Or(part(3), c.catalog))
		}
		if at.inMemory && database == "default_database" {
			database = c.firstDatabase
		}
		// After USE CATALOG, a bare name is in that catalog's own default database.
		switch unnamed, schemas := n == 1 && c.justCatalog, engine.NamingOf(at.System).Schemas; {
		case schemas && !unnamed:
			at.Schema = database // the catalog is one database of that system
		case !schemas && (!unnamed || at.Database == ""):
			at.Database = database
		}
	}
	if n == 1 && isVariable(table) {
		p.written = table
	}
	full := c.session.datasetName(at.Connection, table)
	if table != "" && table[0] == '$' && !slices.ContainsFunc(name, func(part string) bool { return !isWhollyUnknown(part) }) {
		full.Job = cmp.Or(c.session.routineJob, c.session.job.Name)
	}
	p.key, p.host, p.local = full.String(), c.hostToShow(at.Connection), at.inMemory
	p.foreign = (c.isTool || at.System != c.dialect.System) && engine.NamingOf(at.System).QuotedCase != engine.CaseIgnored
	return p
}

// hostToShow gives the host by which two servers with one table's name are noticed.
func (c *client) hostToShow(at Connection) string {
	if at.System != "" {
		return at.Host
	}
	if !c.dialect.HostMatters { // such an engine is one more way into the warehouse
		return ""
	}
	return withoutPort(at.Host) // Spark's server speaks Hive's protocol on another port
}

func withoutPort(host string) string {
	if i := strings.LastIndexByte(host, ':'); i > strings.LastIndexByte(host, '}') && !strings.Contains(host, ",") {
		return host[:i]
	}
	return host
}

// isWhollyUnknown reports whether a text is nothing but variables. The date of the run is known well enough.
func isWhollyUnknown(text string) bool {
	for rest := text; rest != ""; {
		end := strings.IndexByte(rest, '}')
		if !strings.HasPrefix(rest, "${") || end < 0 || rest[:end+1] == "${date}" {
			return false
		}
		rest = strings.TrimLeft(rest[end+1:], "/}")
	}
	return strings.HasSuffix(text, "}")
}

// withoutBranch leads a branch, tag or view of a lake's table to the table.
func (c *client) withoutBranch(name sql.Name) sql.Name {
	last := name[len(name)-1]
	isVersion := func(text string) bool {
		return slices.ContainsFunc([]string{"branch_", "tag_", "snapshot_id_", "at_timestamp_"}, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
	}
	if i := strings.IndexByte(last, '$'); i > 0 && (isVersion(last[i+1:]) || slices.Contains([]string{"ro", "audit_log", "binlog"}, last[i+1:])) {
		return append(slices.Clone(name[:len(name)-1]), last[:i])
	}
	// In three parts, it may as well be a table called branch_offices.
	if len(name) >= 3 && isVersion(last) && (len(name) > 3 || c.session.find(c.locate(name[:2]).key) != nil) {
		return name[:len(name)-1]
	}
	return name
}

func dotted(first, second string) string {
	if first == "" {
		return second
	}
	return first + "." + second
}

// datasetName gives the graph's name for a table of a system.
func (s *Session) datasetName(at Connection, table string) graph.Name {
	name := graph.Name{System: at.System, Instance: s.instanceAt(at.Host), Schema: at.Database, Table: table}
	if naming := engine.NamingOf(at.System); naming.Schemas {
		name.Catalog, name.Schema = at.Database, cmp.Or(at.Schema, naming.DefaultSchema)
	}
	return name
}

// instanceAt gives the name that the user has given to a host, with its port or without, or to the variable that holds it.
func (s *Session) instanceAt(host string) string {
	systems := s.options.Systems
	if host == "" || len(systems) == 0 {
		return ""
	}
	bare := withoutPort(host)
	return cmp.Or(systems[host], systems[bare], systems[strings.Trim(bare, "${}")], systems["$"+strings.Trim(bare, "${}")])
}

// catalogNamed tells which system a catalog leads to: by the settings, by CREATE CATALOG, or by what its name says.
func (c *client) catalogNamed(name string) catalog {
	own := catalog{Connection: Connection{System: c.System, Host: c.Host}}
	if name == "" || name == "default_catalog" || name == "internal" {
		own.inMemory = c.dialect.LocalCatalog
		return own
	}
	if system, ok := c.session.options.Catalogs[name]; ok {
		return catalog{Connection: Connection{System: system}}
	}
	if declared, ok := c.session.catalogs[name]; ok {
		return declared
	}
	if declared, ok := catalogShelf.Nearest(c.session, name); ok {
		return declared
	}
	for _, hint := range catalogHints {
		if strings.Contains(name, hint.word) {
			return catalog{Connection: Connection{System: hint.system}}
		}
	}
	if c.dialect.LocalCatalog {
		return catalog{}
	}
	return catalog{Connection: Connection{System: name}}
}

var catalogHints = []struct{ word, system string }{
	{"hive", ""}, {"iceberg", ""}, {"delta", ""}, {"hudi", ""}, {"paimon", ""}, {"lake", ""}, {"spark_catalog", ""},
	{"awsdatacatalog", ""}, {"glue", ""}, {"hadoop", ""}, {"odps", ""}, {"maxcompute", ""},
	{"mysql", "mysql"}, {"postgres", "postgres"}, {"oracle", "oracle"}, {"sqlserver", "sqlserver"},
	{"mssql", "sqlserver"}, {"doris", "doris"}, {"starrocks", "starrocks"}, {"clickhouse", "clickhouse"},
}

// use follows USE.
func (c *client) use(u *sql.Use) {
	if len(u.Name) == 0 {
		return
	}
	clear(c.places)
	c.justCatalog, c.searchPath = u.Catalog, nil
	last := u.Name[len(u.Name)-1]
	switch {
	case c.naming.Schemas && len(u.Name) > 1:
		c.Database, c.Schema = u.Name[0], last
	case c.naming.Schemas && (u.Schema || c.dialect.SchemaIsLogin):
		if c.Schema = last; len(u.Others) > 0 {
			c.searchPath = append([]string{last}, u.Others...)
		}
	case c.naming.Schemas:
		c.Database, c.Schema = last, ""
	case u.Catalog:
		c.catalog, c.Database = last, c.firstDatabase
	case len(u.Name) > 1:
		c.catalog, c.Database = u.Name[0], last
	default:
		c.Database = last
	}
}

// startIn sets where bare names live when the script does not say: in a database, or in database.schema.
func (c *client) startIn(given string) {
	database, schema, both := strings.Cut(given, ".")
	switch {
	case c.Database != "" || given == "":
	case c.naming.Schemas && both && !strings.Contains(database, "${"):
		c.Database, c.Schema = database, cmp.Or(c.Schema, schema)
	case c.naming.Schemas && c.dialect.SchemaIsLogin:
		c.Schema = cmp.Or(c.Schema, given)
	default:
		c.Database = given
	}
}

// enterSchemaOf makes bare names mean what they do in the body of a view or routine, until leave is called.
func (c *client) enterSchemaOf(owner sql.Name) (leave func()) {
	if c.dialect.OwnSchema == engine.OwnSchemaIgnored || len(owner) < 2 || owner[len(owner)-2] == "" {
		return func() {}
	}
	at, path := c.Connection, c.searchPath
	clear(c.places)
	if schema := owner[len(owner)-2]; c.dialect.OwnSchema == engine.OwnSchemaFirst {
		c.searchPath = []string{schema}
	} else if c.Schema, c.searchPath = schema, nil; len(owner) > 2 {
		c.Database = owner[len(owner)-3]
	}
	return func() {
		clear(c.places)
		c.Connection, c.searchPath = at, path
	}
}

// lowerName lowers a name's letter case, but not that of the variables in it.
func lowerName(name string) string {
	if strings.Contains(name, "${") {
		return strings.Join(sql.ParseName(name), ".")
	}
	return strings.ToLower(name)
}

// spellingShelf has, under its name in lower case, each table whose name is not.
const spellingShelf Shelf[string] = "spelling"

// respelled finds a table that is declared only in another letter case. Other engines and tools fold names their own way.
func (s *Session) respelled(p place) *table {
	lower := strings.ToLower(p.key)
	if lower != p.key {
		if strings.Contains(p.key, "${") {
			return nil
		}
		if def := s.find(lower); def != nil {
			return def
		}
	}
	if p.foreign {
		if key, found := spellingShelf.Nearest(s, lower); found {
			return s.find(key)
		}
	}
	return nil
}
