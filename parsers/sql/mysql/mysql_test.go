package mysql_test

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
	"github.com/riverhead-lineage/riverhead/parsers/sql/mysql"
)

const schema = `create table t (a int, b int, c int); create table u (a int, d int); create table v (e int);
	create table w (e int); create table x (f int); create table o (a int, b int, c int);`

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func statements(tb testing.TB, file string) []string {
	tb.Helper()
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		tb.Fatal(err)
	}
	_, body, _ := strings.Cut(string(text), "\n")
	return strings.Split(strings.TrimSuffix(body, ";\n"), ";\n")
}

// disagreement compares all that is traced from a statement, spans and formulas included, under the two front ends.
// The body of a procedure is always read by our own parser.
func disagreement(text string) string {
	ours, theirs := trace("create procedure p() begin\n"+text+";\nend"), trace("\n"+text)
	if reflect.DeepEqual(ours, theirs) {
		return ""
	}
	return cmp.Diff(ours, theirs, cmpopts.SortSlices(func(a, b graph.ColumnEdge) bool { return fmt.Sprint(a) < fmt.Sprint(b) }))
}

func trace(text string) graph.Job {
	job := func(name, text string) *resolve.Job {
		return &resolve.Job{Job: graph.Job{Name: name}, Units: []resolve.Unit{resolve.Script{Text: text}}}
	}
	options := resolve.Options{Dialect: "mysql", Database: "shop", Results: true, Formulas: true}
	traced := resolve.Analyze(options, job("schema", schema), job("case", text))[1].Job
	traced.Routine = "" // a procedure only serves to keep a statement from the front end
	return traced
}

func TestOnlyStatementsOutsideProceduresReachTheFrontEnd(t *testing.T) {
	var seen []string
	p := sql.Parser{Frontend: func(text string) (sql.Statement, bool) {
		seen = append(seen, text)
		return mysql.Parse(text)
	}}
	dialect, _ := engine.Named("mysql")
	for p.Reset("create procedure p() begin select 1; end; select 2", dialect); p.Next() != nil; {
		continue
	}
	if slices.Contains(seen, "select 1") || !slices.Contains(seen, "select 2") {
		t.Errorf("the front end saw %q, so the comparison of the two would prove nothing", seen)
	}
}

func TestFrontEndsAgree(t *testing.T) {
	for _, text := range statements(t, "read.sql") {
		if _, ok := mysql.Parse(text); !ok {
			t.Errorf("declined: %s", text)
		} else if diff := disagreement(text); diff != "" {
			t.Errorf("%s\n(-ours +vitess):\n%s", text, diff)
		}
	}
}

func TestDeclines(t *testing.T) {
	cases := append(statements(t, "declined.sql"),
		"", "select 1; select 2", "select 'open",
		"select "+strings.Repeat("(", 100)+"1"+strings.Repeat(")", 100),
		"select a"+strings.Repeat(" + a", 1<<20))
	for _, text := range cases {
		if statement, ok := mysql.Parse(text); ok || statement != nil {
			t.Errorf("accepted: %.80s", text)
		}
	}
}

func expression(t *rapid.T, depth int) string {
	forms := []string{"a", "t.b", "`c`", "1", "'a'"}
	if depth > 0 {
		forms = append(forms, "% + %", "(% and %)", "(% in (%, %))", "if(%, %, %)", "case when % then % else % end",
			"cast(% as char)", "trim(% from %)", "(interval (%) day + %)", "max(%) over (partition by % order by %)",
			"(select % from u where %)", "exists (select 1 from v where e = (%))", "udf(%)", "/* a, */ %")
	}
	parts := strings.Split(rapid.SampledFrom(forms).Draw(t, "form"), "%")
	for i := range len(parts) - 1 {
		parts[i] += expression(t, depth-1)
	}
	return strings.Join(parts, "")
}

func TestFrontEndsAgreeOnAnyExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := fmt.Sprintf("insert into o (a, b) select %s x, %s as y from t where %s",
			expression(t, 3), expression(t, 2), expression(t, 2))
		if diff := disagreement(text); diff != "" {
			t.Fatalf("%s\n(-ours +vitess):\n%s", text, diff)
		}
	})
}

// FuzzParse checks that whatever is accepted can be traced.
func FuzzParse(f *testing.F) {
	for _, text := range append(statements(f, "read.sql"), statements(f, "declined.sql")...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, ok := mysql.Parse(text); !ok {
			return
		}
		job := &resolve.Job{Units: []resolve.Unit{resolve.Script{Text: text, Dialect: "mysql"}}}
		for _, gap := range resolve.Analyze(resolve.Options{Results: true, Formulas: true}, job)[0].Job.Gaps {
			if strings.HasPrefix(gap.Message, "Riverhead failed") {
				t.Fatal(gap.Message)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	all := statements(b, "read.sql")
	b.SetBytes(int64(len(strings.Join(all, ""))))
	b.ReportAllocs()
	for b.Loop() {
		for _, text := range all {
			mysql.Parse(text)
		}
	}
}
