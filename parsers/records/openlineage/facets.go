package openlineage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/engine"
	"github.com/riverhead-lineage/riverhead/parsers/engine/connection"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/records/history"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
	"github.com/riverhead-lineage/riverhead/parsers/sql"
)

func (r *run) content() history.Content {
	if r.failed && !r.streaming {
		return history.Content{}
	}
	told := account.Account{Origin: r.Origin, Text: r.Query, Binding: true, Why: "the event has no column lineage"}
	t := translation{run: r, known: map[[2]string]resolve.Dataset{}}
	outputs, entries := r.written(), map[[2]string][]gjson.Result{}
	for _, entry := range targetsOf(r.Lineage) {
		key := keyOf(entry)
		if entries[key] = append(entries[key], entry); !slices.ContainsFunc(outputs, func(d dataset) bool { return d.key() == key }) {
			outputs = append(outputs, dataset{Namespace: key[0], Name: key[1]})
		}
	}
	for _, d := range slices.Concat(r.Inputs, outputs) {
		shape := d.shape()
		if _, known := t.known[d.key()]; !known || shape.Folder != "" {
			t.known[d.key()] = shape.Dataset
		}
		if len(shape.Columns) > 0 || shape.Folder != "" || shape.Kind != "" {
			told.Shapes = append(told.Shapes, shape)
		}
	}
	for _, d := range r.Inputs {
		t.inputs = append(t.inputs, t.known[d.key()])
	}
	if told.Writes = t.writes(outputs, entries); !r.describes {
		told.Reads = t.inputs
	}
	if r.Query != "" && !slices.ContainsFunc(told.Writes, func(w account.Write) bool { return len(w.Columns) > 0 }) {
		if len(told.Writes) > 0 {
			told.Script = r.script(told.Writes[0].To)
		} else if len(t.inputs) > 0 {
			told.Script = r.script(t.inputs[0])
		}
	}
	return history.Content{Units: append([]resolve.Unit{told}, r.gaps(t.outside, len(outputs) > 0)...)}
}

// writes gives each output the inputs that its facets name, and those that no output's facets do.
func (t *translation) writes(outputs []dataset, entries map[[2]string][]gjson.Result) []account.Write {
	writes, explicit := make([]account.Write, len(outputs)), make([]bool, len(outputs))
	attributed := map[resolve.Dataset]bool{}
	for i, d := range outputs {
		writes[i], explicit[i] = t.writeOf(d, entries[d.key()])
		for source := range writes[i].Sources() {
			attributed[source.Dataset] = true
		}
		for _, read := range writes[i].Reads {
			attributed[read] = true
		}
	}
	unattributed := slices.DeleteFunc(slices.Clone(t.inputs), func(d resolve.Dataset) bool { return attributed[d] })
	for i := range writes {
		switch write := &writes[i]; {
		case explicit[i]:
			write.Exact = true
		case len(write.Columns) == 0:
			write.Reads = append(write.Reads, t.inputs...)
		default:
			write.Reads = append(write.Reads, unattributed...)
		}
		if before := gjson.Get(outputs[i].Lifecycle, "previousIdentifier"); isNamed(before) {
			writes[i].Reads = append(writes[i].Reads, t.datasetOf(before))
		}
	}
	return writes
}

func (r *run) gaps(outside []string, writes bool) (gaps []resolve.Unit) {
	add := func(code, subject, message string) {
		gaps = append(gaps, account.Gap{File: r.Origin.File, Line: r.Origin.Line, Severity: graph.Warning, Code: code, Subject: subject, Message: message})
	}
	if writes && !r.isWhole() {
		add(graph.GapPartialRun, "", "no run of this job has been seen from its START to its COMPLETE, so inputs or outputs may be missing")
	}
	if r.Unextracted > 0 {
		add(graph.GapUnsupported, "", fmt.Sprintf("the event says that its producer could not read %d of the run's statements, so inputs or outputs may be missing", r.Unextracted))
	}
	for _, job := range outside {
		add(graph.GapUnsupported, job, "the event says that the job "+job+" feeds it, but not from which datasets")
	}
	return gaps
}

// script gives the job's SQL, run where one of its datasets lives.
func (r *run) script(output resolve.Dataset) resolve.Script {
	script := resolve.Script{Origin: r.Origin, Connection: output.Connection, Text: r.Query}
	if dialect, ok := engine.Named(r.Dialect); ok {
		script.Dialect = dialect.Name
	} else {
		script.Dialect = cmp.Or(output.Dialect, connection.Product(output.System).Dialect)
	}
	switch parts := sql.ParseName(output.Name); {
	case len(parts) == 3 && output.Dialect != "":
		script.Catalog, script.Database = parts[0], parts[1]
	case len(parts) == 3:
		script.Database, script.Schema = parts[0], parts[1]
	case len(parts) == 2:
		script.Database = parts[0]
	}
	return script
}

// shape gives the dataset, as its table if it is a table's folder, with the columns of its schema facet.
func (d *dataset) shape() account.Shape {
	shape := account.Shape{Dataset: datasetOf(d.Namespace, d.Name)}
	for _, link := range gjson.Get(d.Symlinks, "identifiers").ForEach {
		key := keyOf(link)
		switch kind := strings.ToUpper(link.Get("type").Str); {
		case !isNamed(link) || shape.Folder != "":
		case kind == "TABLE" && shape.Dataset.Path != "":
			shape.Dataset, shape.Folder = linkedTable(key[0], key[1]), shape.Dataset.Path
		case kind == "LOCATION" && shape.Dataset.Path == "":
			shape.Folder = datasetOf(key[0], key[1]).Path
		}
	}
	if gjson.Get(d.Type, "datasetType").Str == "VIEW" {
		shape.Kind = graph.View
	}
	fields := gjson.Get(d.Schema, "fields").Array()
	slices.SortStableFunc(fields, func(a, b gjson.Result) int {
		return cmp.Compare(a.Get("ordinal_position").Int(), b.Get("ordinal_position").Int())
	})
	for _, field := range fields {
		if name := field.Get("name").Str; name != "" {
			shape.Columns = append(shape.Columns, graph.Column{
				Name: strings.ToLower(name), Type: field.Get("type").Str, Comment: field.Get("description").Str,
			})
		}
	}
	return shape
}
