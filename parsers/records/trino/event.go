// Package trino reads what Trino and Presto say of a query: the events of a listener, and EXPLAIN (TYPE IO).
package trino

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/internal/lazy"
	"github.com/riverhead-lineage/riverhead/parsers"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

const (
	source  = "trino"
	dialect = "trino"
)

// Events reads a listener's events that were saved to a file.
var Events = parsers.RecordFormat{
	Name: source,
	Claims: func(_ string, head []byte) bool {
		return bytes.Contains(head, []byte(`"queryId"`)) && bytes.Contains(head, []byte(`"queryState"`))
	},
	Read: func(path string, records io.Reader) ([]*resolve.Job, error) {
		return history.ReadObjects(source, path, records, newListener(path).add), nil
	},
}

// Receive reads what the HTTP event listener posts: one event, or an array of them. Queries that have only been
// created, that failed or that touch no table give no job.
func Receive(body []byte) ([]*resolve.Job, error) {
	return history.ReadBody(source, body, newListener("").add)
}

type listener struct {
	path   string
	shaper history.Shaper
}

func newListener(path string) *listener {
	trino, _ := engine.Named(dialect)
	return &listener{path: path, shaper: history.Shaper{Dialect: trino}}
}

func (l *listener) add(log *history.Log, line int, event gjson.Result) error {
	// An event is mostly statistics, so it is walked once, and only the parts that are needed are kept.
	var metadata, context, io gjson.Result
	var end time.Time
	for key, value := range event.ForEach {
		switch key.Str {
		case "metadata":
			metadata = value
		case "context":
			context = value
		case "ioMetadata":
			io = value
		case "endTime":
			if end = value.Time(); value.Type == gjson.Number {
				end = time.UnixMilli(int64(value.Num * 1000))
			}
		}
	}
	id, state := metadata.Get("queryId").Str, metadata.Get("queryState").Str
	if id == "" || state == "" {
		return errors.New("this is not a query event: metadata.queryId or metadata.queryState is missing")
	}
	if state != "FINISHED" {
		return nil
	}
	script := resolve.Script{Origin: resolve.Origin{File: l.path, Line: line, Flat: true}, Dialect: dialect}
	script.Text = strings.Clone(l.unwrapped(cmp.Or(metadata.Get("preparedQuery").Str, metadata.Get("query").Str)))
	script.Catalog, script.Database = strings.Clone(context.Get("catalog").Str), strings.Clone(context.Get("schema").Str)
	// Most events are not the newest of their job, so their edges are read only when they turn out to be.
	tables, ioText := strings.Clone(metadata.Get("tables").Raw), strings.Clone(io.Raw)
	target, inputs := "", ""
	if output := io.Get("output"); output.IsObject() {
		target = datasetOf(output).Name
	}
	isOpaque := script.Text == "" || strings.EqualFold(script.Text[:min(len(script.Text), len("execute"))], "execute")
	if isOpaque {
		inputs = fmt.Sprint(writesOf(tables, ioText))
	}
	shape := l.shaper.Of(script.Text, script.Catalog, script.Database, target, inputs)
	if target == "" && (shape.Inert && !shape.Reads || isOpaque) || createdNothing(script.Text, io) {
		return nil
	}
	shape.Target = cmp.Or(shape.Target, strings.ReplaceAll(target, `"`, ""))
	log.Add(history.Task{
		Job: shape.Name(), User: context.Get("user").Str, Run: strings.Clone(id), Start: end, End: end,
		Content: func() history.Content {
			told := account.Account{Origin: script.Origin, Script: script, Writes: writesOf(tables, ioText), Used: usedOf(tables, ioText)}
			return history.Content{Units: []resolve.Unit{told}}
		},
	})
	return nil
}

var createsIfAbsent = lazy.Regexp(`(?i)\bcreate\s+table\s+if\s+not\s+exists\b`)

// createdNothing tells a CREATE TABLE IF NOT EXISTS that found its table there: the event names it, with no columns.
func createdNothing(query string, io gjson.Result) bool {
	columns := io.Get("output.columns")
	return columns.IsArray() && !columns.Get("0").Exists() && !io.Get("inputs.0").Exists() && createsIfAbsent().MatchString(query)
}

// unwrapped gives the statement inside EXECUTE IMMEDIATE, which is how drivers send one that has parameters.
func (l *listener) unwrapped(query string) string {
	opening := []string{"execute", "immediate"}
	for token := range sql.Tokens(query, l.shaper.Dialect) {
		if len(opening) == 0 && token.Kind == sql.StringToken && token.Text[0] == '\'' {
			return strings.ReplaceAll(token.Text[1:len(token.Text)-1], "''", "'")
		}
		if len(opening) == 0 || !strings.EqualFold(token.Text, opening[0]) {
			break
		}
		opening = opening[1:]
	}
	return query
}

// usedOf gives the columns that a query reads. Unlike the sources of its output, they include those that join and filter.
func usedOf(tables, io string) (used []account.Source) {
	for _, table := range slices.Concat(gjson.Parse(tables).Array(), gjson.Get(io, "inputs").Array()) {
		dataset := datasetOf(table)
		for _, column := range table.Get("columns").ForEach {
			used = append(used, account.Source{Dataset: dataset, Column: cmp.Or(column.Str, column.Get("column").Str, column.Get("name").Str)})
		}
	}
	return used
}

func writesOf(tables, io string) []account.Write {
	output := gjson.Get(io, "output")
	if !output.IsObject() {
		return nil
	}
	write := account.Write{To: datasetOf(output)}
	for _, column := range output.Get("columns").ForEach {
		filled := account.Column{Name: column.Get("columnName").Str}
		for _, from := range column.Get("sourceColumns").ForEach {
			filled.Sources = append(filled.Sources, account.Source{Dataset: datasetOf(from), Column: from.Get("columnName").Str})
		}
		write.AddColumn(filled)
	}
	// The inputs are those of the optimised plan: they lack some tables, and see through views.
	reads := slices.DeleteFunc(gjson.Parse(tables).Array(), func(table gjson.Result) bool { return table.Get("directlyReferenced").Type == gjson.False })
	if len(reads) == 0 {
		reads = gjson.Get(io, "inputs").Array()
	}
	for _, table := range reads {
		write.Reads = append(write.Reads, datasetOf(table))
	}
	return []account.Write{write}
}

func datasetOf(table gjson.Result) resolve.Dataset {
	return Dataset(cmp.Or(table.Get("catalogName").Str, table.Get("catalog").Str), table.Get("schema").Str, table.Get("table").Str)
}

// Dataset gives a table as Trino's SQL would name it, so that its catalog is mapped in the same way.
func Dataset(parts ...string) resolve.Dataset {
	var quoted []string
	for _, part := range parts {
		if part != "" {
			quoted = append(quoted, `"`+strings.ReplaceAll(part, `"`, `""`)+`"`)
		}
	}
	return resolve.Dataset{Name: strings.Join(quoted, "."), Dialect: dialect}
}
