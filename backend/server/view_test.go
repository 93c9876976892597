package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/backend/server"
	"github.com/riverhead-lineage/riverhead/graph"
)

func serving(t *testing.T, files ...string) client {
	t.Helper()
	c := start(t, server.Options{})
	c.upload("?source=etl", files...).is(http.StatusOK)
	return c
}

func TestHiddenTablesCountTowardsNeitherDepthNorLimit(t *testing.T) {
	var sql strings.Builder
	for i := range 4 {
		fmt.Fprintf(&sql, "create table d.tmp_%d as select x * 0.81 y from d.hub; create table d.out_%[1]d as select y from d.tmp_%[1]d;", i)
	}
	c := serving(t, "a.sql", sql.String())
	c.get("view?table=hub&depth=1&limit=4&hide=tmp_*").has("table", `"d.hub"`, "truncated", "false", "hidden", "4",
		"tables.#.name", `["d.hub","d.out_0","d.out_1","d.out_2","d.out_3"]`,
		"edges.0.columns", `[{"from":"x","to":"y","kind":"transformation","expression":"x * 0.81"}]`,
		"edges.0.hops", `[{"from":"d.hub","to":"d.tmp_0"},{"from":"d.tmp_0","to":"d.out_0"}]`)
	c.get("view?table=hub&depth=1&limit=3&hide=tmp_*").has("truncated", "true", "tables.0.unseen", `{"downstream":1}`)
	c.get("view?table=hub&depth=1&limit=3&hide=tmp_*&grow=d:d.hub&grow=u:gone").has("truncated", "false", "tables.#", "5")
	c.get("view?table=hub&limit=3&grow=d:d.hub").has("truncated", "true", "tables.#", "5")
	for pattern, hidden := range map[string]string{"TMP": "4", "*_0，d.t*1": "3", "mp_*": "0", "(": "0", ",": "0", "hub": "0"} {
		c.get("view?table=hub&hide="+url.QueryEscape(pattern)).has("hidden", hidden)
	}
}

func TestViewFollowsAColumnPastTheDepth(t *testing.T) {
	c := shop(t)
	c.get("view?table=ods.orders&depth=1&column=AMOUNT").has("tables.#.name", `["ads.daily","dw.sales","ods.orders"]`, "tables.#.visiting", "[true]",
		"followed", `{"table":"ods.orders","column":"amount","tables":2,"shaped":0,"queries":0}`)
	c.get("view?table=ods.orders&column=state&only=true").has("tables.#", "1", "followed.shaped", "1")
	c.get("view?table=ods.orders&column=gone&only=true&detail=tables").has("tables.#", "3", "followed", "", "tables.#.columns", "[]")
}

func TestViewCreditsEachColumnEdgeToItsOwnJobs(t *testing.T) {
	serving(t, "x.sql", "insert into d.t (x) select x from d.s", "y.sql", "insert into d.t (x, y) select x, y from d.s").
		get("view?table=d.t").has("edges.0.columnJobs", `[["etl/x.sql","etl/y.sql"],["etl/y.sql"]]`)
}

func TestPathTellsItsDirectionAndOfACycle(t *testing.T) {
	c := serving(t, "a.sql", "insert into d.b select x from d.a; insert into d.c select x from d.b; insert into d.b select x from d.c")
	c.get("path?from=a&to=c").has("reversed", "", "cycle", "true")
	c.get("path?from=a&to=b").has("cycle", "")
	c.get("path?from=c&to=a").has("reversed", "true", "tables.#.name", `["d.a","d.b","d.c"]`)
	c.get("path?from=b&to=c").has("reversed", "", "cycle", "true", "edges.#", "1")
}

func TestSearchSaysWhatWasMeantAndWhenThereIsMore(t *testing.T) {
	c := serving(t, "a.sql", "create table dwd.payment (amount int); create table dwd.trip (id int); create table ods.trip (id int)")
	c.get("search?q=paymnet").has("results", "[]", "similar.#.name", `["dwd.payment"]`)
	c.get("search?q=dwd.trp").has("similar.#.name", `["dwd.trip"]`)
	c.get("search?q=amuont").has("similar.#.name", `["dwd.payment.amount"]`)
	c.get("search?q=zzzz").has("similar", "")
	c.get("search?q=trip&limit=1").has("results.#", "1", "more", "true")
	c.get("search?q=trip&limit=2").has("more", "")
	c.get("jobs?q=A.S").has("total", "1")
	c.get("jobs?q=b").has("total", "0")
	c.get("database?name=dwd&q=TRI").has("tables.#.name", `["dwd.trip"]`, "total", "1")
}

func TestAnUploadCanBePlacedAndRemoved(t *testing.T) {
	c := shop(t)
	c.upload("", "one.sql", "select 1").is(http.StatusOK)
	c.get("files?q=ETL/d").has("files.#.path", `["ddl/tables.sql","dw/sales.sql"]`, "total", "2")
	c.do(http.MethodDelete, "uploads?source=etl", nil).has("jobs", "3")
	c.get("uploads").has("sources.#.name", `["uploads"]`)

	c, db := storing(t, &graph.Job{Source: "repo", Name: "a.sql"})
	if err := db.PutSource(t.Context(), graph.Source{Name: "repo", Place: t.TempDir()}); err != nil {
		t.Fatal(err)
	}
	c.do(http.MethodDelete, "uploads?source=repo", nil).fails(http.StatusNotFound, "not_found", "riverhead remove")
	c.get("jobs").has("total", "1")
}

func TestEvidenceHasEachStatementOnTheWay(t *testing.T) {
	serving(t, "a.sql", `create temporary table other as select 1 from d.x;
		create temporary table net as select amt * 0.81 amt from d.o;
		create temporary table big as select amt from net where amt > 9;
		insert into d.t select sum(amt) from big`).
		get("evidence?from=d.o&to=d.t").has("steps.0.through.#.line", "[3,2]", "steps.0.through.1.sql", `"create temporary table net as select amt * 0.81 amt from d.o"`)
}
