package resolve

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDeadEnds(t *testing.T) {
	const tables = "create table t (a int, b int, c int); create table u (a int, k int); create table o (a int);\n"
	for _, c := range []struct {
		name, dialect, sql string
		want               []string // line, table and columns
	}{
		{"every column has an edge", "hive", "insert into o select a from t where b > 0 order by c", nil},
		{"a star names nothing", "hive", "insert into o select a from (select * from t) x", nil},
		{"nor does one in EXISTS", "hive", "insert into o select a from t where exists (select * from u)", nil},
		{"a subquery's spare column", "hive", "insert into o select a from (select a, b + c as s from t) x", []string{"2 d.t b c"}},
		{"named through a star", "hive", "insert into o select a from (select a, b from (select * from far) x) y", []string{"2 d.far b"}},
		{"left out of a star", "spark", "insert into o select * except (b, c) from t", []string{"2 d.t b c"}},
		{
			"left out by a function", "trino",
			"insert into o select * from table(exclude_columns(input => table(u), columns => descriptor(k)))", []string{"2 d.u k"},
		},
		{"an unused CTE", "hive", "with w as (select 1 from t join u using (a)) insert into o select b from t", []string{"2 d.t a", "2 d.u a"}},
		{"a query", "hive", "select count(*) from t;\nselect k from u where a = 1", []string{"2 d.t", "3 d.u a k"}},
		{"a query's star", "hive", "select * from u;\nselect * from far", []string{"2 d.u a k", "3 d.far *"}},
		{"the first statement only", "hive", "select a from t;\nselect a, b from t;\nselect b from t", []string{"2 d.t a", "3 d.t b"}},
		{"shown by a later step", "hive", "select a, b from t;\ninsert into o select a from t", []string{"2 d.t b"}},
		{"shown by a star edge", "hive", "select x from far;\ninsert into near select * from far", nil},
		{"a check of the job's own target", "hive", "insert into o select a from t;\nselect count(*) from o", nil},
		{"left in a temporary table", "hive", "create temporary table x as select a, b from t;\ninsert into o select a from x", []string{"2 d.t b"}},
		{
			"named through a temporary view", "spark",
			"create temporary view x as select * from t;\ninsert into o select a from (select a, c from x)", []string{"3 d.t c"},
		},
		{
			"behind a local name", "flink",
			"create table k (a int, b int) with ('connector' = 'kafka', 'topic' = 'Clicks');\nselect b from k", []string{"3 kafka:Clicks b"},
		},
		{"in a variable", "mysql", "select max(b) into @most from t", []string{"2 mysql:d.t b"}},
		{"under EXPLAIN", "trino", "explain insert into o select c from t", []string{"2 d.t c"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, end := range Analyze(Options{Database: "d", Uses: true}, jobsOf(c.dialect, tables+c.sql)...)[0].Job.DeadEnds {
				got = append(got, strings.TrimSpace(fmt.Sprintln(end.Line, end.Table, strings.Join(end.Columns, " "))))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("dead ends (-want +got):\n%s", diff)
			}
		})
	}
}

func TestDeadEndOfUnknownOwnerIsAGap(t *testing.T) {
	expect(t, Analyze(Options{Uses: true}, jobsOf("hive", "select a from t, u")...), "! ambiguous_column a")
}

func TestDeadEndsLeaveLineageAlone(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			expect(t, Analyze(Options{Database: "d", Uses: true}, jobsOf(f.dialect, f.sql)...), f.want...)
		})
	}
}
