package openlineage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/riverhead-lineage/riverhead/graph"
	"github.com/riverhead-lineage/riverhead/parsers/records/account"
	"github.com/riverhead-lineage/riverhead/parsers/resolve"
)

// A translation turns the lineage facets of one run into writes.
type translation struct {
	run     *run
	known   map[[2]string]resolve.Dataset // its datasets, which may go by the name of a symlink
	inputs  []resolve.Dataset
	outside []string // the other jobs that feed it
}

func keyOf(object gjson.Result) [2]string {
	return [2]string{object.Get("namespace").Str, object.Get("name").Str}
}

func isJob(entity gjson.Result) bool { return entity.Get("type").Str == "JOB" }

// targetsOf gives the entries of a job's lineage facet that are datasets.
func targetsOf(lineage string) []gjson.Result {
	return slices.DeleteFunc(gjson.Get(lineage, "entries").Array(), func(entry gjson.Result) bool { return isJob(entry) || !isNamed(entry) })
}

func (t *translation) datasetOf(object gjson.Result) resolve.Dataset {
	key := keyOf(object)
	if known, ok := t.known[key]; ok {
		return known
	}
	return datasetOf(key[0], key[1])
}

// writeOf reads an output's lineage facets, and the job's entries for it. It reports whether they name all its sources.
func (t *translation) writeOf(output dataset, entries []gjson.Result) (write account.Write, explicit bool) {
	write = account.Write{Kind: source, To: t.known[output.key()]}
	for _, entry := range append(entries, gjson.Parse(output.Lineage)) {
		for column, field := range entry.Get("fields").ForEach {
			t.add(&write, column.Str, field.Get("inputs"), account.Source{Kind: graph.Transformation})
		}
		t.add(&write, "", entry.Get("inputs"), account.Source{Kind: graph.Filter})
		explicit = explicit || entry.Get("inputs").IsArray() || len(entry.Get("fields").Map()) > 0
	}
	if len(write.Columns) > 0 {
		return write, explicit
	}
	lineage := gjson.Parse(output.ColumnLineage)
	for column, field := range lineage.Get("fields").ForEach {
		unstated := account.Source{Kind: graph.Transformation, Expression: field.Get("transformationDescription").Str}
		if strings.EqualFold(field.Get("transformationType").Str, "IDENTITY") {
			unstated = account.Source{Kind: graph.Identity}
		}
		t.add(&write, column.Str, field.Get("inputFields"), unstated)
	}
	t.add(&write, "", lineage.Get("dataset"), account.Source{Kind: graph.Filter})
	return write, explicit
}

// add reads the inputs of a column or, for the column "", those of the whole dataset.
func (t *translation) add(write *account.Write, column string, inputs gjson.Result, unstated account.Source) {
	filled := account.Column{Name: column}
	for _, input := range inputs.ForEach {
		field := input.Get("field").Str
		if field == "" {
			write.Reads = append(write.Reads, t.behind(input, map[string]bool{})...)
			continue
		}
		transformations := input.Get("transformations").Array()
		if len(transformations) == 0 {
			transformations = []gjson.Result{{}}
		}
		for _, transformation := range transformations {
			source := account.Source{
				Dataset: t.datasetOf(input), Column: field, Kind: cmp.Or(kindOf(transformation), unstated.Kind),
				Expression: cmp.Or(transformation.Get("description").Str, unstated.Expression),
			}
			switch namesColumn := source.Kind.IsValue() || source.Kind == graph.Window; {
			case !isNamed(input):
			case column != "" && namesColumn:
				filled.Sources = append(filled.Sources, source)
			default:
				if source.Expression = ""; namesColumn {
					source.Kind = graph.Filter
				}
				write.AddRows(source)
			}
		}
	}
	if column != "" {
		write.AddColumn(filled)
	}
}

// behind gives the datasets that an input stands for: itself, or those that feed the job that it is.
func (t *translation) behind(input gjson.Result, seen map[string]bool) (datasets []resolve.Dataset) {
	if !isJob(input) {
		if isNamed(input) {
			datasets = append(datasets, t.datasetOf(input))
		}
		return datasets
	}
	job := t.jobOf(input)
	if seen[job] {
		return nil
	}
	seen[job] = true
	described := false
	for _, entry := range gjson.Get(t.run.Lineage, "entries").ForEach {
		if isJob(entry) && t.jobOf(entry) == job {
			described = true
			for _, inner := range entry.Get("inputs").ForEach {
				datasets = append(datasets, t.behind(inner, seen)...)
			}
		}
	}
	switch {
	case described:
	case job == t.run.Job:
		return t.inputs
	case !slices.Contains(t.outside, job):
		t.outside = append(t.outside, job)
	}
	return datasets
}

func (t *translation) jobOf(entity gjson.Result) string {
	if isNamed(entity) {
		return nameOf(entity)
	}
	return t.run.Job
}

func kindOf(transformation gjson.Result) graph.Kind {
	switch kind := graph.Kind(strings.ToLower(transformation.Get("subtype").Str)); {
	case kind.IsValue() || slices.Contains([]graph.Kind{graph.Window, graph.Join, graph.Filter, graph.GroupBy, graph.Sort}, kind):
		return kind
	case strings.EqualFold(transformation.Get("type").Str, "INDIRECT"):
		return graph.Filter
	}
	return ""
}
