package openlineage

import (
	"cmp"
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

// names maps the datasets of one run, under each name that its facets may use.
type names map[[2]string]resolve.Dataset

func (n names) of(object gjson.Result) resolve.Dataset {
	key := [2]string{object.Get("namespace").Str, object.Get("name").Str}
	if known, ok := n[key]; ok {
		return known
	}
	return datasetOf(key[0], key[1])
}

func (r *run) content() history.Content {
	if r.failed && !r.streaming {
		return history.Content{}
	}
	byName := func(a, b dataset) int {
		return cmp.Or(cmp.Compare(a.namespace, b.namespace), cmp.Compare(a.name, b.name))
	}
	slices.SortFunc(r.inputs, byName)
	outputs := r.written()
	slices.SortFunc(outputs, byName)
	told := account.Account{Origin: r.origin, Text: r.query, Binding: true, Why: "the event has no column lineage"}
	known := names{}
	for _, d := range slices.Concat(r.inputs, outputs) {
		shape := d.shape()
		known[[2]string{d.namespace, d.name}] = shape.Dataset
		if len(shape.Columns) > 0 || shape.Folder != "" {
			told.Shapes = append(told.Shapes, shape)
		}
	}
	var inputs []resolve.Dataset
	for _, d := range r.inputs {
		inputs = append(inputs, known[[2]string{d.namespace, d.name}])
	}
	attributed := map[resolve.Dataset]bool{}
	for _, d := range outputs {
		write := writeOf(known[[2]string{d.namespace, d.name}], gjson.Parse(d.columnLineage), known)
		for source := range write.Sources() {
			attributed[source.Dataset] = true
		}
		told.Writes = append(told.Writes, write)
	}
	// An input that the column lineage gives to one output does not feed the others.
	unattributed := slices.DeleteFunc(slices.Clone(inputs), func(d resolve.Dataset) bool { return attributed[d] })
	for i, write := range told.Writes {
		if told.Writes[i].Reads = unattributed; len(write.Columns) == 0 {
			told.Writes[i].Reads = inputs
		}
		if before := gjson.Get(outputs[i].lifecycle, "previousIdentifier"); isNamed(before) {
			told.Writes[i].Reads = append(slices.Clip(told.Writes[i].Reads), known.of(before))
		}
	}
	if r.query != "" && len(told.Writes) > 0 && !slices.ContainsFunc(told.Writes, func(w account.Write) bool { return len(w.Columns) > 0 }) {
		told.Script = r.script(told.Writes[0].To)
	}
	units := []resolve.Unit{told}
	if len(outputs) > 0 && !r.isWhole() {
		units = append(units, account.Gap{
			File: r.origin.File, Line: r.origin.Line, Severity: graph.Warning, Code: graph.GapPartialRun,
			Message: "no run of this job has been seen from its START to its COMPLETE, so inputs or outputs may be missing",
		})
	}
	return history.Content{Units: units}
}

// script gives the job's SQL, run where its first output lives.
func (r *run) script(output resolve.Dataset) resolve.Script {
	script := resolve.Script{Origin: r.origin, Connection: output.Connection, Text: r.query}
	if dialect, ok := engine.Named(r.dialect); ok {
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
func (d dataset) shape() account.Shape {
	shape := account.Shape{Dataset: datasetOf(d.namespace, d.name)}
	if link := gjson.Get(d.symlinks, `identifiers.#(type=="TABLE")`); shape.Dataset.Path != "" && isNamed(link) {
		shape.Dataset, shape.Folder = linkedTable(link.Get("namespace").Str, link.Get("name").Str), shape.Dataset.Path
	}
	for _, field := range gjson.Get(d.schema, "fields").ForEach {
		if name := field.Get("name").Str; name != "" {
			shape.Columns = append(shape.Columns, graph.Column{
				Name: strings.ToLower(name), Type: field.Get("type").Str, Comment: field.Get("description").Str,
			})
		}
	}
	return shape
}

func writeOf(output resolve.Dataset, lineage gjson.Result, known names) account.Write {
	write := account.Write{Kind: source, To: output}
	// add reads the inputFields of a column or, for the column "", those of the whole dataset.
	add := func(column string, inputFields gjson.Result, unstated account.Source) {
		filled := account.Column{Name: column}
		for _, input := range inputFields.ForEach {
			transformations := input.Get("transformations").Array()
			if len(transformations) == 0 {
				transformations = []gjson.Result{{}}
			}
			for _, transformation := range transformations {
				source := account.Source{
					Dataset: known.of(input), Column: input.Get("field").Str, Kind: cmp.Or(kindOf(transformation), unstated.Kind),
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
	for column, field := range lineage.Get("fields").ForEach {
		unstated := account.Source{Kind: graph.Transformation, Expression: field.Get("transformationDescription").Str}
		if strings.EqualFold(field.Get("transformationType").Str, "IDENTITY") {
			unstated = account.Source{Kind: graph.Identity}
		}
		add(column.Str, field.Get("inputFields"), unstated)
	}
	add("", lineage.Get("dataset"), account.Source{Kind: graph.Filter})
	return write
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
