package server_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/backend/server"
	"github.com/riverhead-lineage/riverhead/internal/sets"
)

func TestInsideTellsTheLivesOfATemporaryTableApart(t *testing.T) {
	script := object{"dialect": "hive", "sql": `
		create temporary table t as select x from a; insert into t select x from b; insert into p select x from t;
		drop table t; create temporary table t as select x from c;
		insert overwrite table t select x + 1 from t; insert into q select x from t`}
	c := start(t, server.Options{})
	c.post("inside", script).has("parts.#.name", `["default.t","default.t #2","default.t #3"]`, "total", "7",
		"statements.#.edges.0.from", `["default.a","default.b","default.t","default.c","default.t #2","default.t #3"]`,
		"tables.#.name", `["default.a","default.b","default.c","default.p","default.q"]`)
	script["folded"] = true
	c.post("inside", script).has("parts", "[]", "statements.#.edges.#.from", `[["default.a","default.b"],["default.c"]]`)
}

func TestInsideAJob(t *testing.T) {
	c := serving(t, "a.sql", `use d; create table o (id int, amt double);
		create temporary table net as select id, amt * 0.81 amt from o;
		insert into t (v) with big as (select * from net where amt > 9) select sum(amt) from big;
		insert into u (id) select id from o`)
	c.get("inside?id=etl/a.sql").has("parts.#.name", `["net","big"]`, "parts.1.columns.#.name", `["id","amt"]`, "closed", "",
		"tables.#.name", `["d.o","d.t","d.u"]`, "statements.#.line", "[2,3,4]")
	c.get("inside?id=etl/a.sql&step=1").has("parts", "[]", "tables.#.name", `["d.o","d.u"]`, "total", "2")
	c.get("inside?id=etl/a.sql&folded=true").has("parts", "[]", "statements.#.line", "[3,4]")
	c.get("inside?id=etl/a.sql&step=2").fails(http.StatusNotFound, "not_found", "no step 2")
}

func TestATrailDoesNotPassAStarIntoAListedColumn(t *testing.T) {
	copies := func(from, to, column string) object {
		return object{"from": from, "to": to, "columns": []object{{"from": column, "to": column, "kind": "identity"}}}
	}
	question := object{"start": object{"table": "t", "column": "x"}, "edges": []object{copies("a", "c", "*"), copies("b", "c", "x"), copies("c", "t", "x")}}
	c := start(t, server.Options{})
	c.post("trail", question).has("edges.#.from", `["a","b","c"]`)
	question["listed"] = object{"c": []string{"x"}}
	c.post("trail", question).has("edges.#.from", `["b","c"]`, "spots.#.table", `["b","c","t"]`)
}

// A drawing must light the tables that the commands list.
func TestATrailAgreesWithTheWalks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sql strings.Builder
	const tables = 30
	for to := 1; to < tables; to++ {
		for range 1 + random.IntN(2) {
			column := func() string { return []string{"a", "b", "c", "a.f", "a.g"}[random.IntN(5)] }
			query := []string{
				"(a, b) select " + column() + ", " + column() + " from %s", "(c) select " + column() + " + 1 from %s where " + column() + " > 0",
				"(a) select named_struct('f', b, 'g', c) from %s", "(b) select count(*) from %s", "select * from %s",
			}[random.IntN(5)]
			fmt.Fprintf(&sql, "insert into d.t%d "+query+";\n", to, fmt.Sprint("d.t", random.IntN(min(to+2, tables))))
		}
	}
	c, asked := serving(t, "a.sql", sql.String()), 0
	names := func(a answer, path string) (all []string) {
		for _, name := range gjson.Get(a.body, path).Array() {
			all = append(all, name.String())
		}
		return all
	}
	for i := range tables * 8 {
		question := fmt.Sprintf("?table=d.t%d&column=%s&indirect=%t", i/8, []string{"a", "b", "c", "a.f"}[i%4], i%8 >= 4)
		view := c.get("view" + question + "&only=true")
		if !gjson.Get(view.body, "trail").Exists() {
			continue
		}
		asked++
		want := append(names(c.get("upstream"+question), "tables.#.name"), names(c.get("downstream"+question), "tables.#.name")...)
		if diff := cmp.Diff(sets.Sorted(want), sets.Sorted(names(view, "trail.spots.#.table"))); diff != "" {
			t.Fatalf("%s\n%s\n%s", &sql, question, diff)
		}
	}
	if asked < 100 {
		t.Errorf("only %d columns were followed", asked)
	}
}

func TestViewTellsWhatCallsARoutine(t *testing.T) {
	serving(t, "fill.sql", "create procedure dbo.fill as insert into dbo.t (x) select x from dbo.s\ngo",
		"all.sql", "create procedure dbo.fill_all as exec dbo.fill\ngo", "night.sql", "exec dbo.fill_all\ngo").
		get("view?table=t&routines=true").has("routines.#.job", `["etl/fill.sql","etl/all.sql"]`, "routines.#.callers", `[["etl/all.sql"],["etl/night.sql"]]`)
}
