package trino

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	rt "github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func event(id, state, query string) string {
	return fmt.Sprintf(`{"metadata":{"queryId":%q,"queryState":%q,"query":%q,"tables":[
	  {"catalog":"hive","schema":"ods","table":"base","directlyReferenced":false},{"catalog":"hive","schema":"ods","table":"s","columns":[{"column":"k"}],"directlyReferenced":true}]},
	 "context":{"catalog":"hive","schema":"dw"},"endTime":"2024-05-01T02:00:00.5Z",
	 "ioMetadata":{"output":{"catalogName":"hive","schema":"dw","table":"t","columns":[
	  {"columnName":"a","sourceColumns":[{"catalog":"hive","schema":"ods","table":"s","columnName":"a"}]}]}}}`, id, state, query)
}

func TestEvents(t *testing.T) {
	for query, want := range map[string][]string{
		"insert into t select max(a) from ods.s where b > 1": {"ods.s.a -> dw.t.a aggregation", "ods.s.b -> dw.t filter"},
		"insert into t select * from ods.s":                  {"ods.s.a -> dw.t.a identity"},
		"explain analyze insert into t select a from ods.s":  {"ods.s.a -> dw.t.a identity"},
		"execute immediate 'insert into t select a from ods.s where b = ''x'' and c = ?' using 1": {
			"ods.s.a -> dw.t.a identity", "ods.s.b -> dw.t filter", "ods.s.c -> dw.t filter",
		},
		"refresh materialized view t": {"ods.s.a -> dw.t.a identity"},
		"execute p":                   {"ods.s.a -> dw.t.a identity", "gap unsupported line 1"},
		// The event tells whose a and k are, and nothing of n.
		"insert into t select sum(a) from ods.s join ods.r on k = r.id\nwhere n > 1": {
			"ods.s.a -> dw.t.a aggregation", "ods.s.k -> dw.t join", "ods.r.id -> dw.t join", "gap ambiguous_column line 1",
		},
	} {
		t.Run(query, func(t *testing.T) {
			jobs, err := Receive([]byte(event("1", "FINISHED", query)))
			if err != nil {
				t.Fatal(err)
			}
			rt.Want(t, rt.Lines(jobs), want...)
		})
	}
}

func TestOnlyFinishedQueriesCount(t *testing.T) {
	const query = "insert into t select a from ods.s where b = "
	events := []string{event("1", "QUEUED", query+"1"), event("1", "FINISHED", query+"1"), event("2", "FAILED", query+"2"), event("3", "FINISHED", query+"3")}
	jobs := rt.Read(t, Events, strings.Join(events, "\n"))
	if len(jobs) != 1 || jobs[0].Runs.Count != 2 || jobs[0].Runs.Last.IsZero() {
		t.Errorf("got %+v", jobs)
	}
}

func TestReceiveRefusesWhatIsNoEvent(t *testing.T) {
	for _, body := range []string{"", "{", "{}", "[1]", `{"metadata":{"queryId":7}}`} {
		if _, err := Receive([]byte(body)); err == nil {
			t.Errorf("%q is accepted", body)
		}
	}
}

func TestPlansInEveryVariantAndFrame(t *testing.T) {
	const constraint = `[{"columnName":"dt","type":"varchar","domain":{"ranges":[{"low":{"value":"","bound":"EXACTLY"},"high":{"bound":"BELOW"}}]}}]`
	for _, constraints := range []string{`"constraint":{"none":false,"columnConstraints":` + constraint + "}", `"columnConstraints":` + constraint, `"columns":` + constraint} {
		compact := `{"inputTableColumnInfos":[{"table":{"catalog":"hive","schemaTable":{"schema":"ods","table":"s"}},` + constraints +
			`,"estimate":{"cpuCost":"NaN"}}],"outputTable":{"catalog":"hive","schemaTable":{"schema":"dw","table":"t"}}}`
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(compact), "", "  ")
		framed := func(before, after string) string {
			return "  Query Plan\n------------\n" + before + strings.ReplaceAll(indented.String(), "\n", after+"\n"+before) + "\n(1 row)\n"
		}
		cell, _ := json.Marshal(map[string]string{"Query Plan": indented.String()})
		for _, text := range []string{
			compact, indented.String(), framed(" ", "   "), framed(" ", "  +"), framed("| ", " |"), string(cell),
			`"` + strings.ReplaceAll(indented.String(), `"`, `""`) + `"`,
		} {
			jobs := rt.Read(t, Plans, text)
			if len(jobs) != 1 {
				t.Fatalf("%d jobs from %s", len(jobs), text)
			}
			if got := rt.Lines(jobs); len(got) != 2 || !strings.HasPrefix(got[0], "gap tables_only") || got[1] != "ods.s.dt -> dw.t filter" {
				t.Errorf("got %q from %s", got, text)
			}
			if got := resolve.Analyze(resolve.Options{}, jobs...)[0].Job.Steps[0].Edges[0].Columns[0].Expression; got != "dt >= ''" {
				t.Errorf("the condition is %q", got)
			}
		}
	}
}

func TestAPlanThatNamesNothingOrIsCutOffIsAGap(t *testing.T) {
	rt.Want(t, rt.Lines(rt.Read(t, Plans, "{\"inputTableColumnInfos\":[]}\n{\"inputTableColumnInfos\":[{")), "gap unreadable line 1", "gap unreadable line 2")
}

func TestConditions(t *testing.T) {
	point := func(value string) string {
		return fmt.Sprintf(`{"low":{"value":%q,"bound":"EXACTLY"},"high":{"value":%[1]q,"bound":"EXACTLY"}}`, value)
	}
	for constraint, want := range map[string]string{
		`{"typeSignature":"varchar(3)","domain":{"ranges":[` + point("o'k") + `]}}`:                                            "c = 'o''k'",
		`{"type":"bigint","domain":{"nullsAllowed":true,"ranges":[` + point("1") + "," + point("2") + `]}}`:                    "(c IN (1, 2) OR c IS NULL)",
		`{"type":"double","domain":{"ranges":[{"low":{"value":"1","bound":"ABOVE"},"high":{"value":"5","bound":"EXACTLY"}}]}}`: "c > 1 AND c <= 5",
		`{"type":"date","domain":{"ranges":[{"low":{"bound":"ABOVE"},"high":{"bound":"BELOW"}}]}}`:                             "c IS NOT NULL",
	} {
		if got := conditionOf("c", gjson.Parse(constraint)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestACreateThatFoundItsTableWritesNothing(t *testing.T) {
	const query = "create table if not exists t as select a from ods.s"
	skipped := `{"metadata":{"queryId":"2","queryState":"FINISHED","query":"` + query + `"},"context":{"catalog":"hive","schema":"dw"},
		"endTime":"2024-05-02T02:00:00Z","ioMetadata":{"inputs":[],"output":{"catalogName":"hive","schema":"dw","table":"t","columns":[]}}}`
	rt.Want(t, rt.Lines(rt.Read(t, Events, skipped)))
	rt.Want(t, rt.Lines(rt.Read(t, Events, event("1", "FINISHED", query)+"\n"+skipped)), "ods.s.a -> dw.t.a identity")
}
