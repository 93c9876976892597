package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A sqlGenerator writes PostgreSQL statements over tables of integers. But for id, which is always qualified, no two
// columns share a name, so that a name whose column is dropped cannot quietly come to mean another.
type sqlGenerator struct {
	*rand.Rand
	tables []generatedTable
	ctes   []generatedTable // in scope
	names  int
}

type generatedTable struct {
	name    string
	columns []string
}

type generatedStatement struct {
	sql   string
	makes string // the table or view that it creates
}

// A generatedScope holds the ways to write each column that is in reach.
type generatedScope []string

const triggerFunction = "CREATE FUNCTION noop() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';"

func newSQLGenerator(r *rand.Rand) *sqlGenerator {
	g := &sqlGenerator{Rand: r}
	for _, letter := range "abcdefgh" {
		table := generatedTable{"tab_" + string(letter), []string{"id"}}
		for i := range 3 + r.IntN(4) {
			table.columns = append(table.columns, fmt.Sprintf("%c%d", letter, i))
		}
		g.tables = append(g.tables, table)
	}
	return g
}

func (g *sqlGenerator) schema() (ddl string) {
	for _, t := range g.tables {
		ddl += fmt.Sprintf("CREATE TABLE %s (id int UNIQUE, %s int);\n", t.name, strings.Join(t.columns[1:], " int, "))
	}
	return ddl
}

func (g *sqlGenerator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *sqlGenerator) of(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *sqlGenerator) table() generatedTable { return g.tables[g.IntN(len(g.tables))] }

// own picks columns other than id.
func (g *sqlGenerator) own(t generatedTable, n int) (columns []string) {
	for _, i := range g.Perm(len(t.columns) - 1)[:n] {
		columns = append(columns, t.columns[i+1])
	}
	return columns
}

func qualified(alias string, columns []string) (scope generatedScope) {
	for _, column := range columns {
		scope = append(scope, alias+"."+column)
	}
	return scope
}

// fill replaces {c} by a column, {e} by an expression, {p} by a predicate, {q} by a query of one column and {Q} by any query.
func (g *sqlGenerator) fill(template string, scope generatedScope, depth int) string {
	before, after, found := strings.Cut(template, "{")
	if !found {
		return template
	}
	var text string
	switch after[0] {
	case 'c':
		text = g.of(scope...)
	case 'e':
		text = g.fill(g.of(expressions[:max(1, min(depth*8, len(expressions)))]...), scope, depth-1)
	case 'p':
		text = g.fill(g.of(predicates[:max(2, min(depth*6, len(predicates)))]...), scope, depth-1)
	case 'q':
		text, _ = g.query(scope, 1, depth-1)
	case 'Q':
		text, _ = g.query(scope, 0, depth-1)
	}
	return before + text + g.fill(after[2:], scope, depth)
}

var (
	expressions = []string{
		"{c}", "{c}", "{c}", "{e} + {e}", "coalesce({e}, {e})", "CASE WHEN {p} THEN {e} ELSE 0 END", "CAST({e} AS int)", "({e})::int",
		"CASE {c} WHEN 1 THEN {e} END", "(ARRAY[{c}, {c}])[{c}]", "({q})", "length(concat({c}, 'x'))", "{c}",
	}
	predicates = []string{
		"{c} > 0", "{c} IS NULL", "{e} = {e}", "{c} BETWEEN {c} AND 9", "({p} OR {p})", "{c} IN (1, {c})",
		"{c} IN ({q})", "EXISTS ({Q})", "{c} > ALL ({q})", "({c}, {c}) IS DISTINCT FROM (1, 2)",
	}
	windowed = []string{
		"sum({c}) OVER (PARTITION BY {c} ORDER BY {c})::int", "row_number() OVER (ORDER BY {c})::int", "lag({c}, 1, {c}) OVER (ORDER BY {c})",
	}
	aggregates = []string{
		"max({c})", "count(*)::int", "count(DISTINCT {c})::int", "min({c}) FILTER (WHERE {c} > 0)", "(array_agg({c} ORDER BY {c}))[1]",
		"percentile_disc(0.5) WITHIN GROUP (ORDER BY {c})",
	}
)

