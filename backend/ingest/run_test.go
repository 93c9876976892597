package ingest

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store"
)

func TestPartOfASourceUpdatesTheSameJobs(t *testing.T) {
	for name, marker := range map[string]string{"repository": "etl/.git/HEAD", "folder": "etl/notes.csv"} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, marker, "", "etl/a.sql", copies("a", "b"), "etl/dw/b.sql", copies("b", "c"),
				"etl/dw/c.sql", copies("c", "e"), "etl/dw2/e.sql", copies("e", "f"))
			f.ingest("etl")
			f.remove("etl/dw/c.sql")
			f.remove("etl/dw2")
			f.write("etl/a.sql", copies("a", "changed"), "etl/dw/b.sql", copies("b", "c2"), "etl/new/n.sql", copies("m", "n"))
			f.ingest("etl/dw", "etl/new/n.sql")
			f.wantJobs("etl/a.sql", "etl/dw/b.sql", "etl/dw2/e.sql", "etl/new/n.sql")
			f.wantEdges("d.a > d.b", "d.b > d.c2", "d.e > d.f", "d.m > d.n")
			f.ingest("etl")
			f.wantAsIfFresh("etl")
		})
	}
}

func TestFolderTakesOverItsSubfoldersSource(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "b"), "etl/dw/b.sql", copies("b", "c"))
	f.ingest("etl/dw/b.sql")
	f.wantJobs("dw/b.sql")
	f.ingest("etl")
	f.ingest("etl/dw")
	f.wantJobs("etl/a.sql", "etl/dw/b.sql")
}

func TestOneFileDoesNotClaimTheFoldersBesideIt(t *testing.T) {
	f := newFixture(t, "home/a.sql", copies("a", "b"), "home/etl/b.sql", copies("b", "c"))
	f.ingest("home/a.sql")
	f.ingest("home/etl")
	f.wantJobs("etl/b.sql", "home/a.sql")
}

func TestSecondPlaceOfTheSameNameIsRefused(t *testing.T) {
	f := newFixture(t, "one/etl/a.sql", copies("a", "b"), "two/etl/b.sql", copies("b", "c"))
	refused := func(in Input, opts Options) {
		t.Helper()
		if _, err := Run(t.Context(), f.store, in, opts); !errors.Is(err, ErrSourceTaken) {
			t.Errorf("error = %v", err)
		}
	}
	refused(f.paths("one/etl", "two/etl"), Options{})
	refused(f.paths("one/etl", "two/etl"), Options{Moved: true})
	f.wantJobs()
	f.ingest("one/etl")
	refused(f.paths("two/etl"), Options{})
	refused(f.paths("two/etl"), Options{Source: "etl"})
	refused(Files(Bytes("a.sql", []byte(copies("y", "z")))), Options{Source: "etl", Moved: true})
	refused(SQL("a.sql", copies("y", "z")), Options{Source: "etl"})
	f.wantEdges("d.a > d.b")

	f.opts.Source = "other"
	f.ingest("two/etl")
	f.opts.Source = ""
	f.ingest("two/etl/b.sql")
	f.wantJobs("etl/a.sql", "other/b.sql")

	f.must(os.Rename(f.at("one"), f.at("three")))
	f.opts.Moved = true
	f.same("unchanged", f.ingest("three/etl").Unchanged, 1)
}

func TestUploadsOnlyAddAndReplace(t *testing.T) {
	f := newFixture(t)
	f.run(Files(Bytes("a.sql", []byte(copies("a", "b"))), Bytes(`..\b.sql`, []byte(copies("b", "c")))))
	f.run(Files(Bytes("a.sql", []byte(copies("a", "z")))))
	f.wantJobs("uploads/a.sql", "uploads/b.sql")
	f.run(Stdin(strings.NewReader(copies("p", "q"))))
	f.run(Stdin(strings.NewReader(copies("q", "r"))))
	f.wantEdges("d.a > d.z", "d.b > d.c", "d.p > d.q", "d.q > d.r")
}

func TestCalledFileIsReadThroughItsCallers(t *testing.T) {
	const call = "hive --hivevar db=d -f /opt/etl/sql/load.sql\n"
	f := newFixture(t, "etl/bin/one.sh", call, "etl/bin/two.sh", "hive --hivevar db=e -f /opt/etl/sql/load.sql\n")
	step := func(changed string, wantJobs ...string) {
		t.Helper()
		f.ingest(changed)
		f.wantJobs(wantJobs...)
		f.wantAsIfFresh("etl")
	}
	f.ingest("etl")
	f.write("etl/sql/load.sql", "insert into ${db}.b (x) select x from ${db}.a")
	step("etl/sql/load.sql", "etl/bin/one.sh", "etl/bin/two.sh")
	f.write("etl/sql/load.sql", "insert into ${db}.c (x) select x from ${db}.a")
	step("etl/sql", "etl/bin/one.sh", "etl/bin/two.sh")
	f.wantEdges("d.a > d.c", "e.a > e.c")

	f.write("etl/bin/one.sh", "hive -e '"+copies("m", "n")+"'")
	step("etl/bin/one.sh", "etl/bin/one.sh", "etl/bin/two.sh")
	f.remove("etl/bin/two.sh")
	step("etl/bin", "etl/bin/one.sh", "etl/sql/load.sql")
	f.write("etl/bin/one.sh", call)
	step("etl/bin/one.sh", "etl/bin/one.sh")
}

