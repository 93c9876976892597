package history

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/riverhead-lineage/riverhead/backend/ingest"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/internal/git"
)

func TestEachDateIsAsAnIngestOfItsCommit(t *testing.T) {
	texts := map[string][]string{
		".sql": {
			"", "create table d.a (x int, y int);", "create table d.a (y int);", "create table d.b as select * from d.a;",
			"insert into d.c select * from d.b;", "alter table d.a add columns (z int);", "insert into ${db}.e select x + 1 from d.c;", "nonsense;",
		},
		".sh":   {"", "hive --hivevar db=d -f p.sql", "hive -f sub/q.sql"},
		".rb":   {"", "run('select x from d.b')", "run('select x from d.c')"},
		".yaml": {"vars: {db: f}", "vars: {db: g}"},
	}
	names := []string{"p.sql", "r.sql", "sub/q.sql", "sub/s.sql", "run.sh", "check.rb", "riverhead.yaml"}
	for seed := range uint64(3) {
		f, random, want := newFixture(t), rand.New(rand.NewPCG(seed, 0)), map[time.Time][]any{}
		f.write("keep.sql", fills("d.k", "x"), "riverhead.yaml", "vars: {db: d}")
		for n := range 12 {
			for range 2 {
				name := names[random.IntN(len(names))]
				f.write(name, texts[filepath.Ext(name)][random.IntN(len(texts[filepath.Ext(name)]))])
			}
			day := time.Date(2024, 1, 1+n, 23, 0, 0, 0, time.UTC)
			f.commit(day.Format(time.DateOnly))
			fresh := f.withNewStore()
			fresh.ingest()
			want[day] = f.everything(fresh.db)
			switch random.IntN(6) {
			case 0:
				f.fill()
			case 1:
				f.ingest()
			}
		}
		f.fill()
		for day, then := range want {
			past, err := store.AsOf(t.Context(), f.db, day)
			f.must(err)
			f.same(fmt.Sprint("seed ", seed, " on ", day), f.everything(past), then)
		}
	}
}

func threeCommits(t *testing.T) *fixture {
	f := newFixture(t)
	f.commit("2024-01-01", "b.sql", fills("d.b", "x + 1"))
	f.commit("2024-02-01", "b.sql", "", "moved/b.sql", "-- moved\n"+fills("d.b", "x  +  1"))
	f.commit("2024-03-01", "moved/b.sql", fills("d.b", "x + 3"))
	return f
}

func TestTheOrderOfIngestsDoesNotMatter(t *testing.T) {
	f := threeCommits(t)
	f.ingest()
	f.wantBlame("d.b", "today first x + 3")
	f.commit("2024-04-01", "moved/b.sql", fills("d.b", "x + 4"))
	f.ingest()
	f.wantBlame("d.b", "today first x + 3", "today commit x + 4")
	f.commit("2024-05-01", "moved/b.sql", fills("d.b", "x + 5"))
	f.commit("2024-06-01", "moved/b.sql", fills("d.b", "x + 6"))
	f.ingest()
	f.same("a change of two commits", f.blame("d.b")[2], "today ingest x + 6")
	f.write("moved/b.sql", fills("d.b", "x + 7"), "new.sql", fills("d.n", "x + 0"))
	f.fill()
	f.wantBlame("d.b", "2024-01-01 commit x + 1", "2024-03-01 commit x + 3", "2024-04-01 commit x + 4", "2024-05-01 commit x + 5",
		"2024-06-01 commit x + 6", "today uncommitted x + 7")
	f.wantBlame("d.n", "today uncommitted x + 0")

	before := f.pages()
	f.same("new commits", f.fill().History[0].Commits, 0)
	f.same("the store after the same again", f.pages(), before)
	f.commit("2024-07-01")
	f.same("new commits", f.fill().History[0].Commits, 1)
	f.same("once it is committed", f.blame("d.b")[5:], []string{"2024-07-01 commit x + 7"})
	f.wantBlame("d.n", "2024-07-01 commit x + 0")
}