// source gives one item of a FROM clause, with its alias and columns.
func (g *sqlGenerator) source(lateral generatedScope, depth int) (text string, as generatedTable) {
	as = generatedTable{name: g.name("s")}
	switch roll := g.IntN(10); {
	case roll < 2 && depth > 0:
		text, as.columns = g.query(nil, 0, depth-1)
		return "(" + text + ") " + as.name, as
	case roll == 2 && depth > 0 && lateral != nil:
		text, as.columns = g.query(lateral, 0, depth-1)
		return "LATERAL (" + text + ") " + as.name, as
	case roll == 3 && lateral != nil:
		as.columns = []string{g.name("x")}
		return g.fill(g.of("generate_series(1, {c}) ", "unnest(ARRAY[{c}, {c}]) ", "LATERAL (VALUES ({c}), ({c})) "), lateral, 0) +
			as.name + "(" + as.columns[0] + ")", as
	}
	t := g.table()
	if len(g.ctes) > 0 && g.IntN(2) == 0 {
		t = g.ctes[g.IntN(len(g.ctes))]
	}
	as.columns = t.columns
	return t.name + " " + as.name, as
}

func (g *sqlGenerator) from(outer generatedScope, depth int) (text string, sources []generatedTable, scope generatedScope) {
	for range 1 + g.IntN(5)/2 {
		item, as := g.source(scope, depth)
		scope = append(scope, qualified(as.name, as.columns)...)
		switch roll := g.IntN(4); {
		case sources == nil:
			text = item
		case roll == 0 && len(sources) == 1 && slices.Contains(sources[0].columns, "id") && slices.Contains(as.columns, "id"):
			text += " JOIN " + item + " USING (id)"
		case roll == 1:
			text += " CROSS JOIN " + item
		default:
			text += g.of(" JOIN ", " LEFT JOIN ") + item + g.fill(" ON {p}", scope, depth)
		}
		sources = append(sources, as)
	}
	// A column may go bare where no other in reach has its name.
	for _, column := range slices.Clone(scope) {
		_, bare, _ := strings.Cut(column, ".")
		if bare != "id" && strings.Count(strings.Join(scope, " ")+" ", "."+bare+" ") == 1 && outer == nil {
			scope = append(scope, bare)
		}
	}
	return text, sources, scope
}

// query gives one with a number of columns, or for 0 with any, and their names.
func (g *sqlGenerator) query(outer generatedScope, width, depth int) (text string, columns []string) {
	switch roll := g.IntN(8); {
	case roll == 0 && depth > 0:
		cte := generatedTable{name: g.name("w")}
		body, names := g.query(nil, 0, depth-1)
		cte.columns, g.ctes = names, append(g.ctes, generatedTable{cte.name, names})
		text, columns = g.selection(outer, width, depth)
		g.ctes = g.ctes[:len(g.ctes)-1]
		return "WITH " + cte.name + " AS (" + body + ") " + text, columns
	case roll == 1 && depth > 0:
		text, columns = g.selection(outer, width, depth-1)
		other, _ := g.selection(outer, len(columns), depth-1)
		return "(" + text + ")" + g.of(" UNION ALL ", " UNION ", " EXCEPT ", " INTERSECT ") + "(" + other + ")", columns
	}
	return g.selection(outer, width, depth)
}

func (g *sqlGenerator) selection(outer generatedScope, width, depth int) (text string, columns []string) {
	from, sources, own := g.from(outer, depth)
	// What an outer query writes bare could be taken for a column here.
	scope := slices.Concat(own, slices.DeleteFunc(slices.Clone(outer), func(column string) bool { return !strings.Contains(column, ".") }))
	var head, tail string
	var items []string
	forms := []string{"{c}", "{c}", "{e}", "{e}", g.of(windowed...)}
	switch roll := g.IntN(8); {
	case roll == 0:
		key := g.of(own...)
		forms, scope = append([]string{key}, aggregates...), own
		tail = fmt.Sprintf(g.of(" GROUP BY %s, {c}", " GROUP BY ROLLUP (%s, {c})", " GROUP BY %s HAVING max({c}) > 0"), key)
	case roll == 1:
		head = g.fill("DISTINCT ON ({c}) ", own, 0)
	case roll == 2:
		tail = " ORDER BY {c} DESC LIMIT 5"
	case roll < 5 && width == 0:
		star := sources[g.IntN(len(sources))]
		items, columns = []string{star.name + ".*"}, slices.Clone(star.columns)
		if len(sources) == 1 {
			items[0] = g.of("*", items[0])
		}
	}
	if width == 0 {
		width = max(len(columns)+g.IntN(3), 1)
	}
	for len(columns) < width {
		columns = append(columns, g.name("x"))
		items = append(items, g.fill(g.of(forms...), scope, depth)+" AS "+columns[len(columns)-1])
	}
	return "SELECT " + head + strings.Join(items, ", ") + " FROM " + from + g.fill(g.of("", " WHERE {p}"), scope, depth) + g.fill(tail, own, 0), columns
}

