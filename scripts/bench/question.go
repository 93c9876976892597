package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/graph/query"
	"github.com/riverhead-lineage/riverhead/scripts/bench/warehouse"
)

// A question can be put to the API and to the command line, and knows a right answer from a wrong one.
type question struct {
	title string
	path  string
	args  []string
	check func(answer []byte) error
}

// A walk is a traversal that the benchmark times.
type walk struct {
	title string
	warehouse.Probe
}

func walksOf(w *warehouse.Warehouse) []walk {
	return []walk{
		{"upstream of 300 tables", w.Upstream(300, 0)},
		{"upstream of 10,000 tables, 20 deep", w.Upstream(10_000, 20)},
		{"a hub's whole downstream", w.Hub()},
		{"a column's upstream, 20 deep", w.ColumnUpstream(20)},
	}
}

func (w walk) question() question {
	verb, depth := "upstream", strconv.Itoa(w.Query.Depth)
	if w.Query.Direction == graph.Downstream {
		verb = "downstream"
	}
	parameters := url.Values{"table": {w.Query.Table}, "depth": {depth}}
	args := []string{verb, w.Query.Table, "--depth", depth, "--format", "json"}
	if w.Query.Column != "" {
		parameters.Set("column", w.Query.Column)
		args = append(args, "--column", w.Query.Column)
	}
	if len(w.Distances) > 10_000 {
		parameters.Set("limit", "0")
		args = append(args, "--limit", "0")
	}
	return question{w.title, "/api/v1/" + verb + "?" + parameters.Encode(), args, w.check}
}

func (w walk) check(answer []byte) error {
	var lineage query.Lineage
	if err := json.Unmarshal(answer, &lineage); err != nil {
		return err
	}
	got := warehouse.Answer{Distances: map[string]int{}, Edges: map[[2]string]bool{}}
	for _, table := range lineage.Tables {
		if w.Query.Column == "" {
			got.Distances[table.Name] = table.Distance
		}
		for _, column := range table.Columns {
			got.Distances[table.Name+"."+column.Name] = column.Distance
		}
	}
	for _, edge := range lineage.Edges {
		if w.Query.Column == "" {
			got.Edges[[2]string{edge.From, edge.To}] = true
		}
		for _, column := range edge.Columns {
			got.Edges[[2]string{edge.From + "." + column.From, edge.To + "." + column.To}] = true
		}
	}
	return w.compare(got)
}

func (w walk) compare(got warehouse.Answer) error {
	if !maps.Equal(got.Distances, w.Distances) || !maps.Equal(got.Edges, w.Edges) {
		return fmt.Errorf("%s: the answer differs from the generator's: %d nodes and %d edges against %d and %d",
			w.title, len(got.Distances), len(got.Edges), len(w.Distances), len(w.Edges))
	}
	return nil
}

// searches asks for one table by the end of its name, and for words that match much of the warehouse.
func searches(w *warehouse.Warehouse) []question {
	table := w.Name(w.Len() / 2)
	_, short, _ := strings.Cut(table, ".")
	return []question{
		search(short, func(hit query.Hit) bool { return hit.Name == table }),
		search("order", func(hit query.Hit) bool { return strings.Contains(hit.Name, "order") }),
		search("net_amt", func(hit query.Hit) bool { return hit.Column == "net_amt" }),
		search("退款", func(hit query.Hit) bool { return strings.Contains(hit.Name, "refund") }),
	}
}

func search(text string, isRight func(best query.Hit) bool) question {
	check := func(answer []byte) error {
		var found struct{ Results []query.Hit }
		if err := json.Unmarshal(answer, &found); err != nil {
			return err
		}
		if len(found.Results) == 0 || !isRight(found.Results[0]) {
			return fmt.Errorf("a search for %s gave %s", text, answer)
		}
		return nil
	}
	return question{"search, the slowest of four", "/api/v1/search?q=" + url.QueryEscape(text), []string{"search", text, "--format", "json"}, check}
}
