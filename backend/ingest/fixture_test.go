package ingest

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/riverhead-lineage/riverhead/backend/ingest/settings"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

// A fixture is a folder of files and a store.
type fixture struct {
	*testing.T
	dir   string
	store store.Store
	opts  Options
}

func newFixture(t *testing.T, namesAndTexts ...string) *fixture {
	f := &fixture{T: t, dir: t.TempDir(), store: newStore(t)}
	f.write(namesAndTexts...)
	f.flags()
	return f
}

func newStore(t *testing.T) store.Store {
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "store.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) at(name string) string { return absolute(f.dir, name) }

func (f *fixture) write(namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		f.must(os.MkdirAll(filepath.Dir(f.at(pair[0])), 0o755))
		f.must(os.WriteFile(f.at(pair[0]), []byte(pair[1]), 0o644))
	}
}

// flags sets the flags of the runs to come, from pairs of name and value.
func (f *fixture) flags(namesAndValues ...string) {
	f.opts.Settings = &Settings{Flags: settings.Values{}}
	for pair := range slices.Chunk(namesAndValues, 2) {
		f.opts.Settings.Flags[pair[0]] = append(f.opts.Settings.Flags[pair[0]], pair[1])
	}
}

func (f *fixture) remove(name string) { f.must(os.RemoveAll(f.at(name))) }

func (f *fixture) paths(names ...string) Input {
	var paths []string
	for _, name := range names {
		paths = append(paths, f.at(name))
	}
	return Paths(paths...)
}

func (f *fixture) ingest(names ...string) *Summary {
	f.Helper()
	return f.run(f.paths(names...))
}

func (f *fixture) run(in Input) *Summary {
	f.Helper()
	summary, err := Run(f.Context(), f.store, in, f.opts)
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

func (f *fixture) same(what string, got, want any) {
	f.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (f *fixture) wantJobs(want ...string) {
	f.Helper()
	var got []string
	for _, job := range f.jobs() {
		got = append(got, job.ID())
	}
	f.same("jobs", got, want)
}

func (f *fixture) wantEdges(want ...string) {
	f.Helper()
	f.same("edges", f.edges(), want)
}

func (f *fixture) edges() []string {
	links, err := f.store.Links(f.Context())
	f.must(err)
	var got []string
	for _, link := range links {
		got = append(got, link.From+" > "+link.To)
	}
	slices.Sort(got)
	return got
}

func (f *fixture) wantColumns(want ...string) {
	f.Helper()
	var got []string
	for _, job := range f.jobs() {
		for _, step := range job.Steps {
			for _, edge := range step.Edges {
				for _, column := range edge.Columns {
					got = append(got, fmt.Sprintf("%s.%s > %s.%s", edge.From, column.From, edge.To, column.To))
				}
			}
		}
	}
	slices.Sort(got)
	f.same("column edges", got, want)
}

// wantGaps takes each gap as "code file".
func (f *fixture) wantGaps(want ...string) {
	f.Helper()
	gaps, err := f.store.Gaps(f.Context())
	f.must(err)
	var got []string
	for _, gap := range gaps {
		got = append(got, gap.Code+" "+gap.File)
	}
	f.same("gaps", got, want)
}

// wantAsIfFresh compares the store with one that has only ever been given the paths, together.
func (f *fixture) wantAsIfFresh(names ...string) {
	f.Helper()
	fresh := &fixture{T: f.T, dir: f.dir, store: newStore(f.T), opts: f.opts}
	fresh.ingest(names...)
	f.same("jobs beside a fresh ingest's", f.jobs(), fresh.jobs())
}

// copies is SQL that copies a column between two tables of the database d.
func copies(from, to string) string {
	return fmt.Sprintf("insert into d.%s (x) select x from d.%s;\n", to, from)
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}
