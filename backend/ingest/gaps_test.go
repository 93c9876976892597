package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/riverhead-lineage/riverhead/graph"
)

// An advice is the files that give a gap, and what `riverhead gaps` tells the user to do about it.
type advice struct {
	files  []string
	follow func(f *fixture)
}

func saving(namesAndTexts ...string) func(*fixture) {
	return func(f *fixture) { f.write(namesAndTexts...) }
}

func passing(flags ...string) func(*fixture) { return func(f *fixture) { f.flags(flags...) } }

func event(kind, facets string) string {
	return `{"eventType":"` + kind + `","eventTime":"2024-05-01T03:00:00Z","producer":"p","schemaURL":"https://openlineage.io/spec/2-0-2/OpenLineage.json",` +
		`"run":{"runId":"0190a1b2-0000-7000-8000-000000000001"},"job":{"namespace":"n","name":"j","facets":{` + facets + `}},` +
		`"inputs":[{"namespace":"hive://h","name":"d.a"}],"outputs":[{"namespace":"hive://h","name":"d.b"}]}` + "\n"
}

func adviceByCode() map[string]advice {
	const declared = "programs: {%s: {reads: d.a, writes: d.b}}"
	pull := "sqoop import --connect jdbc:mysql://%s/app --table users --columns id --target-dir /in/users"
	withSQL := `"sql":{"query":"insert into d.b (x) select x from d.a"}`
	return map[string]advice{
		graph.GapSyntax:      {[]string{"etl/a.sql", "insert into d.b select x from where"}, saving("etl/a.sql", copies("a", "b"))},
		graph.GapUnsupported: {[]string{"etl/a.sql", "call d.refresh(1);"}, saving("etl/riverhead.yaml", fmt.Sprintf(declared, "d.refresh"))},
		graph.GapLimit: {
			[]string{"etl/a.sql", "insert into d.b select " + strings.Repeat("(", 1e5) + "x" + strings.Repeat(")", 1e5) + " from d.a"},
			saving("etl/a.sql", copies("a", "b")),
		},
		graph.GapUnreadable: {[]string{"etl/a.sql.gz", gzipped("select 1")[:15]}, saving("etl/a.sql.gz", gzipped(copies("a", "b")))},
		graph.GapEncoding:   {[]string{"etl/a.sql", "-- \xb6\xa9\n" + copies("a", "b")}, passing("encoding", "gbk")},
		graph.GapSkippedText: {
			[]string{"etl/a.sql", copies("a", "b") + "第二步 汇总\n" + copies("b", "c")},
			saving("etl/a.sql", copies("a", "b")+"-- 第二步 汇总\n"+copies("b", "c")),
		},
		graph.GapUnknownVariable: {[]string{"etl/a.sql", copies("a", "${t}_di")}, passing("var", "t=b")},
		graph.GapUnknownSchema:   {[]string{"etl/a.sql", "create table d.b as select * from d.a"}, saving("etl/ddl.sql", "create table d.a (x int)")},
		graph.GapUnknownColumn: {
			[]string{"etl/a.sql", copies("a", "b"), "etl/ddl.sql", "create table d.a (y int)"}, saving("etl/ddl.sql", "create table d.a (x int)"),
		},
		graph.GapAmbiguousColumn: {
			[]string{"etl/a.sql", "insert into d.b (x) select x from d.a join d.c", "ddl.sql", "create table d.a (x int); create table d.c (y int)"},
			func(f *fixture) { f.flags("schema", f.at("ddl.sql")) },
		},
		graph.GapColumnCount: {
			[]string{"etl/a.sql", "insert into d.b select x, y from d.a", "etl/ddl.sql", "create table d.b (x int)"},
			saving("etl/ddl.sql", "create table d.b (x int, y int)"),
		},
		graph.GapMissingFile:   {[]string{"etl/a.sh", "hive -f /opt/load.sql"}, saving("etl/riverhead.yaml", fmt.Sprintf(declared, "load.sql"))},
		graph.GapOpaqueProgram: {[]string{"etl/a.sh", "spark-submit --class Main /opt/etl-1.2.jar"}, saving("etl/riverhead.yaml", fmt.Sprintf(declared, "etl-*.jar"))},
		graph.GapUnreadFile:    {[]string{"etl/report.rb", "Orders.all"}, saving("etl/riverhead.yaml", fmt.Sprintf(declared, "report.rb"))},
		graph.GapIdleAnswer:    {[]string{"etl/riverhead.yaml", fmt.Sprintf(declared, "gone.jar")}, saving("etl/riverhead.yaml", "")},
		graph.GapHostConflict: {
			[]string{"etl/a.sh", fmt.Sprintf(pull, "crm"), "etl/b.sh", fmt.Sprintf(pull, "erp")}, saving("etl/riverhead.yaml", "systems: {erp: mysql-erp}"),
		},
		graph.GapUncertainDialect: {
			[]string{"etl/a.sql", "set nocount on; insert into a (x) select x from b", "etl/b.sql", "insert into c (x) select d.x from d, e where d.k = e.k(+)"},
			func(f *fixture) { f.flags("dialect", "oracle"); f.remove("etl/a.sql") },
		},
		graph.GapTablesOnly: {
			[]string{"etl/a.jsonl", event("START", "") + event("COMPLETE", "")}, saving("etl/a.jsonl", event("START", withSQL)+event("COMPLETE", withSQL)),
		},
		graph.GapPartialRun: {[]string{"etl/a.jsonl", event("RUNNING", withSQL)}, saving("etl/b.jsonl", event("START", withSQL)+event("COMPLETE", withSQL))},
	}
}

