package udfs

import (
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func find(t *testing.T, dialect, text, registry string) *Report {
	t.Helper()
	known, err := ReadRegistry("", strings.NewReader(registry))
	if err != nil {
		t.Fatal(err)
	}
	report := Find(resolve.Analyze(resolve.Options{Details: true}, &resolve.Job{Units: []resolve.Unit{resolve.Script{Text: text, Dialect: dialect}}}),
		Context{Registry: known, Guessed: dialect == ""})
	if len(report.Gaps) > 0 {
		t.Errorf("gaps: %v", report.Gaps)
	}
	return report
}

func TestCallsAreFoundWhereverTheyStand(t *testing.T) {
	report := find(t, "flink", `
		create table s (a int, ts as f01(a), watermark for ts as f02(ts)) with ('connector' = 'datagen');
		create view v as select f03(a).x as a, count(*) from s group by f04(a) having f05(max(a));
		execute statement set begin
		insert into t select case when f06(v.a) then F07(f08(1)) end, sum(b) over (partition by f09(b) order by f10(b)), (select f11(c) from r)
		from v join r for system_time as of f12(v.a) on f13(v.a) = r.k, lateral table(f14(v.a)) as l (b)
		where exists (select f15(c) from r) and b in (1, f16(2)) order by f17(b);
		insert into t values (1), (f18(2));
		insert into t with unused as (select f19(a) from s) select f20(a) filter (where f21(a)) from table(tumble(table s, descriptor(ts), f24(1)));
		insert into t select m from s match_recognize (order by ts measures f22(x.a) as m pattern (x) define x as f23(x.a));
		end;`, "")
	const want = "f01 f02 f03 f04 f05 f06 f07 f08 f09 f10 f11 f12 f13 f14 f15 f16 f17 f18 f19 f20 f21 f22 f23 f24"
	if got := strings.Join(report.Missing, " "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestResolutionOrder(t *testing.T) {
	create := func(kind, name, jar string) string {
		return "create " + kind + " function " + name + " as 'C' using jar '" + jar + "';"
	}
	const call = "select f(a), upper(a) from s;"
	for script, want := range map[string]string{
		create("temporary", "f", "temp") + create("", "f", "catalog") + call:                                "temp",
		create("temporary system", "f", "system") + create("temporary", "f", "temp") + call:                 "system",
		create("temporary", "f", "temp") + create("", "f", "catalog") + "drop temporary function f;" + call: "catalog",
		create("", "f", "first") + create("", "if not exists f", "second") + call:                           "first",
		create("", "a.f", "in_a") + create("", "b.f", "in_b") + "use a;" + call:                             "in_a",
		create("temporary system", "f", "system") + create("", "a.f", "in_a") + "select a.f(x) from s":      "in_a",
		create("temporary", "upper", "hidden") + call:                                                       "",
		create("temporary system", "upper", "hides") + call:                                                 "hides",
		create("temporary", "g", "unused") + call:                                                           "",
	} {
		report := find(t, "flink", script, "")
		if got := strings.Join(report.Jars, " "); got != want || (len(report.Hidden) > 0) != strings.Contains(script, "hidden") {
			t.Errorf("%s needs %q, want %q; hidden: %v", script, got, want, report.Hidden)
		}
	}
	if report := find(t, "hive", create("temporary", "upper", "hides")+call, ""); report.PipelineJars != "hides" {
		t.Errorf("Hive needs %q", report.PipelineJars)
	}
}

func TestAMacroNeedsOnlyWhatItCalls(t *testing.T) {
	report := find(t, "hive", `create temporary macro inner_one(x decimal(9, 2)) f(x) * 2; create temporary macro unused() h();
		create temporary macro outer_one(x int) g(inner_one(x)); select outer_one(a) from s`, "")
	if got := strings.Join(report.Missing, " "); got != "f g" {
		t.Errorf("got %s", got)
	}
}

func TestAGuessedDialectLosesNoJarOfTheRegistry(t *testing.T) {
	const script, registry = "insert into t select get_json_object(a, '$.b'), upper(a) from s", "get_json_object: j.jar\nupper: u.jar\nnvl: n.jar"
	for dialect, want := range map[string]string{"": "j.jar", "flink": "j.jar", "hive": ""} {
		if got := find(t, dialect, script, registry).PipelineJars; got != want {
			t.Errorf("as %q it needs %q", dialect, got)
		}
	}
}

func TestRegistries(t *testing.T) {
	const script = "create function alias as 'G'; create function h as 'Mine'; select f(a), alias(a), h(a) from s"
	for _, registry := range []string{
		"function,class,jar\nF,,/udf/f/a b.jar\nf,,/udf/f/dep.jar\ng,G,hdfs:///udf/g/g.jar\nh,Theirs,h.jar\nunused,,u.jar\n",
		"f: [/udf/f/a b.jar, /udf/f/dep.jar]\ng: {class: G, jar: 'hdfs:///udf/g/g.jar'}\nunused: u.jar",
		`{"functions": [{"name": "f", "jars": "/udf/f/a b.jar;/udf/f/dep.jar"}, {"class": "G", "jars": ["hdfs:///udf/g/g.jar"]}]}`,
	} {
		report := find(t, "flink", script, registry)
		if report.PipelineJars != "file:///udf/f/a%20b.jar;file:///udf/f/dep.jar;hdfs:///udf/g/g.jar" || report.LibDirs != "/udf/f;hdfs:///udf/g" ||
			strings.Join(report.Missing, " ") != "h" {
			t.Errorf("%s gives %+v", registry, report)
		}
	}
	for _, registry := range []string{"f,a.jar\ng,b.jar", "f: {jar: {a: b}}", "- a.jar", "function,jar\n,a.jar", "{"} {
		if _, err := ReadRegistry("r", strings.NewReader(registry)); err == nil {
			t.Errorf("%q is accepted", registry)
		}
	}
}
