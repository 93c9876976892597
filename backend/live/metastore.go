package live

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

// A metastore is a schema that holds Hive's catalog. What is read of it is the same from Hive 1.2 to 4.
type metastore struct {
	*reading
	schema    string
	spellings map[string]string // of its tables, which MySQL may keep in lower case
}

// findMetastore gives nil unless a schema's tables are those of a metastore.
func findMetastore(r *reading, schema string, tables []string) *metastore {
	m := &metastore{reading: r, schema: schema, spellings: map[string]string{}}
	for _, name := range tables {
		m.spellings[strings.ToUpper(name)] = name
	}
	if !m.has("DBS") || !m.has("TBLS") || !m.has("SDS") || !m.has("COLUMNS_V2") {
		return nil
	}
	return m
}

func (m *metastore) has(table string) bool { return m.spellings[table] != "" }

var metastoreNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\w+\}|\[\w+\]`) })

// spell quotes the {TABLES} and [COLUMNS] of a query.
func (m *metastore) spell(sql string) string {
	return metastoreNames().ReplaceAllStringFunc(sql, func(marked string) string {
		name := marked[1 : len(marked)-1]
		if marked[0] == '[' {
			return m.quote(name)
		} else if m.has(name) {
			name = m.spellings[name]
		}
		return m.quote(m.schema) + "." + m.quote(name)
	})
}

// A hiveDatabase has a folder for its objects' files.
type hiveDatabase struct {
	name   string
	folder []string
}

func (d hiveDatabase) path(kind, name string) []string {
	return append(slices.Clip(d.folder), kind, name)
}

func (d hiveDatabase) qualified(name string) string {
	return backticked(d.name) + "." + backticked(name)
}

func (d hiveDatabase) object(sql string) catalog.Object {
	return catalog.Object{Dialect: "hive", Database: d.name, SQL: sql}
}

// addTo adds Hive's objects to a catalog, under some folders.
func (m *metastore) addTo(c *Catalog, under ...string) {
	hiveCatalog := "''"
	if m.has("CTLGS") {
		hiveCatalog = "[CTLG_NAME]"
	}
	databases := map[string]hiveDatabase{}
	for _, row := range m.rows(m.spell("SELECT [DB_ID], [NAME], [DB_LOCATION_URI], " + hiveCatalog + " FROM {DBS}")) {
		d := hiveDatabase{name: row[1], folder: append(slices.Clip(under), row[1])}
		if row[3] != "" && row[3] != "hive" {
			d.folder[len(under)] = row[3] + "." + d.name
		}
		databases[row[0]] = d
		c.add(d.object("CREATE DATABASE "+backticked(d.name)+" LOCATION "+escapedString(row[2])+";\n"), append(slices.Clip(d.folder), "database")...)
	}
	for _, t := range m.readTables(databases) {
		if t.isView() {
			c.add(t.view(), t.database.path("views", t.name)...)
		} else {
			c.add(t.table(), t.database.path("tables", t.name)...)
		}
	}
	m.addFunctions(c, databases)
	m.addProgrammed(c, databases, under)
}

var resourceKinds = map[string]string{"1": "JAR", "2": "FILE", "3": "ARCHIVE"}

func (m *metastore) addFunctions(c *Catalog, databases map[string]hiveDatabase) {
	if !m.has("FUNCS") {
		return
	}
	resources := m.byKey(m.spell("SELECT [FUNC_ID], [RESOURCE_TYPE], [RESOURCE_URI] FROM {FUNC_RU} ORDER BY [INTEGER_IDX]"))
	for _, f := range m.rows(m.spell("SELECT [FUNC_ID], [DB_ID], [FUNC_NAME], [CLASS_NAME] FROM {FUNCS}")) {
		d := databases[f[1]]
		sql := "CREATE FUNCTION " + d.qualified(f[2]) + " AS " + escapedString(f[3])
		if own := resources[f[0]]; len(own) > 0 {
			sql += " USING " + joined(own, ", ", func(r row) string { return resourceKinds[r[0]] + " " + escapedString(r[1]) })
		}
		c.add(d.object(sql+";\n"), d.path("functions", f[2])...)
	}
}

// addProgrammed adds what Hive 4 runs by itself: scheduled queries, and the routines of HPL/SQL, which are a gap.
func (m *metastore) addProgrammed(c *Catalog, databases map[string]hiveDatabase, under []string) {
	if m.has("SCHEDULED_QUERIES") {
		for _, q := range m.rows(m.spell("SELECT [CLUSTER_NAMESPACE], [SCHEDULE_NAME], [QUERY] FROM {SCHEDULED_QUERIES}")) {
			c.add(catalog.Object{Dialect: "hive", SQL: q[2]}, append(slices.Clip(under), "scheduled queries", q[0], q[1])...)
		}
	}
	for _, kind := range []struct{ table, text, folder string }{{"STORED_PROCS", "SOURCE", "procedures"}, {"PACKAGES", "BODY", "packages"}} {
		if !m.has(kind.table) {
			continue
		}
		for _, routine := range m.rows(m.spell("SELECT [DB_ID], [NAME], [" + kind.text + "] FROM {" + kind.table + "}")) {
			d := databases[routine[0]]
			gap := unsupported(routine[1], d.name+"."+routine[1]+" is written in HPL/SQL, which is not traced")
			gap.Mentions = graph.MentionsOf(routine[2])
			c.add(catalog.Object{Gaps: []graph.Gap{gap}}, d.path(kind.folder, routine[1])...)
		}
	}
}