func (f *fixture) gapCodes() (codes []string) {
	gaps, err := f.store.Gaps(f.Context())
	f.must(err)
	unread, err := f.store.Unread(f.Context())
	f.must(err)
	for _, file := range unread {
		gaps = append(gaps, file.Doubt())
	}
	for _, gap := range gaps {
		if gap.Accepted == "" {
			codes = append(codes, gap.Code)
		}
	}
	return codes
}

func TestAdviceClosesEachGap(t *testing.T) {
	for code, c := range adviceByCode() {
		t.Run(code, func(t *testing.T) {
			f := newFixture(t, append(c.files, "etl/keep.sql", copies("m", "n"))...)
			if f.ingest("etl"); !slices.Contains(f.gapCodes(), code) {
				t.Fatalf("the gaps are %v", f.gapCodes())
			}
			c.follow(f)
			f.ingest("etl")
			f.same("gaps after the advice", f.gapCodes(), []string{})
		})
	}
}

func TestEachGapCodeHasItsAdviceTested(t *testing.T) {
	// These two take more than one ingest: see TestJobsThatCannotBeReadAgainAreMarkedStale and TestHalfAnIngestIsAGapUntilItIsFinished.
	tested := adviceByCode()
	tested[graph.GapStale], tested[graph.GapIncomplete] = advice{}, advice{}
	tested[graph.GapBeforeHistory], tested[graph.GapHidden] = advice{}, advice{} // packages history and live test these
	names, _ := filepath.Glob("../../graph/*.go")
	found := 0
	for _, name := range names {
		text, _ := os.ReadFile(name)
		for _, match := range regexp.MustCompile(`Gap\w+ += "(\w+)"`).FindAllStringSubmatch(string(text), -1) {
			if _, ok := tested[match[1]]; !ok {
				t.Errorf("%s has no case", match[1])
			}
			found++
		}
	}
	if found != len(tested) {
		t.Errorf("found %d codes", found)
	}
}

func TestAProgramIsDeclared(t *testing.T) {
	f := newFixture(t, "etl/a.sh", "hadoop jar lib/etl.jar\nhadoop jar lib/etl.jar --again", "etl/riverhead.yaml", `
programs:
  etl.jar:
    reads:
      - D.A: [x]
      - mysql:shop.orders
    writes: {d.b: [y]}
`)
	f.ingest("etl")
	f.wantColumns("d.a.x > d.b.y", "mysql:shop.orders.* > d.b.y")
	f.wantGaps()
}