func TestUnchangedInputIsSkipped(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "b"), "etl/b.sql", copies("b", "c"))
	traces := func(why string, written int) {
		t.Helper()
		if s := f.ingest("etl"); s.UpToDate || s.Written != written || s.Unchanged != 2-written {
			t.Errorf("%s: %+v", why, s)
		}
		before, _ := f.store.Version(t.Context())
		s := f.ingest("etl")
		if after, _ := f.store.Version(t.Context()); !s.UpToDate || after != before {
			t.Errorf("after %s: %+v", why, s)
		}
	}
	traces("the first ingest", 2)
	f.write("etl/a.sql", copies("a", "z"))
	traces("a changed file", 1)
	f.opts.Version = "next"
	traces("another version", 0)
	f.flags("var", "db=d")
	traces("other options", 0)

	f.write("etl/a.sql", copies("a", "y"))
	f.ingest("etl/a.sql")
	f.write("etl/a.sql", copies("a", "z"))
	traces("a change that was ingested alone and then undone", 1)
}

func TestChangeToACalledFileOutsideThePathIsSeen(t *testing.T) {
	f := newFixture(t, "etl/.git/HEAD", "", "etl/bin/run.sh", "hive -f /opt/sql/a.sql")
	f.ingest("etl/bin")
	for _, target := range []string{"b", "c", "e"} {
		f.write("etl/sql/a.sql", copies("a", target))
		f.ingest("etl/bin")
		f.wantEdges("d.a > d." + target)
	}
}

// A failingStore fails to remove jobs.
type failingStore struct{ store.Store }

func (failingStore) Delete(context.Context, []string) error { return store.ErrUnavailable }

func TestIngestCutShortIsNotTakenForComplete(t *testing.T) {
	f := newFixture(t, "etl/a.sql", copies("a", "b"))
	f.ingest("etl")
	f.must(os.Rename(f.at("etl/a.sql"), f.at("etl/b.sql")))
	if _, err := Run(t.Context(), failingStore{f.store}, f.paths("etl"), f.opts); !errors.Is(err, store.ErrUnavailable) {
		t.Fatalf("error = %v", err)
	}
	f.must(os.Rename(f.at("etl/b.sql"), f.at("etl/a.sql")))
	f.ingest("etl")
	f.wantJobs("etl/a.sql")
}

func TestOneNameOnTwoHosts(t *testing.T) {
	pull := func(host, into string) string {
		return "sqoop import --connect jdbc:mysql://" + host + "/shop --table orders --columns id --target-dir /in/" + into
	}
	f := newFixture(t, "one/a.sh", pull("crm:3306", "a"), "one/b.sh", pull("CRM", "b"), "one/c.sh", pull("$host", "c"),
		"one/local.sh", pull("localhost:3306", "l"), "two/d.sh", pull("erp", "d"), "two/e.sh", pull("erp", "e"))
	conflicts := func() (files []string) {
		gaps, err := f.store.Gaps(t.Context())
		f.must(err)
		for _, gap := range gaps {
			if gap.Code == graph.GapHostConflict {
				files = append(files, gap.File)
			}
		}
		return files
	}
	f.ingest("one")
	f.same("conflicts", conflicts(), []string{})
	f.ingest("two")
	f.same("conflicts with the store", conflicts(), []string{"d.sh"})
	f.ingest("one", "two")
	f.same("conflicts in the input", conflicts(), []string{"d.sh"})
	f.flags("system", "erp=mysql-erp")
	f.ingest("one", "two")
	f.same("conflicts between named systems", conflicts(), []string{})
}

func TestChangeToAListThatAScriptReadsIsSeen(t *testing.T) {
	f := newFixture(t, "etl/run.sh", `for t in $(cat tables.csv); do hive -e "insert into d.$t (x) select x from d.a"; done`)
	f.ingest("etl")
	for _, target := range []string{"b", "c"} {
		f.write("etl/tables.csv", target+"\n")
		f.ingest("etl")
		f.wantEdges("d.a > d." + target)
	}
}

func TestUploadDoesNotSeeItsOwnEarlierDDL(t *testing.T) {
	const copyAll = "create table d.b as select * from d.a;"
	f := newFixture(t)
	f.run(SQL("a.sql", "create table d.a (x int);"+copyAll))
	f.run(SQL("a.sql", copyAll))
	f.wantColumns("d.a.* > d.b.*")
}

func TestLogsAddUpWhereverTheyComeFrom(t *testing.T) {
	log, err := os.ReadFile("../../examples/hive-log/hiveserver2.log")
	f := newFixture(t, "one/logs/hive.log", string(log), "two/logs/hive.log.1.gz", gzipped(string(log)), "etl/a.sql", copies("a", "b"))
	f.must(err)
	f.same("sources", f.ingest("one/logs").Sources, []string{"hive"})
	runs := func() map[string]*graph.Runs {
		logged := map[string]*graph.Runs{}
		for _, job := range f.jobs() {
			if job.Runs != nil {
				logged[job.ID()] = job.Runs
			}
		}
		return logged
	}
	want := runs()
	f.ingest("two/logs")
	f.same("runs after the same log again", runs(), want)

	f.must(os.Rename(f.at("one/logs"), f.at("etl/logs")))
	f.ingest("etl")
	f.remove("etl/logs")
	f.ingest("etl")
	f.same("runs after the log has left its folder", runs(), want)
}
