package ingest

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"
)

// watch makes each change in turn under Watch, and waits for the edges that should follow it.
func (f *fixture) watch(path string, steps ...watchStep) {
	ctx, stop := context.WithTimeout(f.Context(), time.Minute)
	defer stop()
	f.must(Watch(ctx, f.store, []string{f.at(path)}, f.opts, func(*Summary, time.Duration, error) {
		if len(steps) == 0 || !slices.Equal(f.edges(), steps[0].want) {
			return
		}
		if steps = steps[1:]; len(steps) == 0 {
			stop()
		} else {
			steps[0].change()
		}
	}))
	if len(steps) > 0 {
		f.wantEdges(steps[0].want...)
	}
}

type watchStep struct {
	change func()
	want   []string
}

func TestWatchFollowsFolders(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "b"))
	f.watch("etl",
		watchStep{nil, []string{"d.a > d.b"}},
		watchStep{func() { f.write("etl/new/deep/b.sql", copies("b", "c")) }, []string{"d.a > d.b", "d.b > d.c"}},
		watchStep{func() { f.remove("etl/a.sql") }, []string{"d.b > d.c"}},
		watchStep{func() {
			f.must(os.Rename(f.at("etl/new"), f.at("etl/renamed")))
			f.write("etl/a.sql", copies("m", "n"))
		}, []string{"d.b > d.c", "d.m > d.n"}},
		watchStep{func() { f.write("etl/renamed/deep/b.sql", copies("b", "e")) }, []string{"d.b > d.e", "d.m > d.n"}},
		watchStep{func() { f.write("etl/.gitignore", "deep") }, []string{"d.m > d.n"}},
	)
	f.wantAsIfFresh("etl")
}

func TestWatchFollowsSettings(t *testing.T) {
	f := newFixture(t, "etl/g.sql", "insert into ${DST} (x) select x from ${db}.s", "p.csv", "JOB_NAME,DST\nj,d.one\n",
		"etl/riverhead.yaml", "params: ../p.csv\nvars: {db: d}")
	f.watch("etl",
		watchStep{nil, []string{"d.s > d.one"}},
		watchStep{func() { f.write("p.csv", "JOB_NAME,DST\nj,d.one\nk,d.two\n") }, []string{"d.s > d.one", "d.s > d.two"}},
		watchStep{func() { f.write("etl/riverhead.yaml", "params: ../p.csv\nvars: {db: e}") }, []string{"e.s > d.one", "e.s > d.two"}},
	)
}

func TestWatchFollowsALinkThatMoves(t *testing.T) {
	f := newFixture(t, "r1/a.sql", copies("old", "a"), "r2/a.sql", copies("new", "a"))
	f.must(os.Symlink("r1", f.at("current")))
	f.watch("current",
		watchStep{nil, []string{"d.old > d.a"}},
		watchStep{func() {
			f.must(os.Symlink("r2", f.at("next")))
			f.must(os.Rename(f.at("next"), f.at("current")))
		}, []string{"d.new > d.a"}},
		watchStep{func() { f.write("r2/a.sql", copies("newer", "a")) }, []string{"d.newer > d.a"}},
	)
	f.wantJobs("current/a.sql")
}
