package main

import (
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// TestAnyCacheGivesTheSameAnswers asks each reading endpoint of a server that holds nothing, of one that keeps dropping
// jobs, and of one that holds all. A question that reads what it has not fetched differs between them.
func TestAnyCacheGivesTheSameAnswers(t *testing.T) {
	onEachStore(t, func(t *testing.T, store string) {
		routines := t.TempDir()
		save(t, filepath.Join(routines, "load.sql"), `CREATE PROCEDURE copy_trips() BEGIN INSERT INTO ride.old (id) SELECT id FROM ride.trips; END;`)
		save(t, filepath.Join(routines, "riverhead.yaml"), `tags: {pii: ["*.phone", "*.rider_id"]}`)
		outputOf(t, store, "ingest", examples+"/warehouse", examples+"/trino/events.jsonl")
		outputOf(t, store, "ingest", routines, "--dialect", "mysql")
		whole, others := serveOn(t, store), []*served{serveOn(t, store, "--cache", "0"), serveOn(t, store, "--cache", "60kB")}
		asked := map[string]bool{}
		compare := func(path string) string {
			status, want := whole.get("/api/v1/" + path)
			endpoint, _, _ := strings.Cut(path, "?")
			asked[endpoint] = asked[endpoint] || status == http.StatusOK
			for _, s := range others {
				if _, got := s.get("/api/v1/" + path); got != want {
					t.Errorf("%s with %v (-whole +got):\n%s\n%s", path, s.cmd.Args, cmp.Diff(want, got), s.log())
				}
			}
			return want
		}
		for path := range strings.FieldsSeq(`gaps files functions jobs jobs?q=city&limit=2 jobs?routines=true unused races tagged?tag=pii
			calls?name=copy_trips export?format=columns export?format=json flows?from=ods&to=dwd search?q=revenue search?q=revenu+ctiy
			search?q=营收 search?q=trip.r table?name=tirps table?name=trips path?from=mysql:ride.trips&to=ads.rider_churn
			evidence?from=ods.trips&to=dwd.trip`) {
			compare(path)
		}
		compare("job?id=" + url.QueryEscape(gjson.Get(compare("jobs?q=trip"), "jobs.0.id").Str))
		tables := 0
		for _, database := range gjson.Get(compare("overview"), "databases.#.name").Array() {
			for _, table := range gjson.Get(compare("database?name="+url.QueryEscape(database.Str)), "tables.#.name").Array() {
				if tables++; tables%8 == 0 || tables%2 == 0 && !strings.Contains(store, "://") { // Neo4j is slower, and differs only below the index
					compareTable(url.QueryEscape(table.Str), compare)
				}
			}
		}
		for endpoint, answered := range asked {
			if !answered {
				t.Errorf("%s never answered", endpoint)
			}
		}
	})
}

func compareTable(name string, compare func(path string) string) {
	subjects := []string{"table=" + name}
	if columns := gjson.Get(compare("table?name="+name), "columns.#.name").Array(); len(columns) > 0 {
		subjects = append(subjects, subjects[0]+"&column="+url.QueryEscape(columns[len(columns)/2].Str))
	}
	for _, subject := range subjects {
		for question := range strings.FieldsSeq(`upstream?gaps=true downstream?depth=1&gaps=true downstream?indirect=true&jobs=true
			impact?depth=1 impact?limit=3 view?depth=1 order?limit=0 history?readers=true`) {
			compare(question + "&" + subject)
		}
	}
}
