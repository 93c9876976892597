package main

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
)

// The released Riverhead wrote the files in testdata/format1, all from the same input.
const format1 = "testdata/format1/"

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func unpacked(t *testing.T, path string) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path))(t))))(t)))(t)
}

func format1File(t *testing.T) string {
	file := newStoreFile(t)
	if err := os.WriteFile(file, unpacked(t, format1+"riverhead.db.gz"), 0o644); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFormat1OpensWhole(t *testing.T) {
	restored := newStoreFile(t)
	outputOf(t, restored, "restore", format1+"backup.jsonl.gz")
	checkHoldsFormat1(t, restored)
	want := jobsIn(t, openStore(t, restored))

	migrate := func(t *testing.T, address string) {
		if first, second := outputOf(t, address, "sources"), outputOf(t, address, "sources"); !strings.HasPrefix(first, "Upgrading the store") ||
			second != outputOf(t, restored, "sources") {
			t.Errorf("the sources are first\n%s\nand then\n%s", first, second)
		}
		if diff := cmp.Diff(want, jobsIn(t, openStore(t, address))); diff != "" {
			t.Errorf("against the backup (-want +got):\n%s", diff)
		}
		checkHoldsFormat1(t, address)
	}
	t.Run("sqlite", func(t *testing.T) {
		file := format1File(t)
		migrate(t, file)
		checkPrivate(t, file)
		checkNoneIn(t, "the file", bytesOfStore(t, file))
	})
	t.Run("neo4j", func(t *testing.T) {
		url := neo4jtest.Empty(t)
		neo4jtest.Load(t, url, unpacked(t, format1+"neo4j.json.gz"))
		migrate(t, url)
		checkNoneIn(t, "the database", neo4jtest.Texts(t, url))
	})
}

// checkHoldsFormat1 compares a store with what the released Riverhead said of it.
func checkHoldsFormat1(t *testing.T, address string) {
	t.Helper()
	db := openStore(t, address)
	jobs := jobsIn(t, db)
	checkNoneIn(t, "the jobs", string(must(json.Marshal(jobs))(t)))

	var want, got []string
	for _, row := range must(csv.NewReader(bytes.NewReader(bytes.TrimPrefix(unpacked(t, format1+"columns.csv.gz"), []byte("\ufeff")))).ReadAll())(t)[1:] {
		if row[1] != "" {
			want = append(want, strings.Join(row[:5], " "))
		}
	}
	for _, job := range jobs {
		for _, step := range job.Steps {
			for _, edge := range step.Edges {
				for _, c := range edge.Columns {
					got = append(got, strings.Join([]string{edge.From, c.From, edge.To, c.To, string(c.Kind)}, " "))
				}
			}
		}
	}
	set := func(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
	if diff := cmp.Diff(set(want), set(got)); diff != "" || len(jobs) != 47 {
		t.Errorf("%d jobs, and their column edges (-want +got):\n%s", len(jobs), diff)
	}

	keys := must(db.Job(t.Context(), "loose/keys.sql"))(t)
	read := func(name string, how graph.Kind) graph.ColumnUse { return graph.ColumnUse{Name: name, How: how} }
	wantUses := []graph.Use{
		{File: "keys.sql", Line: 2, Table: "ods.people", How: graph.Identity, Target: "dw.names", Columns: []graph.ColumnUse{read("id", graph.Identity), read("nickname", graph.Select)}},
		{File: "keys.sql", Line: 2, Table: "dw.names", How: graph.Write, Target: "dw.names", Columns: []graph.ColumnUse{read("id", graph.Write)}},
		{File: "keys.sql", Line: 3, Table: "ods.people", How: graph.Select, Columns: []graph.ColumnUse{read("age", graph.Select)}},
	}
	if diff := cmp.Diff(wantUses, keys.Uses[2:]); diff != "" {
		t.Errorf("uses (-want +got):\n%s", diff)
	}
	vip := must(db.Job(t.Context(), "maxcompute/crm/vip"))(t)
	if runs := vip.Runs; runs.Count != 1 || len(runs.IDs) != 1 || runs.Last.Day() != 1 || !strings.Contains(runs.Tasks, "select id, 00 n from users where name = '*******'") {
		t.Errorf("the runs of a logged job: %+v", runs)
	}
	sources := must(db.Sources(t.Context()))(t)
	if last := sources[len(sources)-1]; last.Name != "warehouse" || !last.Whole || last.Place != "/tmp/format1/warehouse" || last.Ingested.IsZero() {
		t.Errorf("the last source: %+v", last)
	}
}
