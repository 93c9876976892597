package main

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
)

// The Riverhead of that format wrote the files in testdata/format2, all from the same input.
const format2 = "testdata/format2/"

func TestFormat2OpensWhole(t *testing.T) {
	restored := newStoreFile(t)
	outputOf(t, restored, "restore", format2+"backup.jsonl.gz")
	checkAnswersAsFormat2(t, restored)
	want := jobsIn(t, openStore(t, restored))

	migrate := func(t *testing.T, address string) {
		if first, second := outputOf(t, address, "files"), outputOf(t, address, "files"); !strings.HasPrefix(first, "Upgrading the store") ||
			second != outputOf(t, restored, "files") {
			t.Errorf("the files are first\n%s\nand then\n%s", first, second)
		}
		if diff := cmp.Diff(want, jobsIn(t, openStore(t, address))); diff != "" || len(want) < 50 {
			t.Errorf("against the backup's %d jobs (-want +got):\n%s", len(want), diff)
		}
		checkAnswersAsFormat2(t, address)
		outputOf(t, address, "remove", "warehouse")
		if found := outputOf(t, address, "search", "city_revenue.sql"); strings.Contains(found, "warehouse/") {
			t.Errorf("a removed job is still found:\n%s", found)
		}
	}
	t.Run("sqlite", func(t *testing.T) {
		file := newStoreFile(t)
		if err := os.WriteFile(file, unpacked(t, format2+"riverhead.db.gz"), 0o600); err != nil {
			t.Fatal(err)
		}
		migrate(t, file)
	})
	t.Run("neo4j", func(t *testing.T) {
		url := neo4jtest.Empty(t)
		neo4jtest.Load(t, url, unpacked(t, format2+"neo4j.json.gz"))
		migrate(t, url)
	})
}

func checkAnswersAsFormat2(t *testing.T, address string) {
	t.Helper()
	for _, answer := range txtar.Parse(unpacked(t, format2+"answers.txtar.gz")).Files {
		got := must(process(t, address, strings.Fields(answer.Name)...).Output())(t)
		if diff := cmp.Diff(string(answer.Data), string(got)); diff != "" {
			t.Errorf("%s (-then +now):\n%s", answer.Name, diff)
		}
	}
}
