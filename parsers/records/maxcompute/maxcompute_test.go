package maxcompute

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	rt "github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var header = []string{"task_catalog", "task_type", "inst_id", "status", "end_time", "input_tables", "output_tables", "operation_text", "ext_node_name", "ext_task_id"}

// sqlRow gives a successful SQL row, with pairs of a column and its value changed.
func sqlRow(at, text string, changes ...string) []string {
	cells := []string{"p", "SQL", "i" + strings.NewReplacer(" ", "", ":", "", "-", "").Replace(at), "Terminated", "2024-05-" + at + ":00", "", "", text, "", ""}
	for i := 0; i < len(changes); i += 2 {
		cells[slices.Index(header, changes[i])] = changes[i+1]
	}
	return cells
}

func asCSV(separator rune, rows ...[]string) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	_ = w.WriteAll(append([][]string{header}, rows...))
	return text.String()
}

func unquoted(separator string, rows ...[]string) (text string) {
	for _, cells := range rows {
		text += strings.Join(cells, separator) + "\n"
	}
	return text
}

func jobsOf(t *testing.T, rows ...[]string) []*resolve.Job {
	return rt.Read(t, Format, asCSV(',', rows...))
}

func TestEveryContainerReadsAlike(t *testing.T) {
	rows := [][]string{
		sqlRow("01 02:00", "insert into t\nselect a, b\n\nfrom s\nunion all select a, b from q.s;"),
		sqlRow("01 03:00", "insert into u select a from s", "status", "Failed"),
		sqlRow("01 04:00", "insert into v select a from s", "task_type", "SQLCost"),
		sqlRow("01 05:00", "insert into w select a from s", "task_type", "SQLRT"),
		sqlRow("01 06:00", "select a from s"),
	}
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A2", &header)
	lines := ""
	for i, cells := range rows {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+3), &cells)
		object := map[string]string{}
		for j, name := range header {
			object[strings.ToUpper(name)] = cells[j]
		}
		line, _ := json.Marshal(object)
		lines += string(line) + "\n"
	}
	workbook, _ := book.WriteToBuffer()
	for name, text := range map[string]string{
		"a.csv": asCSV(',', rows...), "a.tsv": asCSV('\t', rows...), "a.jsonl": lines,
		"b.csv": strings.NewReplacer("_", " ", "\n", "\r").Replace(asCSV(';', rows...)), "a.xlsx": workbook.String(),
		"a.txt": unquoted("\x01", append([][]string{header}, rows...)...),
	} {
		t.Run(name, func(t *testing.T) {
			jobs, err := Format.Read(name, strings.NewReader(text))
			if err != nil || !Format.Claims(name, []byte(text)) || len(jobs) != 3 {
				t.Fatalf("%d jobs, error %v", len(jobs), err)
			}
			rt.Want(t, rt.Tables(jobs), "p.s -> p.t", "q.s -> p.t", "p.s -> p.w")
		})
	}
}

func TestProjectLevelHistoryNamesTheProjectInTaskSchema(t *testing.T) {
	jobs := rt.Read(t, Format, `task_catalog,task_schema,status,operation_text,settings`+"\n"+
		`odps,Shop,Terminated,insert into t select a from s,"{""SKYNET_NODENAME"":""load""}"`)
	rt.Want(t, rt.Tables(jobs), "shop.s -> shop.t")
	if jobs[0].Name != "shop/load" {
		t.Errorf("the job is %s", jobs[0].Name)
	}
}

