package openlineage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/riverhead-lineage/riverhead/parsers/records"
	"github.com/riverhead-lineage/riverhead/parsers/records/openlineage"
	rt "github.com/riverhead-lineage/riverhead/parsers/records/recordstest"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func table(name string, facets ...string) string {
	return fmt.Sprintf(`{"namespace":"hive://h:9083","name":%q,"facets":{%s}}`, name, strings.Join(facets, ","))
}

func runEvent(kind string, run, minute int, inputs, outputs string, jobFacets ...string) string {
	return fmt.Sprintf(`{"eventType":%q,"eventTime":"2024-05-01T02:%02d:00Z","run":{"runId":"%d"},"job":{"namespace":"n","name":"j","facets":{%s}},"inputs":[%s],"outputs":[%s]}`,
		kind, minute, run, strings.Join(jobFacets, ","), inputs, outputs)
}

// posted gives what a store holds after each event has been posted by itself.
func posted(events ...string) []*resolve.Job {
	var r openlineage.Receiver
	var sum records.Sum
	for _, e := range events {
		jobs, _ := r.Receive([]byte(e))
		sum.Add("", jobs)
	}
	return sum.Take()
}

// saved gives the jobs of a folder with a file for each event.
func saved(events ...string) []*resolve.Job {
	var sum records.Sum
	for i, e := range events {
		jobs, _ := sum.Read(&openlineage.Format, fmt.Sprint(i), strings.NewReader(e))
		sum.Add(fmt.Sprint(i), jobs)
	}
	return sum.Take()
}

func edges(jobs []*resolve.Job) []string {
	return slices.DeleteFunc(rt.Tables(jobs), func(line string) bool { return strings.HasPrefix(line, "gap tables_only") })
}

func TestRuns(t *testing.T) {
	a, b, out := table("d.a"), table("d.b"), table("d.t")
	whole := runEvent("COMPLETE", 1, 1, a, out)
	for name, c := range map[string]struct{ events, want []string }{
		"events add up":                 {[]string{runEvent("START", 1, 0, a, ""), runEvent("RUNNING", 1, 1, b, ""), runEvent("COMPLETE", 1, 2, "", out)}, []string{"d.a -> d.t", "d.b -> d.t"}},
		"the newest wins":               {[]string{runEvent("COMPLETE", 2, 5, b, out), whole}, []string{"d.b -> d.t"}},
		"a start replaces nothing":      {[]string{whole, runEvent("START", 2, 5, b, out)}, []string{"d.a -> d.t"}},
		"nor does a failure":            {[]string{whole, runEvent("START", 2, 5, b, out), runEvent("FAIL", 2, 6, "", "")}, []string{"d.a -> d.t"}},
		"nor a run whose start is lost": {[]string{whole, runEvent("COMPLETE", 2, 5, "", out)}, []string{"d.a -> d.t"}},
		"a first run shows at once":     {[]string{runEvent("START", 1, 0, a, out)}, []string{"d.a -> d.t", "gap partial_run line 1"}},
		"until it fails":                {[]string{runEvent("START", 1, 0, a, out), runEvent("ABORT", 1, 1, "", "")}, nil},
		"a stream never completes":      {[]string{whole, runEvent("START", 2, 5, b, out, `"jobType":{"processingType":"STREAMING"}`)}, []string{"d.b -> d.t"}},
	} {
		t.Run(name, func(t *testing.T) {
			rt.Want(t, edges(posted(c.events...)), c.want...)
			rt.Want(t, edges(saved(c.events...)), c.want...)
			rt.Want(t, edges(rt.Read(t, openlineage.Format, strings.Join(c.events, "\n"))), c.want...)
		})
	}
}