func TestAnAcceptedGapStaysAndDoesNotCount(t *testing.T) {
	f := newFixture(t, "etl/old/a.sql", "insert into d.b select from", "etl/old/b.rb", "Orders.all", "etl/c.sql", copies("a", "b"),
		"etl/riverhead.yaml", "accept:\n- file: old\n  reason: retired")
	summary := f.ingest("etl")
	f.same("gaps, accepted, writes and traced", []int{summary.Gaps, summary.Accepted, summary.Writes, summary.WritesTraced}, []int{0, 1, 2, 1})
	f.same("open gaps", f.gapCodes(), []string{})
	f.wantGaps("syntax old/a.sql")
	f.remove("etl/old")
	f.ingest("etl")
	f.wantGaps("idle_answer riverhead.yaml")
	f.write("etl/old/a.sql", "insert into d.b select from")
	f.ingest("etl/old/a.sql")
	f.wantAsIfFresh("etl")
}

func TestTextThatIsNotReadKeepsItsWords(t *testing.T) {
	f := newFixture(t, "etl/a.sql.bak", copies("orders", "b"), "etl/b.go", `db.Table("riders")`, "etl/README.md", "trips",
		"etl/run.sh", "source env.properties; cat c.pl", "etl/env.properties", "a=b", "etl/c.pl", `fetch("d.fares");`)
	var unread []string
	for _, file := range f.ingest("etl").Unread {
		for _, table := range []string{"d.orders", "d.riders", "d.trips", "d.fares"} {
			if file.Mentions.HasTable(table) {
				unread = append(unread, file.Path+" "+table)
			}
		}
	}
	f.same("mentions", unread, []string{"a.sql.bak d.orders", "b.go d.riders", "c.pl d.fares"})
}

func TestAFileThatDoesNotDecodeGivesNoWrongLineage(t *testing.T) {
	for text, want := range map[string][]string{
		"insert into d.b (x, y) select a.`金额`, a.id from d.a a; insert into d.`订单` (x) select x from d.a":                {"d.a.id > d.b.y"},
		"insert into d.b (x) select x from d.a where y = '錦';\n" + copies("a", "c") + "select 1 from d.e where y = 'a';": nil,
	} {
		saved, _ := simplifiedchinese.GBK.NewEncoder().String(text)
		f := newFixture(t, "etl/a.sql", saved)
		gaps := f.ingest("etl").FirstGaps
		if len(gaps) != 1 || gaps[0].Severity != graph.Error || !strings.Contains(gaps[0].Message, "--encoding") {
			t.Errorf("gaps = %+v", gaps)
		}
		f.wantColumns(want...)
	}
}

func TestSQLIsReadUnderAnyExtension(t *testing.T) {
	f := newFixture(t,
		"etl/a.vw", "PROMPT the view\nCREATE OR REPLACE FORCE EDITIONABLE VIEW d.b\nAS SELECT x FROM d.a;",
		"etl/b.dat", "-- nightly\n"+copies("b", "c"),
		"etl/c.prc", "create or replace procedure d.p is begin insert /*+ append */ into d.e (x) select x from d.c; end;",
		"etl/check.q1", "select x from d.e where x > 0",
		"etl/notes.txt", "Select a file from the menu. Then insert into the form what it says.",
		"etl/d/f/query.sql", "-- daily\nwith c as (select x from d.e) select x from c",
	)
	f.flags("targets", "{dataset}/{table}/query.sql", "dialect", "oracle")
	f.ingest("etl")
	f.wantEdges("oracle:d.a > oracle:d.b", "oracle:d.b > oracle:d.c", "oracle:d.c > oracle:d.e", "oracle:d.e > oracle:d.f")
	account, err := AccountFor(t.Context(), f.store, FileFilter{Fate: graph.NotRead})
	f.must(err)
	if len(account.Files) != 1 || account.Files[0].Path != "notes.txt" || account.Read != 5 {
		t.Errorf("account = %+v", account)
	}
}