func (g *sqlGenerator) statement() generatedStatement {
	t, other, depth := g.table(), g.table(), g.IntN(3)
	for other.name == t.name {
		other = g.table()
	}
	c := g.own(t, 3)
	scope := append(qualified(t.name, t.columns), t.columns[1:]...)
	both := slices.Concat(scope, qualified("o", other.columns), other.columns[1:])
	query := func(width int) string { text, _ := g.query(nil, width, depth); return text }
	sql := func(scope generatedScope, templates ...string) generatedStatement {
		names := strings.NewReplacer("$t", t.name, "$o", other.name, "$1", c[0], "$2", c[1], "$3", c[2], "$n", g.name("made_"))
		return generatedStatement{sql: g.fill(names.Replace(g.of(templates...)), scope, depth)}
	}
	switch g.IntN(11) {
	case 10: // a star that only gives a union its width
		return sql(nil, "SELECT $1 FROM (SELECT * FROM $t UNION ALL SELECT 0"+strings.Repeat(", 0", len(t.columns)-1)+") u")
	case 0, 1:
		return generatedStatement{sql: query(0)}
	case 2:
		made := g.name("made_")
		return generatedStatement{g.of("CREATE VIEW ", "CREATE TABLE ", "CREATE MATERIALIZED VIEW ") + made + " AS " + query(0), made}
	case 3, 4:
		return sql(scope, "INSERT INTO $t ($1, $2) "+query(2), "INSERT INTO $t "+query(len(t.columns)))
	case 5:
		return sql(qualified(t.name, t.columns),
			"INSERT INTO $t VALUES (1"+strings.Repeat(", 2", len(t.columns)-1)+") ON CONFLICT DO NOTHING",
			"INSERT INTO $t (id, $1) VALUES (1, 2) RETURNING {c}",
			"INSERT INTO $t (id, $1) VALUES (1, 2) ON CONFLICT (id) DO UPDATE SET $2 = excluded.$3 + {c} WHERE {p}",
			"INSERT INTO $t ("+strings.Join(t.columns, ", ")+") SELECT * FROM $t")
	case 6:
		return sql(scope, "UPDATE $t SET $1 = {e} WHERE {p}", "UPDATE $t SET ($1, $2) = ({e}, 0) RETURNING {c}", "UPDATE $t SET $1 = 0",
			"DELETE FROM $t WHERE {p}", "DELETE FROM $t RETURNING *", "TRUNCATE $t",
			"WITH gone AS (DELETE FROM $t WHERE {p} RETURNING $1, $2) INSERT INTO $o (id) SELECT $1 FROM gone")
	case 7:
		return sql(both, "UPDATE $t SET $1 = {e}, $2 = {c} FROM $o o WHERE {p}", "DELETE FROM $t USING $o o WHERE {p}",
			"MERGE INTO $t USING $o o ON $t.id = o.id WHEN MATCHED AND {p} THEN UPDATE SET $1 = {e} WHEN MATCHED THEN DELETE "+
				"WHEN NOT MATCHED THEN INSERT (id, $2) VALUES (o.id, o."+other.columns[1]+")")
	case 8:
		return sql(nil, "CREATE INDEX ON $t ($1, $2 DESC)", "CREATE UNIQUE INDEX $n ON $t (($1 + $2)) WHERE $3 > 0",
			"CREATE INDEX $n ON $t USING btree ($1) INCLUDE ($2)", "ALTER TABLE $t ADD CONSTRAINT $n CHECK ($1 > $2)",
			"ALTER TABLE $t ADD UNIQUE ($1, $2)", "ALTER TABLE $t ADD FOREIGN KEY ($1) REFERENCES $o (id)",
			"CREATE TABLE $n (k int REFERENCES $t (id))", "ALTER TABLE $t ALTER COLUMN $1 SET DEFAULT 0", "ALTER TABLE $t ALTER $1 TYPE int USING $2")
	}
	return sql(nil, "CREATE TRIGGER $n AFTER UPDATE OF $1 ON $t FOR EACH ROW WHEN (new.$2 <> old.$3) EXECUTE FUNCTION noop()",
		"COMMENT ON COLUMN $t.$1 IS 'a note'", "COMMENT ON TABLE $t IS 'a note'", "GRANT SELECT ($1, $2) ON $t TO PUBLIC",
		"CREATE POLICY $n ON $t USING ($1 > 0)", "CREATE STATISTICS $n ON $1, $2 FROM $t", "ANALYZE $t ($1)", "LOCK TABLE $t")
}
