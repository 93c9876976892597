package records

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers"
	rt "github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

var examples = map[string][]string{
	"maxcompute/tasks_history.csv": {
		"bakery.ods_receipts -> bakery.dwd_sales", "bakery.dwd_sales -> bakery.ads_city_sales", "bakery.dim_shops -> bakery.ads_city_sales",
		"bakery.dwd_sales -> bakery.ads_forecast", "gap tables_only line 24",
	},
	"hive-log/hiveserver2.log": {
		"hdfs:/in/loans -> library.loans", "library.loans -> library.fines", "library.fines -> library.reminders",
		"library.members -> library.reminders", "library.reminders -> hdfs:/out/reminders",
	},
	"trino/events.jsonl":       {"ferry.routes -> ferry.route_load", "ferry.sailings -> ferry.route_load"},
	"trino/explain.txt":        {"ferry.route_load -> ferry.busy_routes", "gap tables_only line 3"},
	"openlineage/events.jsonl": {"postgres:orchard.public.pickings -> orchard.harvest", "s3://orchard/seasons.csv -> orchard.harvest"},
}

func example(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func claimants(name string, data []byte) (formats []parsers.RecordFormat) {
	for _, format := range Formats {
		if format.Claims(name, data) {
			formats = append(formats, format)
		}
	}
	return formats
}

func sumOf(files ...[]*resolve.Job) []*resolve.Job {
	var sum Sum
	for i, jobs := range files {
		sum.Add(fmt.Sprint(i), jobs)
	}
	return sum.Take()
}

func TestEachExampleHasOneFormatAndCountsOnce(t *testing.T) {
	for name, want := range examples {
		t.Run(name, func(t *testing.T) {
			data := example(t, name)
			formats := claimants(name, data)
			if len(formats) != 1 || len(claimants("notes.md", data)) > 0 {
				t.Fatalf("%d formats claim it", len(formats))
			}
			once := rt.Read(t, formats[0], string(data))
			twice := sumOf(rt.Read(t, formats[0], string(data)), once)
			rt.Want(t, rt.Tables(twice), want...)
			for i, job := range twice {
				if job.Runs.Count != once[i].Runs.Count {
					t.Errorf("%s ran %d times, and then %d", job.Name, once[i].Runs.Count, job.Runs.Count)
				}
			}
		})
	}
}

func TestASumKeepsTheNewestWhateverTheOrder(t *testing.T) {
	day := func(date, from string) []*resolve.Job {
		text := "task_catalog,ext_node_name,end_time,operation_text\np,n," + date + ",insert into t select a from " + from
		return rt.Read(t, claimants("a.csv", []byte(text))[0], text)
	}
	older, newer := day("2024-05-01", "a"), day("2024-05-02", "b")
	for _, jobs := range [][]*resolve.Job{{older[0], newer[0]}, {newer[0], older[0]}} {
		merged := sumOf(jobs[:1], jobs[1:])
		rt.Want(t, rt.Tables(merged), "p.b -> p.t")
		if runs := merged[0].Runs; runs.Count != 2 || runs.First.Day() != 1 || runs.Last.Day() != 2 {
			t.Errorf("got %+v", runs)
		}
	}
}

func FuzzFormats(f *testing.F) {
	for name := range examples {
		f.Add(example(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range claimants("records", data) {
			jobs, _ := format.Read("records", bytes.NewReader(data))
			for _, result := range resolve.Analyze(resolve.Options{}, jobs...) {
				if result.Job.Name == "" || result.Job.Source == "" {
					t.Errorf("%s gives a job without a name", format.Name)
				}
			}
		}
	})
}

var readOnly = map[string]string{
	"hive":       "2024-05-01T02:00:07,120  INFO [main] ql.Driver: Executing command(queryId=#): select a from d.s where b = #",
	"maxcompute": `{"task_catalog":"d","inst_id":"#","ext_node_name":"n","end_time":"2024-05-01 02:00:0#","operation_text":"select a from s where b = #"}`,
	"trino":      `{"metadata":{"queryId":"#","queryState":"FINISHED","query":"select a from d.s where b = #"},"endTime":"2024-05-01T02:00:0#Z"}`,
	"openlineage": `{"eventType":"COMPLETE","eventTime":"2024-05-01T02:00:0#Z","run":{"runId":"#"},"job":{"namespace":"n","name":"j"},` +
		`"inputs":[{"namespace":"hive://h","name":"d.s"}]}`,
}

func TestAQueryThatOnlyReadsIsAJobWithItsUses(t *testing.T) {
	for name, record := range readOnly {
		text := strings.ReplaceAll(record, "#", "1") + "\n" + strings.ReplaceAll(record, "#", "2")
		results := resolve.Analyze(resolve.Options{Uses: true}, rt.Read(t, claimants("a", []byte(text))[0], text)...)
		if job := results[0].Job; len(results) != 1 || job.Runs.Count != 2 || job.Runs.Last.IsZero() || len(job.Steps) > 0 || len(job.Uses) != 1 || job.Uses[0].Table != "d.s" {
			t.Errorf("%s gives %+v", name, job)
		}
	}
}

func TestNoDataOfAQueryIsKept(t *testing.T) {
	const query = "insert into d.t select concat(a, 'Canary') a from d.s where b = 73317331"
	for _, text := range []string{
		`{"task_catalog":"d","ext_node_name":"n","operation_text":"` + query + `"}`,
		`{"version":"1.0","queryText":"insert into d.t select * from d.v where b = 73317331","edges":[{"sources":[1],"targets":[0],"expression":"concat(a, 'Canary')"}],` +
			`"vertices":[{"id":0,"vertexType":"COLUMN","vertexId":"d.t.a"},{"id":1,"vertexType":"COLUMN","vertexId":"d.s.a"}]}`,
		`{"metadata":{"queryId":"1","queryState":"FINISHED","query":"` + query + ` and ('Canary'"}}`,
		`{"inputTableColumnInfos":[{"table":{"catalog":"hive","schemaTable":{"schema":"d","table":"s"}},"columns":[{"columnName":"c","type":"varchar",` +
			`"domain":{"ranges":[{"low":{"value":"Canary","bound":"EXACTLY"},"high":{"bound":"BELOW"}}]}}]}],"outputTable":{"catalog":"hive","schemaTable":{"schema":"d","table":"t"}}}`,
		`{"eventType":"COMPLETE","eventTime":"2024-05-01T02:00:00Z","run":{"runId":"1","facets":{"parent":{"run":{"runId":"2"}}}},` +
			`"job":{"namespace":"n","name":"j","facets":{"sql":{"query":"` + query + `"}}},"inputs":[{"namespace":"mysql://me:Canary@h","name":"d.s"}],` +
			`"outputs":[{"namespace":"hive://h","name":"d.t","facets":{"columnLineage":{"fields":{"a":{"inputFields":[` +
			`{"namespace":"mysql://me:Canary@h","name":"d.s","field":"a","transformations":[{"description":"concat(a, 'Canary')"}]}]}}}}}]}`,
	} {
		for _, result := range resolve.Analyze(resolve.Options{Uses: true}, rt.Read(t, claimants("a", []byte(text))[0], text)...) {
			if kept := fmt.Sprintf("%+v %+v", result.Job, result.Job.Runs); strings.Contains(kept, "Canary") || strings.Contains(kept, "73317331") {
				t.Errorf("data is kept in %s", kept)
			}
		}
	}
}
