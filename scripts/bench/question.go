package main

import (
	"bytes"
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

// A question can be put to the API if it has a path, and to the command line if it has arguments.
// It knows a right answer from a wrong one.
type question struct {
	title string
	path  string
	args  []string
	check func(answer []byte) error

	complains bool // the right answer comes with an exit status, or with 404
}

// A walk is a traversal that the benchmark times.
type walk struct {
	title string
	warehouse.Probe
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
	return question{w.title, "/api/v1/" + verb + "?" + parameters.Encode(), args, w.check, false}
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
	return question{"search, the slowest of four", "/api/v1/search?q=" + url.QueryEscape(text), []string{"search", text, "--format", "json"}, check, false}
}

// asking makes a question of a command, an endpoint, or both. Its answer must hold a text.
func asking(title, command, endpoint, text string) question {
	q := question{title: title, args: strings.Fields(command), check: func(answer []byte) error {
		if !bytes.Contains(answer, []byte(text)) {
			return fmt.Errorf("%s: the answer lacks %s: %.300s", title, text, answer)
		}
		return nil
	}}
	if endpoint != "" {
		q.path = "/api/v1/" + endpoint
	}
	return q
}

// questions gives those that touch a part of the graph, or only its listings.
func (s *subject) questions() (questions []question) {
	for _, w := range s.walks {
		questions = append(questions, w.question())
	}
	tagged, _, _ := s.Read(s.Len() / 2)
	late, reader, column := s.Read(s.Len() * 4 / 5)
	middle := s.Name(tagged)
	database, short, _ := strings.Cut(middle, ".")
	small, misspelt := s.walks[0].Query.Table, short[:1]+short[2:]
	named := strings.NewReplacer("TABLE", s.Name(late), "READER", s.Name(reader), "COLUMN", column, "HUB", s.Name(0), "SMALL", small, "MISSPELT", misspelt,
		"MIDDLE", middle, "DATABASE", database, "JOB", warehouse.Source+"/"+s.File(late))
	for _, row := range [][4]string{
		{"search for a misspelt name", "search MISSPELT", "search?q=MISSPELT", "MIDDLE"},
		{"suggestions for a misspelt name", "upstream MISSPELT", "upstream?table=MISSPELT", "MIDDLE"},
		{"impact of a column", "impact TABLE --column COLUMN --format json", "impact?table=TABLE&column=COLUMN", "in_use"},
		{"impact of a hub, to 10,000 tables", "impact HUB --format json", "impact?table=HUB", "in_use"},
		{"order of the jobs to run again", "order TABLE --format json", "order?table=TABLE", "READER"},
		{"path", "path TABLE READER", "path?from=TABLE&to=READER", "READER"},
		{"history of a table", "history TABLE --format json", "history?table=TABLE", "added"},
		{"upstream of 300 tables as of a date", "upstream SMALL --as-of 2999-01-01 --format json", "upstream?table=SMALL&asOf=2999-01-01", "asOf"},
		{"tagged, from one column", "tagged one --format json", "tagged?tag=one", "MIDDLE"},
		{"view around a table", "", "view?table=TABLE", "READER"},
		{"view of a column's path", "", "view?table=TABLE&column=COLUMN&of=TABLE", "followed"},
		{"inside a job", "", "inside?id=JOB", "TABLE"},
		{"a table's details", "", "table?name=TABLE", "writers"},
		{"overview", "", "overview", "DATABASE"},
		{"a database's tables", "", "database?name=DATABASE", "DATABASE"},
		{"the edges within a database", "", "flows?from=DATABASE&to=DATABASE", "DATABASE"},
		{"the first jobs", "", "jobs", warehouse.Source},
		{"sources", "sources", "", warehouse.Source},
		{"gaps", "gaps --format json", "gaps", "{"},
	} {
		q := asking(row[0], named.Replace(row[1]), named.Replace(row[2]), named.Replace(row[3]))
		q.complains = row[1] == "upstream MISSPELT"
		questions = append(questions, q)
	}
	return append(questions, searches(s.Warehouse)...)
}

// wholeQuestions read every job, or every file's record.
func (s *subject) wholeQuestions() []question {
	return []question{
		asking("unused", "unused --format json", "unused", "verdict"),
		asking("tagged, from a pattern", "tagged many --limit 10000 --format json", "tagged?tag=many", "net_amt"),
		asking("files", "files --fate not_read --format json", "files", "writesTraced"),
		asking("export of the table edges", "export --format csv", "export?format=csv", s.Name(s.Len()-1)),
	}
}
