package storetest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

// Sketch writes a lineage on one line: tables with their distances and reached columns, then edges as Job reads them.
func Sketch(l *query.Lineage) string {
	var words []string
	bracketed := func(parts []string) string {
		if len(parts) == 0 {
			return ""
		}
		return "(" + strings.Join(parts, ",") + ")"
	}
	for _, n := range l.Tables {
		var parts []string
		for _, c := range n.Columns {
			parts = append(parts, fmt.Sprint(c.Name, c.Distance))
		}
		words = append(words, fmt.Sprint(n.Name, n.Distance, bracketed(parts)))
	}
	for _, e := range l.Edges {
		var parts []string
		for _, c := range e.Columns {
			parts = append(parts, strings.TrimSuffix(strings.TrimSuffix(c.From+">"+c.To, ">")+"/"+string(c.Kind), "/identity"))
		}
		words = append(words, "| "+e.From+bracketed(parts)+" -> "+e.To)
	}
	if l.Truncated {
		words = append(words, "| ...")
	}
	return strings.Join(words, " ")
}

type walkCase struct {
	query query.Query
	want  string
}

func runWalks(t *testing.T, database Database, cases []walkCase) {
	database.everyWay(t, func(t *testing.T, db store.Store) {
		for _, c := range cases {
			equal(t, c.query, Sketch(must(query.Walk(t.Context(), db, c.query))(t)), c.want)
		}
	})
}

const down = graph.Downstream

func testWalk(t *testing.T, database Database) {
	// A diamond, a loop and a cycle. The two steps of one job do not cross.
	database.open(t, Job("1", "a -> b", "a -> c", "p -> q"), Job("2", "c b d -> d"), Job("3", "d -> e", "e -> c"))
	runWalks(t, database, []walkCase{
		{query.Query{Table: "d"}, "d0 b1 c1 a2 e2 | d -> d | b -> d | c -> d | a -> b | a -> c | e -> c | d -> e"},
		{query.Query{Table: "a", Direction: down, Depth: 1}, "a0 b1 c1 | a -> b | a -> c"},
		{query.Query{Table: "d", Limit: 2}, "d0 b1 | d -> d | b -> d | ..."},
		{query.Query{Table: "q", Limit: 2}, "q0 p1 | p -> q"},
		{query.Query{Table: "q", Direction: down}, "q0"},
	})
	database.everyWay(t, func(t *testing.T, db store.Store) {
		for _, c := range [][3]string{
			{"a", "e", "a0 b1 d2 e3 | a -> b | b -> d | d -> e"},
			{"q", "p", "p0 q1 | p -> q"},
			{"d", "d", "d0"},
			{"a", "q", ""},
		} {
			equal(t, c, Sketch(must(query.Path(t.Context(), db, c[0], c[1]))(t)), c[2])
		}
	})
}

func testColumnWalk(t *testing.T, database Database) {
	database.open(t,
		Job("1", "a(x>y,k>y/window,f/filter,u>v) -> b"),
		Job("2", "b(*>*) -> c"),
		Job("3", "c(y>z/aggregation) -> d", "c(*>h/transformation) -> e"),
	)
	runWalks(t, database, []walkCase{
		{query.Query{Table: "d", Column: "Z"}, "d0(z0) c1(y1) b2(y2) a3(x3) | c(y>z/aggregation) -> d | b(y>y) -> c | a(x>y) -> b"},
		{query.Query{Table: "b", Column: "y", Indirect: true}, "b0(y0) a1(f1,k1,x1) | a(k>y/window,x>y,f/filter) -> b"},
		{query.Query{Table: "a", Column: "u", Direction: down}, "a0(u0) b1(v1) c2(v2) e3(h3) | a(u>v) -> b | b(v>v) -> c | c(*>h/transformation) -> e"},
		{query.Query{Table: "a", Column: "f", Direction: down}, "a0(f0)"},
		{query.Query{Table: "a", Column: "f", Direction: down, Indirect: true, Depth: 1}, "a0(f0) b1(v1,y1) | a(f/filter) -> b"},
		{query.Query{Table: "c", Column: "any"}, "c0(any0) b1(any1) | b(any>any) -> c"},
		{query.Query{Table: "d", Column: "z", Limit: 2}, "d0(z0) c1(y1) | c(y>z/aggregation) -> d | ..."},
	})
}

// A column that only filters its own table is in use, though the table does not feed itself.
func testOwnRows(t *testing.T, database Database) {
	database.open(t, Job("1", "a(gone/filter) -> a", "a(x>y) -> b"))
	runWalks(t, database, []walkCase{
		{query.Query{Table: "a", Direction: down}, "a0 b1 | a -> b"},
		{query.Query{Table: "a", Direction: down, Columns: true}, "a0 b1 | a(gone/filter) -> a | a(x>y) -> b"},
		{query.Query{Table: "a", Column: "gone", Direction: down}, "a0(gone0)"},
		{query.Query{Table: "a", Column: "gone", Direction: down, Indirect: true}, "a0(gone0,x1) b2(y2) | a(gone/filter) -> a | a(x>y) -> b"},
	})
}

func testForgivingNames(t *testing.T, database Database) {
	database.open(t, Job("1", "mysql:shop.orders(amount>amount) -> ods.orders", "kafka:Clicks hdfs:/in/x.csv -> dw.sales"))
	database.everyWay(t, func(t *testing.T, db store.Store) {
		for typed, want := range map[string]string{
			"DW.Sales": "dw.sales", "sales": "dw.sales", "`dw`.`sales`": "dw.sales", "shop.orders": "mysql:shop.orders", "clicks": "kafka:Clicks",
		} {
			equal(t, typed, must(db.Table(t.Context(), typed))(t).Name, want)
		}
		for question, want := range map[query.Query]string{
			{Table: "orders"}:                       `several tables are named "orders"; did you mean mysql:shop.orders, ods.orders?`,
			{Table: "ods.ordres"}:                   `no table is named "ods.ordres"; did you mean ods.orders, mysql:shop.orders?`,
			{Table: "ads.sales"}:                    `no table is named "ads.sales"; did you mean dw.sales?`,
			{Table: "csv"}:                          `no table is named "csv"; did you mean hdfs:/in/x.csv?`,
			{Table: "nothing_like_it"}:              `no table is named "nothing_like_it"`,
			{Table: "ods.orders", Column: "amuont"}: `ods.orders has no column named "amuont"; did you mean amount?`,
		} {
			_, err := query.Walk(t.Context(), db, question)
			if !errors.Is(err, store.ErrNotFound) || err.Error() != want {
				t.Errorf("%+v gives %v, want %s", question, err, want)
			}
		}
	})
}

func testCancellation(t *testing.T, database Database) {
	database.open(t, Job("1", "a(x>x) -> b"))
	database.everyWay(t, func(t *testing.T, db store.Store) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, walking := query.Walk(ctx, db, query.Query{Table: "b"})
		_, searching := query.Search(ctx, db, "b", 1)
		for _, err := range []error{walking, searching, db.Put(ctx, []*graph.Job{Job("2", "b -> c")})} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled call gives %v", err)
			}
		}
		equal(t, "jobs", must(db.Stats(t.Context()))(t).Jobs, 1)
	})
}