func TestTheOrderOfEventsDoesNotMatter(t *testing.T) {
	events := []string{
		runEvent("START", 1, 0, table("d.old"), ""), runEvent("COMPLETE", 1, 1, "", table("d.t")),
		runEvent("START", 2, 2, table("d.a"), ""), runEvent("RUNNING", 2, 3, table("d.b"), table("d.t")), runEvent("COMPLETE", 2, 4, "", ""),
		runEvent("START", 3, 5, table("d.failed"), table("d.t")), runEvent("FAIL", 3, 6, "", ""),
	}
	rapid.Check(t, func(t *rapid.T) {
		jobs := posted(rapid.Permutation(slices.Concat(events, events)).Draw(t, "order")...)
		if got := edges(jobs); !slices.Equal(got, []string{"d.a -> d.t", "d.b -> d.t"}) || jobs[0].Runs.Count != 2 {
			t.Fatalf("got %q from %d runs", got, jobs[0].Runs.Count)
		}
	})
}

func TestColumnLineage(t *testing.T) {
	field := func(name, column, transformations string) string {
		return fmt.Sprintf(`{"namespace":"hive://h:9083","name":%q,"field":%q,"transformations":[%s]}`, name, column, transformations)
	}
	first := table("d.t", `"columnLineage":{"fields":{"Total":{"inputFields":[`+
		field("d.a", "Amount", `{"type":"DIRECT","subtype":"AGGREGATION"},{"type":"INDIRECT","subtype":"SORT"}`)+","+
		field("d.a", "k", `{"type":"INDIRECT","subtype":"WINDOW"}`)+`]}},"dataset":[`+field("d.a", "ok", `{"type":"INDIRECT","subtype":"FILTER"}`)+`]}`)
	second := table("d.u", `"columnLineage":{"fields":{"x":{"transformationType":"IDENTITY","inputFields":[`+field("d.b", "x", "")+`]}}}`)
	rt.Want(t, rt.Lines(posted(runEvent("COMPLETE", 1, 0, table("d.a")+","+table("d.b"), first+","+second))),
		"d.a.amount -> d.t.total aggregation", "d.a.amount -> d.t sort", "d.a.k -> d.t.total window", "d.a.ok -> d.t filter", "d.b.x -> d.u.x identity")
}

func TestDropsAndRenames(t *testing.T) {
	changed := func(facet string) []*resolve.Job {
		return posted(runEvent("START", 1, 0, "", ""), runEvent("COMPLETE", 1, 1, "", table("d.t", `"lifecycleStateChange":{`+facet+`}`)))
	}
	if jobs := changed(`"lifecycleStateChange":"DROP"`); len(jobs) > 0 {
		t.Errorf("a drop gives %+v", jobs[0])
	}
	rt.Want(t, edges(changed(`"lifecycleStateChange":"RENAME","previousIdentifier":`+table("d.old"))), "d.old -> d.t")
}

func TestSQLCountsOnlyWhereItAgrees(t *testing.T) {
	with := func(query string) []string {
		return rt.Lines(posted(runEvent("COMPLETE", 1, 0, table("d.a"), table("d.t"), fmt.Sprintf(`"sql":{"query":%q}`, query))))
	}
	rt.Want(t, with("insert into t (x) select y from a"), "d.a.y -> d.t.x identity")
	rt.Want(t, with("insert into t (x) select y from alias_of_a"), "d.a -> d.t", "gap tables_only line 1")
}

