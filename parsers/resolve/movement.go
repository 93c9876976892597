package resolve

import (
	"slices"
	"strings"

	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

// This file follows the tables that stand for others: ClickHouse's Distributed and Buffer, BigQuery's wildcards, and
// dictionaries that a function reads.

// standIn traces a table whose rows are those of another.
func (t *tracer) standIn(def *table, create *sql.CreateTable, p place) {
	if create.Forwards == nil {
		return
	}
	def.forwards = slices.Clone(create.Forwards)
	if len(def.forwards) == 1 {
		def.forwards = slices.Concat(create.Name[:len(create.Name)-1], def.forwards)
	}
	if t.session.pass == tracing {
		keeper := t.tableNamed(def.forwards, create.Span)
		t.passRows(keeper, t.newRef(p.written, def)).silent = true
	}
}

// forward hands what has been inserted into such a table on to the one that keeps it.
func (t *tracer) forward(target *tableRef) {
	if target.forwards != nil {
		t.passRows(target, t.tableNamed(target.forwards, sql.Span{})).silent = true
	}
}

// passRows copies the columns that two tables share.
func (t *tracer) passRows(from, to *tableRef) *draft {
	columns, _ := split(t.fillByName(to, t.columnsOf(&from.rows)), func(c column) bool { return to.mayHave(c.name) })
	return t.draft(to, columns, &from.rows)
}

// shardShelf has, by dataset, the tables whose names end in a date or a number, which a wildcard may stand for.
const shardShelf Shelf[string] = "shard"

func (t *tracer) offerShard(def *table) {
	if name := def.Name; t.dialect.DashedNames && def.temporary == nil && strings.ContainsAny(name[len(name)-1:], "0123456789}") {
		shardShelf.Offer(t.session, name[:max(0, strings.LastIndexByte(strings.SplitN(name, "${", 2)[0], '.'))], name)
	}
}

// withShards gives a wildcard table the declared tables that it stands for, and the columns of the last.
func (t *tracer) withShards(ref *tableRef) *tableRef {
	prefix, isWildcard := strings.CutSuffix(ref.Name, "*")
	if !isWildcard || !t.dialect.DashedNames || ref.twins != nil {
		return ref
	}
	var names []string
	for _, offered := range shardShelf.All(t.session, prefix[:max(0, strings.LastIndexByte(prefix, '.'))]) {
		if strings.HasPrefix(offered.Value, prefix) {
			names = append(names, offered.Value)
		}
	}
	def := ref.clone()
	for _, name := range sets.Sorted(names) {
		shard := t.session.table(name)
		def.twins, def.Columns = append(def.twins, shard), shard.Columns
	}
	ref.table = def
	return ref
}

// dictionaryValue traces dictGet('dictionary', 'column', key), and reports whether a call was one.
func (t *tracer) dictionaryValue(sc *scope, name string, e *sql.Expr, u use) bool {
	if !t.dialect.NamedExpressions || !strings.HasPrefix(name, "dictget") && !strings.HasPrefix(name, "joinget") || len(e.Args) < 3 {
		return false
	}
	dictionary, wanted := e.Args[0].Name, []*sql.Expr{e.Args[1]}
	if e.Args[0].Kind == sql.String {
		dictionary = sql.ParseName(e.Args[0].Text)
	}
	if e.Args[1].Kind == sql.Row {
		wanted = e.Args[1].Args
	}
	if len(dictionary) == 0 || e.Args[0].Kind == sql.Call || slices.ContainsFunc(wanted, func(e *sql.Expr) bool { return e.Kind != sql.String }) {
		return false
	}
	ref := t.tableNamed(dictionary, e.Args[0].Span)
	t.dependOn(sc.result, &ref.rows)
	u = u.atLeast(transformation)
	for _, column := range wanted {
		c := t.named(ref, strings.ToLower(column.Text))
		t.need(c)
		t.mention(c, column, false, u)
	}
	t.expr(sc, e.Args[2], u.atLeast(conditional))
	t.exprs(sc, e.Args[3:], u)
	return true
}
