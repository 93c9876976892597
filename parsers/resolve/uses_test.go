package resolve

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
)

// describeUse gives the line, table, target and columns. A column that only a star or a position reaches ends in *.
func describeUse(use graph.Use) string {
	text := fmt.Sprint(use.Line, " ", use.How, " ", use.Table)
	if use.Target != "" && use.How != graph.Write {
		text += ">" + use.Target
	}
	for _, c := range use.Columns {
		if text += " " + graph.JoinFields(c.Name, c.Field); c.How != use.How {
			text += "/" + string(c.How)
		}
		if c.Implied {
			text += "*"
		}
	}
	return strings.ReplaceAll(text, "d.", "")
}

func TestUses(t *testing.T) {
	const tables = "create table t (a int, b int, c int); create table u (a int, k int); create table o (a int);\n"
	for _, c := range []struct{ name, dialect, sql, want string }{
		{"each clause", "hive", "insert into o select a from t where b > 0 order by c", "2 identity t>o a b/filter c/sort; 2 write o a*"},
		{"a star names nothing", "hive", "insert into o (a) select a from (select * from t) x", "2 identity t>o a; 2 write o a"},
		{"a star that is written", "hive", "insert into t select * from t", "2 identity t>t a* b* c*; 2 write t a* b* c*"},
		{"EXISTS", "hive", "insert into o select 1 where exists (select * from u)", "2 filter u>o; 2 write o a*"},
		{"a count", "hive", "insert into o select count(*) from u", "2 aggregation u>o; 2 write o a*"},
		{"a spare column", "hive", "insert into o select a from (select a, b + c as s from t) x", "2 identity t>o a; 2 write o a*; 2 select t b c"},
		{"named through a star", "hive", "select a from (select a, b from (select * from far) x) y", "2 select far a b"},
		{"left out of a star", "spark", "insert into o select * except (b, c) from t", "2 identity t>o a*; 2 write o a*; 2 select t b c"},
		{"an unused CTE", "hive", "with w as (select 1 from t join u using (a)) select b from t", "2 select t a b; 2 select u a"},
		{"every statement", "hive", "select a from t;\nselect a, b from t;\nselect count(*) from t", "2 select t a; 3 select t a b; 4 select t"},
		{"a query's star", "hive", "select * from u;\nselect * from far", "2 select u a* k*; 3 select far **"},
		{"its own table", "hive", "update t set a = 0 where b = 1;\ndelete from u", "2 filter t>t b; 2 write t a; 3 write u"},
		{"a column that is not declared", "hive", "select gone from t", "2 select t gone"},
		{"a partition", "hive", "insert into far partition (dt = '1') values (1)", "2 write far ** dt"},
		{"DDL", "hive", "create table p like t;\ndrop table u;\nanalyze table o compute statistics", "2 ddl t; 3 ddl u; 4 ddl o"},
		{
			"left in a temporary table", "hive", "create temporary table x as select a, b from t;\ninsert into o select a from x",
			"2 identity t a b/select; 3 write o a*",
		},
		{
			"named through a temporary view", "spark",
			"create temporary view x as select * from t;\ninsert into o select a from (select a, c from x)",
			"2 filter t; 3 identity t>o a; 3 write o a*; 3 select t c",
		},
		{
			"behind a local name", "flink",
			"create table k (a int, b int) with ('connector' = 'kafka', 'topic' = 'Clicks');\nselect b from k", "3 select kafka:Clicks b",
		},
		{"in a variable", "mysql", "select max(b) into @most from t", "2 select mysql:t b"},
		{"an index", "postgres", "create index a on t using btree (b, (c + 1))", "2 ddl postgres:public.t b c"},
		{"an index of an undeclared table", "postgres", "create unique index on far (x desc, lower(y))", "2 ddl postgres:public.far x y"},
		{
			"a foreign key", "postgres", "alter table t add constraint b foreign key (a) references u (k)",
			"2 ddl postgres:public.t a; 2 ddl postgres:public.u k",
		},
		{"a dropped column is not needed", "hive", "alter table t drop column c;\nalter table t change a z int", "2 ddl t; 3 ddl t"},
		{"a partition that is added", "hive", "alter table far add partition (dt = '1')", "2 ddl far dt"},
		{"a comment and a grant", "trino", "comment on column t.a is 'b';\ngrant select (k) on u to a", "2 ddl t a; 3 ddl u k"},
		{"RETURNING", "postgres", "delete from u returning *", "2 write postgres:public.u; 2 select postgres:public.u a* k*"},
		{"a field", "spark", "select p.zip from (select addr as p from far)", "2 select far addr.zip"},
		{"a field that is written", "spark", "insert into o select p.zip from (select addr as p from far)", "2 transformation far>o addr.zip; 2 write o a*"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, use := range Analyze(Options{Database: "d", Uses: true}, jobsOf(c.dialect, tables+c.sql)...)[0].Job.Uses {
				got = append(got, describeUse(use))
			}
			if diff := cmp.Diff(c.want, strings.Join(got, "; ")); diff != "" {
				t.Errorf("uses (-want +got):\n%s", diff)
			}
		})
	}
}

func TestUseOfUnknownOwnerIsAGap(t *testing.T) {
	expect(t, Analyze(Options{Uses: true}, jobsOf("hive", "select a from t, u")...), "! ambiguous_column a")
}

func TestUsesLeaveLineageAlone(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			expect(t, Analyze(Options{Database: "d", Uses: true}, jobsOf(f.dialect, f.sql)...), f.want...)
		})
	}
}