func TestOnlyFirstParentsCount(t *testing.T) {
	f := threeCommits(t)
	f.git("", "checkout", "-q", "-b", "side")
	f.commit("2024-04-01", "moved/b.sql", fills("d.b", "x + 4"))
	f.commit("2024-05-01", "moved/b.sql", fills("d.b", "x + 5"))
	f.git("", "checkout", "-q", "main")
	f.git("2024-06-01", "merge", "-q", "--no-ff", "side")
	f.fill()
	f.same("the merge", f.blame("d.b")[2:], []string{"2024-06-01 commit x + 5"})
}

func TestAShallowCloneClaimsNoBeginning(t *testing.T) {
	whole := threeCommits(t)
	f := whole.withNewStore()
	f.dir = filepath.Join(t.TempDir(), "etl")
	whole.git("", "clone", "-q", "--depth", "2", "file://"+whole.dir, f.dir)
	f.same("shallow", f.fill().History[0].Shallow, true)
	f.wantBlame("d.b", "2024-02-01 first x + 1", "2024-03-01 commit x + 3")
	f.git("", "fetch", "-q", "--unshallow")
	f.same("shallow", f.fill().History[0].Shallow, false)
	f.wantBlame("d.b", "2024-01-01 commit x + 1", "2024-03-01 commit x + 3")
}

func TestWhatHistoryLacksIsSaid(t *testing.T) {
	f := threeCommits(t)
	f.commit("2024-04-01", "riverhead.yaml", "dialect: none")
	f.commit("2024-05-01", "riverhead.yaml", "dialect: hive", "big.sql", fills("d.z", "x"), "big.jar", "PK")
	f.commit("2024-06-01", "big.sql", "", "big.jar", "")
	for _, name := range []string{"big.sql", "big.jar"} {
		id := f.git("", "rev-parse", "HEAD^:"+name)
		f.must(os.Remove(filepath.Join(f.dir, ".git", "objects", id[:2], id[2:])))
	}
	f.same("notes", len(f.fill().Notes), 1)
	for date, want := range map[string]query.Verdict{"2024-03-15": query.Unused, "2024-04-15": query.Unknown, "2024-05-15": query.Unknown, "2024-06-15": query.Unused} {
		f.same(date, f.impact(date).Verdict, want)
	}
	_, err := query.WalkAsOf(t.Context(), f.db, "2023-12-31", query.Query{Table: "d.b"})
	f.same("before the first commit", errors.Is(err, store.ErrBeforeHistory), true)

	f.run(ingest.Upload(ingest.Bytes("c.sql", []byte("insert into d.c (x) select x from d.b"))))
	f.wantBlame("d.c", "today first d.b.x")
	impact := f.impact("2024-06-15")
	f.same("beside a source that begins later", []any{impact.Verdict, impact.AsOf.Missing[0].Source}, []any{query.Unknown, ingest.Uploads})
}

func TestAnIngestOfMoreOfASourceAddsNothingNew(t *testing.T) {
	f := newFixture(t)
	f.commit("2024-01-01", "one/b.sql", fills("d.b", "x + 1"), "two/c.sql", "insert into d.c (x) select x from d.b")
	f.fill("one")
	f.commit("2024-02-01", "one/n.sql", fills("d.n", "x + 2"))
	f.ingest("one")
	f.wantBlame("d.n", "today commit x + 2")
	f.ingest()
	f.wantBlame("d.c", "today first d.b.x")
	f.same("while a part was unknown", f.impact("2024-01-15").Verdict, query.Unknown)
	f.fill()
	f.wantBlame("d.c", "2024-01-01 commit d.b.x")
	f.same("what is missing", f.impact("2024-01-15").AsOf.Missing, []graph.Gap{})
}

