package export

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/records/openlineage"
)

const (
	producer = "https://github.com/riverhead-lineage/riverhead"
	spec     = "https://openlineage.io/spec/"
)

type jobEvent struct {
	EventTime time.Time `json:"eventTime"`
	Producer  string    `json:"producer"`
	SchemaURL string    `json:"schemaURL"`
	Job       entity    `json:"job"`
	Inputs    []entity  `json:"inputs"`
	Outputs   []entity  `json:"outputs"`
}

// An entity is a job or a dataset.
type entity struct {
	Namespace string           `json:"namespace"`
	Name      string           `json:"name"`
	Facets    map[string]facet `json:"facets,omitempty"`
}

type facet map[string]any

func (e *entity) add(key, version, kind string, f facet) {
	f["_producer"] = producer
	f["_schemaURL"] = spec + "facets/" + version + "/" + kind + ".json#/$defs/" + kind
	if e.Facets == nil {
		e.Facets = map[string]facet{}
	}
	e.Facets[key] = f
}

type schemaField struct {
	Name        string `json:"name"`
	Type        string `json:"type,omitempty"`
	Description string `json:"description,omitempty"`
}

type outputField struct {
	InputFields []inputField `json:"inputFields"`
}

type inputField struct {
	entity
	Field           string           `json:"field"`
	Transformations []transformation `json:"transformations"`
}

type transformation struct {
	Type        string `json:"type"`
	Subtype     string `json:"subtype"`
	Description string `json:"description,omitempty"`
}

// An eventWriter writes a JobEvent on each line.
type eventWriter struct {
	*selection
	out       *json.Encoder
	ingested  map[string]time.Time   // by source
	declared  map[string]graph.Table // the tables of the batch in hand
	described map[string]bool        // an input's schema is given only once
}

func writeOpenLineage(ctx context.Context, w io.Writer, s *selection) error {
	e := &eventWriter{selection: s, out: json.NewEncoder(w), ingested: map[string]time.Time{}, described: map[string]bool{}}
	e.out.SetEscapeHTML(false)
	sources, err := s.reader.Sources(ctx)
	if err != nil {
		return err
	}
	for _, source := range sources {
		e.ingested[source.Name] = source.Ingested
	}
	var batch []*graph.Job
	for job, err := range s.jobs(ctx) {
		if err != nil {
			return err
		}
		if batch = append(batch, job); len(batch) == batchSize {
			if err := e.write(ctx, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return e.write(ctx, batch)
}

func (e *eventWriter) write(ctx context.Context, jobs []*graph.Job) (err error) {
	var names []string
	for _, job := range jobs {
		for _, step := range job.Steps {
			names = append(names, step.Target)
			for _, edge := range step.Edges {
				names = append(names, edge.From)
			}
		}
	}
	slices.Sort(names)
	if e.declared, err = e.reader.Declared(ctx, slices.Compact(names), func(string) bool { return false }); err != nil {
		return err
	}
	for _, job := range jobs {
		for _, event := range e.events(job) {
			if err := e.out.Encode(event); err != nil {
				return err
			}
		}
	}
	return nil
}

// events gives a job one event for each table that it writes, because an event joins all its inputs to all its outputs.
func (e *eventWriter) events(job *graph.Job) (events []jobEvent) {
	var targets []string
	steps := map[string][]graph.Step{}
	for _, step := range job.Steps {
		if steps[step.Target] == nil {
			targets = append(targets, step.Target)
		}
		steps[step.Target] = append(steps[step.Target], step)
	}
	for _, target := range targets {
		event := jobEvent{
			EventTime: cmp.Or(e.ingested[job.Source], time.Now()).UTC(),
			Producer:  producer, SchemaURL: spec + "2-0-2/OpenLineage.json#/$defs/JobEvent",
			Job: entity{Namespace: job.Source, Name: job.Name}, Inputs: []entity{},
		}
		if job.Runs != nil && !job.Runs.Last.IsZero() { // a pasted plan has no time
			event.EventTime = job.Runs.Last.UTC()
		}
		if len(targets) > 1 {
			event.Job.Name += "#" + target
		}
		if e.fill(&event, target, steps[target]) {
			events = append(events, event)
		}
	}
	return events
}

// fill reports whether the selection holds anything of the steps.
func (e *eventWriter) fill(event *jobEvent, target string, steps []graph.Step) bool {
	var all []graph.Edge
	var statements []string
	dialect := ""
	for _, step := range steps {
		all = append(all, step.Edges...)
		if step.Dialect != "" {
			statements, dialect = append(statements, step.SQL), step.Dialect
		}
	}
	edges := slices.DeleteFunc(graph.Merge(all), func(edge graph.Edge) bool { return !e.hasEdge(edge) })
	if len(edges) == 0 && (len(all) > 0 || !e.isWhole() || e.excludes(target)) {
		return false
	}
	if statements != nil {
		event.Job.add("sql", "1-1-0", "SQLJobFacet", facet{"query": strings.Join(statements, ";\n"), "dialect": dialect})
	}
	output := e.describe(target)
	fields, rows := map[string]outputField{}, []inputField{}
	for _, edge := range edges {
		source := e.identify(edge.From)
		if e.described[edge.From] {
			event.Inputs = append(event.Inputs, source)
		} else {
			event.Inputs = append(event.Inputs, e.describe(edge.From))
		}
		for _, column := range edge.Columns {
			if column.To == "" {
				rows = withInput(rows, source, column)
			} else {
				fields[column.To] = outputField{withInput(fields[column.To].InputFields, source, column)}
			}
		}
	}
	if len(fields)+len(rows) > 0 {
		output.add("columnLineage", "1-2-0", "ColumnLineageDatasetFacet", facet{"fields": fields, "dataset": rows})
	}
	event.Outputs = []entity{output}
	return true
}

func withInput(inputs []inputField, source entity, column graph.ColumnEdge) []inputField {
	how := transformation{Type: "INDIRECT", Subtype: strings.ToUpper(string(column.Kind)), Description: column.Expression}
	if column.Kind.IsValue() && column.Kind != graph.Conditional {
		how.Type = "DIRECT"
	}
	i := slices.IndexFunc(inputs, func(f inputField) bool {
		return f.Field == column.From && f.Name == source.Name && f.Namespace == source.Namespace
	})
	if i < 0 {
		return append(inputs, inputField{source, column.From, []transformation{how}})
	}
	inputs[i].Transformations = append(inputs[i].Transformations, how)
	return inputs
}

func (e *eventWriter) identify(table string) entity {
	hosts := e.declared[table].Hosts
	if e.Metastore != "" && graph.SystemOf(table) == "" {
		hosts = []string{strings.TrimPrefix(strings.TrimPrefix(e.Metastore, "hive://"), "thrift://")}
	}
	namespace, name := openlineage.Identify(table, hosts)
	return entity{Namespace: namespace, Name: name}
}

func (e *eventWriter) describe(table string) entity {
	e.described[table] = true
	dataset := e.identify(table)
	var fields []schemaField
	for _, column := range e.declared[table].Columns {
		fields = append(fields, schemaField{column.Name, column.Type, column.Comment})
	}
	if fields != nil {
		dataset.add("schema", "1-2-0", "SchemaDatasetFacet", facet{"fields": fields})
	}
	return dataset
}
