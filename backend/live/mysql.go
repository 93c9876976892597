package live

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-sql-driver/mysql"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

// inScope is a condition on the column of information_schema that names a database.
func (m *mySQL) inScope(column string) string {
	if m.database != "" {
		return column + " = " + escapedString(m.database)
	}
	return column + " NOT IN ('mysql', 'information_schema', 'performance_schema', 'sys')"
}

func (m *mySQL) versionQuery() string {
	return `SELECT sum(crc32(concat(table_schema, table_name))) FROM information_schema.tables WHERE ` + m.inScope("table_schema") + `
UNION ALL SELECT sum(crc32(concat(routine_name, last_altered))) FROM information_schema.routines WHERE ` + m.inScope("routine_schema")
}

// A storedObject is anything that SHOW CREATE prints.
type storedObject struct {
	kind, name string
	text, mode string // no text if it is hidden
}

var mysqlFolders = map[string]string{
	"TABLE": "tables", "VIEW": "views", "PROCEDURE": "procedures", "FUNCTION": "functions", "TRIGGER": "triggers", "EVENT": "events",
	"PACKAGE": "packages", "PACKAGE BODY": "package bodies",
}

func (m *mySQL) catalogs(ctx context.Context) (catalogs []*Catalog, _ error) {
	r := &reading{server: m, ctx: ctx}
	objects := map[string][]*storedObject{}
	for _, query := range []string{
		"SELECT table_schema, table_name, IF(table_type = 'VIEW', 'VIEW', 'TABLE') FROM information_schema.tables WHERE table_type <> 'SEQUENCE' AND " + m.inScope("table_schema"),
		"SELECT routine_schema, routine_name, routine_type FROM information_schema.routines WHERE " + m.inScope("routine_schema"),
		"SELECT trigger_schema, trigger_name, 'TRIGGER' FROM information_schema.triggers WHERE " + m.inScope("event_object_schema"),
		"SELECT event_schema, event_name, 'EVENT' FROM information_schema.events WHERE " + m.inScope("event_schema"),
	} {
		for _, row := range r.rows(query) {
			objects[row[0]] = append(objects[row[0]], &storedObject{name: row[1], kind: row[2]})
		}
	}
	grants := readGrants(firstValues(r.rows("SHOW GRANTS")))
	for _, database := range firstValues(r.rows("SELECT schema_name FROM information_schema.schemata WHERE " + m.inScope("schema_name") + " ORDER BY 1")) {
		c, own := newCatalog("mysql", m.host, database), objects[database]
		catalogs = append(catalogs, c)
		if metastore := findMetastore(r, database, namesOf(own, "TABLE")); metastore != nil {
			metastore.addTo(c)
			continue
		}
		if len(own) > 0 && r.err == nil {
			r.err = m.showCreate(ctx, database, own)
		}
		home := catalog.Object{Dialect: "mysql", System: "mysql", Host: m.host, Database: database}
		for _, o := range own {
			if o.text != "" {
				c.add(o.object(home), mysqlFolders[o.kind], o.name)
			}
		}
		if home.Gaps = hiddenGaps(database, own, grants); len(home.Gaps) > 0 {
			c.add(home, "hidden")
		}
	}
	return catalogs, r.err
}

func namesOf(objects []*storedObject, kind string) (names []string) {
	for _, o := range objects {
		if o.kind == kind {
			names = append(names, o.name)
		}
	}
	return names
}

// showCreate fills in the texts. Those in information_schema have lost the escapes in their strings.
func (m *mySQL) showCreate(ctx context.Context, database string, objects []*storedObject) error {
	// A view is printed otherwise from another database.
	if _, err := m.query(ctx, "USE "+backticked(database)); err != nil {
		return err
	}
	const atOnce = 200
	for len(objects) > 0 {
		results, err := m.results(ctx, joined(objects[:min(len(objects), atOnce)], "; ", func(o *storedObject) string {
			return "SHOW CREATE " + o.kind + " " + backticked(o.name)
		}))
		for i, r := range results {
			objects[i].take(r)
		}
		objects = objects[len(results):]
		if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && !slices.Contains(interruptions, refusal.Number) && len(objects) > 0 {
			objects = objects[1:] // it is hidden or damaged, which is a gap
		} else if err != nil {
			return err
		}
	}
	return nil
}

// interruptions are the errors that say nothing of an object: a shutdown, a wait for a lock, a query or connection that was killed.
var interruptions = []uint16{1053, 1205, 1213, 1317, 1927, 1969, 3024}

func (o *storedObject) take(r result) {
	for i, column := range r.columns {
		switch {
		case len(r.rows) == 0:
		case column == "sql_mode":
			o.mode = r.rows[0][i]
		case strings.HasPrefix(column, "Create ") || column == "SQL Original Statement":
			o.text = r.rows[0][i]
		}
	}
}

// The next value of a counter tells of the data, and would make each ingest differ from the last.
var counter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\n\) ENGINE=\w+) AUTO_INCREMENT=\d+`) })

func (o *storedObject) object(home catalog.Object) catalog.Object {
	modes := strings.Split(o.mode, ",")
	switch {
	case o.kind == "TABLE":
		return withRemoteRows(home, o.name, counter().ReplaceAllString(o.text, "$1"))
	case slices.Contains(modes, "ORACLE"):
		home.Dialect, home.SQL = "oracle", withoutDefiner(o.text)
	default:
		home.SQL = inDefaultMode(o.text, slices.Contains(modes, "ANSI_QUOTES"), slices.Contains(modes, "NO_BACKSLASH_ESCAPES"))
	}
	return home
}
