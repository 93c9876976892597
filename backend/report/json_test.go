package report

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func checkString(t interface{ Fatalf(string, ...any) }, s string) {
	written := AppendString(make([]byte, 0, 64), s)
	var got string
	if err := json.Unmarshal(written, &got); err != nil || got != string([]rune(s)) {
		t.Fatalf("%q was written as %s, which reads as %q, %v", s, written, got, err)
	}
	if Clean(string(written)) != string(written) {
		t.Fatalf("%q holds a raw control character", written)
	}
}

func TestEveryByteIsEscapedAtEveryPlace(t *testing.T) {
	for b := range 256 {
		for at := range 26 {
			text := []byte(strings.Repeat("a", 26))
			text[at] = byte(b)
			for end := at + 1; end <= len(text); end++ {
				checkString(t, string(text[:end]))
			}
			checkString(t, string(text[:at])+string(rune(b)))
		}
	}
}

func FuzzAppendString(f *testing.F) {
	f.Add("sum(\"金额\")\n\\ \u202e\u2028")
	f.Fuzz(func(t *testing.T, s string) { checkString(t, s) })
}

// A field that is added to the model and not to the appender fails here.
func TestParseJSONSaysWhatEncodingJSONSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		result := resolve.Result{Statements: rapid.SliceOfN(rapid.Make[resolve.Statement](), 0, 2).Draw(t, "statements")}
		result.Job.Gaps = rapid.SliceOfN(rapid.Make[graph.Gap](), 0, 2).Draw(t, "gaps")
		for i := range result.Job.Gaps {
			result.Job.Gaps[i].Mentions = nil // they mean something only to a store
		}
		for _, s := range result.Statements {
			for _, edge := range s.Edges {
				for i := range edge.Columns {
					edge.Columns[i].Kind = graph.Join
					edge.Columns[i].Change %= 4
				}
			}
		}
		var out bytes.Buffer
		p := NewParseJSON(&out)
		p.Fields = map[string]any{"dialect": "hive"}
		if err := p.Add(&result); err != nil || p.Close() != nil {
			t.Fatal(err)
		}
		type answer struct {
			Statements []resolve.Statement
			Edges      []graph.Edge
			Gaps       []graph.Gap
			Dialect    string
		}
		var got, want answer
		expected, _ := json.Marshal(answer{result.Statements, nil, result.Job.Gaps, "hive"})
		if json.Unmarshal(out.Bytes(), &got) != nil || json.Unmarshal(expected, &want) != nil {
			t.Fatalf("not JSON: %s", &out)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestEdgesAreSummedOverStepsAndLoseTheirSpans(t *testing.T) {
	step := func(from, to, column string) graph.Step {
		columns := []graph.ColumnEdge{{From: column, Kind: graph.Join, Span: graph.Span{1, 2}}}
		return graph.Step{Target: to, Edges: []graph.Edge{{From: from, To: to, Columns: columns}}}
	}
	twice := step("a", "b", "x")
	twice.Edges[0].Columns = append(twice.Edges[0].Columns, graph.ColumnEdge{From: "x", Kind: graph.Join, Span: graph.Span{5, 6}})
	var out strings.Builder
	p := NewParseJSON(&out)
	for _, steps := range [][]graph.Step{{step("a", "c", "y"), twice, {Target: "d"}}, {step("a", "c", "x"), step("a", "c", "y")}} {
		if err := p.Add(&resolve.Result{Job: graph.Job{Steps: steps}}); err != nil {
			t.Fatal(err)
		}
	}
	want := `"edges":[
{"from":"a","to":"b","columns":[{"from":"x","kind":"join"}]},
{"from":"a","to":"c","columns":[{"from":"x","kind":"join"},{"from":"y","kind":"join"}]}
]`
	if err := p.Close(); err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("got %s, %v", &out, err)
	}
}

func TestEmptyAnswerHasItsArrays(t *testing.T) {
	var out bytes.Buffer
	if err := NewParseJSON(&out).Close(); err != nil {
		t.Fatal(err)
	}
	if got := strings.ReplaceAll(out.String(), "\n", ""); got != `{"statements":[],"edges":[],"gaps":[]}` {
		t.Error(got)
	}
}

func TestJSONEscapesWhatATerminalObeys(t *testing.T) {
	var out bytes.Buffer
	if err := JSON(&out, "<营收>\x1b\u009b\x7f\u202e"); err != nil {
		t.Fatal(err)
	}
	if want := `"<营收>\u001b\u009b\u007f\u202e"` + "\n"; out.String() != want {
		t.Errorf("got %s, want %s", &out, want)
	}
}

// BenchmarkEdgeJSON is the reason for the appender: the edges are nearly all that parse prints.
func BenchmarkEdgeJSON(b *testing.B) {
	edge := graph.Edge{From: "ods.order_lines", To: "dw.daily_sales"}
	for i := range int32(10) {
		name := fmt.Sprint("net_amount_", i)
		edge.Columns = append(edge.Columns,
			graph.ColumnEdge{From: name, To: name, Kind: graph.Identity, Span: graph.Span{100 * i, 100*i + 12}},
			graph.ColumnEdge{From: name, To: "total", Kind: graph.Aggregation, Expression: "sum(" + name + " *\n  rate)", Span: graph.Span{900, 1030}},
			graph.ColumnEdge{From: name, Kind: graph.Filter, Span: graph.Span{1200, 1212}})
	}
	b.Run("appender", func(b *testing.B) {
		var buf []byte
		for b.Loop() {
			buf = appendEdge(buf[:0], &edge, true)
		}
	})
	b.Run("library", func(b *testing.B) {
		encoder := json.NewEncoder(io.Discard)
		for b.Loop() {
			_ = encoder.Encode(&edge)
		}
	})
}
