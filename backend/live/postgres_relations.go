package live

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/parsers/jobs/catalog"
)

// A relation is a table or view of PostgreSQL.
type relation struct {
	id, schema, name string
	kind             string // as in pg_class
	isPartition      bool
	comment          string
	columns          []column
	parents          []*relation
	foreignKeys      []string
	foreign          *foreignTable
}

// A column belongs to a relation or to a table of Hive.
type column struct {
	name, kind, comment string
	generatedAs         string
	remoteName          string
}

func (t *relation) isView() bool { return t.kind == "v" || t.kind == "m" }

func (t *relation) fullName() string { return doubleQuoted(t.schema) + "." + doubleQuoted(t.name) }

func (r *postgresReading) readRelations() {
	for _, row := range r.rows(`SELECT c.oid, nspname, relname, relkind, relispartition FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND n.oid IN ` + userSchemas + ` AND (relkind <> 'v' OR ` + notOfExtension("pg_class", "c.oid") + `)`) {
		t := &relation{id: row[0], schema: row[1], name: row[2], kind: row[3], isPartition: row[4] == "t"}
		r.relations, r.byID[t.id] = append(r.relations, t), t
	}
	// These are joined here, since the statistics of a catalog that has just grown make for slow plans.
	comments := r.settings("SELECT objoid, objsubid, description FROM pg_description WHERE classoid = 'pg_class'::regclass")
	columns := r.byKey(`SELECT attrelid, attnum, attname, format_type(atttypid, atttypmod), ` + r.since(12,
		`CASE WHEN attgenerated <> '' THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum) END`, "NULL") + `,
  CASE WHEN attfdwoptions IS NOT NULL THEN (SELECT option_value FROM pg_options_to_table(attfdwoptions) WHERE option_name = 'column_name') END
FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum`)
	parents := r.byKey("SELECT inhrelid, inhparent FROM pg_inherits ORDER BY inhrelid, inhseqno")
	keys := r.byKey("SELECT conrelid, pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' AND conislocal ORDER BY conname")
	foreign := r.readForeignTables()
	for _, t := range r.relations {
		t.comment, t.foreignKeys, t.foreign = comments[t.id]["0"], firstValues(keys[t.id]), foreign[t.id]
		for _, c := range columns[t.id] {
			t.columns = append(t.columns, column{name: c[1], kind: c[2], comment: comments[t.id][c[0]], generatedAs: c[3], remoteName: c[4]})
		}
		for _, parent := range parents[t.id] {
			if known := r.byID[parent[0]]; known != nil {
				t.parents = append(t.parents, known)
			}
		}
	}
}

func (r *postgresReading) addRelations() {
	var views []string
	for _, t := range r.relations {
		if t.isView() {
			views = append(views, t.id)
		}
	}
	queries := r.definitions("pg_get_viewdef(id, true)", views)
	for _, t := range r.relations {
		switch {
		case !t.isView():
			r.add(r.table(t), t.schema, "tables", t.name)
		case queries[t.id] != "":
			r.add(r.view(t, queries[t.id]), t.schema, "views", t.name)
		}
	}
}

func (r *postgresReading) view(t *relation, query string) catalog.Object {
	kind := "VIEW"
	if t.kind == "m" {
		kind = "MATERIALIZED VIEW"
	}
	// The server names a column only where it would otherwise get another name, by rules of its own.
	return r.object(fmt.Sprintf("CREATE %s %s (%s) AS\n%s%s", kind, t.fullName(), columnNames(t.columns), query, t.comments(kind)))
}

func (r *postgresReading) table(t *relation) catalog.Object {
	o := r.home
	switch {
	case t.foreign != nil:
		o.SQL, o.Gaps = t.foreign.definition(t)
	case t.isPartition && len(t.parents) > 0:
		return r.object(r.partition(t))
	default:
		o.SQL = "CREATE TABLE " + t.fullName() + " " + columnDefinitions(t.columns) + ";\n" + t.comments("TABLE")
	}
	for _, key := range t.foreignKeys {
		o.SQL += "ALTER TABLE " + t.fullName() + " ADD " + key + ";\n"
	}
	for _, parent := range t.parents {
		shared := columnNames(parent.columns)
		o.SQL += fmt.Sprintf("INSERT INTO %s (%s)\n  /* its rows include those of its child */\n  SELECT %[2]s FROM %s;\n", parent.fullName(), shared, t.fullName())
	}
	return o
}

// partition makes a partition one more name of the table that it is part of.
func (r *postgresReading) partition(t *relation) string {
	whole := t
	for whole.isPartition && len(whole.parents) > 0 {
		whole = whole.parents[0]
	}
	return standIn("TABLE "+t.fullName(), t.columns, map[string]string{
		"connector": "postgres", "host": r.home.Host, "database": r.home.Database, "table": whole.fullName(),
	})
}

// standIn spells a table that is only a name for the dataset in its options.
func standIn(head string, columns []column, options map[string]string) string {
	columns = slices.Clone(columns)
	for i := range columns {
		columns[i].generatedAs = ""
	}
	return "CREATE " + head + " " + columnDefinitions(columns) + " WITH " + optionList(options, standardString) + ";\n"
}

func columnNames(columns []column) string {
	return joined(columns, ", ", func(c column) string { return doubleQuoted(c.name) })
}

func columnDefinitions(columns []column) string {
	return "(" + joined(columns, ",", func(c column) string {
		text := "\n  " + doubleQuoted(c.name) + " " + cmp.Or(c.kind, "text")
		if c.generatedAs != "" {
			text += " GENERATED ALWAYS AS (" + c.generatedAs + ") STORED"
		}
		return text
	}) + "\n)"
}

func (t *relation) comments(kind string) string {
	var sql strings.Builder
	if t.comment != "" {
		fmt.Fprintf(&sql, "COMMENT ON %s %s IS %s;\n", kind, t.fullName(), standardString(t.comment))
	}
	for _, c := range t.columns {
		if c.comment != "" {
			fmt.Fprintf(&sql, "COMMENT ON COLUMN %s.%s IS %s;\n", t.fullName(), doubleQuoted(c.name), standardString(c.comment))
		}
	}
	return sql.String()
}
