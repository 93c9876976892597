package history

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
)

// A fixture is a repository named etl, and a store.
type fixture struct {
	testing.TB
	dir string
	db  store.Store
}

func newFixture(t testing.TB) *fixture {
	f := &fixture{TB: t, dir: filepath.Join(t.TempDir(), "etl")}
	f.must(os.Mkdir(f.dir, 0o700))
	f.git("", "init", "-q", "-b", "main")
	return f.withNewStore()
}

func (f fixture) withNewStore() *fixture {
	db, err := sqlite.Open(f.Context(), filepath.Join(f.TempDir(), "store.db"))
	f.must(err)
	f.Cleanup(func() { _ = db.Close() })
	f.db = db
	return &f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) same(what string, got, want any) {
	f.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (f *fixture) command(date string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(f.Context(), "git", append([]string{"-C", f.dir, "-c", "user.name=ann", "-c", "user.email=ann@example.com"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_COMMITTER_DATE="+cmp.Or(date, "2024-01-01")+"T12:00:00Z")
	return cmd
}

func (f *fixture) git(date string, args ...string) string {
	f.Helper()
	out, err := f.command(date, args...).CombinedOutput()
	if err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// write removes the files whose text is empty.
func (f *fixture) write(namesAndTexts ...string) {
	for pair := range slices.Chunk(namesAndTexts, 2) {
		at := filepath.Join(f.dir, pair[0])
		if f.must(os.MkdirAll(filepath.Dir(at), 0o700)); pair[1] == "" {
			f.must(os.RemoveAll(at))
		} else {
			f.must(os.WriteFile(at, []byte(pair[1]), 0o600))
		}
	}
}

func (f *fixture) commit(date string, namesAndTexts ...string) {
	f.write(namesAndTexts...)
	f.git(date, "add", "-A")
	f.git(date, "commit", "-q", "--allow-empty", "-m", "on "+date)
}

func options() ingest.Options { return ingest.Options{Settings: &ingest.Settings{Command: "ingest"}} }

func (f *fixture) run(in ingest.Input) *ingest.Summary {
	f.Helper()
	summary, err := ingest.Run(f.Context(), f.db, in, options())
	f.must(err)
	return summary
}

func (f *fixture) ingest(names ...string) *ingest.Summary {
	f.Helper()
	return f.run(ingest.Paths(filepath.Join(append([]string{f.dir}, names...)...)))
}

func (f *fixture) fill(names ...string) *ingest.Summary {
	f.Helper()
	summary := f.ingest(names...)
	f.must(Fill(f.Context(), f.db, summary, options()))
	return summary
}

// blame gives each change of the column x of a table: its day or "today", its cause, and the formula after it.
func (f *fixture) blame(table string) (lines []string) {
	f.Helper()
	blame, err := query.History(f.Context(), f.db, query.HistoryQuery{Table: table, Column: "x"})
	f.must(err)
	for _, edit := range slices.Backward(blame.Changes) {
		day, cause := edit.Time.Format(time.DateOnly), string(edit.By)
		if time.Since(edit.Time) < time.Hour {
			day = "today"
		}
		if edit.First {
			cause = "first"
		}
		lines = append(lines, fmt.Sprint(day, " ", cause, " ", cmp.Or(edit.After, &query.Definition{Formula: "-"}).Formula))
	}
	return lines
}

func (f *fixture) wantBlame(table string, want ...string) {
	f.Helper()
	f.same("the history of "+table, f.blame(table), want)
}

// impact is that of d.b.
func (f *fixture) impact(date string) *query.Assessment {
	f.Helper()
	impact, err := query.ImpactAsOf(f.Context(), f.db, date, query.ImpactQuery{Table: "d.b"})
	f.must(err)
	return impact
}

func (f *fixture) pages() (pages []store.Page) {
	for page, err := range f.db.Pages(f.Context()) {
		f.must(err)
		pages = append(pages, page)
	}
	return pages
}

// everything gives all the jobs that a reader has, and its unread files.
func (f *fixture) everything(r store.Reader) []any {
	f.Helper()
	jobs, err := store.Ask(f.Context(), r, func(ix *store.Index) (map[string]*graph.Job, error) {
		jobs := map[string]*graph.Job{}
		return jobs, ix.EachJob(f.Context(), func(job *store.Outline) { jobs[job.ID] = job.Job() })
	})
	f.must(err)
	files, err := r.Unread(f.Context())
	f.must(err)
	var doubts []graph.Gap
	for _, file := range files {
		doubts = append(doubts, file.Doubt())
	}
	return []any{jobs, doubts}
}

// fills is SQL that fills the column x of a table.
func fills(table, formula string) string {
	return fmt.Sprintf("insert into %s (x) select %s from d.a;\n", table, formula)
}
