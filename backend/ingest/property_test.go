package ingest

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j"
	"github.com/riverhead-lineage/riverhead/graph/store/neo4j/neo4jtest"
)

// A drawing makes the files of small repositories whose jobs need each other in every way that they can.
type drawing struct{ *rapid.T }

func (d drawing) pick(from ...string) string { return rapid.SampledFrom(from).Draw(d.T, "choice") }

// fill draws a value for each placeholder of a text.
func (d drawing) fill(text string) string {
	for _, p := range []struct {
		mark string
		from []string
	}{
		{"<t>", []string{"d.a", "d.b", "d.c", "d.tmp_e", "${db}.a"}},
		{"<cols>", []string{"x int", "x int, y int", "y int, x int", "z string comment 'note'"}},
		{"<dir>", []string{"/in/one", "/in/two"}},
		{"<host>", []string{"crm", "erp", "$HOST"}},
		{"<sql>", []string{"q.sql", "/opt/sub/q.sql", "/srv/deep/r.sql", "../r.sql"}},
		{"<sh>", []string{"env.sh", "/opt/sub/job.sh", "run.sh"}},
	} {
		for strings.Contains(text, p.mark) {
			text = strings.Replace(text, p.mark, d.pick(p.from...), 1)
		}
	}
	return text
}

func (d drawing) statement() string {
	return d.pick(
		"create table <t> (<cols>);", "create table <t> (<cols>);", "create external table <t> (<cols>) location '<dir>';",
		"create table <t> as select * from <t>;", "create table <t> as select * from <t>;", "create table <t> as select x from <t>;",
		"create view <t> as select *, 1 as n from <t>;", "create table <t> like <t>;", "drop table if exists <t>;",
		"insert into <t> select * from <t>;", "insert into <t> select * from <t>;", "insert into <t> select x, y from <t> l join <t> r;",
		"alter table <t> add columns (w int);", "alter table <t> rename to <t>;", "load data inpath '<dir>' into table <t>;",
		"create table <t> (<cols>) engine=InnoDB;", "insert into d.${DST} select * from <t>;", "nonsense;",
		"create table k (x int) with ('connector'='kafka','topic'='"+d.pick("one", "two")+"');", "insert into <t> select * from k;",
		"create procedure d.p() begin insert into <t> select * from <t>; end;", "call d.p();",
	)
}

func (d drawing) command() string {
	return d.pick(
		"hive -f <sql>", "hive --hivevar db=d -f <sql>", "hive --hivevar db=$DB -f <sql>", "source <sh>", "sh <sh>", "DB=d", "DB=e",
		"for f in sub/*.sql; do hive -f $f; done", `for t in $(cat list.csv); do hive -e "insert into d.$t select * from d.a"; done`,
		"sqoop import --connect jdbc:mysql://<host>/shop --table orders --columns x,y --target-dir <dir>",
		"sqoop job --create pull -- import --connect jdbc:mysql://<host>/shop --table orders --hive-import --hive-table d.a",
		"sqoop job --exec pull", "python report.py",
	)
}

func (d drawing) file(source string) (name, text string) {
	name = d.pick("q.sql", "q.sql", "r.sql", "r.sql", "s.sql", "s.sql", "run.sh", "job.sh", "env.sh", "list.csv", "report.py", "q.sql.bak",
		"q.spec.json", "riverhead.yaml", ".gitignore")
	line := d.statement
	switch path.Ext(name) {
	case ".sh":
		line = d.command
	case ".csv":
		line = func() string { return d.pick("b", "c") }
	case ".py":
		line = func() string { return d.pick("print('d.a')", "run('insert into d.b select x from d.a')") }
	case ".json":
		text = `{"spec":{"nodes":[{"script":{"parameters":[{"name":"db","value":"` + d.pick("d", "e") + `"}]}}]}}`
	case ".yaml":
		text = d.pick("vars: {db: d}", "vars: {db: e}", "fold: tmp_", "dialect: spark", "accept: [{code: syntax, reason: old}]",
			"programs: {report.py: {reads: d.a, writes: d.c}}")
	case ".gitignore":
		text = d.pick("deep/", "r.sql", "")
	}
	for n := rapid.IntRange(1, 3).Draw(d.T, "lines"); n > 0 && (text == "" || strings.HasSuffix(text, "\n")) && name != ".gitignore"; n-- {
		text += d.fill(line()) + "\n"
	}
	return path.Join(source, d.pick("", "", "sub", "sub/deep"), name), text
}

