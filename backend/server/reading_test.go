package server_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/backend/server"
)

func TestTraversals(t *testing.T) {
	c := shop(t)
	c.get("upstream?table=ads.daily").has(
		"tables.#.name", `["ads.daily","dw.sales","ods.orders"]`, "tables.#.distance", "[0,1,2]", "tables.1.upstream", "1",
		"edges", `[{"from":"dw.sales","to":"ads.daily"},{"from":"ods.orders","to":"dw.sales"}]`, "truncated", "false")
	c.get("upstream?table=ods.orders").has("edges", "[]")
	c.get("upstream?table=ods.orders&gaps=true").has("gaps.touching", "0", "gaps.hiding", "0")
	c.get("upstream?table=ads.daily&gaps=true").has("gaps.touching", "0", "gaps.hiding", "1", "gaps.first.#.source", `["etl"]`)
	c.get("upstream?table=ads.daily&depth=1&jobs=true").has("edges.#.jobs", `[["etl/ads/daily.sql"]]`, "truncated", "false")
	c.get("downstream?table=ods.orders&limit=2").has("tables.#", "2", "truncated", "true")
	c.get("downstream?table=ods.orders&limit=0&columns=true").has("edges.#.columns.#", "[3,1]")
	c.get("upstream?table=dw.sales&column=cents").has(
		"edges.0.columns", `[{"from":"amount","to":"cents","kind":"transformation","expression":"to_cents(amount)"}]`)
	c.get("downstream?table=ods.orders&column=state").has("tables.#", "1")
	c.get("downstream?table=ods.orders&column=state&indirect=true").has("tables.#", "3")

	c.get("path?from=ods.orders&to=ads.daily").has("edges", `[{"from":"ods.orders","to":"dw.sales"},{"from":"dw.sales","to":"ads.daily"}]`)
	c.post("subgraph", object{"names": []string{"dw.sales", "ads.daily", "no.such"}, "columns": true}).has(
		"tables.#.name", `["ads.daily","dw.sales"]`, "tables.1.columns.#.name", `["id","cents"]`, "edges.#.from", `["dw.sales"]`)
}

func TestImpactSheetIsWholeOrRefused(t *testing.T) {
	c := shop(t)
	c.get("downstream?table=ods.orders&column=amount&format=csv").is(http.StatusOK).
		says("table,column,kind,distance,job\nods.orders,amount,table,0,\ndw.sales,cents,table,1,\nads.daily,total,table,2,\n")
	c.get("downstream?table=ods.orders&format=csv&limit=2").fails(http.StatusUnprocessableEntity, "invalid", "limit=0")
}

func TestEvidencePointsAtTheExpression(t *testing.T) {
	step := gjson.Get(shop(t).get("evidence?from=ods.orders&to=dw.sales").has("total", "1").body, "steps.0")
	span := step.Get(`columns.#(to=="cents").span`).Array()
	if got := step.Get("sql").String()[span[0].Int():span[1].Int()]; got != "to_cents(amount)" {
		t.Errorf("the span holds %q", got)
	}
}

func TestLookups(t *testing.T) {
	c := shop(t)
	c.get("search?q=sales").has("results.0", `{"name":"dw.sales","kind":"table"}`)
	c.get("search?q=%E9%87%91%E9%A2%9D").has("results.0.name", `"ods.orders.amount"`)
	c.get("search?q=%E9%87%91%E9%A2%9D&kind=table").has("results", "[]")
	c.get("search?q=sales&kind=table").has("results.#.name", `["dw.sales"]`)
	c.get("search?q=zzz").has("results", "[]")
	c.get("table?name=dw.sales").has("writers.#.job", `["etl/dw/sales.sql"]`, "readers.#.job", `["etl/ads/daily.sql"]`)
	c.get("job?id=etl/dw/sales.sql").has("steps.#.target", `["dw.sales"]`)
	c.get("job?id=etl/ddl/tables.sql").has("steps", "[]")
	c.get("jobs?function=TO_CENTS").has("jobs.#.id", `["etl/dw/sales.sql"]`)
	c.get("jobs?source=etl&limit=1").has("jobs.#", "1", "total", "3")
	c.get("functions").has("functions", `[{"name":"to_cents","jobs":1}]`)
	c.get("gaps").has("total", "1", "groups.0.code", `"syntax"`, "groups.0.gaps.0.line", "2")
	c.get("gaps?code=limit").has("total", "0", "groups", "[]")
}

func TestOverviewFollowsWrites(t *testing.T) {
	c := shop(t)
	c.get("overview").has("stats", `{"jobs":3,"tables":3,"edges":2,"gaps":1}`, "databases.#.name", `["ads","dw","ods"]`,
		"flows", `[{"from":"dw","to":"ads","edges":1},{"from":"ods","to":"dw","edges":1}]`)
	c.upload("", "more.sql", "create table dw.a as select id from ods.orders").is(http.StatusOK)
	c.get("overview").has("stats.tables", "4", "flows.1.edges", "2", "sources.#.name", `["etl","uploads"]`)
	c.get("flows?from=ods&to=dw&limit=1").has("edges", `[{"from":"ods.orders","to":"dw.a"}]`, "total", "2")
	c.get("database?name=dw").has("tables.#.name", `["dw.sales","dw.a"]`)
}

func TestEmptyStoreGivesEmptyLists(t *testing.T) {
	c := start(t, server.Options{})
	c.get("overview").has("sources", "[]", "databases", "[]", "flows", "[]")
	c.get("jobs").has("jobs", "[]")
	c.get("functions").has("functions", "[]")
	c.get("database?name=dw").has("tables", "[]")
	c.get("export?format=json").has("tables", "[]", "edges", "[]")
	c.post("subgraph", object{"names": []string{}}).has("tables", "[]", "edges", "[]")
}

func TestExport(t *testing.T) {
	c := shop(t)
	for _, format := range export.Formats {
		got := c.get("export?format=" + format.Name).is(http.StatusOK).says("ods.orders")
		if got.header.Get("Content-Type") != format.ContentType || got.header.Get("Content-Disposition") != `attachment; filename="`+format.File+`"` {
			t.Errorf("%s: %v", format.Name, got.header)
		}
	}
	if got := c.get("export?exclude=%5EODS&stripDatabase=true").body; got != "source_table,sink_table,value\nsales,daily,1\n" {
		t.Errorf("got %s", got)
	}
}

func TestErrorsShareOneShape(t *testing.T) {
	c := shop(t)
	for _, path := range []string{"upstream?table=dw.sale", "table?name=dw.sale", "path?from=ods.orders&to=dw.sale", "export?table=dw.sale"} {
		if p := c.get(path).fails(http.StatusNotFound, "not_found", "dw.sale"); !slices.Contains(p.Suggestions, "dw.sales") {
			t.Errorf("%s suggests %v", path, p.Suggestions)
		}
	}
	c.get("upstream?table=dw.sales&column=cent").fails(http.StatusNotFound, "not_found", "cents")
	c.get("job?id=none").fails(http.StatusNotFound, "not_found", "none")
	c.get("nothing").fails(http.StatusNotFound, "not_found", "/api/v1/docs")
	c.get("parse").fails(http.StatusMethodNotAllowed, "bad_request", "POST")
	for path, words := range map[string]string{
		"upstream":                              "query.table",
		"upstream?table=dw.sales&depth=-1":      "query.depth",
		"upstream?table=dw.sales&indirekt=true": "query.indirekt",
		"export?exclude=(":                      "missing closing )",
		"export?column=id":                      "needs a table",
	} {
		c.get(path).fails(http.StatusUnprocessableEntity, "invalid", words)
	}
}