func TestNames(t *testing.T) {
	read := func(namespace, name, facets string) string {
		input := fmt.Sprintf(`{"namespace":%q,"name":%q,"facets":{%s}}`, namespace, name, facets)
		return strings.TrimSuffix(edges(posted(runEvent("COMPLETE", 1, 0, input, table("z.z"))))[0], " -> z.z")
	}
	for want, given := range map[string][3]string{
		"dw.sales":                      {"hive://h:9083", "DW.Sales"},
		"dw.trino":                      {"trino://h:8080", "hive.dw.trino"},
		"dw.glue":                       {"arn:aws:glue:eu-west-1:1", "table/dw/glue"},
		"dw.linked":                     {"hdfs://nn:8020", "/w/dw.db/linked", `"symlinks":{"identifiers":[{"namespace":"hdfs://nn:8020/w","name":"dw.linked","type":"TABLE"}]}`},
		"mysql:shop.orders":             {"mysql://root:pw@h:3306", "shop.orders"},
		"postgres:app.public.users":     {"postgresql://h:5432", "app.public.users"},
		"sqlserver:crm.dbo.leads":       {"mssql://h:1433", "crm.dbo.leads"},
		"kafka:orders.v1-raw":           {"kafka://h:9092", "orders.v1-raw"},
		"hdfs:/in/shop":                 {"hdfs://nn:8020", "/in/shop"},
		"file:/tmp/out":                 {"file", "/tmp/out"},
		"s3://bucket/a/b":               {"s3://bucket", "a/b"},
		"spanner:lake.core.orders":      {"spanner://p:i", "lake.core.orders"},
		"crm:api.v2.leads":              {"crm", "API.v2.Leads"},
		"azurecosmos:shop.carts":        {"azurecosmos://h/dbs/shop", "colls/carts"},
		"azurekusto:logs.clicks":        {"azurekusto://h.kusto.windows.net", "logs/clicks"},
		"pubsub:topic:p:orders":         {"pubsub", "topic:p:orders"},
		"box://h/1/Plans/q1.final.xlsx": {"box://h/1", "Plans/q1.final.xlsx"},
		"my_crm:leads":                  {"My CRM", "leads"},
	} {
		if got := read(given[0], given[1], given[2]); got != want {
			t.Errorf("%q gives %s, want %s", given, got, want)
		}
		for _, hosts := range [][]string{nil, {"h:1"}} {
			if namespace, name := openlineage.Identify(want, hosts); read(namespace, name, "") != want {
				t.Errorf("%s comes back from %s, %s as %s", want, namespace, name, read(namespace, name, ""))
			}
		}
	}
}

func TestTimesAsClientsWriteThem(t *testing.T) {
	for _, at := range []string{"2024-05-01T02:00:00.000001", "2024-05-01 02:00:00", "2024-05-01T10:00:00+0800"} {
		jobs := posted(strings.Replace(runEvent("COMPLETE", 1, 0, table("d.a"), table("d.t")), "2024-05-01T02:00:00Z", at, 1))
		if len(jobs) != 1 || jobs[0].Runs.Last.Unix() != 1714528800 {
			t.Errorf("%s is misread", at)
		}
	}
}

func TestBrokenEvents(t *testing.T) {
	good := runEvent("COMPLETE", 1, 0, table("d.a"), table("d.t"))
	for _, broken := range []string{good[:50], "{}", "words", strings.Replace(good, "2024-05-01T", "", 1), strings.Replace(good, `"name":"d.a"`, `"name":1`, 1)} {
		if _, err := new(openlineage.Receiver).Receive([]byte(broken)); err == nil {
			t.Errorf("%s is accepted", broken)
		}
		rt.Want(t, edges(rt.Read(t, openlineage.Format, good+"\n"+broken+"\n"+good)), "d.a -> d.t", "gap unreadable line 2")
	}
	rt.Want(t, edges(rt.Read(t, openlineage.Format, "INFO starting {a}\nINFO ConsoleTransport: "+good+"\nINFO done")), "d.a -> d.t")
}

func TestRunsOfOneParentAddUp(t *testing.T) {
	child := func(parent string, run int, from string) string {
		return strings.Replace(runEvent("COMPLETE", run, run, table(from), table("d.t")), `"run":{`, `"run":{"facets":{"parent":{"run":{"runId":"`+parent+`"}}},`, 1)
	}
	events := []string{child("p", 1, "d.old"), child("q", 2, "d.a"), child("p", 3, "d.other"), child("q", 4, "d.b")}
	rapid.Check(t, func(r *rapid.T) {
		order := rapid.Permutation(events).Draw(r, "order")
		for _, jobs := range [][]*resolve.Job{posted(order...), saved(order...), rt.Read(t, openlineage.Format, strings.Join(order, "\n"))} {
			if got := edges(jobs); !slices.Equal(got, []string{"d.a -> d.t", "d.b -> d.t"}) || jobs[0].Runs.Count != 2 {
				r.Fatalf("got %q from %d runs", got, jobs[0].Runs.Count)
			}
		}
	})
	rt.Want(t, edges(posted(append(events, runEvent("COMPLETE", 5, 5, table("d.c"), table("d.t")))...)), "d.c -> d.t")
}