// arrive changes files at random, and ingests each change through any door.
func arrive(t *rapid.T, f *fixture) {
	d, sources, present := drawing{t}, []string{"one", "two"}, nameSet{}
	f.write("rows.csv", "JOB_NAME,DST\nfirst,b\nsecond,c\n", "one/keep.sql", copies("m", "n"), "two/keep.sql", copies("n", "o"))
	for range rapid.IntRange(0, 10).Draw(t, "files") {
		name, text := d.file(d.pick(sources...))
		f.write(name, text)
		present[name] = true
	}
	flags := strings.Fields(d.pick("", "", "params "+f.at("rows.csv"), "fold tmp_", "var db=d"))
	run := func(in Input) {
		if _, err := Run(f.Context(), f.store, in, f.opts); err != nil {
			t.Fatal(err)
		}
	}
	f.flags(flags...)
	for _, source := range rapid.Permutation(sources).Draw(t, "order") {
		run(f.paths(source))
	}
	f.flags()
	for range rapid.IntRange(1, 6).Draw(t, "changes") {
		name, text := d.file(d.pick(sources...))
		door := d.pick("file", "folder", "source", "watch")
		namesakes := without(slices.Sorted(maps.Keys(present)), func(other string) bool { return path.Ext(other) != path.Ext(name) })
		if len(namesakes) > 0 && rapid.Bool().Draw(t, "edits") { // which loads only some records
			name, door = d.pick(namesakes...), "file"
		}
		noticed := name // by a watch
		for !exists(f.at(path.Dir(noticed))) {
			noticed = path.Dir(noticed)
		}
		if len(present) > 0 && rapid.IntRange(0, 3).Draw(t, "removes") == 0 {
			name, door = d.pick(slices.Sorted(maps.Keys(present))...), d.pick("source", "watch")
			f.remove(name)
			noticed = name
			delete(present, name)
		} else {
			f.write(name, text)
			present[name] = true
		}
		source, _, _ := strings.Cut(name, "/")
		in := f.paths(source)
		// What is named is read even if git ignores it, and a folder that has lost its last job is refused.
		switch isSeen := len(without(walkAsPart(f.dir, []string{name}).files, func(file File) bool { return file.skip != "" })) > 0; {
		case door == "watch" && path.Base(name) != ".gitignore":
			in.changed = []string{f.at(noticed)}
		case door == "file" && isSeen:
			in = f.paths(name)
		case door == "folder" && isSeen:
			in = f.paths(path.Dir(name))
		}
		t.Logf("%s by %s:\n%s", name, door, text)
		run(in)
	}

	fresh := &fixture{T: f.T, dir: f.dir, store: newStore(f.T)}
	defer fresh.store.Close()
	fresh.flags(flags...)
	fresh.ingest(sources...)
	if diff := cmp.Diff(fresh.everything(), f.everything(), cmpopts.EquateEmpty(), cmpopts.IgnoreFields(graph.File{}, "Digest", "Lookups")); diff != "" {
		for _, name := range slices.Sorted(maps.Keys(present)) {
			text, _ := os.ReadFile(f.at(name))
			t.Logf("== %s\n%s", name, text)
		}
		t.Fatalf("with %v, beside a fresh ingest (-want +got):\n%s", flags, diff)
	}
}

func (f *fixture) everything() []any {
	account, err := AccountFor(f.Context(), f.store, FileFilter{})
	f.must(err)
	return []any{f.jobs(), account}
}

func TestHoweverFilesArriveTheGraphIsThatOfOneIngest(t *testing.T) {
	rapid.Check(t, func(drawn *rapid.T) {
		f := &fixture{T: t, dir: realPath(t.TempDir()), store: newStore(t)}
		defer f.store.Close()
		arrive(drawn, f)
	})
}

func TestHoweverFilesArriveInNeo4j(t *testing.T) {
	url := neo4jtest.Empty(t)
	rapid.Check(t, func(drawn *rapid.T) {
		if rapid.Uint64().Draw(drawn, "lot")%5 != 3 { // each case takes some dozens of transactions
			return
		}
		f := &fixture{T: t, dir: realPath(t.TempDir())}
		f.must(neo4jtest.Wipe(url))
		db, err := neo4j.Open(t.Context(), url, neo4jtest.User, neo4jtest.Password)
		f.must(err)
		defer db.Close()
		f.store = db
		arrive(drawn, f)
	})
}

func TestAnUploadGivesTheJobsOfAnIngest(t *testing.T) {
	rapid.Check(t, func(drawn *rapid.T) {
		f, texts := newFixture(t, "etl/keep.sql", copies("m", "n")), map[string]string{"keep.sql": copies("m", "n")}
		for range rapid.IntRange(1, 10).Draw(drawn, "files") {
			name, text := drawing{drawn}.file("")
			f.write("etl/"+name, text)
			texts[name] = text
		}
		var files []File
		for _, name := range slices.Sorted(maps.Keys(texts)) {
			files = append(files, Bytes(name, []byte(texts[name])))
		}
		f.ingest("etl")
		want := f.jobs()
		f.must(f.store.DeleteSource(f.Context(), "etl"))
		f.opts.Source = "etl"
		f.run(Upload(files...))
		if diff := cmp.Diff(want, f.jobs(), cmpopts.EquateEmpty()); diff != "" {
			drawn.Fatalf("%q (-want +got):\n%s", texts, diff)
		}
		_ = f.store.Close()
	})
}
