package export_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/graph/store"
	"github.com/riverhead-lineage/riverhead/graph/store/sqlite"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

func step(from, to string, columns ...graph.ColumnEdge) graph.Step {
	return graph.Step{
		Kind: "insert", Line: 1, Dialect: "hive", SQL: "fill " + to, Target: to,
		Edges: []graph.Edge{{From: from, To: to, Columns: columns}},
	}
}

func job(name string, steps ...graph.Step) *graph.Job {
	return &graph.Job{Source: "etl", Name: name, Kind: "sql", Steps: steps}
}

func storeOf(t testing.TB, jobs ...*graph.Job) store.Store {
	t.Helper()
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if err := db.Put(t.Context(), jobs); err != nil {
		t.Fatal(err)
	}
	return db
}

// shop is mysql:shop.orders -> ods.orders -> dw.orders -> ads.report, and apart from those ods.users -> tmp.users.
func shop(t *testing.T) store.Store {
	model := job("model.sql",
		step("ods.orders", "dw.orders",
			graph.ColumnEdge{From: "amount", To: "loss", Kind: graph.Transformation, Expression: "-amount"},
			graph.ColumnEdge{From: "id", To: "id", Kind: graph.Identity},
			graph.ColumnEdge{From: "state", Kind: graph.Filter}),
		step("ods.users", "tmp.users"))
	model.Tables = []graph.Table{{Name: "dw.orders", Kind: graph.View, Columns: []graph.Column{{Name: "id", Type: "int"}, {Name: "loss"}}}}
	load := job("load.sh", step("mysql:shop.orders", "ods.orders", graph.ColumnEdge{From: "id", To: "id", Kind: graph.Identity}))
	load.Runs = &graph.Runs{IDs: []uint64{1}} // logged, at no known time
	return storeOf(t, model, load,
		job("report.sql", step("dw.orders", "ads.report", graph.ColumnEdge{From: "loss", To: "total", Kind: graph.Aggregation, Expression: "sum(loss)"})))
}

func write(t *testing.T, db store.Reader, request export.Request) string {
	t.Helper()
	var out strings.Builder
	if err := export.Write(t.Context(), &out, db, request); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	db := shop(t)
	for name, test := range map[string]struct {
		request export.Request
		want    string
	}{
		"the whole graph": {export.Request{Format: "csv"}, `
source_table,sink_table,value
dw.orders,ads.report,1
mysql:shop.orders,ods.orders,1
ods.orders,dw.orders,1
ods.users,tmp.users,1`},
		"stripping never merges two tables": {export.Request{Format: "csv", StripDatabase: true, Exclude: regexp.MustCompile(`^tmp\.`)}, `
source_table,sink_table,value
dw.orders,report,1
mysql:shop.orders,ods.orders,1
ods.orders,dw.orders,1`},
		"columns, with formulas defused and bare edges kept": {export.Request{Format: "columns", Exclude: regexp.MustCompile(`^(ads|mysql)`)}, `
source_table,source_column,sink_table,sink_column,kind,expression
ods.orders,id,dw.orders,id,identity,
ods.orders,amount,dw.orders,loss,transformation,'-amount
ods.orders,state,dw.orders,,filter,
ods.users,,tmp.users,,,`},
		"a column's closure": {export.Request{Format: "columns", Query: query.Query{Table: "dw.orders", Column: "loss"}}, `
source_table,source_column,sink_table,sink_column,kind,expression
ods.orders,amount,dw.orders,loss,transformation,'-amount
dw.orders,loss,ads.report,total,aggregation,sum(loss)`},
		"mermaid": {export.Request{Format: "mermaid", Direction: "downstream", Query: query.Query{Table: "ods.orders", Depth: 1}}, `
flowchart LR
  n0["ods.orders"]
  n1("dw.orders")
  n0 --> n1`},
		"dot": {export.Request{Format: "dot", Direction: "upstream", Query: query.Query{Table: "ods.orders"}}, `
digraph lineage {
  rankdir=LR;
  "ods.orders" [shape=box];
  "mysql:shop.orders" [shape=box];
  "mysql:shop.orders" -> "ods.orders";
}`},
		"json": {export.Request{Format: "json", Query: query.Query{Table: "tmp.users"}}, `
{"tables":[{"name":"tmp.users","kind":"table","distance":0},{"name":"ods.users","kind":"table","distance":1}],` +
			`"edges":[{"from":"ods.users","to":"tmp.users","jobs":["etl/model.sql"]}],"truncated":false}`},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want[1:]+"\n", write(t, db, test.request)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCycleIsExportedOnce(t *testing.T) {
	db := storeOf(t, job("loop.sql", step("db.a", "db.b"), step("db.b", "db.a"), step("db.a", "db.a")))
	var lineage query.Lineage
	if err := json.Unmarshal([]byte(write(t, db, export.Request{Format: "json", Query: query.Query{Table: "db.a"}})), &lineage); err != nil {
		t.Fatal(err)
	}
	if len(lineage.Tables) != 2 || len(lineage.Edges) != 3 {
		t.Errorf("got %+v", lineage)
	}
}

func TestManyBatchesLoseNothing(t *testing.T) {
	w := warehouse.New(1100, 1)
	var jobs []*graph.Job
	for i := range w.Len() {
		jobs = append(jobs, w.Job(i))
	}
	var lineage query.Lineage
	if err := json.Unmarshal([]byte(write(t, storeOf(t, jobs...), export.Request{Format: "json"})), &lineage); err != nil {
		t.Fatal(err)
	}
	if len(lineage.Tables) != w.Len() || len(lineage.Edges) != w.Edges() {
		t.Errorf("got %d tables and %d edges, want %d and %d", len(lineage.Tables), len(lineage.Edges), w.Len(), w.Edges())
	}
}

func TestNamesStayText(t *testing.T) {
	for _, name := range []string{"=1+1", "+a", "-a", "@a", "\t=a", "\r=a", " =a"} {
		var out strings.Builder
		if err := export.Reached(&out, &query.Lineage{Tables: []query.Node{{Name: name}}}); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil || rows[1][0] != "'"+name {
			t.Errorf("%q became %q (%v)", name, rows, err)
		}
	}

	picture := export.Picture{Arrows: []export.Arrow{{From: "${db}.订单", To: "a\"]\n<b>\\", Label: "|x|", Dashed: true}}}
	var mermaid, dot strings.Builder
	if err := errors.Join(picture.Mermaid(&mermaid), picture.DOT(&dot)); err != nil {
		t.Fatal(err)
	}
	if want := `flowchart LR
  n0["#36;#123;db#125;.订单"]
  n1["a#34;#93;#10;#60;b#62;#92;"]
  n0 -.->|"#124;x#124;"| n1
`; mermaid.String() != want {
		t.Errorf("got %s", &mermaid)
	}
	if want := `"${db}.订单" -> "a\"]\n<b>\\" [label="|x|", style=dashed];`; !strings.Contains(dot.String(), want) {
		t.Errorf("got %s", &dot)
	}
}

func TestBadRequestsWriteNothing(t *testing.T) {
	db := shop(t)
	for want, request := range map[string]export.Request{
		"choose from csv":  {Format: "xml"},
		"choose from both": {Format: "csv", Direction: "up"},
		"needs a table":    {Format: "csv", Query: query.Query{Column: "id"}},
		"dw.orders":        {Format: "json", Query: query.Query{Table: "dw.ordres"}},
	} {
		var out strings.Builder
		if err := export.Write(t.Context(), &out, db, request); err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("%+v: got %v and %q, want an error with %q", request, err, &out, want)
		}
	}
}