func TestTheLineageFacet(t *testing.T) {
	entity := func(name string, more ...string) string {
		return strings.Replace(table(name), `"facets":{}`, strings.Join(append(more, `"type":"DATASET"`), ","), 1)
	}
	inputs := func(list ...string) string { return `"inputs":[` + strings.Join(list, ",") + `]` }
	with := func(entries ...string) []*resolve.Job {
		return posted(runEvent("COMPLETE", 1, 0, table("d.a")+","+table("d.b"), table("d.t"), `"lineage":{"entries":[`+strings.Join(entries, ",")+`]}`))
	}
	const own = `{"type":"JOB"}`
	rt.Want(t, edges(with(entity("d.t", inputs(entity("d.a"))), entity("d.u", inputs(entity("d.b"))))), "d.a -> d.t", "d.b -> d.u")
	rt.Want(t, edges(with(entity("d.t", inputs()))))
	rt.Want(t, edges(with(entity("d.t", inputs(own)))), "d.a -> d.t", "d.b -> d.t")
	rt.Want(t, edges(with(entity("d.t", inputs(own)), `{"type":"JOB",`+inputs(entity("d.b"), own)+`}`)), "d.b -> d.t")
	rt.Want(t, edges(with(entity("d.t", inputs(`{"type":"JOB","namespace":"n","name":"far"}`)))), "gap unsupported line 1")
	rt.Want(t, rt.Lines(with(entity("d.t", inputs(entity("d.b", `"field":"ok"`)), `"fields":{"x":{`+inputs(entity("d.a", `"field":"y"`))+`}}`))),
		"d.a.y -> d.t.x transformation", "d.b.ok -> d.t filter")
}

func TestADatasetMayStateItsOwnSources(t *testing.T) {
	about := func(minute int, facet string) string {
		return fmt.Sprintf(`{"eventTime":"2024-05-01T02:%02d:00Z","dataset":%s}`, minute, table("d.v", facet))
	}
	const lineage = `"columnLineage":{"fields":{"x":{"inputFields":[{"namespace":"hive://h:9083","name":"d.a","field":"y"}]}}}`
	rt.Want(t, edges(posted(about(1, lineage), about(2, `"schema":{"fields":[{"name":"x"}]}`))), "d.a -> d.v")
	rt.Want(t, edges(posted(about(1, lineage), about(2, `"columnLineage":{"_deleted":true}`))))
	rt.Want(t, edges(posted(about(1, lineage), about(2, `"lifecycleStateChange":{"lifecycleStateChange":"DROP"}`))))
	rt.Want(t, edges(posted(runEvent("COMPLETE", 1, 0, table("d.v", lineage), table("d.t")))), "d.a -> d.v", "d.v -> d.t")
}

func TestATableIsReachedByItsLocation(t *testing.T) {
	link := `"symlinks":{"identifiers":[{"namespace":"hdfs://nn:8020","name":"/data/t","type":"LOCATION"}]}`
	copied := strings.Replace(runEvent("COMPLETE", 2, 1, `{"namespace":"hdfs://nn:8020","name":"/data/t"}`, table("d.u")), `"name":"j"`, `"name":"k"`, 1)
	rt.Want(t, edges(posted(runEvent("COMPLETE", 1, 0, table("d.a"), table("d.t", link)), copied)), "d.a -> d.t", "d.t -> d.u")
	if got := resolve.Analyze(resolve.Options{}, posted(runEvent("COMPLETE", 1, 0, "", table("d.t", link)))...)[0].Job.Tables; got[0].Location != "hdfs:/data/t" {
		t.Errorf("a store would keep %+v", got)
	}
}

func TestWhatTheProducerCouldNotReadIsAGap(t *testing.T) {
	event := strings.Replace(runEvent("COMPLETE", 1, 0, table("d.a"), table("d.t")), `"run":{`, `"run":{"facets":{"extractionError":{"failedTasks":1}},`, 1)
	rt.Want(t, edges(posted(event)), "d.a -> d.t", "gap unsupported line 1")
}
