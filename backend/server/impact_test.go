package server_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/backend/server"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func TestImpact(t *testing.T) {
	c := shop(t)
	c.get("impact?table=ods.orders&column=state").has("verdict", `"in_use"`,
		"uses", `[{"job":"etl/dw/sales.sql","file":"dw/sales.sql","line":1,"table":"ods.orders","how":"filter","target":"dw.sales","columns":["state"]}]`,
		"tables.#.name", `["dw.sales","ads.daily"]`, "tables.#.distance", "[1,2]", "tables.#.rows", "[true,true]",
		"doubts.#.about", `["ads.daily"]`, "doubts.#.mentions", "[]")
	c.get("impact?table=ods.orders&limit=1").has("tables.#", "1", "truncated", "true")
	c.get("impact?table=ads.daily").has("verdict", `"unknown"`, "uses.#.how", `["write"]`, "doubts.#.line", "[2]")
	c.get("impact?table=ads.daily&column=total").has("verdict", `"unused"`, "tables", "[]", "doubts", "[]")
	c.get("impact?table=ads.daily&column=total&format=csv").is(http.StatusOK).says("\nverdict,ads.daily,total,unused,")
	c.get("impact?table=ods.orders&limit=1&format=csv").fails(http.StatusUnprocessableEntity, "invalid", "limit=0")
	c.get("impact?table=ods.orders&column=stat").fails(http.StatusNotFound, "not_found", "did you mean state")
}

func storing(t *testing.T, jobs ...*graph.Job) (client, store.Store) {
	t.Helper()
	db := emptyStore(t)
	if err := db.Put(t.Context(), jobs); err != nil {
		t.Fatal(err)
	}
	return start(t, server.Options{Store: db}), db
}

func TestImpactCountsLoggedQueries(t *testing.T) {
	last := time.Date(2024, 5, 20, 12, 0, 0, 0, time.UTC)
	c, _ := storing(t, &graph.Job{
		Source: "trino", Name: "q", Runs: &graph.Runs{First: last.Add(-time.Hour), Last: last, IDs: []uint64{1, 2, 3}, Count: 3},
		Uses: []graph.Use{{Table: "dw.t", How: graph.Select, Columns: []graph.ColumnUse{{Name: "a", How: graph.Select}}}},
	})
	c.get("impact?table=dw.t&column=a").has("verdict", `"in_use"`, "uses.0.runs", "3", "uses.0.lastRun", `"2024-05-20T12:00:00Z"`)
}

func TestAnEdgeIsAUseWhereItsJobTellsOfNone(t *testing.T) {
	edge := graph.Edge{From: "a.t", To: "b.t", Columns: []graph.ColumnEdge{{From: "x", To: "y", Kind: graph.Aggregation}, {From: "k", Kind: graph.GroupBy}}}
	c, _ := storing(t, &graph.Job{Source: "s", Name: "old.sql", Steps: []graph.Step{{File: "old.sql", Line: 4, Target: "b.t", Edges: []graph.Edge{edge}}}})
	c.get("impact?table=a.t&column=k").has("verdict", `"in_use"`, "uses.#.how", `["group_by"]`, "uses.#.line", "[4]")
	c.get("impact?table=a.t").has("uses.#.columns", `[["k","x"]]`)
	c.get("impact?table=b.t&column=y").has("verdict", `"unused"`, "uses.#.how", `["write"]`)
}

func TestAcceptedGapsAreNoDoubts(t *testing.T) {
	c, _ := storing(t, &graph.Job{
		Source: "s", Name: "a.sh", Tables: []graph.Table{{Name: "dw.t", Kind: graph.PlainTable}},
		Gaps: []graph.Gap{{Job: "a.sh", Code: graph.GapOpaqueProgram, Tables: []string{"dw.t"}, Accepted: "it only sends mail"}},
	})
	c.get("impact?table=dw.t").has("verdict", `"unused"`, "doubts", "[]")
	c.get("downstream?table=dw.t&gaps=true").has("gaps", `{"touching":0,"hiding":0,"first":[]}`)
	c.get("gaps").has("total", "0", "accepted.#.accepted", `["it only sends mail"]`)
}

func TestAnIncompleteSourceShowsInEveryAnswer(t *testing.T) {
	c, db := storing(t, &graph.Job{Source: "数 仓", Name: "a.sql", Tables: []graph.Table{{Name: "dw.t", Kind: graph.PlainTable}}})
	paths := []string{"impact?table=dw.t", "upstream?table=dw.t", "table?name=no.such", "search?q=t", "overview", "export"}
	for unfinished, want := range map[string]string{"ingest": "%E6%95%B0%20%E4%BB%93", "": ""} {
		if err := db.PutSource(t.Context(), graph.Source{Name: "数 仓", Unfinished: unfinished}); err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			if got := c.get(path).header.Get("Riverhead-Incomplete"); got != want {
				t.Errorf("%s: the header is %q, want %q", path, got, want)
			}
		}
		if unfinished != "" {
			c.get(paths[0]).has("verdict", `"unknown"`, "doubts.#.code", `["incomplete"]`)
		}
	}
}

func TestCallsBothWays(t *testing.T) {
	calls := func(routines ...string) (calls []graph.Invocation) {
		for i, routine := range routines {
			calls = append(calls, graph.Invocation{Routine: routine, Line: i + 1})
		}
		return calls
	}
	c, _ := storing(t,
		&graph.Job{Source: "s", Name: "night.sql", Invokes: calls("oracle:etl.load", "oracle:hr.load")},
		&graph.Job{Source: "s", Name: "load", Routine: "oracle:etl.load", Invokes: calls("oracle:etl.log")},
	)
	for _, name := range []string{"s/load", "ETL.Load"} {
		c.get("calls?name="+name).has("routine", `"oracle:etl.load"`, "jobs", `["s/load"]`, "calledBy.#.job", `["s/night.sql"]`,
			"calls", `[{"job":"s/load","line":1,"caller":"oracle:etl.load","routine":"oracle:etl.log","defined":[]}]`)
	}
	c.get("calls?name=s/night.sql").has("calledBy", "[]", "calls.#.defined", `[["s/load"],[]]`)
	c.get("calls?name=log").has("jobs", "[]", "calledBy.#.caller", `["oracle:etl.load"]`)
	c.get("calls?name=load").fails(http.StatusNotFound, "not_found", "did you mean oracle:etl.load, oracle:hr.load")
	c.get("calls?name=nothing").fails(http.StatusNotFound, "not_found", "nothing")
}
