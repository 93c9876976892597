package history

import (
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/engine"
)

func shapeOf(script string) Shape {
	hive, _ := engine.Named("hive")
	return (&Shaper{Dialect: hive}).Of(script)
}

func TestRunsOfOneJobHaveOneShape(t *testing.T) {
	for _, pair := range [][2]string{
		{"insert into t partition (dt='20240501', h='01') select a from s where n > 5", "-- rerun\nINSERT INTO `T` PARTITION(dt='20240502',h='02') SELECT a FROM s WHERE n>6;"},
		{"set mapred.job.name=run_a; insert into t select a from s", "set mapred.job.name=run_b; insert into t select a from s"},
		{"insert into t select a from s where id in (1)", "insert into t select a from s where id in (2, 3, 4)"},
		{"insert into t values (1, 'a')", "insert into t values (2, null), (3, 'c'), (4, 'd')"},
		{"load data inpath '/in/a/2024-05-01/03' into table t", "load data inpath '/in/a/2024-06-30/23' into table t"},
		{"alter table t add partition (h='01') location '/a/dt=20240501/h=x'", "alter table t add partition (h='02') location '/a/dt=20240502/h=x'"},
		{"insert into t select a from s order by a limit 5", "insert into t select a from s order by a limit 6"},
	} {
		if shapeOf(pair[0]) != shapeOf(pair[1]) {
			t.Errorf("%q and %q differ", pair[0], pair[1])
		}
	}
}

func TestJobsWithOtherLineageHaveOtherShapes(t *testing.T) {
	for _, pair := range [][2]string{
		{"load data inpath '/in/shop1' into table t", "load data inpath '/in/shop2' into table t"},
		{"load data inpath '/in/A' into table t", "load data inpath '/in/a' into table t"},
		{"insert overwrite directory '/out/1' select a from s", "insert overwrite directory '/out/2' select a from s"},
		{"export table t to '/a'", "export table t to '/b'"},
		{"create table t (a int) tblproperties ('hbase.table.name'='x')", "create table t (a int) tblproperties ('hbase.table.name'='y')"},
		{"set hivevar:s='a'; insert into t select x from ${s}", "set hivevar:s='b'; insert into t select x from ${s}"},
		{"use a; insert into t select x from s", "use b; insert into t select x from s"},
		{"insert into t select a, b, max(c) from s group by 1", "insert into t select a, b, max(c) from s group by 2"},
		{"insert into t select 1, 2, a from s", "insert into t select 1, a from s"},
		{"insert into t select a from s_1", "insert into t select a from s_2"},
		{"create table t as select * from s pivot (sum(n) for k in ('a'))", "create table t as select * from s pivot (sum(n) for k in ('b'))"},
	} {
		if shapeOf(pair[0]).Hash == shapeOf(pair[1]).Hash {
			t.Errorf("%q and %q collapse", pair[0], pair[1])
		}
	}
}

func TestTargetAndInertness(t *testing.T) {
	for script, want := range map[string]string{
		"insert overwrite table DW.`Sales` partition (dt) select 1": "dw.sales",
		"create table if not exists a.b as select 1":                "a.b",
		"with c as (select 1) insert into t select * from c":        "t",
		"from s insert into t select a":                             "t",
		"explain analyze insert into t select 1":                    "t",
		"load data inpath '/a' into table t":                        "t",
		"alter table a rename to b":                                 "a",
		"insert overwrite directory '/a' select x from s":           "",
		"selec broken":                                "",
		"select 'cut":                                 "",
		"set a=b; select * from t; show tables":       "inert",
		"explain insert into t select 1":              "inert",
		"drop table t; create database d":             "inert",
		"alter table t drop partition (dt='2024')":    "inert",
		"with c as (select 'insert') select * from c": "inert",
		"": "inert",
	} {
		shape := shapeOf(script)
		if shape.Inert {
			shape.Target = "inert"
		}
		if shape.Target != want {
			t.Errorf("%q gives %q, want %q", script, shape.Target, want)
		}
	}
}
