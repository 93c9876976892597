package resolve

import (
	"cmp"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// A place is where a name leads.
type place struct {
	written string // as the SQL has it, with its database
	key     string // the dataset's name in the graph
	host    string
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
	p := c.qualify(name)
	if def := c.findTemporary(name, p); def != nil {
		return p.written, def
	}
	if p.local {
		if def := c.session.find(p.localKey()); def != nil {
			return p.written, def
		}
	}
	def := c.session.table(p.key)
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
	p, ok := c.places[name[0]]
	if !ok {
		if p = c.locate(name); c.places == nil {
			c.places = make(map[string]place)
		}
		c.places[name[0]] = p
	}
	return p
}

func (c *client) locate(name sql.Name) place {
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
	if _, threeParts := defaultSchemas[c.System]; threeParts {
		if n == 1 {
			p.written = dotted(cmp.Or(c.Schema, c.Database, defaultSchemas[c.System]), table)
		}
		at.Host = cmp.Or(part(4), at.Host) // a linked server
		at.Database, at.Schema = cmp.Or(part(3), at.Database), cmp.Or(part(2), at.Schema)
	} else {
		if n == 1 {
			p.written = dotted(c.Database, table)
		}
		database := cmp.Or(part(2), c.Database)
		if c.dialect.Name == "odps" && n >= 3 {
			database = strings.TrimSuffix(part(3)+"."+part(2), ".default")
		} else {
			at = c.catalogNamed(cmp.Or(part(3), c.catalog))
		}
		if at.inMemory && database == "default_database" {
			database = c.firstDatabase
		}
		// After USE CATALOG, a bare name is in that catalog's own default database.
		_, threeParts := defaultSchemas[at.System]
		switch unnamed := n == 1 && c.justCatalog; {
		case threeParts && !unnamed:
			at.Schema = database // the catalog is one database of that system
		case !threeParts && (!unnamed || at.Database == ""):
			at.Database = database
		}
	}
	if n == 1 && isVariable(table) {
		p.written = table
	}
	p.key, p.host, p.local = c.session.datasetName(at.Connection, table), at.Host, at.inMemory
	return p
}

func dotted(first, second string) string {
	if first == "" {
		return second
	}
	return first + "." + second
}

// datasetName gives the graph's name for a table of a system.
func (s *Session) datasetName(at Connection, table string) string {
	if schema, ok := defaultSchemas[at.System]; ok {
		table = dotted(cmp.Or(at.Schema, schema), table)
	}
	name := dotted(at.Database, table)
	if at.System == "" {
		return name
	}
	host, _, _ := strings.Cut(at.Host, ":")
	return cmp.Or(s.options.Systems[at.Host], s.options.Systems[host], at.System) + ":" + name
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
	c.justCatalog = u.Catalog
	last := u.Name[len(u.Name)-1]
	switch {
	case c.System == "postgres" && !u.Catalog:
		c.Schema = last
	case c.System == "oracle":
		c.Schema = last
	case c.System == "postgres":
		c.Database, c.Schema = last, ""
	case u.Catalog:
		c.catalog, c.Database = last, c.firstDatabase
	case len(u.Name) > 1:
		c.catalog, c.Database = u.Name[0], last
	default:
		c.Database = last
	}
}

// lowerName lowers a name's letter case, but not that of the variables in it.
func lowerName(name string) string {
	if strings.Contains(name, "${") {
		return strings.Join(sql.ParseName(name), ".")
	}
	return strings.ToLower(name)
}

// defaultSchemas lists the systems whose names have three parts.
var defaultSchemas = map[string]string{
	"postgres": "public", "sqlserver": "dbo", "oracle": "", "db2": "",
	"snowflake": "public", "redshift": "public", "duckdb": "main", "bigquery": "",
}
