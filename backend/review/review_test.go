package review_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/backend/review"
	"github.com/riverhead-lineage/riverhead/graph/query/diff"
)

type files map[string]string

var warehouse = files{
	"ddl/orders.sql": "create table ods.orders (id int, price int, tax int)",
	"ddl/copy.sql":   "create table dw.copy (id int, price int, tax int)",
	"ddl/sales.sql":  "create table dw.sales (id int, total int)",
	"ddl/report.sql": "create table ads.report (total int)",
	"copy.sql":       "insert overwrite table dw.copy select * from ods.orders",
	"sales.sql":      "-- sales\ninsert overwrite table dw.sales\nselect o.id, o.price + o.tax as total from dw.copy o where o.id > 0",
	"report.sql":     "insert overwrite table ads.report select sum(total) from dw.sales",
}

// with gives the files after some edits; an empty text deletes one.
func (f files) with(edits files) files {
	after := maps.Clone(f)
	maps.Copy(after, edits)
	maps.DeleteFunc(after, func(_, text string) bool { return text == "" })
	return after
}

func (f files) save(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range f {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func compare(t *testing.T, before, after files) *diff.Report {
	t.Helper()
	report, err := review.Folders(t.Context(), before.save(t), after.save(t), review.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// findings gives the verdict, the breaks and the gaps.
func findings(r *diff.Report) string {
	lines := []string{string(r.Verdict)}
	for _, b := range r.Breaks {
		lines = append(lines, fmt.Sprintf("%s %s at %s:%d", b.Code, strings.TrimSuffix(b.Table+"."+b.Column, "."), b.File, b.Line))
	}
	for _, gap := range r.Unjudged {
		lines = append(lines, fmt.Sprintf("? %s at %s", gap.Code, gap.File))
	}
	for _, b := range r.Notices {
		lines = append(lines, fmt.Sprintf("! %s %s at %s:%d", b.Code, strings.TrimSuffix(b.Table+"."+b.Column, "."), b.File, b.Line))
	}
	return strings.Join(lines, "; ")
}

func TestVerdicts(t *testing.T) {
	const jar = "spark-submit --class a.B /opt/a.jar"
	for name, c := range map[string]struct {
		both, edits files
		want        string
	}{
		"reformatted, renamed and moved": {edits: files{
			"sales.sql": "", "dw/s.hql": "/* new */ INSERT OVERWRITE TABLE DW.SALES\r\nSELECT c.id,\r\n  c.price+c.tax /* gross */ gross FROM dw.copy AS c WHERE c.id>0;",
		}, want: "unchanged"},
		"another expression": {edits: files{"report.sql": "insert overwrite table ads.report select max(total) from dw.sales"}, want: "safe"},
		"another filter":     {edits: files{"sales.sql": strings.Replace(warehouse["sales.sql"], "> 0", "> 1", 1)}, want: "safe"},
		"a column goes but is read": {
			both:  files{"check.sql": "select 1;\nselect total from dw.sales"},
			edits: files{"ddl/sales.sql": "create table dw.sales (id int)", "sales.sql": "insert overwrite table dw.sales select id from dw.copy"},
			want:  "breaking; missing_column dw.sales.total at check.sql:2; missing_column dw.sales.total at report.sql:1",
		},
		"a column goes but is read through a subquery": {
			both:  files{"report.sql": "insert overwrite table ads.report select total from (select * from dw.sales) s"},
			edits: files{"ddl/sales.sql": "create table dw.sales (id int)", "sales.sql": "insert overwrite table dw.sales select id from dw.copy"},
			want:  "breaking; missing_column dw.sales.total at report.sql:1",
		},
		"a column goes and is not read": {
			edits: files{"ddl/sales.sql": "create table dw.sales (total int)", "sales.sql": "insert overwrite table dw.sales select price + tax from dw.copy"},
			want:  "safe",
		},
		"a column that never was": {
			edits: files{"report.sql": "insert overwrite table ads.report select sum(totl) from dw.sales"},
			want:  "breaking; missing_column dw.sales.totl at report.sql:1",
		},
		"what was broken before": {
			both:  files{"old.sql": "insert overwrite table ads.report select nothing, 2 from dw.sales"},
			edits: files{"old.sql": "", "moved.sql": "\ninsert overwrite table ads.report select nothing, 2 from dw.sales"},
			want:  "unchanged",
		},
		"a table goes but is read":  {edits: files{"ddl/sales.sql": "", "sales.sql": ""}, want: "breaking; missing_table dw.sales at report.sql:1"},
		"a table goes whole":        {edits: files{"ddl/report.sql": "", "report.sql": ""}, want: "safe"},
		"a migration drops a table": {edits: files{"v2.sql": "drop table dw.sales"}, want: "breaking; missing_table dw.sales at report.sql:1"},
		"a migration drops a column": {
			edits: files{"v2.sql": "alter table dw.sales drop column total"},
			want:  "breaking; missing_column dw.sales.total at report.sql:1; column_count dw.sales at sales.sql:2",
		},
		"one of two copies of the DDL loses a column": {
			both: files{"all.sql": "-- again\n" + warehouse["ddl/sales.sql"]}, edits: files{"ddl/sales.sql": "create table dw.sales (id int)"},
			want: "unjudged; ? unknown_schema at ddl/sales.sql",
		},
		"a wider target": {edits: files{"ddl/report.sql": "create table ads.report (total int, n int)"}, want: "breaking; column_count ads.report at report.sql:1"},
		"a column more under a star": {
			edits: files{"ddl/orders.sql": "create table ods.orders (id int, price int, tax int, note string)"},
			want:  "breaking; column_count dw.copy at copy.sql:1",
		},
		"a column more at both ends of a star": {
			edits: files{"ddl/orders.sql": "create table ods.orders (id int, note string, price int, tax int)", "ddl/copy.sql": "create table dw.copy (id int, note string, price int, tax int)"},
			want:  "safe",
		},
		"a column more in different places": {
			edits: files{"ddl/orders.sql": "create table ods.orders (id int, note string, price int, tax int)", "ddl/copy.sql": "create table dw.copy (id int, price int, tax int, note string)"},
			want:  "breaking; shifted_values ods.orders at copy.sql:1",
		},
		"columns swapped under a star":  {edits: files{"ddl/orders.sql": "create table ods.orders (id int, tax int, price int)"}, want: "breaking; shifted_values ods.orders at copy.sql:1"},
		"columns swapped in the target": {edits: files{"ddl/sales.sql": "create table dw.sales (total int, id int)"}, want: "breaking; shifted_values dw.sales at sales.sql:2"},
		"columns swapped in the target and the query": {
			edits: files{"ddl/sales.sql": "create table dw.sales (total int, id int)", "sales.sql": "insert overwrite table dw.sales select price + tax, id from dw.copy where id > 0"},
			want:  "safe",
		},
		"a column renamed under a star": {edits: files{"ddl/orders.sql": "create table ods.orders (id int, net int, tax int)"}, want: "safe"},
		"a star into a table of unknown shape": {
			both:  files{"out.sql": "insert overwrite table far.away select * from dw.sales"},
			edits: files{"ddl/sales.sql": "create table dw.sales (id int, total int, n int)", "sales.sql": "insert overwrite table dw.sales select id, price + tax, 1 from dw.copy where id > 0"},
			want:  "unjudged; ? unknown_schema at out.sql",
		},
		"the only writer goes":      {edits: files{"sales.sql": ""}, want: "breaking; lost_writer dw.sales at report.sql:1"},
		"the writer of a leaf goes": {edits: files{"report.sql": ""}, want: "safe; ! lost_writer ads.report at report.sql:1"},
		"one of two writers goes":   {both: files{"more.sql": "insert into dw.sales values (1, 2)"}, edits: files{"sales.sql": ""}, want: "safe"},
		"a new cycle": {
			edits: files{"copy.sql": "insert overwrite table dw.copy select * from ods.orders where price > (select max(total) from ads.report)"},
			want:  "breaking; cycle ads.report at copy.sql:1",
		},
		"an old cycle, moved": {
			both:  files{"back.sql": "insert into dw.copy select 1, 2, total from ads.report"},
			edits: files{"back.sql": "", "z.sql": "insert into dw.copy select 1, 2, total from ads.report"},
			want:  "unchanged",
		},
		"a job reads its own target":   {edits: files{"again.sql": "insert into dw.sales select * from dw.sales"}, want: "safe"},
		"new text that cannot be read": {edits: files{"new.sql": "insert into dw.sales select (("}, want: "unjudged; ? syntax at new.sql"},
		"an edit in text that cannot be read": {
			both: files{"new.sql": "insert into dw.sales select (( 1"}, edits: files{"new.sql": "insert into dw.sales select (( 2"},
			want: "unjudged; ? syntax at new.sql",
		},
		"a column added in the middle of the query, and at the end of the table": {
			edits: files{
				"ddl/copy.sql":   "create table dw.copy (id int, price int, tax int, note string)",
				"copy.sql":       "insert overwrite table dw.copy select id, price, note, tax from ods.orders",
				"ddl/orders.sql": "create table ods.orders (id int, price int, tax int, note string)",
			},
			want: "breaking; shifted_values dw.copy at copy.sql:1",
		},
		"items swapped in the query":        {edits: files{"copy.sql": "insert overwrite table dw.copy select id, tax, price from ods.orders"}, want: "breaking; shifted_values dw.copy at copy.sql:1"},
		"a value sent elsewhere on purpose": {edits: files{"copy.sql": "insert overwrite table dw.copy select id, 0, price from ods.orders"}, want: "safe"},
		"items swapped into a table of unknown shape": {
			both: files{"out.sql": "insert into far.away select id, total from dw.sales"}, edits: files{"out.sql": "insert into far.away select total, id from dw.sales"},
			want: "unjudged; ? unknown_schema at out.sql",
		},
		"another expression into a table of unknown shape": {
			both: files{"out.sql": "insert into far.away select id + 1 id from dw.sales"}, edits: files{"out.sql": "insert into far.away select id + 2 id from dw.sales"},
			want: "safe",
		},
		"a mistyped table":            {edits: files{"report.sql": "insert overwrite table ads.report select sum(total) from dw.sale"}, want: "unjudged; ? unknown_schema at report.sql"},
		"a migration renames a table": {edits: files{"v2.sql": "alter table dw.sales rename to dw.sold"}, want: "breaking; missing_table dw.sales at report.sql:1"},
		"a table published by rename": {
			edits: files{"p.sh": `mysql bi -e "create table t (id int); create table t_new like t; rename table t to t_old, t_new to t; drop table t_old"`}, want: "safe",
		},
		"a MySQL table named like one of Hive": {edits: files{"drop.sh": `mysql -e "drop table dw.sales"`}, want: "unchanged"},
		"a MySQL table goes but is read": {
			both:  files{"make.sh": `mysql bi -e "create table t (id int)"`, "ask.sh": `mysql bi -e "select id from t"`},
			edits: files{"make.sh": ""}, want: "breaking; missing_table mysql:bi.t at ask.sh:1",
		},
		"a script goes but is run": {
			both:  files{"run.sh": "hive -f /etl/more.sql", "more.sql": "insert into dw.sales values (1, 2)"},
			edits: files{"more.sql": ""}, want: "breaking; missing_file  at run.sh:1",
		},
		"a query that writes nothing": {edits: files{"look.sql": "select id from far.away"}, want: "unchanged"},
		"a column declared twice":     {both: files{"twice.sql": "create table dw.twice (a int, b int, a string)"}, want: "unchanged"},
		"DDL that was out of date before": {
			both:  files{"old.sql": "insert into ads.report select net from dw.sales"},
			edits: files{"new.sql": "insert into ads.report select net + 1 from dw.sales"}, want: "unjudged; ? unknown_column at new.sql",
		},
		"text and names that cannot be what goes": {
			both: files{
				"a.sql": "select (( from dw.copy", "b.sql": "select (( from ads.REPORT",
				"c.sql": "insert into dw.sales select 1, 2 from ods.${t}", "d.sql": "insert into dw.sales select 1, 2 from ${db}.report",
			},
			edits: files{"ddl/report.sql": "", "report.sql": ""}, want: "unjudged; ? syntax at b.sql; ? unknown_variable at d.sql",
		},
		"a jar may read what goes":      {both: files{"jar.sh": jar}, edits: files{"ddl/report.sql": "", "report.sql": ""}, want: "unjudged; ? opaque_program at jar.sh"},
		"a jar cannot miss what is new": {both: files{"jar.sh": jar}, edits: files{"n.sql": "create table ads.n as select id from dw.sales"}, want: "safe"},
	} {
		t.Run(name, func(t *testing.T) {
			before := warehouse.with(c.both)
			if got := findings(compare(t, before, before.with(c.edits))); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestChangesAndDownstream(t *testing.T) {
	got := compare(t, warehouse, warehouse.with(files{"copy.sql": "insert overwrite table dw.copy select id, price, price / 5 from ods.orders"}))
	at := diff.Place{Job: "copy.sql", File: "copy.sql", Line: 1}
	want := []diff.Table{{
		Name: "dw.copy", Status: diff.Changed,
		Changes: []diff.Change{
			{Kind: diff.ColumnEdgeRemoved, Column: "tax", From: "ods.orders", FromColumn: "tax", EdgeKind: "identity", Place: at},
			{Kind: diff.ColumnEdgeAdded, Column: "tax", From: "ods.orders", FromColumn: "price", EdgeKind: "transformation", Place: at},
			{Kind: diff.ExpressionChanged, Column: "tax", Old: "tax", New: "price / 5", Place: at},
		},
		Downstream: []diff.Reached{
			{Table: "dw.sales", Distance: 1, Via: "dw.copy", Columns: []string{"total"}},
			{Table: "ads.report", Distance: 2, Via: "dw.sales", Columns: []string{"total"}},
		},
	}}
	if d := cmp.Diff(want, got.Tables); d != "" {
		t.Error(d)
	}
}

func TestRandomReformattingIsNoChange(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 10 {
		after := files{}
		for name, text := range warehouse {
			var out strings.Builder
			for word := range strings.FieldsSeq(strings.TrimPrefix(text, "-- sales")) {
				if random.IntN(2) == 0 {
					word = strings.ToUpper(word)
				}
				out.WriteString(word + []string{" ", "\n\t", " /* a */ ", " -- b\r\n"}[random.IntN(4)])
			}
			after[fmt.Sprintf("%d/%s", random.IntN(100), name)] = out.String()
		}
		if r := compare(t, warehouse, after); r.Verdict != diff.Unchanged {
			t.Fatalf("%+v\nfor %q", r, after)
		}
	}
}

func TestMarkdownKeepsNamesAsText(t *testing.T) {
	var out strings.Builder
	name := "a`<img src=x>@b"
	err := review.Markdown(&out, &diff.Report{
		Verdict: diff.Breaking,
		Breaks:  []diff.Break{{Table: name, Place: diff.Place{File: "a\n# b.sql"}, Message: "see [x](y) <b> now"}},
		Tables:  []diff.Table{{Name: name, Status: diff.Changed}},
	})
	for _, want := range []string{"- `a\\n# b.sql`: see `[x](y)` `<b>` now\n", "#### `` a`<img src=x>@b `` changed"} {
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%v: no %q in\n%s", err, want, &out)
		}
	}
}
