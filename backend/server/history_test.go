package server_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/storetest"
)

func TestHistory(t *testing.T) {
	c, db := storing(t)
	put := func(month time.Month, source, step string) {
		job := storetest.Job("load.sql", step)
		job.Source = source
		ctx := store.At(t.Context(), graph.Moment{Time: time.Date(2024, month, 1, 0, 0, 0, 0, time.UTC), By: graph.ByIngest})
		if err := db.Put(ctx, []*graph.Job{job}); err != nil {
			t.Fatal(err)
		}
	}
	put(1, "etl", "a(x>y) -> t")
	put(2, "etl", "b(x>y) -> t")
	put(3, "late", "t -> u")

	c.get("overview").has("history", `{"first":"2024-01-01T00:00:00Z","last":"2024-03-01T00:00:00Z"}`)
	c.get("history?table=t&column=y").has("changes.#.change", `["changed","added"]`, "changes.0.before.formula", `"a.x"`, "changes.0.after.formula", `"b.x"`)
	c.get("history?table=a&readers=true&limit=1").has("changes.#.change", `["removed"]`, "truncated", "true")
	c.get("upstream?table=t&asOf=2024-01-31").has("tables.#.name", `["t","a"]`, "asOf.missing.#.source", `["late"]`)
	c.get("path?from=a&to=t&asOf=2024-01-31").has("edges.#", "1")
	c.get("impact?table=t&asOf=2024-02-15").has("verdict", `"unknown"`, "doubts.#.code", `["before_history"]`)
	c.get("view?table=t&since=2024-01-31").has("tables.#.name", `["a","b","t","u"]`, "tables.#.change", `["removed","added"]`)
	c.get("view?table=t&since=2024-02-15&asOf=2024-01-15").fails(http.StatusUnprocessableEntity, "invalid", "is before")
	c.get("downstream?table=a&asOf=2023-12-31").fails(http.StatusUnprocessableEntity, "invalid", "it begins at 2024-01-01")
	c.get("upstream?table=b&asOf=2024-01-31").fails(http.StatusNotFound, "not_found", `as of 2024-01-31, no table is named "b" (`)
	c.get("upstream?table=b&asOf=2024-01-31").says("it appears at 2024-02-01")
	c.get("upstream?table=a&asOf=2024-03-31").says("it went at 2024-02-01")
	if sheet := c.get("upstream?table=t&asOf=2024-01-31&format=csv"); sheet.header.Get("Riverhead-Incomplete") != "late" {
		t.Errorf("the sheet's header is %v", sheet.header)
	}
}
