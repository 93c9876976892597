package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

// TestMain keeps the developer's own logins and servers out of the tests.
func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "PG") || strings.HasPrefix(name, "MYSQL_") {
			_ = os.Unsetenv(name)
		}
	}
	m.Run()
}

// A fixture is a store, and a folder for files.
type fixture struct {
	*testing.T
	store store.Store
	dir   string
	flags settings.Values
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{T: t, dir: filepath.Join(t.TempDir(), "etl")}
	var err error
	f.store, err = sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
	f.must(err)
	t.Cleanup(func() { _ = f.store.Close() })
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.must(os.MkdirAll(f.dir, 0o755))
	f.must(os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600))
}

// try ingests URLs, or with none the folder, as the command does. The flags count once.
func (f *fixture) try(urls ...string) (*ingest.Summary, error) {
	opts := ingest.Options{Settings: &ingest.Settings{Flags: f.flags}}
	if f.flags = nil; opts.Settings.Connect(f.Context(), true) != nil {
		f.Fatal("a database in the flags could not be read")
	}
	in := ingest.Paths().WithDatabases(f.Context(), urls...)
	if len(urls) == 0 {
		in = ingest.Paths(f.dir)
	}
	return ingest.Run(f.Context(), f.store, in, opts)
}

func (f *fixture) ingest(urls ...string) *ingest.Summary {
	f.Helper()
	summary, err := f.try(urls...)
	f.must(err)
	return summary
}

func (f *fixture) jobs() (jobs []*graph.Job) {
	for job, err := range f.store.Jobs(f.Context()) {
		f.must(err)
		jobs = append(jobs, job)
	}
	return jobs
}

// lineage spells what the jobs of a source declare, write and lack, a fact a line. "" stands for all sources.
func (f *fixture) lineage(source string) string {
	var text strings.Builder
	for _, job := range f.jobs() {
		if source == "" || job.Source == source {
			fmt.Fprintf(&text, "%s\n%s", job.Name, strings.Join(factsOf(job), ""))
		}
	}
	return text.String()
}

func factsOf(job *graph.Job) (facts []string) {
	add := func(words ...string) {
		facts = append(facts, "  "+strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")+"\n")
	}
	for _, table := range job.Tables {
		if len(table.Columns) > 0 {
			add(string(table.Kind), table.Name, table.Location, table.Comment)
		}
		for _, c := range table.Columns {
			add(" ", c.Name, c.Type, map[bool]string{true: "partition"}[c.Partition], c.Comment)
		}
	}
	for _, step := range job.Steps {
		for _, edge := range step.Edges {
			for _, c := range edge.Columns {
				add(edge.From+"."+c.From, ">", strings.TrimSuffix(edge.To+"."+c.To, "."))
			}
		}
	}
	for _, function := range job.Functions {
		add("function", function.Name)
	}
	for _, gap := range job.Gaps {
		add("gap", gap.Code, gap.Subject)
	}
	return facts
}

func (f *fixture) same(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// A sample is a database's DDL, with the lineage that it gives.
type sample struct {
	path    string
	archive *txtar.Archive
}

func loadSample(t *testing.T, name string) sample {
	path := filepath.Join("testdata", name+".txtar")
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return sample{path, archive}
}

func (s sample) setup() string { return string(s.archive.Files[0].Data) }

// wantLineage compares the store with the sample. With UPDATE=1 it rewrites the sample; read the diff.
func (f *fixture) wantLineage(s sample, got string) {
	f.Helper()
	if os.Getenv("UPDATE") != "" {
		s.archive.Files[1].Data = []byte(got)
		f.must(os.WriteFile(s.path, txtar.Format(s.archive), 0o644))
	}
	f.same("lineage", got, string(s.archive.Files[1].Data))
}
