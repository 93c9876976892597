package dbt_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers"
	rt "github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/repo"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func read(manifest string, others ...parsers.File) []*resolve.Job {
	return repo.Plan(append(others, parsers.File{Path: "target/manifest.json", Text: manifest}), repo.Options{}).Jobs
}

func manifest(adapter string, nodes ...string) string {
	return fmt.Sprintf(`{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "adapter_type": %q},
"sources": {"src": {"resource_type": "source", "name": "label", "identifier": "s", "schema": "raw"}}, "parent_map": {"old": ["src"]}, "nodes": {
%s}}`, adapter, strings.Join(nodes, ",\n"))
}

func node(id, kind, materialized, code, parent string) string {
	return fmt.Sprintf(`%q: {"resource_type": %q, "name": "label", "alias": %[1]q, "schema": "d", "original_file_path": "seeds/%[1]s.csv",`+
		`"config": {"materialized": %[3]q}, "compiled_code": %q, "depends_on": {"nodes": [%q]}}`, id, kind, materialized, code, parent)
}

func TestTheExample(t *testing.T) {
	text, err := os.ReadFile("../../../examples/dbt/manifest.json")
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Split(strings.ReplaceAll(strings.Join(rt.Lines(read(string(text))), "\n"), "postgres:cinema.", ""), "\n")
	rt.Want(t, got,
		"box_office.tickets.film_id -> analytics.stg_tickets.film_id identity", "box_office.tickets.price_cents -> analytics.stg_tickets.price transformation",
		"box_office.tickets.refunded -> analytics.stg_tickets filter", "analytics.stg_tickets.film_id -> analytics.film_takings.film_id identity",
		"analytics.stg_tickets.price -> analytics.film_takings.takings aggregation", "analytics.stg_tickets.film_id -> analytics.film_takings group_by")
}

func TestColumnsPassThroughStarsFromTheCatalog(t *testing.T) {
	catalog := parsers.File{Path: "target/catalog.json", Text: `{"sources": {"src": {"columns": {"V": {"name": "V", "index": 1}}}}, "nodes": {"seed": {"columns": {"k": {"name": "k"}}}}}`}
	rt.Want(t, rt.Lines(read(manifest("spark",
		node("a", "model", "table", "select * from d.b, d.seed -- last", "b"), node("b", "model", "view", "select * from raw.s;", "src"),
		node("seed", "seed", "seed", "", ""), node("snap", "snapshot", "snapshot", "select v from d.b -- last", "b"),
		node("c", "model", "table", "select dbt_valid_to from d.snap", "snap"), node("check", "test", "test", "select * from d.a", "a"),
	), catalog)),
		"raw.s.v -> d.b.v identity", "d.b.v -> d.a.v identity", "d.seed.k -> d.a.k identity", "file:/seeds/seed.csv.k -> d.seed.k identity",
		"d.b.v -> d.snap.v identity", "d.snap.dbt_valid_to -> d.c.dbt_valid_to identity")
}

func TestDependenciesStandIn(t *testing.T) {
	rt.Want(t, rt.Tables(read(manifest("mysql",
		node("inline", "model", "ephemeral", "", "src"), node("uncompiled", "model", "table", "", "inline"),
		node("odd", "model", "table", "select ((", "uncompiled"), `"old": {"resource_type": "model", "name": "old", "schema": "d"}`,
	))), "mysql:raw.s -> mysql:d.uncompiled", "mysql:d.uncompiled -> mysql:d.odd", "mysql:raw.s -> mysql:d.old", "gap syntax line 1", "gap tables_only line 1")
}

func TestAManifestsAnalysesUnitTestsAndOperationsAreUses(t *testing.T) {
	text := manifest("spark", strings.Replace(node("a", "model", "table", "select 1 as x, 2 as y, 3 as z", ""), "label", "a", 1),
		node("why", "analysis", "view", "select x from d.a", "a"),
		`"unit": {"resource_type": "unit_test", "model": "a", "expect": {"rows": [{"y": 1}]}}`,
		`"macro": {"resource_type": "macro", "name": "m", "macro_sql": "{% macro m() %}{% do run_query('delete from d.a where z') %}{% endmacro %}"}`)
	const file = "target/manifest.json#"
	rt.Want(t, usesOf(read(text), file+"why", file+"unit", file+"macro"), file+"why d.a.x", file+"unit d.a.y", file+"macro.m d.a.z")
}

func TestBareNamesAreInTheTargetsSchema(t *testing.T) {
	rt.Want(t, rt.Tables(read(manifest("spark", node("a", "model", "table", "select v from bare", "")))), "d.bare -> d.a")
}

func TestWhatIsBrokenIsAGap(t *testing.T) {
	text := manifest("spark", node("a", "model", "table", "select v from raw.s", "src"), `"bad": {"name": 7}`)
	rt.Want(t, rt.Tables(read(text)), "raw.s -> d.a", "gap unreadable line 4")
	rt.Want(t, rt.Tables(read(text[:len(text)-3])), "gap unreadable line 4")
	rt.Want(t, rt.Tables(read("// saved by hand\n"+text)), "gap unreadable line 1")
}

func FuzzManifest(f *testing.F) {
	f.Add(manifest("trino", node("a", "model", "table", "select v from raw.s", "e"), node("e", "model", "ephemeral", "", "e")))
	f.Fuzz(func(t *testing.T, text string) {
		for _, job := range read(text) {
			if rt.Lines([]*resolve.Job{job}); job.Name == "" {
				t.Error("a job has no name")
			}
		}
	})
}
