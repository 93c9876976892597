package live

import (
	"context"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

// userSchemas selects those that are not PostgreSQL's own, nor temporary.
const userSchemas = `(SELECT oid FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema')`

// A TRUNCATE rewrites a table's row, so relations count by their names.
func (p *postgres) versionQuery() string {
	return `SELECT sum(pg_catalog.hashtext(v)) FROM (
SELECT oid::text || nspname FROM pg_catalog.pg_namespace WHERE oid IN ` + userSchemas + `
UNION ALL SELECT oid::text || relname || relnamespace::text FROM pg_catalog.pg_class
  WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND relnamespace IN ` + userSchemas + `
UNION ALL SELECT attrelid::text || attname FROM pg_catalog.pg_attribute
  WHERE attnum > 0 AND attrelid IN (SELECT refobjid FROM pg_catalog.pg_depend WHERE classid = 'pg_catalog.pg_rewrite'::pg_catalog.regclass)
UNION ALL SELECT xmin::text FROM pg_catalog.pg_proc WHERE pronamespace IN ` + userSchemas + `
UNION ALL SELECT xmin::text FROM pg_catalog.pg_rewrite
UNION ALL SELECT xmin::text FROM pg_catalog.pg_trigger WHERE NOT tgisinternal) AS objects (v)`
}

// A postgresReading is one pass over a database's catalog.
type postgresReading struct {
	reading
	*Catalog
	version    int
	home       catalog.Object
	searchPath string // the session's
	relations  []*relation
	byID       map[string]*relation
}

func (p *postgres) catalogs(ctx context.Context) ([]*Catalog, error) {
	r := &postgresReading{reading: reading{server: p, ctx: ctx}, version: p.version, byID: map[string]*relation{}}
	// With no search path, the server prints every name in full.
	session := r.rows("SELECT pg_catalog.current_database(), pg_catalog.current_setting('search_path'); SET LOCAL search_path = ''")
	if r.err != nil {
		return nil, r.err
	}
	database := session[0][0]
	r.Catalog, r.searchPath = newCatalog("postgres", p.host, database), session[0][1]
	r.home = catalog.Object{Dialect: "postgres", Host: p.host, Database: database}
	r.readRelations()
	r.readMetastores()
	r.addRelations()
	r.addRoutines()
	r.addAttached("triggers", "pg_get_triggerdef(id)", "SELECT oid, tgrelid, tgname FROM pg_trigger WHERE NOT tgisinternal AND "+r.since(13, "tgparentid = 0", "true"))
	r.addAttached("rules", "pg_get_ruledef(id, true)", "SELECT oid, ev_class, rulename FROM pg_rewrite WHERE rulename <> '_RETURN'")
	// A policy moves no data, but fails without the columns that it names.
	r.addAttached("policies", `(SELECT 'SELECT 1 FROM ' || polrelid::regclass || ' WHERE ' ||
  coalesce(nullif(concat_ws(' AND ', pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid)), ''), 'true') FROM pg_policy WHERE oid = id)`,
		"SELECT oid, polrelid, polname FROM pg_policy")
	return []*Catalog{r.Catalog}, r.err
}

// since picks the SQL for the server's version.
func (r *postgresReading) since(version int, sql, before string) string {
	if r.version >= version {
		return sql
	}
	return before
}

func (r *postgresReading) object(sql string) catalog.Object {
	o := r.home
	o.SQL = sql
	return o
}

// notOfExtension is a condition that leaves out what CREATE EXTENSION made, as pg_dump does.
func notOfExtension(class, id string) string {
	return id + " NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = '" + class + "'::regclass)"
}

// definitions has the server print objects, by an expression of their id. It leaves out those that were just dropped.
func (r *postgresReading) definitions(expression string, ids []string) map[string]string {
	// Printing locks the tables that an object names. All at once could fill the server's table of locks.
	const atOnce = 200
	texts := make(map[string]string, len(ids))
	for some := range slices.Chunk(ids, atOnce) {
		for _, row := range r.rows("SAVEPOINT locks; SELECT id, " + expression + " FROM unnest('{" + strings.Join(some, ",") + "}'::oid[]) AS id; " +
			"ROLLBACK TO locks; RELEASE locks") {
			if row[1] != "" {
				texts[row[0]] = strings.TrimSuffix(strings.TrimSpace(row[1]), ";") + ";\n"
			}
		}
	}
	return texts
}

func firstValues(rows []row) []string {
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = row[0]
	}
	return values
}

// addAttached adds the objects that belong to a relation. The query gives their ids, their relations and their names.
func (r *postgresReading) addAttached(folder, definition, query string) {
	rows := slices.DeleteFunc(r.rows(query), func(row row) bool { return r.byID[row[1]] == nil })
	texts := r.definitions(definition, firstValues(rows))
	for _, row := range rows {
		if owner, text := r.byID[row[1]], texts[row[0]]; text != "" {
			r.add(r.object(text), owner.schema, folder, owner.name, row[2])
		}
	}
}

// readMetastores puts Hive's objects in the place of the tables of each schema that holds a metastore.
func (r *postgresReading) readMetastores() {
	tables := map[string][]string{}
	for _, t := range r.relations {
		tables[t.schema] = append(tables[t.schema], t.name)
	}
	for schema, names := range tables {
		if m := findMetastore(&r.reading, schema, names); m != nil {
			m.addTo(r.Catalog, schema)
			r.relations = slices.DeleteFunc(r.relations, func(t *relation) bool { return t.schema == schema && !t.isView() })
		}
	}
}
