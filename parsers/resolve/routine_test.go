package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/internal/sets"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

const routineFixtures = "testdata/routines/*.txt"

// defaults is what the fixtures of routines leave out of names: the system, the default schema and the job.
var defaults = regexp.MustCompile(`(^|> )([a-z]+:)?((dbo|public|default|main)\.)?|@\w+\.sql(#\S+)?`)

func describePlainly(results []*Result) (lines []string) {
	for _, line := range describe(results...) {
		lines = append(lines, defaults.ReplaceAllString(strings.Replace(line, ": ", " : ", 1)+" ", "$1"))
		lines[len(lines)-1] = strings.TrimSpace(strings.Replace(lines[len(lines)-1], " : ", ": ", 1))
	}
	return sets.Sorted(lines)
}

func TestRoutines(t *testing.T) {
	for _, f := range fixturesIn(t, routineFixtures) {
		t.Run(f.name, func(t *testing.T) {
			got := describePlainly(Analyze(Options{Uses: true, Formulas: true}, jobsOf(f.dialect, f.sql)...))
			if diff := cmp.Diff(f.want, got); diff != "" {
				t.Errorf("lineage (-want +got):\n%s", diff)
			}
		})
	}
}

func describeJobs(results []*Result) (lines []string) {
	for _, result := range results {
		line := result.Job.Name + " = " + result.Job.Routine
		for _, step := range result.Job.Steps {
			line += fmt.Sprintf("; %d writes %s", step.Line, step.Target)
		}
		for _, call := range result.Job.Invokes {
			line += fmt.Sprintf("; %d calls %s", call.Line, call.Routine)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestARoutineIsAJobAndWhatACallAddsIsTheCallers(t *testing.T) {
	got := describeJobs(Analyze(Options{}, jobsOf("oracle", `create procedure dw.put(v number) is begin
  insert into o (x, y) select v, a from t;
end;
/
-- file load.pkb
create package body dw.load as
  procedure first is v number; begin
    select b into v from u;
    put(v);
  end;
  procedure run is begin first; lost; end;
end;
/
exec dw.load.run`)...))
	want := []string{
		"main.sql = oracle:dw.put; 2 writes oracle:dw.o",
		"load.pkb = ; 9 calls oracle:dw.load.run",
		"load.pkb#dw.load.first = oracle:dw.load.first; 4 writes oracle:dw.o; 4 calls oracle:dw.put",
		"load.pkb#dw.load.run = oracle:dw.load.run; 6 calls oracle:dw.load.first; 6 calls oracle:dw.lost",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEachStatementOfALoopIsReportedOnce(t *testing.T) {
	result := Analyze(Options{Uses: true}, jobsOf("sqlserver", `declare @a int, @b int
while @a < 9 begin
  while @b < 9
    insert o (x) values (@a)
  set @a = @b
  select @b = v from t
  exec lost
end`)...)[0]
	var lines []int
	for _, statement := range result.Statements {
		lines = append(lines, statement.Line)
	}
	if want := []int{1, 2, 2, 3, 4, 5, 6, 7}; !slices.Equal(lines, want) {
		t.Errorf("statements at lines %v, want %v", lines, want)
	}
	if job := result.Job; len(job.Steps) != 1 || len(job.Gaps) != 1 || len(job.Invokes) != 1 {
		t.Errorf("%d steps, %d gaps and %d calls, want one of each", len(job.Steps), len(job.Gaps), len(job.Invokes))
	}
}

func TestProgramsPastTheLimitsAreGaps(t *testing.T) {
	var forking, chain strings.Builder
	for i := range 30 {
		fmt.Fprintf(&forking, "create proc p%d @v int as insert o (x) values (@v) set @v += 1 exec p%[3]d @v select @v += a from t%[2]d exec p%[3]d @v\ngo\n", i, i, i+1)
	}
	for i := range 2 * maxCalls {
		fmt.Fprintf(&chain, "create proc p%d as create table ##t (a int) exec p%d\ngo\n", i, i+1)
	}
	for name, script := range map[string]string{
		"blocks":         strings.Repeat("if 1 = 1 begin ", 5000) + "select 1",
		"calls":          chain.String(),
		"forking calls":  forking.String(),
		"text that runs": "declare @s varchar(99) = 'exec sp_executesql @s, N''@s varchar(99)'', @s' exec sp_executesql @s, N'@s varchar(99)', @s",
	} {
		found := false
		for _, result := range Analyze(Options{}, jobsOf("sqlserver", script)...) {
			found = found || slices.ContainsFunc(result.Job.Gaps, func(gap graph.Gap) bool { return gap.Code == graph.GapLimit })
		}
		if !found {
			t.Errorf("%s: no gap says that a limit was reached", name)
		}
	}
}

func TestTextThatDoublesBecomesUnknown(t *testing.T) {
	script := "declare @s varchar(max) = 'x'\n" + strings.Repeat("set @s = @s + @s\n", 60) + "exec (@s)"
	gaps := Analyze(Options{}, jobsOf("sqlserver", script)...)[0].Job.Gaps
	if len(gaps) != 1 || gaps[0].Severity != graph.Warning {
		t.Errorf("gaps %v, want one warning", gaps)
	}
}

func checkNoFault(tb testing.TB, dialect, script string) {
	tb.Helper()
	for _, result := range Analyze(Options{Uses: true}, jobsOf(dialect, script)...) {
		for _, gap := range result.Job.Gaps {
			if strings.Contains(gap.Message, sql.InternalFault) {
				tb.Fatalf("%s: %q: %s", dialect, script, gap.Message)
			}
		}
	}
}

func FuzzRoutines(f *testing.F) {
	for _, fixture := range fixturesIn(f, routineFixtures) {
		f.Add(uint8(slices.Index(engine.Names(), fixture.dialect)), fixture.sql) //nolint:gosec // there are few engines
	}
	f.Fuzz(func(t *testing.T, dialect uint8, script string) {
		checkNoFault(t, engine.All[int(dialect)%len(engine.All)].Name, script)
	})
}

// BenchmarkRoutines traces the same writes as plain statements, and inside a procedure with variables and control flow.
func BenchmarkRoutines(b *testing.B) {
	const write = `insert into dw.sales_%d (buyer, day, cents, region)
  select o.buyer, o.day, sum(o.amount * r.rate) as cents, max(u.region) as region
  from ods.orders o join ods.rates r on r.day = o.day left join ods.users u on u.id = o.buyer
  where o.state = 'paid' and o.day > %s group by o.buyer, o.day;
`
	var plain, body strings.Builder
	for i := range 50 {
		fmt.Fprintf(&plain, write, i, "sysdate")
		fmt.Fprintf(&body, "select max(day) into v_since from dw.sales_%d;\nif v_since is not null then\n"+write+"v_rows := v_rows + sql%%rowcount;\nend if;\n", i, i, "v_since")
	}
	for _, c := range [][2]string{{"plain", plain.String()}, {"procedure", "create procedure p is v_since date; v_rows number; begin\n" + body.String() + "end;"}} {
		b.Run(c[0], func(b *testing.B) {
			b.SetBytes(int64(len(c[1])))
			for b.Loop() {
				Analyze(Options{Uses: true}, jobsOf("oracle", c[1])...)
			}
		})
	}
}

func TestRoutinesOfOneFileDoNotShareAnUnknownName(t *testing.T) {
	results := Analyze(Options{}, jobsOf("sqlserver", `create proc fill @t sysname as exec ('insert ' + @t + ' (x) select a from t')
go
create proc drain @t sysname as exec ('insert o (x) select x from ' + @t)`)...)
	if filled, drained := results[1].Job.Steps[0].Target, results[2].Job.Steps[0].Edges[0].From; filled == drained {
		t.Errorf("both have %s", filled)
	}
}

func TestAJobDeclaresOnlyWhatOtherJobsCanSee(t *testing.T) {
	job := Analyze(Options{}, jobsOf("sqlserver", `declare @name sysname = 'built'
exec ('create table ' + @name + ' (a int)')
exec ('create table written (a int)')`)...)[0].Job
	if len(job.Tables) != 1 || job.Tables[0].Name != "sqlserver:dbo.written" {
		t.Errorf("it declares %v, want only the table that is written out", job.Tables)
	}
}

func TestTemporaryFunctionKeepsItsLines(t *testing.T) {
	script := Script{Origin: Origin{File: "f.sql", Line: 1}, Dialect: "spark", Text: "select 1;\ncreate temporary function f() returns int\nreturn (select max(a) from t)"}
	result := Analyze(Options{}, &Job{Units: []Unit{script}})[0]
	if last := result.Statements[len(result.Statements)-1]; last.Line != 3 || len(last.Reads) != 1 {
		t.Errorf("its body is %+v", last)
	}
}

func TestABodyThatLacksItsSelectIsASyntaxGap(t *testing.T) {
	results := Analyze(Options{}, jobsOf("postgres", "create function f() returns table (a int) language sql as $$ a from t $$")...)
	for _, result := range results {
		if gaps := result.Job.Gaps; len(gaps) == 1 && gaps[0].Code == "syntax" {
			return
		}
	}
	t.Errorf("got %+v", results[0].Job.Gaps)
}