func TestThePastIsReadWithTodaysSettingsAndOtherSources(t *testing.T) {
	f, other := newFixture(t), filepath.Join(t.TempDir(), "schema")
	f.must(os.Mkdir(other, 0o700))
	f.must(os.WriteFile(filepath.Join(other, "a.sql"), []byte("create table d.a (y int); create table d.b (x int);"), 0o600))
	f.run(ingest.Paths(other))
	f.commit("2024-01-01", "run.sh", `hive -e "insert into d.b select * from ${SRC}.a"`)
	f.commit("2024-02-01", "riverhead.yaml", "vars: {SRC: d}")
	f.fill()
	f.same("the formula", f.blame("d.b")[0], "2024-01-01 commit d.a.y")
	f.same("changes, with the declaration that was first seen today", len(f.blame("d.b")), 2)
}

func TestARemovedSourceKeepsItsHistoryUntilThatIsRemoved(t *testing.T) {
	const password = "hunter2hunter2"
	f := threeCommits(t)
	f.commit("2024-04-01", "moved/b.sql", "set password="+password+";\n"+fills("d.b", "aes_encrypt(x, '"+password+"')"))
	f.commit("2024-05-01", "moved/b.sql", fills("d.b", "x + 5"))
	f.fill()
	for _, page := range f.pages() {
		f.same("a secret in "+page.Name, bytes.Contains(page.Data, []byte(password)), false)
	}
	f.same("a secret in a formula", strings.Contains(fmt.Sprint(f.blame("d.b")), password), false)

	_, err := Forget(t.Context(), f.db, "", time.Date(2024, 5, 15, 0, 0, 0, 0, time.UTC), false)
	f.must(err)
	f.commit("2024-06-01", "riverhead.yaml", "dialect: hive") // which would have every commit read again
	f.fill()
	_, err = ingest.Remove(t.Context(), f.db, ingest.Removal{Source: "etl"})
	f.must(err)
	f.wantBlame("d.b", "2024-05-15 first x + 5", "today removal -")
	_, err = Forget(t.Context(), f.db, "etl", time.Now(), false)
	f.must(err)
	f.same("what is left", f.pages(), []store.Page{})
}

func TestAStoreWithNoPastBeginsAtItsLastIngest(t *testing.T) {
	f := threeCommits(t)
	f.ingest()
	old := f.withNewStore() // written as before history was kept
	sources, err := f.db.Sources(t.Context())
	f.must(err)
	job, err := f.db.Job(t.Context(), "etl/moved/b.sql")
	sources[0].Ingested = time.Date(2024, 3, 2, 0, 0, 0, 0, time.UTC)
	f.must(errors.Join(err, old.db.PutSource(t.Context(), sources[0]), old.db.Put(t.Context(), []*graph.Job{job})))
	files, err := f.db.Files(t.Context(), "etl")
	f.must(errors.Join(err, old.db.PutFiles(t.Context(), "etl", files, nil)))

	old.wantBlame("d.b", "2024-03-02 first x + 3")
	old.write("moved/b.sql", fills("d.b", "x + 4"))
	old.ingest()
	old.wantBlame("d.b", "2024-03-02 first x + 3", "today uncommitted x + 4")
}

func runOn(day int, formula string) ingest.File {
	return ingest.Bytes(fmt.Sprint(day, ".jsonl"), fmt.Appendf(nil, `{"eventType":"COMPLETE","eventTime":"2024-05-%02dT03:00:00Z","producer":"p",`+
		`"schemaURL":"https://openlineage.io/spec/2-0-2/OpenLineage.json","run":{"runId":"0190a1b2-0000-7000-8000-0000000000%02[1]d"},`+
		`"job":{"namespace":"n","name":"j","facets":{"sql":{"query":%q}}},`+
		`"inputs":[{"namespace":"hive://h","name":"d.a"}],"outputs":[{"namespace":"hive://h","name":"d.b"}]}`, day, fills("d.b", formula)))
}

