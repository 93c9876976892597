package export_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/backend/export"
	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/parsers/records/openlineage"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

func TestOpenLineageGivesEachTargetItsOwnEvent(t *testing.T) {
	events := strings.Split(strings.TrimSpace(write(t, shop(t), export.Request{Format: "openlineage"})), "\n")
	var jobs []string
	for _, event := range events {
		jobs = append(jobs, gjson.Get(event, "job.name").String()+" "+gjson.Get(event, "inputs.#.name").Raw)
	}
	want := []string{`load.sh ["shop.orders"]`, `model.sql#dw.orders ["ods.orders"]`, `model.sql#tmp.users ["ods.users"]`, `report.sql ["dw.orders"]`}
	if diff := cmp.Diff(want, jobs); diff != "" {
		t.Fatal(diff)
	}
	for path, want := range map[string]string{
		"job.facets.sql.query":           `"fill dw.orders"`,
		"outputs.0.facets.schema.fields": `[{"name":"id","type":"int"},{"name":"loss"}]`,
		"outputs.0.facets.columnLineage.fields.loss.inputFields.0.transformations": `[{"type":"DIRECT","subtype":"TRANSFORMATION","description":"-amount"}]`,
		"outputs.0.facets.columnLineage.dataset.0.transformations":                 `[{"type":"INDIRECT","subtype":"FILTER"}]`,
	} {
		if got := gjson.Get(events[1], path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestOpenLineageOfAClosureLeavesOutAJobsOtherSteps(t *testing.T) {
	got := write(t, shop(t), export.Request{Format: "openlineage", Query: query.Query{Table: "tmp.users"}})
	if strings.Count(got, "\n") != 1 || strings.Contains(got, "orders") {
		t.Errorf("got %s", got)
	}
}

func TestOpenLineageReadsBackAsTheSameGraph(t *testing.T) {
	store := shop(t)
	var receiver openlineage.Receiver
	var read []*resolve.Job
	for event := range strings.Lines(write(t, store, export.Request{Format: "openlineage"})) {
		jobs, err := receiver.Receive([]byte(event))
		if err != nil {
			t.Fatal(err)
		}
		read = append(read, jobs...)
	}
	var traced []*graph.Job
	for _, result := range resolve.Analyze(resolve.Options{}, read...) {
		traced = append(traced, &result.Job)
	}
	columns := export.Request{Format: "columns"}
	if diff := cmp.Diff(write(t, store, columns), write(t, storeOf(t, traced...), columns)); diff != "" {
		t.Error(diff)
	}
}

func TestAWarehouseNamespaceHasAHost(t *testing.T) {
	for metastore, want := range map[string]string{"": "hive://localhost:9083", "thrift://hms:9083": "hive://hms:9083"} {
		event, _, _ := strings.Cut(write(t, shop(t), export.Request{Format: "openlineage", Metastore: metastore}), "\n")
		if got := gjson.Get(event, "outputs.0.namespace").Str; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