func TestUnquotedDownloadsAreRefused(t *testing.T) {
	commas, breaks := sqlRow("01 02:00", "insert into t select a, b from s"), sqlRow("01 02:00", "insert into t select a from s\nunion all select a from r")
	for _, text := range []string{
		unquoted(",", commas), unquoted("\x01", commas), unquoted(",", header, commas), unquoted(",", header, breaks),
		unquoted("\t", header[:8], breaks[:8]), "20240501020000123gab1c2d3,insert into t select a, b from s",
	} {
		if _, err := Format.Read("a", strings.NewReader(text)); !errors.Is(err, ErrAmbiguous) || !Format.Claims("a", []byte(text)) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAQueryOfTheHistoryIsNoHistory(t *testing.T) {
	if Format.Claims("export", []byte("select inst_id,\n status, operation_text,\n ds from information_schema.tasks_history")) {
		t.Error("claimed")
	}
}

func TestABrokenRowIsAGapAndTheRestIsKept(t *testing.T) {
	good := sqlRow("01 02:00", "insert into t select a from s")
	text := asCSV(',', good) + "garbage\n" + unquoted(",", sqlRow("01 03:00", "insert into u select a from s"))
	rt.Want(t, rt.Tables(rt.Read(t, Format, text)), "p.s -> p.t", "p.s -> p.u", "gap unreadable line 3")
}

func TestTableListsStandIn(t *testing.T) {
	lists := []string{"input_tables", `["p.s/ds=1,hh=2", "p.long_name"]`, "output_tables", "[p.t, p.u]"}
	start, end := "insert into t select a from s;\n", "insert into u select a from long_"
	for name, text := range map[string]string{
		"at the view's limit": start + strings.Repeat(" ", viewLimit-len(start+end)) + end,
		"at Excel's limit":    start + "--" + strings.Repeat("表", cellLimit-len(start+end)-3) + "\n" + end,
		"where it fails":      start + "insert into u select (a from",
	} {
		t.Run(name, func(t *testing.T) {
			rt.Want(t, rt.Tables(jobsOf(t, sqlRow("01 02:00", text, lists...))), "p.s -> p.t", "p.s -> p.u", "p.long_name -> p.u", "gap tables_only line 2")
		})
	}
	rt.Want(t, rt.Tables(jobsOf(t,
		sqlRow("01 02:00", "", "task_type", "CUPID", "input_tables", "p.a", "output_tables", "p.b"),
		sqlRow("01 03:00", "", "task_type", "CUPID", "input_tables", "p.c", "output_tables", "p.b"),
		sqlRow("01 04:00", "", "task_type", "LOT", "input_tables", `\N`, "output_tables", "[]"),
	)), "p.a -> p.b", "p.c -> p.b", "gap tables_only line 2", "gap tables_only line 3")
}

func TestListsAndSQLNameATableAlike(t *testing.T) {
	rt.Want(t, rt.Tables(jobsOf(t,
		sqlRow("01 02:00", "", "task_type", "CUPID", "input_tables", "p.default.a", "output_tables", "p.own.b"),
		sqlRow("01 03:00", "insert into c select v from p.own.b"),
	)), "p.a -> p.own.b", "p.own.b -> p.c", "gap tables_only line 2")
}

func TestAGapInJSONIsOnItsRecordsLine(t *testing.T) {
	rt.Want(t, rt.Tables(rt.Read(t, Format, "\n"+`{"operation_text": "insert into t\nselect a\nfrom"}`)), "gap syntax line 2")
}

func TestJSONLinesMayHaveATitle(t *testing.T) {
	rt.Want(t, rt.Tables(rt.Read(t, Format, "# of May\n"+`{"task_schema": "p", "operation_text": "insert into t select a from s"}`)),
		"p.s -> p.t", "gap unreadable line 1")
}

func node(at, run, text string, changes ...string) []string {
	return sqlRow(at, text, append([]string{"ext_node_name", "n", "ext_task_id", run}, changes...)...)
}

func TestANodeHoldsItsNewestRun(t *testing.T) {
	const ab, xb, bc, yb = "insert into b select v from a", "insert into b select v from x", "insert into c select v from b", "insert into b select v from y"
	for name, c := range map[string]struct {
		rows [][]string
		want []string
	}{
		"changed overnight":      {[][]string{node("01 02:00", "", ab), node("01 02:01", "", bc), node("02 02:00", "", xb)}, []string{"p.x -> p.b"}},
		"mended the same day":    {[][]string{node("01 02:00", "", ab), node("01 09:00", "", xb)}, []string{"p.x -> p.b"}},
		"mended at once":         {[][]string{node("01 02:00", "1", ab), node("01 02:01", "2", xb)}, []string{"p.x -> p.b"}},
		"one target twice":       {[][]string{node("01 02:00", "", xb), node("01 02:01", "", yb)}, []string{"p.x -> p.b", "p.y -> p.b"}},
		"a slow run":             {[][]string{node("01 23:00", "1", xb), node("02 03:00", "1", yb)}, []string{"p.x -> p.b", "p.y -> p.b"}},
		"cut at midnight":        {[][]string{node("02 00:05", "1", bc), node("02 23:55", "2", ab)}, []string{"p.a -> p.b", "p.b -> p.c"}},
		"a query in its editor":  {[][]string{node("01 02:00", "1", ab), node("02 10:00", "", "select * from b")}, []string{"p.a -> p.b"}},
		"a newer run that fails": {[][]string{node("01 02:00", "1", ab), node("02 02:00", "2", xb, "status", "Failed")}, []string{"p.a -> p.b"}},
		"a run that fails midway": {
			[][]string{node("01 02:00", "1", ab), node("01 02:01", "1", bc), node("02 02:00", "2", ab), node("02 02:01", "2", bc, "status", "Failed")},
			[]string{"p.a -> p.b", "p.b -> p.c", "gap partial_run line 5"},
		},
	} {
		t.Run(name, func(t *testing.T) { rt.Want(t, rt.Tables(jobsOf(t, c.rows...)), c.want...) })
	}
}

func TestKeptTasksHoldNoPasswordAndAllOfTheLineage(t *testing.T) {
	jobs := jobsOf(t, node("01 02:00", "1", "set odps.access.key=hunter2;insert into t select case when passwd = 7331 then v end v "+
		"from s where password = 'hunter3' -- password: hunter4"))
	kept := jobs[0].Runs.Tasks
	if strings.Contains(kept, "hunter") || strings.Contains(kept, "7331") {
		t.Errorf("a password is kept in %s", kept)
	}
	rt.Want(t, rt.Lines([]*resolve.Job{Join(kept)}), rt.Lines(jobs)...)
	rt.Want(t, rt.Tables(jobs), "p.s -> p.t")
}

func TestTimesAsPeopleSaveThem(t *testing.T) {
	want := time.Date(2024, 5, 13, 6, 0, 0, 0, time.UTC)
	for _, text := range []string{"2024-05-13 06:00:00.000", "2024/5/13 6:00", "13/05/2024 06:00", "13.05.2024 06:00", "5/13/2024 06:00", "2024-05-13T14:00:00+08:00", "45425.25", "1715580000000"} {
		if got := (&reader{}).parseTime(text); !got.Equal(want) {
			t.Errorf("%s gives %v", text, got)
		}
	}
	jobs := jobsOf(t, sqlRow("01 02:00", "insert into t select a from s", "end_time", "01/05/2024 02:00", "inst_id", "20240501020000123gabc"))
	if got := jobs[0].Runs.Last; !got.Equal(time.Date(2024, 5, 1, 2, 0, 0, 0, time.UTC)) {
		t.Errorf("an ambiguous date gives %v", got)
	}
}

func TestOrderAndRepetitionChangeNothing(t *testing.T) {
	summary := func(rows [][]string) (lines []string) {
		jobs, _ := Format.Read("a", strings.NewReader(asCSV(',', rows...)))
		for _, job := range jobs {
			lines = append(lines, fmt.Sprint(job.Name, job.Runs.First, job.Runs.Last, job.Runs.IDs, rt.Tables([]*resolve.Job{job})))
		}
		return lines
	}
	rapid.Check(t, func(t *rapid.T) {
		var rows [][]string
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "choice") }
		for i := range rapid.IntRange(1, 12).Draw(t, "rows") {
			text := fmt.Sprintf("insert into %s select v from %s where n = %d", pick("a", "b"), pick("x", "y"), i)
			rows = append(rows, sqlRow(pick("01", "02", "05")+" "+pick("00:01", "00:05", "23:58"), text,
				"inst_id", fmt.Sprint(i), "ext_node_name", pick("", "n", "m")))
		}
		if want, got := summary(rows), summary(rapid.Permutation(slices.Concat(rows, rows)).Draw(t, "order")); !slices.Equal(want, got) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestOtherDatesOfTheFileSettleOneThatIsAmbiguous(t *testing.T) {
	run := func(id, at, from string) []string {
		return node("01 02:00", "", "insert into t select a from "+from, "inst_id", id, "end_time", at)
	}
	for _, c := range []struct {
		older, newer string
		gap          string
	}{
		{"13/05/2024 02:00", "01/06/2024 02:00", ""}, {"5/13/2024 2:00", "6/1/2024 2:00", ""}, {"12.05.2024 02:00", "30.05.2024 02:00", ""},
		{"5/12/2024 2:00", "6/1/2024 2:00", "day or its month first"}, {"00:00.0", "00:00.0", "Excel"},
	} {
		older, newer := run("1", c.older, "old"), run("2", c.newer, "new")
		for _, rows := range [][][]string{{older, newer}, {newer, older}} {
			jobs := jobsOf(t, rows...)
			if c.gap == "" {
				rt.Want(t, rt.Tables(jobs), "p.new -> p.t")
			} else if len(jobs) != 2 || len(jobs[0].Units) == 0 || len(jobs[1].Gaps) != 1 || !strings.Contains(jobs[1].Gaps[0].Message, c.gap) {
				t.Errorf("%s and %s give %+v", c.older, c.newer, jobs[len(jobs)-1])
			}
		}
	}
}

func TestWithSchemasTwoPartsAreASchemaAndATable(t *testing.T) {
	const query = "insert into dw.t select a from s join other.ods.r on s.k = r.k"
	rt.Want(t, rt.Tables(jobsOf(t, sqlRow("01 02:00", "set odps.namespace.schema=true;"+query))), "p.s -> p.dw.t", "other.ods.r -> p.dw.t")
	rt.Want(t, rt.Tables(rt.Read(t, Format, `{"task_catalog": "p", "operation_text": "`+query+`", `+
		`"settings": "{\"odps.namespace.schema\": \"true\", \"odps.default.schema\": \"raw\"}"}`)), "p.raw.s -> p.dw.t", "other.ods.r -> p.dw.t")
}