func TestLogsMayComeInAnyOrder(t *testing.T) {
	runs := []ingest.File{runOn(1, "abs(x)"), runOn(2, "abs(x)"), runOn(3, "sum(x)"), runOn(4, "sum(x)"), runOn(5, "abs(x)")}
	for _, order := range []string{"01234", "43210", "04231", "30412", "2240133"} {
		f := newFixture(t)
		for _, digit := range order {
			f.run(ingest.Files(runs[digit-'0']))
		}
		f.same(order, f.blame("d.b"), []string{"2024-05-01 run abs(x)", "2024-05-03 run sum(x)", "2024-05-05 run abs(x)"})
	}
	f := newFixture(t)
	f.run(ingest.Files(runs...))
	f.same("among runs that came together", len(f.impact("2024-05-03").AsOf.Missing), 1)
	f.same("after them", len(f.impact("2024-05-05").AsOf.Missing), 0)
}

func TestAViewMarksWhatChanged(t *testing.T) {
	f := newFixture(t)
	f.commit("2024-01-01", "b.sql", fills("d.b", "x"), "c.sql", "insert into d.tmp (x) select x from d.b; insert into d.c (x) select x from d.tmp;")
	f.commit("2024-02-01", "b.sql", fills("d.b", "y"), "c.sql", "insert into d.tmp (x) select x from d.b; insert into d.e (x) select x from d.tmp;")
	f.fill()
	scope := query.Scope{Table: "d.b", Directions: []graph.Direction{graph.Upstream, graph.Downstream}, Limit: 9, Hide: func(name string) bool { return name == "d.tmp" }}
	view, err := query.DrawBetween(t.Context(), f.db, scope, "2024-01-15", "")
	f.must(err)
	marks := map[string]string{}
	for _, card := range view.Tables {
		marks[card.Name] = card.Change.String()
	}
	for _, link := range view.Edges {
		marks[link.From+">"+link.To] = link.Change.String()
		for _, edge := range link.Columns {
			marks[link.From+">"+link.To] += fmt.Sprint(" ", edge.From, ":", edge.Change)
		}
	}
	f.same("marks", marks, map[string]string{
		"d.a": "changed", "d.b": "", "d.c": "removed", "d.e": "added",
		"d.a>d.b": "changed x:removed y:added", "d.b>d.c": "removed x:removed", "d.b>d.e": "added x:added",
	})
}

func TestAWrongClockMovesNoOtherCommit(t *testing.T) {
	for given, want := range map[string]string{"1324": "1334", "18234": "12234", "23045": "23345", "1293": "1233", "19": "18", "21": "22"} {
		var commits []git.Commit
		for _, digit := range given {
			commits = append(commits, git.Commit{Time: time.Unix(int64(digit-'0'), 0)})
		}
		got, times := "", timesOf(commits, time.Unix(8, 5))
		for i, at := range times {
			if got += fmt.Sprint(at.Unix()); i > 0 && !at.After(times[i-1]) {
				t.Errorf("%s: two commits have one time", given)
			}
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}
}

func TestWhatGitIgnoresIsTakenAsItIsToday(t *testing.T) {
	f := newFixture(t)
	f.commit("2024-01-01", "dbt_project.yml", "name: shop", ".gitignore", "dbt_packages/", "models/b.sql", "select {{ utils.twice('x') }} as x from d.a",
		"dbt_packages/utils/dbt_project.yml", "name: utils", "dbt_packages/utils/models/m.sql", "select 1",
		"dbt_packages/utils/macros/twice.sql", "{% macro twice(v) %}{{ v }} * 2{% endmacro %}")
	f.fill()
	f.wantBlame("b", "2024-01-01 commit x * 2")
}

func TestAFolderThatGitIgnoresHasNoPast(t *testing.T) {
	f := newFixture(t)
	f.commit("2024-01-01", ".gitignore", "own/", "own/b.sql", fills("d.b", "x + 1"))
	f.same("what was read", f.fill("own").History, []ingest.Replayed{})
	f.wantBlame("d.b", "today first x + 1")
}
