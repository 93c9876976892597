package ingest

import (
	"math"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func day(n int) time.Time { return time.Date(2024, 1, n, 0, 0, 0, 0, time.UTC) }

func loggedJob(name string, last time.Time) *resolve.Job {
	job := SQL(name, copies(name, name+"2")).jobs[0]
	job.Source, job.File = "hive", ""
	job.Runs = &graph.Runs{First: day(1), Last: last, IDs: []uint64{7, math.MaxUint64}}
	return job
}

func filledFixture(t *testing.T) *fixture {
	f := newFixture(t, "etl/a.sql", "create table d.a (x int comment '金额 <&>'); create function f as 'F'; nonsense;\n"+
		"insert into d.b select f(x) from d.a where x > 0")
	f.ingest("etl")
	f.run(Jobs(loggedJob("old", day(2)), loggedJob("new", day(9))))
	return f
}

func TestRemove(t *testing.T) {
	f := filledFixture(t)
	remove := func(removal Removal, want ...string) {
		t.Helper()
		ids, err := Remove(t.Context(), f.store, removal)
		f.must(err)
		f.same("removed", ids, want)
	}
	for _, removal := range []Removal{{}, {Source: "et"}} {
		if _, err := Remove(t.Context(), f.store, removal); err == nil {
			t.Errorf("%+v was accepted", removal)
		}
	}
	remove(Removal{Source: "hive", DryRun: true}, "hive/new", "hive/old")
	remove(Removal{Source: "etl", Before: day(30)})
	remove(Removal{Before: day(9)}, "hive/old")
	remove(Removal{Source: "etl"}, "etl/a.sql")
	f.wantJobs("hive/new")
	f.ingest("etl")
	f.wantJobs("etl/a.sql", "hive/new")
}
